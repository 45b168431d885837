"""What simple names mean at one place, and whether reading them there compiles."""

from functools import cached_property

from lance_cli.java import constants, syntax
from lance_cli.java.declarations import TypeDeclaration, Variable
from lance_cli.java.facts import Point
from lance_cli.java.flow import Flow
from lance_cli.java.scope import Reach, reaches

# Fields that well-known classes of the JDK pass on to their heirs, where they hide outer names.
_LIBRARY_FIELDS = frozenset(
    {"in", "out", "buf", "pos", "count", "mark", "lock", "source", "parent", "defaults", "modCount"}
)
_BINDINGS = ("pattern", "component")


class Names:
    def __init__(self, point: Point, flow: Flow) -> None:
        self._facts, self._scope, self._flow = point.facts, point.scope, flow
        self._lookups: dict[str, tuple[Variable | None, Reach] | None] = {}

    @cached_property
    def types(self) -> list[tuple[TypeDeclaration, Reach]]:
        """The types around, innermost first."""
        found = reaches(self._scope, "")
        return [(reach.target, reach) for reach in found if isinstance(reach.target, TypeDeclaration)]

    @property
    def _owner(self) -> TypeDeclaration:
        return self.types[0][0]

    @property
    def _innermost(self) -> Reach:
        return self.types[0][1]

    def local_names(self) -> list[str]:
        """Locals and parameters in scope, the latest first, whether or not they may be logged."""
        return [entry.name for entry in self._scope if isinstance(entry, Variable)]

    def lookup(self, name: str) -> tuple[Variable | None, Reach] | None:
        """The declaration that a simple name means here. The variable is None where that is in doubt."""
        if name not in self._lookups:
            self._lookups[name] = self._search(name)
        return self._lookups[name]

    def _search(self, name: str) -> tuple[Variable | None, Reach] | None:
        is_doubtful, is_local = False, name in self._flow.variables
        for reach in reaches(self._scope, name) if is_local else (reach for _, reach in self.types):
            if isinstance(reach.target, Variable):
                return None if is_doubtful else reach.target, reach
            # A pattern's binding may be in scope where that could not be proved.
            is_doubtful = is_doubtful or any(
                known.kind in _BINDINGS for known in self._flow.variables.get(name, ())
            )
            if name in reach.target.visible_fields:
                return None if is_doubtful else reach.target.visible_fields[name], reach
            is_doubtful = is_doubtful or (name in _LIBRARY_FIELDS and bool(reach.target.lineage.foreign))
        return None

    def readable(self, name: str) -> Variable | None:
        """The variable of that name, if reading it here compiles."""
        found = self.lookup(name)
        if found is None:
            return self._imported_constant(name)
        variable, reach = found
        if variable is None:
            return None
        if variable.kind == "field":
            return variable if self.is_readable_field(variable, reach) else None
        unassigned = reach.boundary.unassigned if reach.boundary else self._facts.unassigned
        if reach.is_static or self._flow.is_unassigned(variable, unassigned):
            return None
        return variable if not reach.is_captured or self._flow.is_effectively_final(variable) else None

    def _imported_constant(self, name: str) -> Variable | None:
        """Reading any other static field could start the initialisation of its class."""
        unit = self._flow.unit
        holder = (
            unit.project.find_type(unit.static_imports[name].rpartition(".")[0], unit.path)
            if name in unit.static_imports
            else None
        )
        field = holder.visible_fields.get(name) if holder and name not in self._flow.variables else None
        is_open = (
            field is not None
            and field.is_static
            and ("public" in field.modifiers or field.unit.package == unit.package)
        )
        return (
            field
            if field and is_open and "private" not in field.modifiers and constants.is_literal_constant(field)
            else None
        )

    def is_readable_field(self, variable: Variable, reach: Reach) -> bool:
        if (reach.is_static and not variable.is_static) or self._flow.is_unassigned(
            variable, self._facts.unassigned
        ):
            return False
        holder, member = reach.target, reach.member
        if (
            member is None
            or member.type in syntax.TYPE_DECLARATIONS
            or not isinstance(holder, TypeDeclaration)
        ):
            return True
        owner, innermost = self._owner, self._innermost
        if innermost.member is not None and innermost.member.type == "method_declaration":
            return True
        # JLS 8.9.2: an enum's instances are made before its static fields.
        is_in_enum = variable.owner.kind == "enum" and variable.owner in owner.lineage.known
        if is_in_enum and variable.is_static and not innermost.is_static:
            return False
        if member.type in syntax.CONSTRUCTORS or variable.owner is not holder:
            return True
        if variable.is_static and not reach.is_static:
            return True
        # JLS 8.3.3 and 16: an initialiser reads only what has been declared and assigned above it.
        return not variable.is_blank_final and variable.node.end_byte <= member.start_byte

"""What a compilation unit declares and imports, and what its names refer to."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from tree_sitter import Node

from lance_cli.java import nesting, syntax
from lance_cli.java.source import Source
from lance_cli.java.syntax import child, field_text, parts, text

PRIMITIVES = frozenset({"boolean", "byte", "char", "short", "int", "long", "float", "double"})


class Surroundings(Protocol):
    """What a unit may ask about the other files."""

    @property
    def secret_names(self) -> tuple[str, ...]: ...

    @property
    def logger_type(self) -> str | None: ...

    def find_type(self, qualified_name: str, near: str) -> TypeDeclaration | None: ...

    def read(self, path: str) -> bytes | None: ...


@dataclass(eq=False, slots=True)
class Variable:
    name: str
    type: str  # as written; empty where it is inferred
    kind: str  # field, parameter, local, element (of a for-each), catch, resource, pattern or component
    node: Node
    owner: TypeDeclaration
    modifiers: frozenset[str] = frozenset()
    initial: Node | None = None

    @property
    def unit(self) -> Unit:
        return self.owner.unit

    @property
    def is_static(self) -> bool:
        return "static" in self.modifiers

    @property
    def is_final(self) -> bool:
        return "final" in self.modifiers

    @property
    def is_blank_final(self) -> bool:
        """Whether a field must be assigned before it is read. Lombok can make it final."""
        may_be_final = self.is_final or self.owner.has_annotation("Value", "FieldDefaults")
        return may_be_final and self.initial is None


def declared_variables(declaration: Node, kind: str, owner: TypeDeclaration) -> Iterator[Variable]:
    """The variables of a field, local, parameter, resource or for-each declaration."""
    modifiers = syntax.modifiers(declaration)
    if kind == "field" and owner.is_interface:
        modifiers |= {"public", "static", "final"}
    type_name = field_text(declaration, "type")
    declarators = declaration.children_by_field_name("declarator") or [declaration]
    if declaration.type == "spread_parameter":
        *_, type_node, declarator = parts(declaration)
        type_name, declarators = text(type_node) + "[]", [declarator]
    elif declaration.type == "catch_formal_parameter":
        type_name = text(syntax.part_of_type(declaration, "catch_type"))
    for declarator in declarators:
        name = field_text(declarator, "name")
        initial = declarator.child_by_field_name("value")
        written = type_name + field_text(declarator, "dimensions")
        if written in ("var", "val"):
            written = "" if kind == "element" else _evident_type(initial)
        if name not in ("", "_", "super"):  # the grammar takes that keyword for a name
            yield Variable(name, written, kind, declarator, owner, modifiers, initial)


def _evident_type(value: Node | None) -> str:
    if value is None:
        return ""
    if value.type in ("object_creation_expression", "cast_expression"):
        return "" if syntax.part_of_type(value, "class_body") else field_text(value, "type")
    if value.type == "array_creation_expression":
        return field_text(value, "type") + "[]"
    if value.type == "decimal_integer_literal":
        return "long" if text(value)[-1] in "lL" else "int"
    return {"string_literal": "String", "true": "boolean", "false": "boolean"}.get(value.type, "")


class TypeDeclaration:
    """A class, interface, enum or record; for an anonymous class, `node` is what creates it."""

    def __init__(self, unit: Unit, node: Node, body: Node, outer: TypeDeclaration | None) -> None:
        self.unit, self.node, self.body, self.outer = unit, node, body, outer
        is_named = node.type in syntax.TYPE_DECLARATIONS
        self.kind = node.type.removesuffix("_declaration") if is_named else "anonymous"
        self.name = field_text(node, "name") if is_named else ""
        self.modifiers = syntax.modifiers(node)
        self.is_interface = self.kind in ("interface", "annotation_type")

    @cached_property
    def is_member(self) -> bool:
        return self.outer is not None and self.outer.member_types.get(self.name) is self

    @property
    def is_static(self) -> bool:
        """Whether the enclosing instance and the enclosing locals are out of reach."""
        if self.outer is None or self.node.type == "enum_constant" or "static" in self.modifiers:
            return True
        return self.kind not in ("class", "anonymous") or (self.is_member and self.outer.is_interface)

    def enclosing(self) -> Iterator[TypeDeclaration]:
        """This type, then those around it."""
        current: TypeDeclaration | None = self
        while current:
            yield current
            current = current.outer

    @property
    def top_level(self) -> TypeDeclaration:
        return self.outer.top_level if self.outer else self

    @property
    def nearest_name(self) -> str:
        return next(declared.name for declared in self.enclosing() if declared.name)

    def has_annotation(self, *names: str) -> bool:
        return any(word[0] == "@" and syntax.simple_name(word[1:]) in names for word in self.modifiers)

    @cached_property
    def members(self) -> list[Node]:
        found = []
        for member in parts(self.body):
            found += parts(member) if member.type == "enum_body_declarations" else [member]
        return found

    @cached_property
    def member_types(self) -> dict[str, TypeDeclaration]:
        return self.unit.types_among(self.members, self)

    @cached_property
    def components(self) -> list[Variable]:
        """A record's components, as the parameters of its canonical constructor."""
        listed = parts(child(self.node, "parameters")) if self.kind == "record" else []
        return [variable for node in listed for variable in declared_variables(node, "parameter", self)]

    @cached_property
    def fields(self) -> dict[str, Variable]:
        found = {
            part.name: Variable(
                part.name, part.type, "field", part.node, self, part.modifiers | {"private", "final"}
            )
            for part in self.components
        }
        for member in self.members:
            if member.type in ("field_declaration", "constant_declaration"):
                found |= {variable.name: variable for variable in declared_variables(member, "field", self)}
            elif member.type == "enum_constant":
                name = field_text(member, "name")
                constant = frozenset({"public", "static", "final"})
                found[name] = Variable(name, self.name, "field", member, self, constant, member)
        return found

    @cached_property
    def methods(self) -> dict[str, list[Node]]:
        """Methods by name. Constructors go by the name of the class."""
        found: dict[str, list[Node]] = {}
        for member in self.members:
            if member.type in syntax.METHODS:
                found.setdefault(field_text(member, "name"), []).append(member)
        return found

    @cached_property
    def supertype_names(self) -> list[str]:
        if self.node.type == "enum_constant":
            return [self.nearest_name]
        if self.kind == "anonymous":
            return [syntax.erased(field_text(self.node, "type"))]
        listed: list[Node] = []
        for clause in self.node.named_children:
            if clause.type == "superclass":
                listed += parts(clause)
            elif clause.type in ("super_interfaces", "extends_interfaces"):
                listed += parts(parts(clause)[0])
        return [syntax.erased(text(node)) for node in listed]

    @cached_property
    def lineage(self) -> Lineage:
        """This type and its supertypes, as far as the project's sources show them."""
        # Set early, so that a cycle in broken code ends.
        self.lineage = lineage = Lineage([self])
        for name in self.supertype_names:
            is_local = self.outer is not None and not self.is_member
            parent = self.unit.resolve(name, self.outer, self.node if is_local else None)
            if parent is None:
                lineage.foreign.append(self.unit.qualify(name))
            elif parent is not self:
                lineage.known += [known for known in parent.lineage.known if known not in lineage.known]
                lineage.foreign += parent.lineage.foreign
        return lineage

    @cached_property
    def visible_fields(self) -> dict[str, Variable | None]:
        """Own and inherited fields. None marks a name that is ambiguous, or hidden and out of reach."""
        found: dict[str, Variable | None] = {}
        nearest: dict[str, TypeDeclaration] = {}
        for ancestor in self.lineage.known[1:]:
            for name, variable in ancestor.fields.items():
                if nearest.setdefault(name, ancestor) is ancestor:
                    if self.inherits(variable.modifiers, ancestor):
                        found[name] = variable
                elif ancestor not in nearest[name].lineage.known and "private" not in variable.modifiers:
                    found[name] = None
        return found | self.fields

    def subtypes(self) -> list[TypeDeclaration]:
        """The subtypes that this type's own file declares as members or at the top level."""
        return [other for other in self.unit.named_types if other is not self and self in other.lineage.known]

    def is_accessible_from(self, user: TypeDeclaration) -> bool:
        for declared in self.enclosing():
            is_public = "public" in declared.modifiers or (declared.outer and declared.outer.is_interface)
            if "private" in declared.modifiers and declared.top_level is not user.top_level:
                return False
            if not is_public and declared.unit.package != user.unit.package:
                return False
        return True

    def inherits(self, modifiers: frozenset[str], ancestor: TypeDeclaration) -> bool:
        if modifiers & {"public", "protected"}:
            return True
        between = [known for known in self.lineage.known if ancestor in known.lineage.known]
        return "private" not in modifiers and len({known.unit.package for known in between}) == 1


@dataclass(slots=True)
class Lineage:
    known: list[TypeDeclaration]
    foreign: list[str] = field(default_factory=list)  # supertypes whose source the project lacks


class Unit:
    """One parsed file."""

    def __init__(self, path: str, source: Source, project: Surroundings) -> None:
        self.path, self.source, self.project = path, source, project
        self.code = source.code
        self.root = syntax.parse(self.code)
        nesting.check_depth(self.root)
        self.unit = self
        self.memo: dict[tuple[Any, ...], Any] = {}
        self.package = ""
        self.imports: dict[str, str] = {}
        self.static_imports: dict[str, str] = {}
        self.wildcards: list[str] = []
        self._types: dict[int, TypeDeclaration] = {}
        self._resolved: dict[tuple[str, TypeDeclaration | None], TypeDeclaration | None] = {}
        top = self.root.named_children
        for node in top:
            if node.type == "import_declaration":
                self._read_import(self.code[node.start_byte + len("import") : node.end_byte].decode())
            elif node.type == "package_declaration":
                self.package = next(
                    (text(part) for part in parts(node) if part.type.endswith("identifier")), ""
                )
        self.types = self.types_among(top, None)

    def _read_import(self, written: str) -> None:
        words = (syntax.without_comments(written) if "/" in written else written).rstrip(";").split()
        is_static = words[:1] == ["static"]
        name = "".join(words[is_static:])
        package, _, last = name.rpartition(".")
        if last == "*":
            self.wildcards.append(package)
        else:
            (self.static_imports if is_static else self.imports)[last] = name

    def types_among(self, nodes: list[Node], outer: TypeDeclaration | None) -> dict[str, TypeDeclaration]:
        declared = (node for node in nodes if node.type in syntax.TYPE_DECLARATIONS)
        return {
            field_text(node, "name"): self.type_with_body(child(node, "body"), outer) for node in declared
        }

    def type_with_body(self, body: Node, outer: TypeDeclaration | None) -> TypeDeclaration:
        if body.id not in self._types:
            self._types[body.id] = TypeDeclaration(self, body.parent or body, body, outer)
        return self._types[body.id]

    @cached_property
    def named_types(self) -> list[TypeDeclaration]:
        """The top-level types and their member types, however deep."""
        found = list(self.types.values())
        for declared in found:
            found += declared.member_types.values()
        return found

    def type_around(self, path: list[Node]) -> TypeDeclaration | None:
        """The innermost type whose body is among the ancestors of a node."""
        found = None
        for node in path:
            if node.type in syntax.TYPE_BODIES:
                found = self.type_with_body(node, found)
        return found

    def meanings(self, name: str) -> list[str]:
        """The qualified names that a type from outside the project can have."""
        if name.partition(".")[0] in self.imports:
            return [self.qualify(name)]
        return [name, *(f"{package}.{name}" for package in ("java.lang", self.package, *self.wildcards))]

    def qualify(self, name: str) -> str:
        """A type's name with its explicit import applied."""
        first, dot, rest = name.partition(".")
        return self.imports.get(first, first) + dot + rest

    @cached_property
    def local_type_names(self) -> frozenset[str]:
        """Cheaply, a superset of the names of local classes and type variables."""
        code = self.code.decode()
        declared, opened = [], re.findall(r"<(?<=\s<)([^;={}()]*)", code)
        for keyword in ("class", "record", "enum", "interface"):  # one by one, they are found much faster
            for name, listed in re.findall(rf"{keyword}\s+(?=([\w$]+)(?:<([^;={{}}()]*))?)", code):
                declared.append(name)
                opened.append(listed)
        variables = [listed.rpartition(">")[0] for listed in opened]
        members = [declared.name for declared in self.named_types]
        return frozenset(
            [*(Counter(declared) - Counter(members)), *syntax.IDENTIFIER.findall(" ".join(variables))]
        )

    def local_type(self, name: str, at: Node) -> Node | None:
        """The local class or the type variable that a simple name means at a node."""
        if name not in self.local_type_names:
            return None
        for around in reversed(syntax.ancestors(at, self.root)):
            if around.type in syntax.BLOCKS or around.type == "switch_block_statement_group":
                for part in around.named_children:
                    is_declared = part.type in syntax.TYPE_DECLARATIONS and part.start_byte < at.start_byte
                    if is_declared and field_text(part, "name") == name:
                        return part
            elif listed := around.child_by_field_name("type_parameters"):
                for part in parts(listed):
                    if text(syntax.part_of_type(part, "type_identifier")) == name:
                        return part
        return None

    def resolve(
        self, name: str, within: TypeDeclaration | None, at: Node | None = None
    ) -> TypeDeclaration | None:
        """The project's own type that a name means, if any. Local classes are only seen from `at`."""
        if at and (local := self.local_type(syntax.erased(name), at)):
            body = local.child_by_field_name("body")
            return self.type_around([*syntax.ancestors(body, self.root), body]) if body else None
        if name in PRIMITIVES or not name:
            return None
        if (name, within) not in self._resolved:
            self._resolved[name, within] = None
            first, *rest = syntax.erased(name).split(".")
            found = self._resolve_simple(first, within)
            for member in rest:
                found = found.member_types.get(member) if found else None
            if found is None and rest:
                found = self.project.find_type(syntax.erased(name), self.path)
            self._resolved[name, within] = found
        return self._resolved[name, within]

    def _resolve_simple(self, name: str, within: TypeDeclaration | None) -> TypeDeclaration | None:
        for around in within.enclosing() if within else ():
            for ancestor in around.lineage.known:
                member = ancestor.member_types.get(name)
                if member and (ancestor is around or "private" not in member.modifiers):
                    return member
        if name in self.types:
            return self.types[name]
        if imported := self.imports.get(name) or self.static_imports.get(name):
            return self.project.find_type(imported, self.path)
        for package in (self.package, *self.wildcards):
            if found := self.project.find_type(f"{package}.{name}".lstrip("."), self.path):
                return found
        return None

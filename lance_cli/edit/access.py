"""Which existing logger can be called at a slot, and how it must be written there."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from lance_cli.java import loggers, startup, syntax
from lance_cli.java.declarations import TypeDeclaration, Variable
from lance_cli.java.flow import Flow
from lance_cli.java.frameworks import Framework
from lance_cli.java.loggers import Logger
from lance_cli.java.memo import per_unit
from lance_cli.java.reader import LogCall
from lance_cli.java.scope import Reach
from lance_cli.java.slots import Slot
from lance_cli.patterns import regex

_INJECTED = regex(r"@(?:[\w.]+\.)?(?:Inject\w*|Autowired|Resource|Requirement|Reference|Component)")
_NULLABLE = regex(r"@(?:[\w.]+\.)?(?:Nullable|CheckForNull)")


class Receiver(NamedTuple):
    code: str
    framework: Framework
    is_type: bool = False  # its methods are static


class Access:
    def __init__(self, slot: Slot) -> None:
        self.slot, self.values = slot, slot.values()
        self.method, self.unit = slot.method, slot.method.unit

    def is_in_class_with_logger(self) -> bool:
        """Usable here or not. A static class has no share in an instance logger around it."""
        for holder in self.method.owner.enclosing():
            if loggers.loggers_of(holder):
                return True
            if holder.is_static:
                around = holder.outer.enclosing() if holder.outer else ()
                return any(logger.is_static for outer in around for logger in loggers.loggers_of(outer))
        return False

    def own_receivers(self, calls: list[LogCall]) -> Iterator[Receiver]:
        """The usable members and locals, the nearest first. `calls` are the file's own."""
        for holder, reach in self.values.types:
            for logger in loggers.loggers_of(holder):
                is_ready = self._is_ready(logger, holder, reach)
                if is_ready and (code := self.spelling(logger.name, logger.is_static, holder, calls)):
                    yield Receiver(code, logger.framework)
        for variable, framework in _local_loggers(self.slot.flow):
            if local := self._local(variable, framework):
                yield local

    def _is_ready(self, logger: Logger, holder: TypeDeclaration, reach: Reach) -> bool:
        if reach.is_static and not logger.is_static:
            return False
        if logger.field:
            is_legal = self.values.is_readable_field(logger.field, reach)
            return (
                is_legal
                and not self.runs_before(holder, logger.field)
                and self._is_set(logger.field, logger.name)
            )
        if logger.accessor:
            return self._can_call(logger, logger.accessor, holder)
        if logger.is_static:
            return not self.runs_before(holder, None)
        return logger.framework.is_wrapper or self.method.root.id not in startup.members_before_fields(holder)

    def _can_call(self, logger: Logger, accessor: Node, holder: TypeDeclaration) -> bool:
        root, body = self.method.root, syntax.field_text(accessor, "body")
        if root.id in startup.members_run_by(holder, accessor):
            return False
        if self._is_called_earlier(logger.name):
            return True
        if field := logger.owner.visible_fields.get(syntax.returned_name(accessor)):
            is_constructing = field.owner is holder and not field.initial and root.type in syntax.CONSTRUCTORS
            return not (is_constructing or self.runs_before(holder, field)) and self._is_set(
                field, logger.name
            )
        if "@Nullable" in syntax.modifiers(accessor) or "return null" in body:
            return False
        # Whatever it reads, or an override of it does, may not be set yet.
        is_constructing = root.type in syntax.CONSTRUCTORS and not logger.is_static
        return not is_constructing and root.id not in startup.early_members(holder)

    def runs_before(self, holder: TypeDeclaration, field: Variable | None, offset: int = 0) -> bool:
        early = startup.members_before(holder, field, offset)
        return self.method.root.id in early or self.method.node.id in early

    def _is_set(self, field: Variable, written: str) -> bool:
        """Whether a field holds a logger, and not null, once its class or object is initialised."""
        root, name = self.method.root, field.name
        known = self.slot.point.facts.non_null
        if f"this.{name}" in known or (
            name in known and not loggers.local_declaration(self.unit, name, root)
        ):
            return True
        if not _may_be_null(field):
            has_value = field.initial is not None and field.initial.type != "null_literal"
            if field.is_final or has_value or startup.is_always_assigned(field):
                return True
            if any(map(_INJECTED.fullmatch, field.modifiers)):
                return root.id not in startup.members_run_by_construction(self.method.root_owner)
        # Some method sets it. Only one that relies on that already is known to run afterwards.
        if re.search(rf"\b{re.escape(name)}\s*!?=|=\s*(?:this\.)?{re.escape(name)}\s*\)", syntax.text(root)):
            return False
        return any(call.receiver == written for _, _, call in self.method.logs)

    def _is_called_earlier(self, name: str) -> bool:
        """Whether control has always passed a call on the logger, or is about to."""
        gap = self.slot.gap
        for block in self.slot.block.enclosing():
            if any(at <= gap and call.receiver == name for at, call in block.logs):
                return True
            gap = block.position
        return False

    @staticmethod
    def _is_called_in(holder: TypeDeclaration, name: str, calls: list[LogCall]) -> bool:
        start, end = holder.body.byte_range
        return any(call.receiver == name and start < call.node.start_byte < end for call in calls)

    def spelling(
        self, name: str, is_static: bool, holder: TypeDeclaration, calls: list[LogCall]
    ) -> str | None:
        """A member of an enclosing type, qualified where its simple name may mean something else."""
        if not self._may_be_hidden(name, holder, calls):
            return name
        if holder is self.method.owner and not is_static:
            return f"this.{name}"
        if not self._names_type(holder.name, holder):
            return None
        return f"{holder.name}.{name}" if is_static else f"{holder.name}.this.{name}"

    def _names_type(self, name: str, declared: TypeDeclaration | None) -> bool:
        return self.values.lookup(name) is None and self.unit.resolve(name, self.method.owner) is declared

    def _may_be_hidden(self, name: str, holder: TypeDeclaration | None, calls: list[LogCall]) -> bool:
        # Anywhere in the member, in scope or not: the reader of the result judges by that too.
        if loggers.local_declaration(self.unit, name, self.method.root):
            return True
        for between, _ in self.values.types:
            if between is holder:
                break
            methods = (ancestor.methods for ancestor in between.lineage.known)
            if name in between.visible_fields or any(
                name[:-2] in listed for listed in methods if name[-1] == ")"
            ):
                return True
            if (
                holder
                and loggers.has_library_supertype(between)
                and not self._is_called_in(between, name, calls)
            ):
                return True
        return False

    def _local(self, variable: Variable, framework: Framework) -> Receiver | None:
        if self.values.readable(variable.name) is not variable:
            return None
        if variable.name not in self.slot.point.facts.non_null:
            is_setter = variable.kind == "parameter" and re.match("set|with", self.method.name)
            if is_setter or _may_be_null(variable) or not self.slot.flow.is_effectively_final(variable):
                return None
        # A logger that a method only configures or hands on is not the one it would log to.
        is_own = any(call.receiver == variable.name for _, _, call in self.method.logs)
        if not is_own and (variable.kind != "parameter" or not re.fullmatch("(?i)log(ger)?", variable.name)):
            return None
        return Receiver(variable.name, framework)

    def borrowed_receivers(self, calls: list[LogCall]) -> Iterator[Receiver]:
        """Loggers of other classes that the file imports or already calls, and static facades."""
        owner = self.method.owner
        own_calls = [call for _, _, call in self.method.logs]
        names = [call.receiver for call in (*own_calls, *calls)]
        names += [name for name in self.unit.static_imports if "log" in name.lower()]
        names += [name for name in ("Timber", "Log") if name in self.unit.imports]
        for name in dict.fromkeys(names):
            first = name.partition(".")[0]
            if self.values.lookup(first) or self._may_be_hidden(first, None, calls):
                continue
            if framework := loggers.static_facade(name, owner):
                yield Receiver(name, framework, is_type=True)
            elif (logger := loggers.foreign_logger(name, owner)) and self._is_shared(logger, name, calls):
                yield Receiver(name, logger.framework)

    def _is_shared(self, logger: Logger, name: str, calls: list[LogCall]) -> bool:
        if not logger.is_static or logger.owner in self.method.owner.enclosing():
            return False
        field = logger.field
        if field is None:
            return True
        if logger.owner.unit is self.unit and self.runs_before(logger.owner, field):
            return False
        # A logger that is set at start-up is taken to be ready for a file that already relies on it.
        return field.is_final or any(call.receiver == name for call in calls)


@per_unit
def _local_loggers(flow: Flow) -> list[tuple[Variable, Framework]]:
    """The latest first."""
    found = [
        (variable, framework)
        for named in flow.variables.values()
        for variable in named
        if (framework := loggers.framework_of(variable.type, variable.owner, syntax.text(variable.initial)))
    ]
    return sorted(found, key=lambda pair: -pair[0].node.start_byte)


@per_unit
def _may_be_null(variable: Variable) -> bool:
    """Whether the code around a variable allows for it being null."""
    if "transient" in variable.modifiers and not variable.is_static:
        return True  # after deserialisation
    if variable.kind == "field" and variable.is_final and variable.initial:
        return variable.initial.type == "null_literal"
    if any(map(_NULLABLE.fullmatch, variable.modifiers)):
        return True
    name = re.escape(variable.name)
    if variable.kind != "field":
        test = (
            rf"\b{name}\s*[!=]?=\s*null\b|\b(?:null\s*[!=]=\s*|ofNullable\(|requireNonNullElse\w*\(){name}\b"
        )
        return bool(re.search(test, syntax.text(variable.owner.body)))
    is_optional = rf"\b{name}\s*(?:!=\s*null\s*(?:\)|&&)|=\s*null\b)|\bnull\s*!=\s*(?:this\.)?{name}\b"
    is_skipped = rf"\b{name}\s*==\s*null\s*(?:\|\||\)\s*\{{?\s*(?:return|System))"
    code = syntax.text(variable.owner.body)
    if variable.initial and variable.initial.type == "null_literal":
        code = code.replace(syntax.text(variable.node), "", 1)
    return bool(re.search(f"{is_optional}|{is_skipped}", code))

"""Methods as trees of blocks, with the log calls set apart from the other statements.

An outline looks the same with or without a log call and its guard. So whatever is computed from
its statements cannot depend on the log that is to be predicted.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from lance_cli.java import loggers, reader, syntax
from lance_cli.java.declarations import TypeDeclaration, Unit
from lance_cli.java.frameworks import Framework
from lance_cli.java.memo import per_unit
from lance_cli.java.reader import LogCall
from lance_cli.java.syntax import child, field_text, parts
from lance_cli.patterns import regex

_HEAD_BYTES = 240
_BYTES_READ = 4 * _HEAD_BYTES  # layout and comments take up some
_BEFORE_BODY = regex(rf"""(?:[^{{"']+|{syntax.STRING}|'.'|[^{{])*""", re.S)
_NESTED = syntax.NESTED_BODIES | {"enum_body", "interface_body"}
_KINDS = {
    "local_variable_declaration": "declare",
    "expression_statement": "do",
    "explicit_constructor_invocation": "super",
    "switch_expression": "switch",
    **dict.fromkeys(syntax.LOOPS, "loop"),
    **dict.fromkeys(syntax.TRIES, "try"),
}


@dataclass(eq=False, slots=True)
class Step:
    """A statement that is not a log call."""

    node: Node
    kind: str
    head: str = ""  # its code up to the first nested block
    blocks: list[Block] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Block:
    """Gap `i` lies before `steps[i]`, and the last gap after them all."""

    node: Node  # braces, a switch group, or the lone statement of a body without braces
    kind: str  # method, then, else, loop, try, catch, finally, case, lambda, synchronized or bare
    header: str  # the condition, caught type, label or call that leads into it
    method: Method
    parent: Block | None
    position: int  # of the step in the parent that holds it
    steps: list[Step] = field(default_factory=list)
    logs: list[tuple[int, LogCall]] = field(default_factory=list)  # with their gaps

    @property
    def unit(self) -> Unit:
        return self.method.unit

    @property
    def has_braces(self) -> bool:
        return self.node.type in syntax.BLOCKS or self.node.type == "switch_block_statement_group"

    @property
    def step(self) -> Step | None:
        return self.parent.steps[self.position] if self.parent else None

    @property
    def catch(self) -> Block | None:
        """The innermost catch block that this is, or is in."""
        return next((around for around in self.enclosing() if around.kind == "catch"), None)

    def enclosing(self) -> Iterator[Block]:
        current: Block | None = self
        while current:
            yield current
            current = current.parent


@dataclass(eq=False, slots=True)
class Method:
    """A method, a constructor, or a lambda that initialises a field."""

    node: Node
    name: str
    owner: TypeDeclaration
    root: Node  # the member of a named type that holds it; itself, unless its class is local
    root_owner: TypeDeclaration
    blocks: list[Block] = field(default_factory=list)  # in source order; the body is first

    @property
    def unit(self) -> Unit:
        return self.owner.unit

    @property
    def logs(self) -> list[tuple[Block, int, LogCall]]:
        found = [(block, gap, call) for block in self.blocks for gap, call in block.logs]
        return sorted(found, key=lambda log: log[2].node.start_byte)


@per_unit
def outline(unit: Unit) -> list[Method]:
    """Every method with a body that the grammar could parse, in source order."""
    found: list[Method] = []
    for declared in unit.types.values():
        _add_type(declared, None, found)
    return sorted(found, key=lambda method: method.node.start_byte)


def _add_type(declared: TypeDeclaration, around: _Builder | None, found: list[Method]) -> None:
    for member in declared.members:
        if member.type in syntax.TYPE_DECLARATIONS:
            _add_type(declared.unit.type_with_body(child(member, "body"), declared), around, found)
        elif not member.has_error:
            root, root_owner = (around.root, around.root_owner) if around else (member, declared)
            _Builder(declared, root, root_owner, found).add_member(member)


class _Builder:
    def __init__(self, owner: TypeDeclaration, root: Node, root_owner: TypeDeclaration, found: list[Method]):
        self.owner, self.root, self.root_owner, self.found = owner, root, root_owner, found
        self.code = owner.unit.code
        self.frameworks: dict[str, Framework | None] = {}

    def framework_of(self, receiver: str) -> Framework | None:
        if receiver not in self.frameworks:
            self.frameworks[receiver] = loggers.receiver_framework(receiver, self.owner, self.root)
        return self.frameworks[receiver]

    def add_member(self, member: Node) -> None:
        if member.type in syntax.METHODS:
            if body := member.child_by_field_name("body"):
                self.add_method(member, field_text(member, "name"), body)
            return
        declarator = member.child_by_field_name("declarator") or member
        for nested in self.nested_in(member, ("class_body", "lambda_expression")):
            if nested.type == "class_body":
                _add_type(self.owner.unit.type_with_body(nested, self.owner), self, self.found)
            elif (name := field_text(declarator, "name")) and child(nested, "body").type == "block":
                self.add_method(nested, name, child(nested, "body"))

    def add_method(self, node: Node, name: str, body: Node) -> None:
        method = Method(node, name, self.owner, self.root, self.root_owner)
        self.found.append(method)
        self.fill(
            Block(body, "method", self.snippet(node.child_by_field_name("parameters")), method, None, 0)
        )

    def nested_in(self, node: Node, kinds: frozenset[str] | tuple[str, ...]) -> Iterable[Node]:
        has_body = self.code.find(b"{", node.start_byte, node.end_byte) >= 0
        return syntax.outermost(node, kinds) if has_body else ()

    def snippet(self, node: Node | None, end: int | None = None) -> str:
        if node is None:
            return ""
        start, end = node.start_byte, end or node.end_byte
        if end > start + _BYTES_READ:
            end = start + _BYTES_READ
        code = self.code[start:end].decode(errors="ignore")
        if "/" in code:
            code = syntax.without_comments(code)
        if "{" in code:
            code = _BEFORE_BODY.match(code)[0]  # type: ignore[index]
        return " ".join(code.split())[:_HEAD_BYTES]

    def fill(self, block: Block) -> None:
        block.method.blocks.append(block)
        steps = block.steps
        for node in syntax.statements(block.node) if block.has_braces else [block.node]:
            kind = node.type
            if kind in ("expression_statement", "if_statement") and (calls := self.log_calls(node)):
                block.logs += [(len(steps), call) for call in calls]
            elif kind != ";":
                while kind == "labeled_statement":
                    node = node.children[-1]
                    kind = node.type
                steps.append(step := Step(node, _KINDS.get(kind) or kind.removesuffix("_statement"), "", []))
                self.expand(step, block)

    def log_calls(self, node: Node, guard: Node | None = None) -> list[LogCall]:
        """The calls of a statement that does nothing but log, under a guard or not."""
        if node.type == "expression_statement":
            call = reader.read_call(node, self.framework_of, guard)
            return [call] if call else []
        if node.type != "if_statement" or node.child_by_field_name("alternative"):
            return []
        receiver = reader.guard_receiver(child(node, "condition"))
        if receiver is None or self.framework_of(receiver) is None:
            return []
        body = child(node, "consequence")
        inner = [
            self.log_calls(part, guard or node) for part in (parts(body) if body.type == "block" else [body])
        ]
        return [call for calls in inner for call in calls] if all(inner) else []

    def add(self, parent: Block, body: Node, kind: str, header: str) -> None:
        """Gives the parent's latest step one more block."""
        inner = Block(body, kind, header, parent.method, parent, len(parent.steps) - 1, [], [])
        parent.steps[-1].blocks.append(inner)
        self.fill(inner)

    def add_nested(self, parent: Block, expression: Node) -> None:
        for nested in self.nested_in(expression, _NESTED):
            body = nested.child_by_field_name("body") or nested
            if nested.type == "switch_expression":
                self.add_cases(parent, nested)
            elif nested.type != "lambda_expression":
                _add_type(self.owner.unit.type_with_body(nested, self.owner), self, self.found)
            elif body.type == "block":
                self.add(parent, body, "lambda", parent.steps[-1].head)
            else:
                self.add_nested(parent, body)

    def add_cases(self, parent: Block, switch: Node) -> None:
        for case in parts(child(switch, "body")):
            label = self.snippet(parts(case)[0])
            self.add(parent, parts(case)[-1] if case.type == "switch_rule" else case, "case", label)

    def expand(self, step: Step, block: Block) -> None:
        if step.kind == "if":
            self.expand_if(step, block)
        elif step.kind in ("loop", "try", "synchronized"):
            self.expand_around_body(step, block)
        elif step.kind == "block":
            self.add(block, step.node, "bare", "")
        else:
            step.head = self.snippet(step.node)
            self.add_nested(block, step.node)

    def expand_if(self, step: Step, block: Block) -> None:
        branch = step.node
        while True:
            condition = child(branch, "condition")
            header = self.snippet(condition)
            step.head = step.head or f"if {header}"
            self.add_nested(block, condition)
            self.add(block, child(branch, "consequence"), "then", header)
            otherwise = branch.child_by_field_name("alternative")
            if otherwise is None:
                return
            if otherwise.type != "if_statement" or self.log_calls(otherwise):
                self.add(block, otherwise, "else", header)
                return
            branch = otherwise

    def expand_around_body(self, step: Step, block: Block) -> None:
        node, body = step.node, child(step.node, "body")
        if node.type == "do_statement":
            step.head = f"do while {self.snippet(child(node, 'condition'))}"
        else:
            step.head = self.snippet(node, body.start_byte)
        for part in parts(node):
            if part == body:
                self.add(block, body, step.kind, step.head)
            elif part.type == "catch_clause":
                self.add(block, child(part, "body"), "catch", self.snippet(parts(part)[0]))
            elif part.type == "finally_clause":
                self.add(block, parts(part)[0], "finally", "")
            else:
                self.add_nested(block, part)

"""Takes log calls out of a file, with their guards and any logger left unused."""

import re
from collections.abc import Collection, Iterable

from tree_sitter import Node

from lance_cli.java import frameworks, loggers, syntax
from lance_cli.java.declarations import Unit
from lance_cli.java.outline import Method, outline
from lance_cli.java.reader import LogCall
from lance_cli.java.syntax import text

_Cut = tuple[int, int, bytes]


def _cut(node: Node, code: bytes) -> _Cut:
    """Whole lines go where the node has them to itself, so that no blank one gives the place away."""
    is_body = (
        node.type.endswith("statement")
        and node.parent is not None
        and node.parent.type not in (*syntax.BLOCKS, "switch_block_statement_group")
    )
    if is_body:
        return node.start_byte, node.end_byte, b"{}"
    start = code.rfind(b"\n", 0, node.start_byte) + 1
    rest = re.compile(rb"[ \t]*(?://[^\n]*)?\r?\n").match(code, node.end_byte)
    if rest and not code[start : node.start_byte].strip():
        return start, rest.end(), b""
    return node.start_byte, node.end_byte, b""


def _apply(code: bytes, cuts: Collection[_Cut]) -> bytes:
    kept, position = [], 0
    for start, end, replacement in sorted(cuts):
        kept += [code[position:start], replacement]
        position = end
    return b"".join([*kept, code[position:]])


def _unused_logger_parts(unit: Unit, remaining: str) -> list[Node]:
    """The declarations and annotations of private loggers that nothing mentions any more."""
    names = syntax.IDENTIFIER.findall(syntax.bare_code(remaining))
    found = []
    for declared in {around for method in outline(unit) for around in method.owner.enclosing()}:
        for logger in loggers.loggers_of(declared):
            if logger.owner is not declared or logger.name.endswith(")"):
                continue
            if logger.field is None and logger.name not in names:
                lombok = {name.rpartition(".")[2] for name in frameworks.BY_ANNOTATION}
                found += [
                    part
                    for part in declared.node.children[0].children
                    if syntax.simple_name(text(part)[1:]) in lombok
                ]
            elif logger.field and "private" in logger.field.modifiers and names.count(logger.name) == 1:
                declaration = logger.field.node.parent
                found += (
                    [declaration]
                    if declaration and len(declaration.children_by_field_name("declarator")) == 1
                    else []
                )
    return found


def log_cuts(unit: Unit, calls: Collection[LogCall], methods: Iterable[Method]) -> set[_Cut]:
    """The bytes to take out, and what takes their place. A guard stays for the methods' other calls."""
    gone = {call.node for call in calls}
    others = (call for method in methods for _, _, call in method.logs if call.node not in gone)
    guards_in_use = {call.guard for call in others}
    nodes = {call.guard if call.guard and call.guard not in guards_in_use else call.node for call in calls}
    return {_cut(node, unit.code) for node in nodes}


def without_other_methods(method: Method) -> tuple[bytes, int]:
    """The file and the method's number in it. Fields and plain getters stay, since the gate reads them."""
    cuts: set[_Cut] = set()
    number, cut_until = 0, 0
    for other in outline(method.unit):
        start, end = other.node.byte_range
        is_getter = [step.kind for block in other.blocks for step in block.steps] == ["return"]
        is_apart = end <= method.node.start_byte or start >= method.node.end_byte
        if start >= cut_until and is_apart and (other.logs or not is_getter):
            cuts.add((start, end, b"" if other.node.type in syntax.METHODS else b"null"))
            cut_until = end
        number += cut_until <= start < method.node.start_byte
    return _apply(method.unit.code, cuts), number


def without_logs(unit: Unit, calls: Collection[LogCall]) -> bytes:
    """The file as UTF-8, as it would be had the calls never been written."""
    cuts = log_cuts(unit, calls, outline(unit))
    if parts := _unused_logger_parts(unit, _apply(unit.code, cuts).decode()):
        cuts |= {_cut(part, unit.code) for part in parts}
        mentioned = syntax.IDENTIFIER.findall(syntax.bare_code(_apply(unit.code, cuts).decode()))
        dropped = {name for part in parts for name in syntax.IDENTIFIER.findall(text(part))}
        for node in unit.root.named_children:
            name = text(node).rstrip("; ").rpartition(".")[2] if node.type == "import_declaration" else None
            if name in dropped and mentioned.count(name) == 1:
                cuts.add(_cut(node, unit.code))
    return _apply(unit.code, cuts)

"""Small questions about a block's own code. Its log calls have no part in the answers."""

from lance_cli.java import syntax
from lance_cli.java.outline import Block
from lance_cli.patterns import regex

_LINE_COMMENT = regex(rb"\n[ \t]*//+([^\r\n]*)")
_LEVEL_GUARD = regex(r"(?:^\(|&&) ?[\w.()]*\bis(Trace|Debug|Info|Warn|Error)(?:Enabled)?\(\) ?(?:\)$|&&)")


def exit_of(block: Block) -> str:
    kind = block.steps[-1].kind if block.steps else ""
    return kind if kind in ("return", "throw", "continue", "break") else ""


def caught_name(block: Block) -> str:
    return block.header.rpartition(" ")[2] if block.kind == "catch" else ""


def uses(block: Block, name: str) -> bool:
    return any(
        name in syntax.IDENTIFIER.findall(step.head)
        or any(name in inner.header or uses(inner, name) for inner in step.blocks)
        for step in block.steps
    )


def guarded_level(block: Block) -> str | None:
    """The level that must be enabled for the block to run."""
    tests = (
        around.header for around in block.enclosing() if around.kind == "then" and "||" not in around.header
    )
    return next((found[1].lower() for found in map(_LEVEL_GUARD.search, tests) if found), None)


def is_hollow(block: Block) -> bool:
    """Whether it is empty where real code seldom is: a sign that a log was taken out."""
    return not block.steps and block.kind != "catch"


def comments(block: Block) -> list[str]:
    return [text for text in syntax.COMMENT_OR_LITERAL.findall(syntax.text(block.node)) if text[0] == "/"]


def comment_in(block: Block, gap: int) -> str:
    """The text of the comments that have lines of their own in a gap."""
    steps = block.steps
    start = steps[gap - 1].node.end_byte if gap else block.node.start_byte
    end = steps[gap].node.start_byte if gap < len(steps) else block.node.end_byte
    lines = _LINE_COMMENT.findall(block.method.unit.code, start, end)
    return b" ".join(lines).decode() if lines else ""

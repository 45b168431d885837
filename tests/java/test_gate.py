"""The cases are Java files. A comment `//? a !b ^e` says that, where it stands, `a` may be logged, `b` may
not, and `e` may be the throwable. `//? nothing` says that no statement may stand there.
"""

import re
from pathlib import Path

import pytest

from lance_cli.java.outline import outline
from lance_cli.java.slots import slots_of, statements_of
from lance_cli.project import Project

CASES = Path(__file__).with_name("gate")
FILES = {path.relative_to(CASES).as_posix(): path.read_bytes() for path in sorted(CASES.rglob("*.java"))}
PROJECT = Project(FILES, FILES.get, secret_names=("tenant_code", "*Dossier"))
MARKS = [
    pytest.param(
        path, mark.start(), mark[1].decode().split(), id=f"{path}:{len(code[: mark.end()].splitlines())}"
    )
    for path, code in FILES.items()
    for mark in re.finditer(rb"//\? (.*)", code)
]


def holds(block, offset):
    if block.node.type != "switch_block_statement_group":
        return block.node.start_byte < offset < block.node.end_byte
    following = block.node.next_named_sibling
    while following and following.is_extra:
        following = following.next_named_sibling
    return (
        block.node.start_byte < offset < (following.start_byte if following else block.node.parent.end_byte)
    )


def slot_at(unit, offset):
    blocks = [block for method in outline(unit) for block in method.blocks if holds(block, offset)]
    block = max(blocks, key=lambda block: block.node.start_byte)
    index = sum(statement.end_byte <= offset for statement in statements_of(block))
    slots = slots_of(block.method, every_statement=True)
    return next((slot for slot in slots if slot.block is block and slot.index == index), None)


@pytest.mark.parametrize(("path", "offset", "expected"), MARKS)
def test_marked_place(path, offset, expected):
    slot = slot_at(PROJECT.unit(path), offset)
    if slot is None:
        assert expected == ["nothing"]
        return
    values = slot.values()
    names = [word.lstrip("!^") for word in expected]
    marks = ["^" if values.allows_throwable(name) else "" if values.allows(name) else "!" for name in names]
    assert [mark + name for mark, name in zip(marks, names, strict=True)] == expected

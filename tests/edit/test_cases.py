"""Each case is a diff. `##` starts one, `==` starts a file, and `set` gives a setting."""

import re
from pathlib import Path

import pytest
from edit_support import MARK, Marked, statements_in

from lance_cli.edit.splice import splice
from lance_cli.statement import Statement


def read_cases():
    for path in sorted(Path(__file__).with_name("cases").glob("*.txt")):
        for case in re.split(r"(?m)^## ", path.read_text(encoding="utf-8"))[1:]:
            name, _, body = case.partition("\n")
            yield pytest.param(body, id=f"{path.stem}: {name}")


def side(diff, dropped):
    return "".join(f"{line[1:]}\n" for line in diff.rstrip("\n").split("\n") if line[:1] != dropped)


def statement_for(slot):
    values = slot.values()
    shown = tuple(name for name in ("host", "port") if values.allows(name))
    if values.allows_throwable("e"):
        return Statement("error", ("Can't reach ", *":"[: len(shown) - 1], ""), shown, "e")
    return Statement("debug", ("Sending to ", *":"[: len(shown) - 1], "") if shown else ("Hello",), shown)


@pytest.mark.parametrize("case", list(read_cases()))
def test_case(case):
    head, *parts = re.split(r"(?m)^== (.*)\n", case)
    diffs = dict(zip(parts[::2], parts[1::2], strict=True))
    settings = {
        key: int(value) if value.isdecimal() else value for key, value in re.findall(r"set (\w+) (.*)", head)
    }
    marked = Marked({path: side(diff, "+") for path, diff in diffs.items()}, **settings)
    statements = [statement_for(slot) for slot in marked.slots]

    edited = splice(marked.unit, list(map(marked.editor.insertion, marked.slots, statements, strict=False)))

    expected = side(diffs[marked.path], "-").replace(MARK, "")
    assert edited.decode() == expected
    assert set(statements) <= set(
        statements_in(edited, marked.contents, marked.path, settings.get("framework"))
    )

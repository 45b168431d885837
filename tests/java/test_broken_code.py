import random
import re
from pathlib import Path

import pytest

from lance_cli.java.extents import occurrences
from lance_cli.java.loggers import loggers_of
from lance_cli.java.outline import outline
from lance_cli.java.slots import slots_of
from lance_cli.project import Project

CASES = sorted(Path(__file__).with_name("gate").glob("*.java"))


def damaged(code, seed):
    """The code without its comments, with a few tokens dropped or swapped for others."""
    chance = random.Random(seed)
    tokens = re.findall(r'"[^"\n]*"|\w+|->|::|[=!<>]=|&&|\|\||\+\+|--|\S', re.sub("//.*", "", code))
    for _ in range(3):
        tokens[chance.randrange(len(tokens))] = chance.choice(["", chance.choice(tokens)])
    return " ".join(tokens).encode()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_half_written_code_is_analysed_and_gives_no_password_away(case, seed):
    files = {"A.java": damaged(case.read_text(), seed)}
    allowed = set()
    for method in outline(Project(files, files.get).unit("A.java")):
        for slot in slots_of(method)[-2:]:
            values = slot.values()
            allowed.update(filter(values.allows, [*values.local_names(), "password", "this"]))
    assert "password" not in allowed


def test_a_method_without_a_name_does_not_stop_the_search_for_its_callers():
    unit = Project(["A.java"], {"A.java": b"class A { }"}.get).unit("A.java")
    assert list(occurrences("", unit, unit.root)) == []


def test_a_keyword_in_place_of_a_name_is_no_value():
    unit = Project(["A.java"], {"A.java": b"class A { void f(Object super) { } }"}.get).unit("A.java")
    (slot,) = slots_of(outline(unit)[0])
    assert not slot.values().allows("super")


def test_a_supertype_without_a_name_is_passed_over():
    code = b"class A implements {\n bind(Value {\n"
    code += b" target.set(value.index(), Time.of(Instant.now(), value.get());\n }\n }\n}"
    declared = Project(["A.java"], {"A.java": code}.get).unit("A.java").types["A"]
    assert declared.lineage.foreign == [""]
    assert loggers_of(declared) == ()

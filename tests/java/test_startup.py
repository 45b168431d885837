import pytest

from lance_cli.java.startup import members_before
from lance_cli.project import Project

METHODS = "static int one() { return two(); } static int two() { return 2; } void three() {}"


@pytest.mark.parametrize(
    ("members", "parent", "early"),
    [
        ("static Object log = make(); static int n = one();", "", []),
        ("static int n = one(); static Object log = make();", "", ["one", "two"]),
        ("static Object log = two();", "", ["two"]),
        ("static Object log; static { two(); log = make(); one(); }", "", ["two"]),
        ("static A a = new A(); static Object log = make(); A() { three(); }", "", ["A", "three"]),
        ("static int n = one(); Object log = make();", "", []),
        ("Object log; A() { two(); log = make(); three(); }", "", ["two"]),
        ("Object log; A() { log = make(); }", "", []),
        ("Object log = make();", "B() { three(); }", ["three"]),
        ("", "Object log; B() { two(); log = make(); three(); }", ["two"]),
        ("static Object log = make();", "static int n = A.two();", ["two"]),
    ],
)
def test_methods_that_may_run_before_a_field_is_set(members, parent, early):
    source = f"class A extends B {{ {members} {METHODS} }} class B {{ {parent} }}"
    declared = Project(["A.java"], lambda _: source.encode()).unit("A.java").types["A"]
    ids = members_before(declared, declared.visible_fields["log"])
    assert [name for name, methods in declared.methods.items() if methods[0].id in ids] == early


def test_follows_a_call_that_comes_back_from_another_file():
    files = {
        "A.java": f"class A {{ static int n = B.ask(); static Object log = make(); {METHODS} }}".encode(),
        "B.java": b"class B { static int ask() { return A.two(); } }",
    }
    declared = Project(files, files.get).unit("A.java").types["A"]
    ids = members_before(declared, declared.fields["log"])
    assert [name for name, methods in declared.methods.items() if methods[0].id in ids] == ["two"]

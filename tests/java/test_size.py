import pytest

from lance_cli.errors import LanceError
from lance_cli.java.nesting import MAX_DEPTH
from lance_cli.java.outline import outline
from lance_cli.java.slots import slots_of
from lance_cli.project import Project

BODIES = {
    "declarations": "".join(f"int v{n};\n" for n in range(10_000))
    + "".join(f"v{n} = n;\n" for n in range(10_000)),
    "loops": "".join(f"int v{n} = 0; while (n > 0) {{ n--; }}\n" for n in range(3_000)),
    "else-ifs": "if (n == 0) { n++; }" + "".join(f" else if (n == {n}) {{ n++; }}" for n in range(5_000)),
    "sums": "String sum = password" + " + password" * 5_000 + ";",
    "calls": "String sum = password" + ".trim()" * 5_000 + ";",
    "ands": "boolean all = n > 0" + " && n > 0" * 5_000 + ";",
    "choices": "int chosen = " + "n > 0 ? 1 : " * 5_000 + "0;",
    "cases": "switch (n) {" + "".join(f"case {n}: int v{n} = 0; break;\n" for n in range(5_000)) + "}",
    "aliases": "String a0 = password;" + "".join(f"String a{n + 1} = a{n};\n" for n in range(3_000)),
}


NESTED = {
    "blocks": lambda depth: "{" * depth + "}" * depth,
    "ifs": lambda depth: "if (n > 0) " * depth + "n++;",
    "loops": lambda depth: "while (n > 0) " * depth + "n--;",
    "parentheses": lambda depth: "String sum = " + "(" * depth + "password" + ")" * depth + ";",
    "lambdas": lambda depth: "Object sum = " + "() -> " * depth + "password;",
    "choices": lambda depth: "int chosen = " + "n > 0 ? " * depth + "1" + " : 0" * depth + ";",
}


def allowed_after(body):
    code = f"class A {{ void run(int n, String password) {{ {body} String copy = password; }} }}"
    (method,) = outline(Project(["A.java"], {"A.java": code.encode()}.get).unit("A.java"))
    last = [slot for slot in slots_of(method) if slot.block.kind == "method"][-1]
    return [name for name in ("n", "copy", "sum", "a3000") if last.values().allows(name)]


@pytest.mark.parametrize("shape", BODIES)
def test_a_huge_method_is_analysed_to_its_end(shape):
    assert allowed_after(BODIES[shape]) == ["n"]


@pytest.mark.parametrize("shape", NESTED)
def test_nesting_is_analysed_up_to_the_limit_and_refused_beyond(shape):
    assert allowed_after(NESTED[shape](MAX_DEPTH - 10)) == ["n"]
    with pytest.raises(LanceError, match="line 1 is nested beyond the limit"):
        allowed_after(NESTED[shape](MAX_DEPTH + 1))

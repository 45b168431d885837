import pytest

from lance_cli.java.outline import outline
from lance_cli.java.slots import slots_of
from lance_cli.project import Project


@pytest.mark.parametrize(
    ("declaration", "config", "value", "is_allowed"),
    [
        ("@Data class A { String name; void run() { } }", "", "getName()", True),
        (
            "@Data class A { String name; void run() { } }",
            "lombok.accessors.fluent = true",
            "getName()",
            False,
        ),
        ("@Data @Accessors(fluent = true) class A { String name; void run() { } }", "", "getName()", False),
        ("@Data class A { boolean done; void run() { } }", "", "getDone()", False),
        ("@Data class A { String password; void run(A other) { } }", "", "other", False),
        ("@Data class A { @ToString.Exclude String password; void run(A other) { } }", "", "other", True),
        ("@Value class A { String name; A() { name = null; } }", "", "name", False),
        ("@UtilityClass class A { void run() { } }", "", "getClass()", False),
    ],
)
def test_generated_code_counts(declaration, config, value, is_allowed):
    files = {"A.java": f"import lombok.*; {declaration}".encode(), "lombok.config": config.encode()}
    (method,) = outline(Project(files, files.get).unit("A.java"))
    assert slots_of(method)[0].values().allows(value) == is_allowed

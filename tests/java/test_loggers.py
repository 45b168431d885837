import pytest

from lance_cli.java.loggers import loggers_of
from lance_cli.project import Project


def found(source, **others):
    files = {"a/A.java": source} | others
    project = Project(files, lambda path: files[path].encode() if path in files else None)
    return [
        (logger.name, logger.framework.name) for logger in loggers_of(project.unit("a/A.java").types["A"])
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import org.apache.log4j.*; class A { Logger out; }", [("out", "log4j1")]),
        ("class A { System.Logger out; double[] log; }", [("out", "system")]),
        ("class A { shaded.org.slf4j.Logger log; }", [("log", "slf4j")]),
        ("interface MyLog extends org.slf4j.Logger {} class A { MyLog log; }", [("log", "slf4j")]),
        ("class B { org.slf4j.Logger log; } class A extends B {}", [("log", "slf4j")]),
        ("class B { private org.slf4j.Logger log; } class A extends B {}", []),
        ("class A { org.slf4j.Logger getLog() { return null; } }", [("getLog()", "slf4j")]),
        ("import lombok.extern.java.Log; @Log class A {}", [("log", "jul")]),
        ("import audit.Log; @Log class A {}", []),
        ('class A extends x.Base { void f() { logger.info("Up"); } }', [("logger", "wrapper")]),
        ('class A extends x.Base { class B extends x.Other { void f() { logger.info("Up"); } } }', []),
        (
            "import org.slf4j.Logger; class A { DataLogger logger; }"
            "class DataLogger { void warn(String s) { alarms++; } void error(String s) { alarms++; } }",
            [],
        ),
    ],
)
def test_finds_loggers_by_type(source, expected):
    assert found(source) == expected


def test_the_nearest_lombok_setting_wins_until_bubbling_stops():
    source, root = "@lombok.extern.slf4j.Slf4j class A {}", {"lombok.config": "lombok.log.fieldName = ROOT"}
    assert found(source, **root) == [("ROOT", "slf4j")]
    assert found(source, **root, **{"a/lombok.config": "lombok.log.fieldName=OWN"}) == [("OWN", "slf4j")]
    assert found(source, **root, **{"a/lombok.config": "config.stopBubbling=true"}) == [("log", "slf4j")]


@pytest.mark.parametrize("declaration", ["org.slf4j.Logger my.Factory.of(TYPE)", "org.slf4j.Logger.of(NAME)"])
def test_a_custom_lombok_logger_has_its_declared_type(declaration):
    config = {"lombok.config": f"lombok.log.custom.declaration = {declaration}"}
    assert found("@lombok.CustomLog class A {}", **config) == [("log", "slf4j")]

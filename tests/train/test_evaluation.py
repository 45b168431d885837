from pathlib import Path

import pytest

from lance_cli.java.outline import outline
from lance_cli.project import Project
from lance_train.evaluation.one_removed import Variant, run_trials, statements_in
from lance_train.evaluation.subject import Subject
from lance_train.removal import without_logs

EXAMPLE = (Path(__file__).parents[2] / "examples/InvoiceMailer.java").read_bytes()
FILES = {"A.java": EXAMPLE, "B.java": EXAMPLE.replace(b"Invoice", b"Receipt").replace(b"invoice", b"receipt")}
HEAD = "import org.slf4j.Logger;\nclass A {\n  private static final Logger log = make();\n"


def project_of(files):
    return Project(files, files.get)


def removed(source, *numbers):
    unit = project_of({"A.java": source.encode()}).unit("A.java")
    calls = [call for method in outline(unit) for _, _, call in method.logs]
    return without_logs(unit, [calls[number] for number in numbers]).decode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('    log.info("a"); // why\n', ""),
        ('    if (log.isDebugEnabled()) {\n      log.debug("a");\n    }\n', ""),
        (
            '    if (log.isDebugEnabled()) { log.debug("a"); log.debug("b"); }\n',
            '    if (log.isDebugEnabled()) {  log.debug("b"); }\n',
        ),
        ('    if (x) log.info("a"); else go();\n', "    if (x) {} else go();\n"),
    ],
)
def test_a_log_goes_with_its_line_and_its_guard(before, after):
    source = HEAD + '  void f() {\n@    log.warn("kept");\n  }\n}\n'
    assert removed(source.replace("@", before), 0) == source.replace("@", after)


@pytest.mark.parametrize("head", [HEAD, "import lombok.extern.slf4j.Slf4j;\n@Slf4j\nclass A {\n"])
def test_a_logger_left_unused_goes_too(head):
    assert (
        removed(head + '  void f() {\n    log.info("a");\n  }\n}\n', 0) == "class A {\n  void f() {\n  }\n}\n"
    )


def test_changing_the_removed_statements_text_changes_no_prediction():
    project = project_of(FILES)
    drawn = [one for one in statements_in(Subject("", project)) if one.path == "A.java"]
    assert len(drawn) == 4
    for one in drawn:
        call = outline(project.unit(one.path))[one.method].logs[one.log][2]
        changed = project_of(
            FILES | {one.path: EXAMPLE.replace(call.node.text, b'log.trace("Zebra {}", port);')}
        )
        variants = set(Variant) - {Variant.raw}
        before, after = (run_trials(Subject("", each), [one], variants) for each in (project, changed))
        for [first], [second] in zip(before.values(), after.values(), strict=True):
            assert first.expected != second.expected
            assert first.predicted is not None and first.predicted == second.predicted

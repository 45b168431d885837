from pathlib import Path

import numpy as np
import pytest

from lance_cli.java.outline import outline
from lance_cli.java.slots import slots_of
from lance_cli.project import Project
from lance_cli.propose import features
from lance_cli.propose.digest import Digest
from lance_cli.propose.habits import Habits
from lance_cli.propose.situation import situation
from lance_cli.propose.tokens import tokens_of
from lance_train.evaluation.one_removed import Variant, run_trials, statements_in
from lance_train.evaluation.subject import Subject
from lance_train.placer_data import missing_log_case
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


def test_training_sees_the_features_that_a_real_removal_gives():
    def view(project, number):
        methods, habits = outline(project.unit("A.java")), Habits(project)
        return slots_of(methods[number]), features.FileHabits(methods, Digest.of(methods), habits), habits

    project = project_of(FILES)
    for path, number, log in statements_in(Subject("", project))[:4]:
        slots, file, habits = view(project, number)
        case = missing_log_case(slots, log, file, habits)
        stripped = without_logs(project.unit(path), [slots[0].method.logs[log][2]])
        real_slots, real_file, real_habits = view(project_of(FILES | {path: stripped}), number)
        target, logs = real_slots[case["target"][0]], real_slots[0].method.logs
        around = situation(target.block, target.gap)
        exemplars = real_habits.index.nearest(around, path, real_file.digest.sites, features.NEIGHBOURS)
        np.testing.assert_array_equal(tokens_of(slots), tokens_of(real_slots))
        np.testing.assert_array_equal(file.habits(slots), real_file.habits(real_slots))
        np.testing.assert_allclose(case["nearby_logs"], real_file.nearby_logs(real_slots, logs), atol=2e-3)
        np.testing.assert_allclose(
            case["evidence"][0], real_file.level_evidence(target, logs, exemplars), atol=2e-3
        )

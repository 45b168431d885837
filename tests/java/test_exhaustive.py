import re
import runpy
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from lance_cli.edit.editor import Editor
from lance_cli.project import Project
from lance_cli.settings import Settings

SCRIPT = Path(__file__).parents[2] / "scripts" / "check_exhaustively.py"
CASES = Path(__file__).with_name("gate")


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(SCRIPT))


def jdk_home():
    return Path(shutil.which("javac")).resolve().parents[1]


def test_a_seeded_sample_of_the_jdk_compiles_with_every_slot_filled():
    sources = jdk_home() / "lib" / "src.zip"
    command = [sys.executable, SCRIPT, sources, "--statements=2000", "--seed=7", "--most-fields=20"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"statements inserted +([\d,]+)", done.stdout)[1].replace(",", "")) >= 2000


def test_the_check_reports_what_javac_rejects(script, tmp_path):
    path = "java.logging/java/util/logging/Broken.java"
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text("package java.util.logging; class Broken { int f() { int x; return x; } }")
    for options in ([], [script["STOP_AFTER_CHECKS"]]):
        (error,) = script["compile_errors"](tmp_path, [path], options)
        assert "might not have been initialized" in error


def test_a_file_that_was_broken_before_hides_no_other_error(script, tmp_path):
    old, new = (f"java.logging/java/util/logging/{name}.java" for name in ("Old", "New"))
    before = {
        old: b"package java.util.logging; class Old { Missing m; }",
        new: b"package java.util.logging; class New { }",
    }
    script["write"](tmp_path, old, before[old])
    script["write"](tmp_path, new, b"package java.util.logging; class New { void f() { return; f(); } }")
    (error,), broken = script["new_errors"](Project(before, before.get), tmp_path, [old, new], [])
    assert "unreachable statement" in error
    assert broken == [old]


def test_the_marked_cases_compile_with_every_slot_filled(script, tmp_path):
    project, tally = script["open_sources"](CASES), Counter()
    editor = Editor(project, Settings(framework="jul"))
    release = int(re.search(r'JAVA_VERSION="(\d+)', (jdk_home() / "release").read_text())[1])
    paths = [
        path for path in project.java_paths if release >= 21 or b"Needs Java 21" not in project.read(path)
    ]
    for path in paths:
        script["write"](tmp_path, path, script["fill"](project.unit(path), editor, tally)[0])
    done = subprocess.run(
        [*script["JAVAC"], "-d", "classes", *paths], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert tally["statements"] > 400

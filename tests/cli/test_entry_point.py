import os
import re
import subprocess
import sys

import pytest
from cli_support import COMMAND, java, put, run, stage

from lance_cli.main import main


def modules_loaded_by(*arguments):
    report = run(sys.executable, "-X", "importtime", *COMMAND[1:], *arguments).err
    return set(re.findall(r"\| +([a-z]\w+)", report))


def test_libraries_load_only_when_there_is_work_for_them(repository):
    stage("README", "text")
    assert not modules_loaded_by("hook", "run") & {"numpy", "tree_sitter", "rich", "typer"}
    stage("Empty.java", "class Empty {}")
    assert "numpy" not in modules_loaded_by("hook", "run")
    loaded = modules_loaded_by("suggest", put("Store.java", java("remove")))
    assert "numpy" in loaded and not loaded & {"torch", "transformers", "lance_train"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("A.java --here", "--here needs a line"),
        ("--staged --since main", "cannot be combined"),
        ("A.java --write --interactive", "cannot be combined"),
        ("A.java:3 --staged", "neither PATH:LINE"),
        ("- --interactive", "standard input"),
        ("- A.java --write", "no other path"),
        ("A.java --stdin-filename B.java", "needs the path -"),
        ("A.java --threshold 7", "--threshold: must be a number from 0 to 1"),
        ("A.java --format xml", "xml"),
        ("", "name the files instead"),
    ],
)
def test_bad_usage(lance, arguments, cause):
    result = lance("suggest", *arguments.split())
    assert (result.status, result.out) == (2, "") and cause in result.err


def test_version_help_and_completion(lance, monkeypatch):
    assert re.fullmatch(r"lance \d+\.\d+\S*\n", lance("--version").out)
    assert "Examples:" in lance("suggest", "--help").out
    monkeypatch.setenv("_LANCE_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "lance suggest --sta")
    monkeypatch.setenv("COMP_CWORD", "2")
    assert lance().out.split() == ["plain,--staged"]


def test_a_closed_pipe_is_no_failure():
    reading, writing = os.pipe()
    os.close(reading)
    command = [*COMMAND, "suggest", put("Store.java", java("remove")), "--format", "diff"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_bug_gives_one_line_and_a_file_with_the_traceback(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("lance_cli.commands.job.Job.run", lambda *arguments: 1 / 0)
    assert main(["suggest", "."]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    (log,) = tmp_path.glob("lance-*.log")
    assert str(log) in line and "ZeroDivisionError" in log.read_text()

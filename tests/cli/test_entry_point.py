import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from cli_support import COMMAND, git, java, put, run, stage

from lance_cli.main import main


def modules_loaded_by(*arguments):
    report = run(sys.executable, "-X", "importtime", *COMMAND[1:], *arguments).err
    return set(re.findall(r"\| +([a-z]\w+)", report))


def test_libraries_load_only_when_there_is_work_for_them(repository):
    stage("README", "text")
    assert not modules_loaded_by("hook", "run") & {"numpy", "tree_sitter", "rich", "typer"}
    stage("Empty.java", "class Empty {}")
    assert "numpy" not in modules_loaded_by("hook", "run")
    stage("Quiet.java", "class Quiet { int twice(int n) { return 2 * n; } }")
    assert not modules_loaded_by("hook", "run") & {"ctranslate2", "rich", "xml"}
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


def test_a_full_disk_under_the_output_gives_one_line():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(
            [*COMMAND, "suggest", put("Store.java", java("remove"))], stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr) == (2, b"lance: no space left on device\n")


def test_a_closed_stream_spills_nothing_into_the_other():
    def closing(stream, *arguments):
        shell = ["sh", "-c", f'"$@" {stream}>&-', "sh", *COMMAND, "suggest", "--format=json", *arguments]
        return subprocess.run(shell, capture_output=True)

    file = put("Store.java", java("remove"))
    done = closing(1, file)
    assert done.returncode == 0 and b"internal error" not in done.stderr
    assert closing(2, "Missing.java", file).stdout.startswith(b"[")


def run_watched(on_event, *arguments):
    """In a process of its own, with an expression evaluated for each of Python's audit events."""
    program = (
        f"import os, sys; from lance_cli.main import main; sys.addaudithook(lambda event, of: {on_event})"
    )
    return run(sys.executable, "-c", f"{program}; sys.exit(main())", *arguments)


@pytest.mark.parametrize("module", ["click", "numpy"])
def test_an_interruption_during_the_start_prints_no_traceback(module):
    interrupt = f"event == 'import' and of[0] == '{module}' and os.kill(os.getpid(), 2)"
    result = run_watched(interrupt, "suggest", put("Store.java", java("remove")))
    assert (result.status, result.err.strip()) == (130, "")


def test_suggest_opens_no_network_connection(repository):
    stage("Store.java", java("remove"))
    result = run_watched("event.startswith(('socket.', 'subprocess.')) and print(event, of[0])", "suggest")
    events = {line for line in result.out.splitlines() if line.startswith(("socket.", "subprocess."))}
    assert "remove()" in result.out and events == {"subprocess.Popen git"}


@pytest.mark.parametrize("is_in_git", [False, True])
def test_symlink_loops_are_passed_over_unless_named(suggest, is_in_git):
    put("src/Store.java", java("remove").replace("class Store", "class Store extends Loop"))
    for link, target in (("src/Loop.java", "Loop.java"), ("src/up", ".."), ("lance.toml", "lance.toml")):
        Path(link).symlink_to(target)
    if is_in_git:
        git("init", "--quiet")
    result = suggest(".")
    assert (result.status, result.methods) == (0, ["remove"])
    named = suggest("src/Loop.java")
    assert (named.status, named.err) == (2, "lance: src/Loop.java: too many levels of symbolic links\n")

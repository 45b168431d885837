import os
import shutil
import sys
from pathlib import Path

import pytest
from cli_support import commit, git, java, put, run, script, stage, state, touched

HOOK = Path(".git/hooks/pre-commit")

pytestmark = pytest.mark.usefixtures("repository")


def git_commit(*options):
    return run("git", "commit", "--quiet", "--message", "Change", *options)


def test_exit_status(lance):
    stage("Store.java", java("remove"))
    stage("Broken.java", b"\0")
    assert lance("hook", "run").status == 0
    assert lance("hook", "run", "--check").status == 1
    assert lance("hook", "run", "--check", "Broken.java").status == 0
    assert lance("hook", "run", "--check", "--model", "nowhere").status == 0
    assert lance("hook", "run", "--no-such-option").status == 0
    assert lance("hook", "run", "--write").status == 1
    git("add", ".")
    assert lance("hook", "run", "--write", "--check").status == 0


def test_files_only_narrow_and_exclusions_still_apply(lance):
    put("lance.toml", 'exclude = ["legacy/"]')
    commit("Old.java", java("old", name="Old"))
    names = ["Store.java", "legacy/Store.java", "src/test/Store.java"]
    for name, method in zip([*names, "Other.java"], ["kept", "legacy", "test", "unlisted"], strict=True):
        stage(name, java(method))
    assert lance("hook", "run", "--format", "json", "Old.java", "lance.toml", *names).methods == ["kept"]


def test_five_are_shown_and_the_rest_counted(lance):
    stage("Store.java", java(*(f"remove{letter}" for letter in "ABCDEFG")))
    result = lance("hook", "run", "--format", "concise")
    assert len(result.out.splitlines()) == 5 and "2 more not shown" in result.err
    assert len(lance("hook", "run", "--format", "json", "--max-shown", "0").records) == 7


def test_nothing_to_say_prints_nothing(lance):
    stage("Empty.java", "class Empty {}")
    result = lance("hook", "run")
    assert (result.status, result.out, result.err) == (0, "", "")


def test_advice_on_commit_all_in_a_linked_worktree(lance, monkeypatch):
    commit("src/Store.java", source := java("first", "second"))
    git("worktree", "add", "--quiet", "../linked")
    monkeypatch.chdir("../linked/src")
    lance("hook", "install")
    put("Store.java", touched(source, "second"))
    result = git_commit("--all")
    assert result.status == 0 and "second()" in result.err and "first()" not in result.err
    assert git("status", "--porcelain") == ""


def test_write_stops_the_commit_once(lance):
    lance("hook", "install", "--write")
    stage("Store.java", java("remove"))
    assert git_commit().status == 1
    assert "log." in Path("Store.java").read_text() and "log." not in git("show", ":Store.java")
    assert git_commit("--all").status == 0


def test_an_existing_hook_keeps_running_and_is_restored(lance):
    script(HOOK, "echo from the earlier hook; exit 3")
    original = HOOK.read_bytes()
    assert lance("hook", "install").status == lance("hook", "install", "--check").status == 0
    stage("README", "text")
    result = git_commit()
    assert result.status == 1 and result.err.count("from the earlier hook") == 1
    lance("hook", "uninstall")
    assert "did not install" in lance("hook", "uninstall").err
    assert HOOK.read_bytes() == original and os.access(HOOK, os.X_OK)
    assert not list(HOOK.parent.glob("*lance*"))


def test_a_hook_is_not_moved_if_that_would_break_or_overwrite_one(lance):
    script(HOOK, 'exec "dispatch-$(basename "$0")"')
    assert "under another name" in lance("hook", "install").err
    script(HOOK, "echo newer")
    script(f"{HOOK}.before-lance", "echo older")
    assert lance("hook", "install").status == 2
    assert "newer" in HOOK.read_text() and "older" in Path(f"{HOOK}.before-lance").read_text()


def test_hooks_path_is_respected(lance, monkeypatch):
    git("config", "core.hooksPath", "team hooks")
    stage("src/Store.java", java("remove"))
    monkeypatch.chdir("src")
    lance("hook", "install", "--check")
    assert git_commit().status == 1
    lance("hook", "uninstall")
    assert not any(Path("../team hooks").iterdir())


@pytest.mark.parametrize("body", ["exit 1", "exit 127", "kill -9 $$"])
def test_a_broken_lance_never_blocks_a_commit(lance, monkeypatch, tmp_path, body):
    script(tmp_path / "python", body)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    lance("hook", "install", "--check")
    stage("Store.java", java("remove"))
    assert git_commit().status == 0


def test_the_hook_imports_nothing_from_the_repository(lance):
    lance("hook", "install")
    stage("click.py", "open('imported', 'w')")
    assert git_commit().status == 0 and not Path("imported").exists()


@pytest.mark.parametrize("outcome", ["advice", "failure", "killed"])
def test_a_run_leaves_index_work_tree_and_stash_as_they_were(lance, monkeypatch, tmp_path, outcome):
    commit("Store.java", source := java("first", "second"))
    put("Store.java", source + "// stashed\n")
    git("stash", "--quiet")
    stage("Store.java", staged := touched(source, "first"))
    put("Store.java", touched(staged, "second"))
    lance("hook", "install", *([] if outcome == "advice" else ["--write"]))
    if outcome == "failure":
        put("lance.toml", "threshold = ")
    if outcome == "killed":
        # Kills the lance that calls it, once that begins to read staged content.
        script(tmp_path / "bin/git", f'[ "$1" = cat-file ] && kill -9 $PPID\nexec {shutil.which("git")} "$@"')
        monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    before = state()
    result = run(HOOK)
    assert result.status == 0 and state() == before
    assert {"advice": "first()", "failure": "lance.toml", "killed": "Killed"}[
        outcome
    ] in result.out + result.err

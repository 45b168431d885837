import json
import sys
from pathlib import Path

import pytest
from cli_support import commit, git, java, put, run, stage, state, touched

SOURCE = java("first", "second")

pytestmark = pytest.mark.usefixtures("repository")


def pre_commit(*arguments):
    return run(sys.executable, "-m", "pre_commit", *arguments)


@pytest.fixture(scope="module", autouse=True)
def _one_environment(tmp_path_factory, _no_personal_settings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
        patch.setenv("PIP_COMPILE", "false")
        yield


@pytest.fixture
def configure(published, repository):
    def write(hook, *arguments):
        source = {"repo": str(published), "rev": git("rev-parse", "HEAD", cwd=published)}
        hooks = [{"id": hook, **({"args": arguments} if arguments else {})}]
        commit(".pre-commit-config.yaml", json.dumps({"repos": [source | {"hooks": hooks}]}))
        pre_commit("install")

    return write


def test_try_repo_advises_on_the_staged_methods_and_changes_nothing(published):
    commit("Store.java", SOURCE)
    stage("Store.java", staged := touched(SOURCE, "second"))
    put("Store.java", touched(staged, "first"))
    files, staged_tree = state()[0], git("write-tree")
    result = pre_commit("try-repo", published, "lance")
    assert result.status == 0, result.out
    assert "second()" in result.out and "first()" not in result.out
    assert (Path("Store.java").read_bytes(), git("write-tree")) == (files[Path("Store.java")], staged_tree)


def test_advice_is_shown_and_lets_the_commit_through(configure):
    configure("lance")
    stage("my src/Größe.java", SOURCE)
    result = run("git", "commit", "--message", "Add")
    assert result.status == 0 and "my src/Größe.java:16" in result.err


def test_check_blocks(configure):
    configure("lance", "--check")
    stage("Store.java", SOURCE)
    assert run("git", "commit", "--message", "Add").status == 1


def test_write_edits_stops_the_commit_and_keeps_unstaged_work(configure):
    configure("lance-write")
    stage("Store.java", SOURCE)
    put("Store.java", "// not staged\n" + SOURCE)
    assert run("git", "commit", "--message", "Add").status == 1
    written = Path("Store.java").read_text()
    assert written.startswith("// not staged\n") and written.count("log.") == 2
    assert git("show", ":Store.java") == SOURCE.strip()
    assert run("git", "commit", "--all", "--message", "Add").status == 0


def test_a_range_of_commits_and_all_files(configure):
    configure("lance")
    commit("Store.java", SOURCE)
    commit("Store.java", touched(SOURCE, "second"))
    ranged = pre_commit("run", "--from-ref", "HEAD~", "--to-ref", "HEAD").out
    assert "second()" in ranged and "first()" not in ranged
    everything = pre_commit("run", "--all-files").out
    assert "second()" in everything and "first()" in everything

import errno
import os
from pathlib import Path

import pytest
from cli_support import commit, git, java, put, stage, touched

from lance_cli.errors import LanceError
from lance_cli.workspace.atomic import replace_file


def test_mode_and_symlink_survive(lance):
    real = put("real/Store.java", java("remove"))
    real.chmod(0o750)
    Path("Link.java").symlink_to(real)
    assert lance("suggest", "Link.java", real, "--write").status == 0
    assert Path("Link.java").is_symlink()
    assert real.read_text().count("log.") == 1
    assert (real.stat().st_mode & 0o777, [*real.parent.iterdir()]) == (0o750, [real])


def test_a_file_that_changed_since_it_was_read_is_left_alone():
    file = put("A.java", "newer")
    with pytest.raises(LanceError, match="changed since"):
        replace_file(file, b"older", b"edited")
    assert (file.read_text(), [*Path().iterdir()]) == ("newer", [file])


def test_a_read_only_file_is_refused(suggest):
    put("Store.java", java("remove")).chmod(0o444)
    result = suggest("Store.java", "--write")
    assert (result.status, result.records) == (2, [])
    assert "Store.java: read-only" in result.err


@pytest.mark.parametrize(
    ("failure", "status"), [(OSError(errno.ENOSPC, "No space left on device"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_failed_write_leaves_no_trace(lance, monkeypatch, failure, status):
    def fail(descriptor):
        raise failure

    file = put("Store.java", java("remove"))
    monkeypatch.setattr(os, "fsync", fail)
    assert lance("suggest", file, "--write").status == status
    assert (file.read_text(), [*Path().iterdir()]) == (java("remove"), [file])


def test_a_partly_staged_file_is_edited_only_where_the_method_is_the_staged_one(lance, repository):
    stage("Store.java", java("same", "differs"))
    unstaged = touched(java("added", "same", "differs"), "differs")
    put("Store.java", unstaged)
    index = Path(".git/index").read_bytes()
    result = lance("suggest", "--staged", "--write", "--format", "json")
    (record,) = result.records
    assert (record["method"], record["line"]) == ("same", 23)
    assert "differs() differs in the work tree" in result.err
    assert Path("Store.java").read_text().replace(record["edits"][0]["text"], "") == unstaged
    assert (Path(".git/index").read_bytes(), git("stash", "list")) == (index, "")


def test_a_staged_file_that_is_gone_from_the_work_tree_is_not_recreated(lance, repository):
    stage("Store.java", java("remove"))
    Path("Store.java").unlink()
    assert "not written" in lance("suggest", "--staged", "--write").err
    assert not Path("Store.java").exists()


def test_autocrlf_keeps_its_line_ends(suggest, repository):
    git("config", "core.autocrlf", "true")
    source = java("first", "second").replace("\n", "\r\n")
    commit("Store.java", source)
    put("Store.java", touched(source, "second"))
    assert suggest().methods == ["second"]
    git("add", ".")
    assert suggest("--staged", "--write").methods == ["second"]
    written = Path("Store.java").read_bytes()
    assert b"log." in written and written.count(b"\n") == written.count(b"\r\n")

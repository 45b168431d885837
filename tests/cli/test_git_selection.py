import os
from pathlib import Path

import pytest
from cli_support import commit, git, java, put, run, stage, state, touched

SOURCE = java("first", "second", "third")

pytestmark = pytest.mark.usefixtures("repository")


def test_before_the_first_commit_everything_is_new(suggest):
    stage("Store.java", java("staged"))
    put("Other.java", java("untracked", name="Other"))
    assert suggest().methods == ["staged", "untracked"]
    assert suggest("--staged").methods == ["staged"]


def test_each_selection_reads_its_own_changes_and_writes_nothing(suggest):
    commit("Store.java", SOURCE)
    git("switch", "--quiet", "--create", "topic")
    commit("Store.java", first := touched(SOURCE, "first"))
    stage("Store.java", second := touched(first, "second"))
    put("Store.java", "// moved down\n" + touched(second, "third"))
    before = state()
    assert [(record["method"], record["line"]) for record in suggest("--staged").records] == [("second", 23)]
    assert suggest().methods == ["second", "third"]
    assert suggest("--since", "main").methods == ["first", "second", "third"]
    assert state() == before


def test_since_starts_at_the_merge_base(suggest):
    commit("Store.java", SOURCE)
    git("branch", "topic")
    commit("Store.java", touched(SOURCE, "first"))
    git("switch", "--quiet", "topic")
    commit("Store.java", touched(SOURCE, "second"))
    assert suggest("--since", "main").methods == ["second"]


@pytest.mark.parametrize(
    "changed",
    [
        SOURCE.replace("try {", "try { // may fail\n /* really */"),
        SOURCE.replace("    ", "\t").replace("delete(", "delete (\n"),
        SOURCE.replace("\n", "\r\n"),
        java("third", "first", "second"),
        java("first", "third"),
    ],
    ids=["comments", "layout", "line ends", "order", "removal"],
)
def test_what_is_no_change(suggest, changed):
    commit("Store.java", SOURCE)
    put("Store.java", changed)
    assert suggest("--always").records == []


def test_a_file_that_was_only_touched_is_not_even_parsed(suggest):
    commit("Template.java", "class ${name} {")
    os.utime("Template.java", (0, 0))
    assert suggest().status == 0


def test_a_space_in_a_literal_is_a_change(suggest):
    commit("Store.java", SOURCE)
    put("Store.java", SOURCE.replace('"first"', '"first "'))
    assert suggest().methods == ["first"]


def test_a_change_in_an_anonymous_class_is_not_one_of_the_method_around_it(suggest):
    source = SOURCE.replace("try {", "new Thread() {\npublic void run() {\nwork(1);\n}\n};\ntry {", 1)
    commit("Store.java", source)
    put("Store.java", source.replace("work(1)", "work(2)"))
    assert suggest("--always").methods == ["run"]


def test_a_renamed_class_counts_only_for_what_changed_in_it(suggest):
    source = SOURCE.replace("void third", "Store")
    commit("Store.java", source)
    Path("Store.java").unlink()
    put("moved/Depot.java", touched(source, "second").replace("Store", "Depot"))
    assert suggest("--always").methods == ["second"]
    git("add", "--all")
    assert suggest("--staged", "--always").methods == ["second"]


def test_odd_names_and_diff_settings_from_a_subfolder(suggest, monkeypatch):
    settings = {"diff.noprefix": "true", "diff.relative": "true", "diff.external": "false"}
    settings |= {"diff.renames": "copies", "color.ui": "always", "status.showUntrackedFiles": "no"}
    for key, value in settings.items():
        git("config", key, value)
    commit(".gitattributes", "*.java -diff\n")
    commit("my src/Größe [1].java", SOURCE)
    stage("my src/Größe [1].java", touched(SOURCE, "third"))
    monkeypatch.chdir(put("docs/index.md", "").parent)
    for selection in ([], ["--staged"], ["--since", "HEAD"]):
        (record,) = suggest(*selection).records
        assert (record["path"], record["method"]) == ("../my src/Größe [1].java", "third")


def test_paths_narrow_the_changes(suggest):
    stage("a/Store.java", java("first"))
    stage("b/Other.java", java("second", name="Other"))
    assert suggest("--staged", "b").methods == ["second"]
    assert "typo: no such file" in suggest("--staged", "typo").err


def test_tests_links_and_ignored_files_are_no_changes(suggest, tmp_path):
    commit(".gitignore", "out/\n")
    put("out/Store.java", SOURCE)
    put("src/test/java/Store.java", SOURCE)
    Path("Link.java").symlink_to(put(tmp_path / "Outside.java", SOURCE))
    assert suggest().records == []
    git("add", ".")
    result = suggest("--staged")
    assert (result.status, result.records) == (0, [])


def test_linked_worktree(suggest, monkeypatch):
    commit("Store.java", SOURCE)
    git("worktree", "add", "--quiet", "../linked")
    monkeypatch.chdir("../linked")
    stage("Store.java", touched(SOURCE, "first"))
    assert suggest("--staged").methods == ["first"]


def test_shallow_clone(suggest, repository, monkeypatch):
    commit("Store.java", SOURCE)
    git("switch", "--quiet", "--create", "topic")
    commit("Store.java", first := touched(SOURCE, "first"))
    git("clone", "--quiet", "--depth=1", "--no-single-branch", repository.as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    put("Store.java", touched(first, "second"))
    assert suggest().methods == ["second"]
    result = suggest("--since", "origin/main")
    assert result.methods == ["first", "second"] and "lacks the merge base" in result.err
    assert "shallow, so fetch it" in suggest("--since", "HEAD~1").err


def test_in_a_merge_only_the_resolution_counts(suggest):
    commit("Store.java", SOURCE)
    git("switch", "--quiet", "--create", "topic")
    commit("Other.java", java("theirs", name="Other"))
    commit("Store.java", touched(SOURCE, "first").replace('"third"', '"theirs"'))
    git("switch", "--quiet", "main")
    commit("Store.java", touched(SOURCE, "second").replace('"third"', '"ours"'))
    assert run("git", "merge", "topic").status == 1
    conflicted = suggest("--staged")
    assert (conflicted.status, conflicted.records) == (0, [])
    assert "Store.java: left out, since it has an unresolved conflict" in conflicted.err
    stage("Store.java", touched(touched(SOURCE, "first"), "second").replace('"third"', '"both"'))
    assert suggest("--staged").methods == suggest().methods == ["third"]


@pytest.mark.parametrize("ref", ["nowhere", "--output=file", ""])
def test_an_unknown_ref_is_named(suggest, ref):
    commit("Store.java", SOURCE)
    result = suggest(f"--since={ref}")
    assert (result.status, result.err) == (2, f"lance: {ref}: no such branch, tag or commit\n")

from pathlib import Path

import pytest
from cli_support import commit, git, java, put

from lance_cli.errors import LanceError
from lance_cli.java.outline import outline
from lance_cli.project import Project
from lance_cli.selection.ignores import ignored_spans
from lance_cli.workspace.dismissals import Dismissals

SOURCE = java("first", "second")
IGNORE = "// lance: ignore"
FIRST = {"first method", "first try", "first catch"}
SECOND = {"second method", "second try", "second catch"}


def blocks_of(source):
    unit = Project(["Store.java"], lambda path: source.encode()).unit("Store.java")
    return {f"{method.name} {block.kind}": block for method in outline(unit) for block in method.blocks}


@pytest.mark.parametrize(
    ("old", "new", "covered"),
    [
        ("package", f"{IGNORE}\npackage", FIRST | SECOND),
        ("public class", f"{IGNORE}\npublic class", FIRST | SECOND),
        ("    void first", f"{IGNORE} (best effort)\n/** Doc. */\n@Deprecated void first", FIRST),
        ("    void second", f"@Deprecated\n{IGNORE}\nvoid second", SECOND),
        ("file) {", f"file) {{ {IGNORE}", FIRST),
        ("        try", f"{IGNORE}\ntry", FIRST),
        ("        try", f"prepare();\n{IGNORE}\ntry", {"first try", "first catch"}),
        ("IOException e) {", f"IOException e) {{\n{IGNORE}", {"first catch"}),
        ("IOException e) {", "IOException e) { undo(); /* lance: ignore */", {"first catch"}),
        ('"first"', f'"{IGNORE}"', set()),
        ("try {", "try { // lance: ignored", set()),
    ],
)
def test_what_a_comment_covers(old, new, covered):
    blocks = blocks_of(SOURCE.replace(old, new, 1))
    spans = ignored_spans(blocks["first try"].method.unit)
    assert {name for name in blocks if any(blocks[name].node.start_byte in span for span in spans)} == covered


def test_an_ignored_method_is_passed_over_unless_its_line_is_named(suggest):
    put("Store.java", SOURCE.replace("    void first", f"    {IGNORE}\n    void first"))
    assert suggest("Store.java").methods == suggest("Store.java", "--always").methods == ["second"]
    assert suggest("Store.java:14").methods == ["first"]


def test_a_dismissal_survives_moved_lines_new_layout_and_a_moved_file(suggest, repository):
    Dismissals(repository).add(blocks_of(SOURCE)["first catch"])
    put("moved/Store.java", java("added", "second", "first").replace("(Path file)", "(\nPath  file\n)"))
    assert suggest("moved").methods == ["added", "second"]


def test_the_stored_format_is_stable(folder):
    Dismissals(folder).add(blocks_of(SOURCE)["first catch"])
    assert Path(".lance/dismissed").read_text().splitlines()[1:] == [
        "538832696960f3e5 shop.Store.first: catch IOException e"
    ]


def test_adding_keeps_comments_and_writes_through_no_link(folder, tmp_path):
    blocks, file = blocks_of(SOURCE), Path(".lance/dismissed")
    Dismissals(folder).add(blocks["second catch"])
    put(file, file.read_text() + "# agreed in review\n")
    Dismissals(folder).add(blocks["first catch"])
    _, first, second, comment = file.read_text().splitlines()
    assert ".first" in first and ".second" in second and comment == "# agreed in review"
    file.unlink()
    file.symlink_to(outside := put(tmp_path / "profile", "mine"))
    with pytest.raises(LanceError, match="link"):
        Dismissals(folder).add(blocks["first try"])
    assert outside.read_text() == "mine"


def test_dismissals_from_two_branches_merge_cleanly(repository):
    blocks = blocks_of(SOURCE)
    commit("Store.java", SOURCE)
    for name in ("first", "second"):
        git("switch", "--quiet", "--create", name, "main")
        Dismissals(repository).add(blocks[f"{name} catch"])
        git("add", ".")
        git("commit", "--quiet", "--message", "Dismiss")
    git("merge", "--quiet", "--no-edit", "first")
    merged = Dismissals(repository)
    assert [name for name in blocks if blocks[name] in merged] == ["first catch", "second catch"]


def test_a_newer_format_is_refused(suggest):
    put(".lance/dismissed", "# lance dismissals, format 2.\n")
    result = suggest(put("Store.java", SOURCE))
    assert result.status == 2 and "reads format 1, not 2" in result.err

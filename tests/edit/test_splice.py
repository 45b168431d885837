from dataclasses import replace

import pytest
from edit_support import HELLO, Marked, statements_in
from hypothesis import given, settings
from hypothesis import strategies as st

from lance_cli.edit.insertion import Edit, Insertion
from lance_cli.edit.splice import splice
from lance_cli.errors import LanceError
from lance_cli.statement import Statement

HEAD = "@lombok.extern.slf4j.Slf4j\nclass A {\n"
TOKENS = """void f(int n) { if (a) if (b) x(); else for (;c;) y(); else if (d) do z(); while (e); else ;
    try { } catch (E e) { x(); y(); } switch (n) { case 1: case 2: if (a) x(); break; default: }
    switch (n) { case 1 -> x(); default -> { } } out: while (a) run(() -> { if (b) return; }); }"""
WORDS = TOKENS.replace("case ", "case\0").replace("int ", "int\0").replace("E ", "E\0").split()


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    gaps=st.lists(
        st.sampled_from([" ", " ", "\n    ", "\n\t", " // note\n  ", " /* note */ ", " /* a\n b */ "]),
        min_size=len(WORDS),
        max_size=len(WORDS),
    ),
    random=st.randoms(use_true_random=True),
)
def test_any_subset_lands_in_its_slots_in_any_layout(gaps, random):
    body = "".join(word + gap for word, gap in zip(WORDS, gaps, strict=True)).replace("\0", " ")
    marked = Marked(HEAD + body + "}")
    slots = random.sample(marked.all_slots, random.randint(1, len(marked.all_slots)))
    blocks = marked.all_slots[0].method.blocks
    texts = [f"At {blocks.index(slot.block)} {slot.gap}" for slot in slots]
    unique = dict(zip(texts, slots, strict=True))

    edited = splice(
        marked.unit,
        [marked.editor.insertion(slot, Statement("info", (text,))) for text, slot in unique.items()],
    )

    method = Marked(edited.decode()).all_slots[0].method
    found = {
        call.statement.template: f"At {method.blocks.index(block)} {gap}" for block, gap, call in method.logs
    }
    assert found == {text: text for text in unique}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "start", "word"),
    [("utf-8", "\ufeff", "größe"), ("latin-1", "", "größe"), ("cp932", "", "ソ表"), ("gbk", "", "a\u8846")],
)
def test_keeps_the_bytes(newline, encoding, start, word):
    before = f'class A {{\n\tString s = "{word}"; // {word}\n\tvoid f() {{§\n\t}}\n}}'
    after = (
        "import java.util.logging.Logger;\n\nclass A {\n"
        "\tprivate static final Logger LOGGER = Logger.getLogger(A.class.getName());\n\n"
        f'\tString s = "{word}"; // {word}\n\tvoid f() {{\n\t\tLOGGER.info("Hello");\n\t}}\n}}'
    )
    edited = Marked(start + before.replace("\n", newline), encoding).edited()
    assert edited == (start + after.replace("\n", newline)).encode(encoding)


@pytest.mark.parametrize(("line", "before"), [(5, "    // about b"), (6, "    b();")])
def test_goes_just_before_a_given_line(line, before):
    marked = Marked(HEAD + "  void f() {\n    a();§\n    // about b\n    b();\n  }\n}\n")
    assert marked.editor.insertion(marked.slots[0], HELLO, line).line == line
    lines = marked.edited(before_line=line).decode().splitlines()
    assert lines[line - 1 : line + 1] == ['    log.info("Hello");', before]


def test_a_line_within_a_comment_is_not_split():
    marked = Marked(HEAD + "  void f() {\n    a();§\n    /* about\n       b */\n    b();\n  }\n}\n")
    assert statements_in(marked.edited(before_line=6)) == [HELLO]


@pytest.mark.parametrize(
    ("before", "text"),
    [
        ("x();", 'log.info("Hello");'),  # steals the body
        ("note", 'log.info("Hello");'),
        ("y();", 'log.info("Hello"); z();'),
        ("y();", 'log.info("Hello"); //'),
        ("y();", 'log.info("Hello")'),
        ("y();", 'log.info("Other");'),
        ("y();", 'log.info("Hello"); else'),
    ],
)
def test_refuses_an_edit_that_does_more_or_less(before, text):
    marked = Marked(HEAD + "void f() {\n if (a) x(); // note\n y();\n}}")
    edit = Edit(marked.unit.code.index(before.encode()), text)
    with pytest.raises(LanceError, match="not made"):
        splice(marked.unit, [Insertion('log.info("Hello");', 1, (edit,))])


def test_refuses_braces_that_take_in_another_statement():
    marked = Marked(HEAD + "void f() {\n if (a)\n §x();\n y();\n}}")
    insertion = marked.editor.insertion(marked.slots[0], HELLO)
    *edits, closing = insertion.edits
    late = replace(closing, offset=closing.offset + len(" y();\n"))
    with pytest.raises(LanceError, match="not made"):
        splice(marked.unit, [replace(insertion, edits=(*edits, late))])

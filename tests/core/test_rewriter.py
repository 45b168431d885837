"""Cutting a statement out of a whole-method model's output, and what becomes of it."""

import json

import pytest
from core_support import PATH, java_class, methods_of, project_of, written

from lance_cli.errors import LanceError
from lance_cli.java.outline import outline
from lance_cli.propose.method_text import joined, method_text, tokens
from lance_cli.propose.rewriter import Rewriter, cut, parses
from lance_cli.settings import Settings
from lance_cli.statement import Statement
from lance_cli.suggest import Request, Suggester

MEMBER = """    int save(Path file, String password, int count) {
        prepare("größe"); // a comment
        if (count > 3) shrink();
        try {
            Files.delete(file);
        } catch (IOException e) {
            count = 0;
        }
        return count;
    }"""
SOURCE = method_text(methods_of(MEMBER)[0])
SAVING = 'logger.info("Saving {} now", file);'


def text(code):
    return joined(tokens(code))


def edited(old, new):
    assert text(old) in SOURCE
    return SOURCE.replace(text(old), text(new), 1)


def test_the_text_ignores_layout_and_comments_but_not_literals():
    code = 'a/* "x */+=1.5e-3f;//y\n  b("p  // q",\'"\')->c>>>=2'
    assert text(code) == 'a += 1.5e-3f ; b ( "p  // q" , \'"\' ) -> c >>>= 2'
    assert text(text(code)) == text(code)


def test_the_new_statement_is_read_with_its_place():
    found = cut(SOURCE, edited("count = 0;", 'LOG.warn("Lost " + file.getFileName(), e); count = 0;'))
    assert found.statement == Statement("warn", ("Lost ", ""), ("file.getFileName()",), "e")
    assert tokens(SOURCE)[found.position :][:3] == ["count", "=", "0"]
    assert found.is_alone


def test_a_repeat_of_an_existing_statement_is_told_from_the_original():
    source = text('void f() { log.info("x"); a(); b(); }')
    assert cut(source, source) is None
    found = cut(source, text('void f() { log.info("x"); a(); log.info("x"); b(); }'))
    assert (tokens(source)[found.position], found.is_alone) == ("b", True)


@pytest.mark.parametrize("output", ["", "} {", "void f ( ) { a ( )", "void f ( ) { } void g ( ) { }", '"'])
def test_output_that_is_no_method_is_known_as_such(output):
    assert parses(SOURCE) and not parses(output)
    assert cut(SOURCE, output) is None


@pytest.fixture
def answer(tmp_path, monkeypatch):
    """Suggests with a model whose output is given: a real one cannot be made to err on demand."""
    (tmp_path / "model.json").write_text(json.dumps({"format": 1, "task": "method", "max_tokens": 512}))

    def suggest(output, always=True, here=None, code=None, **settings):
        def rewrite(self, sources, starts):
            return [
                output.format(start=start, rest=source[len(start) :]) if start else output
                for source, start in zip(sources, starts, strict=True)
            ]

        monkeypatch.setattr(Rewriter, "rewrite", rewrite)
        project = project_of(code or java_class(MEMBER))
        request = Request(outline(project.unit(PATH))[0], always, here)
        return Suggester(project, Settings(**settings), tmp_path).suggest([request])

    return suggest


@pytest.mark.parametrize(
    ("output", "block", "gap"),
    [
        (edited("try {", SAVING + "try {"), "method", 2),
        (edited("count = 0;", "count = 0;" + SAVING), "catch", 1),
        (edited("shrink();", "{ shrink();" + SAVING + "}"), "then", 1),
        (edited("shrink();", "{" + SAVING + "shrink(); }"), "then", 0),
        (edited("return count;", "if (log.isInfoEnabled()) {" + SAVING + "} return count;"), "method", 3),
        (
            edited("Files.delete(file);", SAVING + "Files.wipe(all);").replace("prepare", "other ( ) . x"),
            "try",
            0,
        ),
    ],
)
def test_only_the_statement_is_taken_and_the_file_s_logger_prints_it(answer, output, block, gap):
    (found,) = answer(output)
    assert (found.is_rewritten, found.slot.block.kind, found.slot.gap) == (True, block, gap)
    after = written({}, [found])[PATH].replace('log.info("Saving {} now", file);', "")
    unbraced = [[part for part in tokens(code) if part not in "{}"] for code in (after, java_class(MEMBER))]
    assert unbraced[0] == unbraced[1]


@pytest.mark.parametrize(
    "output",
    [
        None,
        SOURCE,
        edited("try {", 'log.info("Using {}", password); try {'),
        edited("try {", 'log.info("Using {}", nothing); try {'),
        edited("try {", 'log.info("Using {}", shrink()); try {'),
        edited("return count;", "return count;" + SAVING),
        edited("return count;", "if (file == null) {" + SAVING + "} return count;"),
        edited("return count;", "if (file == null)" + SAVING + "return count;"),
    ],
)
def test_the_shipped_model_answers_where_the_statement_is_refused(answer, output):
    (found,) = answer(output)
    assert not found.is_rewritten and "password" not in found.insertion.code


def test_a_level_that_the_settings_rule_out_is_refused(answer):
    (found,) = answer(edited("try {", SAVING + "try {"), levels=("warn",))
    assert (found.is_rewritten, found.statement.level) == (False, "warn")


FORCED = '{start} log . warn ( "Nothing left to save" ) ;{rest}'


def test_here_leaves_the_model_only_the_level_and_the_message(answer):
    (found,) = answer(FORCED, here=15)
    assert (found.insertion.line, found.insertion.code) == (15, 'log.warn("Nothing left to save");')


def test_default_mode_fills_the_places_that_need_a_log_and_then_rests(answer):
    found = answer(FORCED, always=False, threshold=1.0)
    assert [(one.slot.block.kind, one.is_rewritten) for one in found] == [("catch", True)]
    assert answer(FORCED, always=False, code=written({}, found)[PATH], threshold=1.0) == []


def test_a_folder_without_weights_is_named(tmp_path):
    (tmp_path / "model.json").write_text('{"format": 1, "task": "method", "max_tokens": 9}')
    with pytest.raises(LanceError, match="the rewriter cannot be loaded"):
        Rewriter(tmp_path).rewrite([SOURCE])

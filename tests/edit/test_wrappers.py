import pytest
from edit_support import Marked

from lance_cli.statement import Statement

FAILED = Statement("error", ("Lost ", ""), ("id",), "e")
PLAIN = "public void debug(String m) {} public void info(String m) {} public void error(String m) {}"


def using(methods, calls="", caught="Exception"):
    files = {
        "A.java": f"""import q.Log; class A {{ static final Log log = Log.getLog(A.class);
            void old(String id, Exception e) {{ {calls} }}
            void f(String id) {{ try {{ a(); }} catch ({caught} e) {{§}} }} }}"""
    }
    return Marked(files | ({"q/Log.java": f"package q; public class Log {{ {methods} }}"} if methods else {}))


@pytest.mark.parametrize(
    ("methods", "calls", "caught", "expected"),
    [
        (PLAIN, "", "Exception", None),
        (PLAIN + "public void error(String m, Throwable t) {}", "", "Error", 'log.error("Lost " + id, e);'),
        (PLAIN + "public void error(String m, Exception t) {}", "", "Throwable", None),
        (PLAIN + "private void error(String m, Throwable t) {}", "", "Exception", None),
        (PLAIN + "public void error(String m, Throwable t) throws Exception {}", "", "Exception", None),
        (
            PLAIN + "public void error(String m, Object... a) {}",
            'log.error("No %s", id, e);',
            "Exception",
            None,
        ),
        ("", 'log.error("No " + id, e);', "Exception", 'log.error("Lost " + id, e);'),
        ("", 'log.error("No " + id, e);', "Throwable", None),
        ("", 'log.error("No {}", id, e);', "Exception", 'log.error("Lost {}", id, e);'),
        ("", 'log.error("No", e); log.error(e, "No %s", id);', "Exception", 'log.error(e, "Lost %s", id);'),
        ("", 'log.error(e, "No"); log.info("Got %s", id);', "Exception", None),
    ],
)
def test_writes_a_throwable_only_in_a_proven_shape(methods, calls, caught, expected):
    assert using(methods, calls, caught).code(FAILED) == expected


def test_levels_are_those_learned():
    marked = using("", 'log.info("Up"); log.warn("Down");')
    assert marked.editor.levels(marked.slots[0]) == ("info", "warn")
    assert marked.code(Statement("debug", ("Hello",))) is None


def test_a_wrapper_does_not_log_through_itself():
    marked = Marked(
        {"Log.java": f"class Log {{ static final Log log = new Log(); {PLAIN} void emit() {{§}} }}"}
    )
    assert not marked.editor.can_log(marked.slots[0])

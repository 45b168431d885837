"""Every framework: what is written is read back, and its real jar prints it."""

import re

import pytest
from edit_support import Marked, compile_and_run, statements_in
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from lance_cli.edit.splice import splice
from lance_cli.java.frameworks import BY_NAME
from lance_cli.statement import Statement
from lance_cli.vet import is_fit_to_print

VALUES = {"host": "mx", "port": "12345", "up": "true", "grade": "B", "state": "NEW", "e.getMessage()": "why"}
METHOD = """
  static void send(String host, int port, boolean up, char grade, Thread.State state) {
    try {
      throw new IllegalStateException("why");
    } catch (RuntimeException e) {§
    }
  }
"""
OLD_CALL = "  static void old(String s) {{ {} }}\n"
LOG4J2 = "static final org.apache.logging.log4j.Logger log = org.apache.logging.log4j.LogManager."
# A name, its settings, and members that give the file a logger or a habit.
VARIANTS = {name: ({"framework": name}, "") for name in BY_NAME} | {
    "formatter": ({}, LOG4J2 + "getFormatterLogger();"),
    "fluent": ({}, LOG4J2 + "getLogger();" + OLD_CALL.format('log.atInfo().log("A {}", s);')),
    "jboss-v": (
        {},
        'static final org.jboss.logging.Logger log = org.jboss.logging.Logger.getLogger("v");'
        + OLD_CALL.format('log.infov("A {0}", s);'),
    ),
}
GUARDED = {
    "slf4j": 'if (log.isWarnEnabled()) log.warn("A");',
    "log4j1": 'if (log.isInfoEnabled()) log.warn("A");',
    "jul": 'if (log.isLoggable(null)) log.warning("A");',
    "jboss": 'if (log.isInfoEnabled()) log.warn("A");',
    "flogger": 'if (log.atWarning().isEnabled()) log.atWarning().log("A");',
}
for name, call in GUARDED.items():
    factory, method = BY_NAME[name].factory
    field = f"static final {BY_NAME[name].types[0]} log = {factory}.{method.format('Main')};"
    VARIANTS[f"{name}-guarded"] = ({}, field + OLD_CALL.format(call))


def sender(variant, class_name="A", **more):
    chosen, members = VARIANTS[variant]
    return Marked(
        {f"{class_name}.java": f"class {class_name} {{\n  {members}\n{METHOD}}}\n"}, **chosen, **more
    )


@st.composite
def statements(draw):
    values = draw(st.lists(st.sampled_from(list(VALUES)), max_size=3))
    text = st.lists(st.sampled_from([*"'\"\\%{}+,.(", " ", "b", "word ", "Could not send "]), max_size=6).map(
        "".join
    )
    texts = draw(st.lists(text, min_size=len(values) + 1, max_size=len(values) + 1))
    level = draw(st.sampled_from(["trace", "debug", "info", "warn", "error"]))
    return Statement(level, tuple(texts), tuple(values), draw(st.sampled_from([None, "e"])))


@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(statement=statements(), line_length=st.sampled_from([50, 120]))
def test_is_read_back(variant, statement, line_length):
    assume(is_fit_to_print(statement))
    assert statements_in(sender(variant, line_length=line_length).edited(statement))[-1] == statement


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("value", ["e.getMessage()", "port"])
def test_a_lone_value_is_read_back(variant, value):
    statement = Statement("error", ("", ""), (value,), "e")
    assert statements_in(sender(variant).edited(statement))[-1] == statement


def test_fatal_becomes_error_where_there_is_none():
    marked = sender("slf4j")
    assert marked.editor.levels(marked.slots[0]) == ("trace", "debug", "info", "warn", "error")
    assert marked.code(Statement("fatal", ("Down",))) == 'LOGGER.error("Down");'


PRINTED = [
    Statement(level, texts, values, throwable)
    for level in ("debug", "warn")
    for throwable in (None, "e")
    for texts, values in [
        (('It\'s 100% "done" {0} {}',), ()),
        (("Can't use 5% of '", "'"), ("host",)),
        (("To ", " is ", ""), ("host", "state")),
        (("Port ", " up ", ""), ("port", "up")),
        (("Grade ", ""), ("grade",)),
        (("", "", " added"), ("port", "port")),
        (("In C:\\", " {} and {", "}"), ("host", "host")),
        (("", ""), ("e.getMessage()",)),
        (("", ""), ("port",)),
    ]
]
RUNNABLE = [variant for variant in VARIANTS if variant not in ("android", "timber")]
# Every backend ends in JUL or Log4j 2's simple logger, and both print the bare message and then the trace.
JARS = (
    "slf4j-api slf4j-jdk14 log4j-api log4j-1.2 commons-logging jboss-logging flogger flogger-system-backend"
    " netty-common"
)
FLAGS = [
    "-Djava.util.logging.SimpleFormatter.format=%5$s%6$s%n",
    "-Dorg.jboss.logging.provider=jdk",
    "-Dorg.apache.commons.logging.Log=org.apache.commons.logging.impl.Jdk14Logger",
    "-Dlog4j2.loggerContextFactory=org.apache.logging.log4j.simple.SimpleLoggerContextFactory",
    "-Dlog4j2.simplelogLevel=ALL",
    "-Dlog4j2.simplelogShowShortLogname=false",
]
MAIN = """import java.util.logging.*;
class Main {
  public static void main(String[] args) {
    Logger.getLogger("").setLevel(Level.ALL);
    Logger.getLogger("").getHandlers()[0].setLevel(Level.ALL);
    org.apache.log4j.BasicConfigurator.configure(
        new org.apache.log4j.ConsoleAppender(new org.apache.log4j.PatternLayout(), "System.err"));
    io.netty.util.internal.logging.InternalLoggerFactory.getInstance("prints a greeting");
    org.jboss.logging.Logger.getLogger("prints a greeting");
    CALLS
  }
}"""


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    sources, calls = {}, []
    for number, variant in enumerate(RUNNABLE):
        marked = sender(variant, f"S{number}")
        insertions = [marked.editor.insertion(marked.slots[0], statement) for statement in PRINTED]
        sources[marked.path] = splice(marked.unit, insertions)
        calls.append(f'System.err.println("== {variant}");')
        calls.append(f"S{number}.send(\"mx\", 12345, true, 'B', Thread.State.NEW);")
    sources["Main.java"] = MAIN.replace("CALLS", "\n".join(calls)).encode()
    output = compile_and_run(tmp_path_factory.mktemp("jars"), sources, JARS.split(), *FLAGS)
    parts = re.split(r"(?m)^== (.*)\n", output)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@pytest.mark.parametrize("variant", RUNNABLE)
def test_the_real_jar_prints_the_text_and_the_stack_trace(printed, variant):
    output = re.sub(r"(?m)^(?:DEBUG|WARN) +", "", printed[variant])
    output = re.sub(r"\s*java.lang.IllegalStateException: why\n(?:\s+at .*\n)+\n?", " TRACE\n", output)
    expected = [
        "".join(text + VALUES.get(value, "") for text, value in zip(s.texts, [*s.values, ""], strict=True))
        + (" TRACE" if s.throwable else "")
        for s in PRINTED
    ]
    assert [line.rstrip() for line in output.splitlines()] == expected

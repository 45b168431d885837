import pytest

from lance_cli.java.outline import outline
from lance_cli.project import Project

SLF4J, JUL, JBOSS = "org.slf4j.Logger", "java.util.logging.Logger", "org.jboss.logging.Logger"


def read(logger_type, call):
    source = f"class A {{ {logger_type} log; void f(Exception e) {{ {call} }} }}"
    method = outline(Project(["A.java"], lambda _: source.encode()).unit("A.java"))[0]
    found = [call.statement for _, _, call in method.logs]
    return [(each.level, each.template, " ".join(each.values), each.throwable) for each in found]


@pytest.mark.parametrize(
    ("logger_type", "call", "expected"),
    [
        (SLF4J, 'log.warn("A {} b " + c, this.a, e);', ("warn", "A {} b {}", "a c", "e")),
        (SLF4J, 'log.info(MARKER, "A {}", new Object[] {a});', ("info", "A {}", "a", None)),
        (SLF4J, 'log.error(String.format("A %5d%%", a), e);', ("error", "A {}%", "a", "e")),
        (SLF4J, 'log.error("100%busy", e);', ("error", "100%busy", "", "e")),
        (SLF4J, "log.error(e.getMessage(), e);", ("error", "{}", "e.getMessage()", "e")),
        (SLF4J, 'log.atDebug().setMessage("A {}").addArgument(a).log();', ("debug", "A {}", "a", None)),
        (SLF4J, 'if (log.isTraceEnabled()) log.trace("\\u0041\\t");', ("trace", "A\t", "", None)),
        (
            JUL,
            "log.log(Level.CONFIG, \"It''s {1} {0}\", new Object[] {a, b});",
            ("debug", "It's {} {}", "b a", None),
        ),
        (JUL, 'log.log(Level.SEVERE, e, () -> "A " + a);', ("error", "A {}", "a", "e")),
        (JUL, 'log.logp(Level.FINEST, "A", "f", "Up");', ("trace", "Up", "", None)),
        (JUL, 'java.util.logging.Logger.getLogger("a").warning("Up");', ("warn", "Up", "", None)),
        (JUL, 'context.getLogger().info("Up");', ("info", "Up", "", None)),
        (JUL, 'android.util.Log.wtf(TAG, "Up", e);', ("fatal", "Up", "", "e")),
        (JUL, 'timber.log.Timber.tag("a").w(e, "A %d", a);', ("warn", "A {}", "a", "e")),
        (JBOSS, 'log.errorv(e, "A {0}", a);', ("error", "A {}", "a", "e")),
    ],
)
def test_reads(logger_type, call, expected):
    assert read(logger_type, call) == [expected]


@pytest.mark.parametrize("call", ["Math.log(2);", 'alarm.warn("Hot");', 'Trail log = a(); log.warn("A");'])
def test_other_calls_are_not_logs(call):
    assert read(SLF4J, call) == []

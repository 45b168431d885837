import pytest
from edit_support import HELLO, SLF4J, Marked, compile_and_run, statements_in

from lance_cli.errors import LanceError

STATIC = "static final Logger log = make();"
INSTANCE = "final Logger log = make();"


@pytest.mark.parametrize(
    ("source", "receiver"),
    [
        (f"class A {{ {STATIC} void f(String log) {{§}} }}", "A.log"),
        (f"class A {{ {STATIC} void f() {{ run(log -> {{§}}); }} }}", "A.log"),
        (f"class A {{ {INSTANCE} void f(String log) {{§}} }}", "this.log"),
        (f"class A {{ {INSTANCE} class B {{ int log; void f() {{§}} }} }}", "A.this.log"),
        (f"class A {{ {STATIC} class B extends org.library.Base {{ void f() {{§}} }} }}", "A.log"),
        (f"class A {{ {STATIC} class B extends Thread {{ void f() {{§}} }} }}", "log"),
        (f"class B {{ {INSTANCE} }} class A extends B {{ A() {{ f(); }} void f() {{§}} }}", "log"),
        ("class A { final Logger log; A(Context c) { log = c.logger();§ } }", "log"),
        ("class A { Logger log; A() { log = make(); } A(int n) { this(); } void f() {§} }", "log"),
        ("class A { Logger log; A() { log = make(); } A(int n) { throw e; } void f() {§} }", "log"),
        ("class A { @Inject Logger log; void f() {§} }", "log"),
        ("class A { Logger log; void f() { if (log != null) {§} } }", "log"),
        ('class A { Logger log; void f() {§ a(); log.warn("Late"); } }', "log"),
        ("abstract class A { abstract Logger getLog(); void f() {§} }", "getLog()"),
        ("class A { static void f(Logger logger) {§} }", "logger"),
        (f"class A {{ static final Logger AUDIT = make(); {STATIC} void f() {{§}} }}", "log"),
        (f'class B {{ {STATIC} }} class A {{ void f() {{§}} void g() {{ B.log.warn("Up"); }} }}', "B.log"),
        ("interface A { Logger LOG = make(); default void f() {§} }", "LOG"),
    ],
)
def test_names_the_logger_so_that_it_is_read_back(source, receiver):
    marked = Marked(SLF4J + source)
    assert marked.editor.has_logger(marked.slots[0])
    assert marked.code() == f'{receiver}.info("Hello");'
    assert HELLO in statements_in(marked.edited())


def test_uses_a_logger_that_is_imported_statically():
    files = {
        "A.java": "import static p.B.log; class A { void f() {§} }",
        "p/B.java": f"package p; {SLF4J} public class B {{ public {STATIC} }}",
    }
    assert Marked(files).code() == 'log.info("Hello");'


@pytest.mark.parametrize(
    "source",
    [
        f"class A {{ {INSTANCE} static void f() {{§}} }}",
        f"class A {{ static int n = f(); {STATIC} static int f() {{§ return 1; }} }}",
        f"enum A {{ ONE; {STATIC} A() {{§}} }}",
        "enum A { ONE; A() { f(); } void f() {§} }",
        "class A { final Logger log; A() {§ log = make(); } }",
        "class A { final Logger log; A() { f(); log = make(); } void f() {§} }",
        "class A { Logger log; A() { log = make(); } A(int n) {} void f() {§} }",
        "class A { Logger log; void setLog(Logger log) { this.log = log; } void f() {§} }",
        "class A { Logger log; Logger getLog() { return log; } void f() {§} }",
        'class A { Logger log; void f() {§ if (log != null) log.warn("Late"); } }',
        "class A { final Logger log; A(Logger l) { log = l; if (log != null) a(); } void f() {§} }",
        "class A { @Inject Logger log; A() { f(); } void f() {§} }",
        "class A { Logger getLog() { f(); return make(); } void f() {§} }",
        f"class B {{ B() {{ f(); }} void f() {{}} }} class A extends B {{ {INSTANCE} void f() {{§}} }}",
        f"class B {{ static B NONE = new A(); }} class A extends B {{ {STATIC} A() {{§}} }}",
        "class A { transient Logger log = make(); void f() {§} }",
        "class A extends java.util.logging.Handler { static final long serialVersionUID = 1; void f() {§} }",
        f"class A {{ {STATIC} void f() {{ switch (n) {{ case 1: a();§ // fall through\n case 2: }} }} }}",
    ],
)
def test_refuses(source):
    marked = Marked(SLF4J + source)
    assert not marked.editor.can_log(marked.slots[0], is_forced=True)
    assert marked.code() is None


@pytest.mark.parametrize(
    "source",
    [
        "interface A { default void f() {§} }",
        "class A implements java.io.Serializable { static final int N = 1; void f() {§} }",
        "class B extends RuntimeException {} class A extends B { void f() {§} }",
        "class A extends org.library.Base { void f() {§} }",
        "class A extends Number { static Object o = new Object(); class B { void f() {§} } }",
    ],
)
def test_a_class_that_can_take_no_field_logs_only_when_forced(source):
    marked = Marked(SLF4J + source, framework="slf4j")
    assert not marked.editor.can_log(marked.slots[0])
    assert marked.editor.can_log(marked.slots[0], is_forced=True)
    assert marked.code() == 'LoggerFactory.getLogger(A.class).info("Hello");'
    assert statements_in(marked.edited()) == [HELLO]


def test_the_implicit_serial_version_stays(tmp_path):
    marked = Marked(
        {
            "Main.java": """import java.io.*;
            class Plain implements Serializable { void f() {§} }
            class Initialised implements Serializable { static Object o = new Object(); void f() {§} }
            class Main {
                public static void main(String[] arguments) {
                    System.out.println(ObjectStreamClass.lookup(Plain.class));
                    System.out.println(ObjectStreamClass.lookup(Initialised.class));
                }
            }"""
        }
    )
    assert list(map(marked.editor.can_log, marked.slots)) == [False, True]
    before = compile_and_run(tmp_path, marked.contents, [])
    assert compile_and_run(tmp_path, {"Main.java": marked.edited()}, []) == before


@pytest.mark.parametrize(
    "source",
    [
        "class A { void f() {§} }",
        "class A { void f(Logger log) {§ if (log == null) return; } }",
        "class A { void f() { Logger root = make();§ } }",
        "class A implements java.io.Serializable { static final long serialVersionUID = 1; void f() {§} }",
        "record A() implements java.io.Serializable { void f() {§} }",
        f"class A {{ {INSTANCE} static class B {{ void f() {{§}} }} }}",
    ],
)
def test_declares_a_logger_where_the_class_has_none(source):
    marked = Marked(SLF4J + source)
    assert not marked.editor.has_logger(marked.slots[0])
    assert statements_in(marked.edited()) == [HELLO]


def test_a_new_logger_does_not_hide_the_one_that_an_heir_inherits():
    files = {
        "A.java": "class A extends org.library.Base { static final long serialVersionUID = 1; void f() {§} }",
        "B.java": 'class B extends A { void f() { LOGGER.info("Up"); } }',
    }
    assert Marked(files).code() == 'LOG.info("Hello");'


def test_an_instance_logger_from_lombok_is_not_used_in_a_static_method():
    source = "@lombok.extern.slf4j.Slf4j class A { static void f() {§} void g() {§} }"
    marked = Marked({"A.java": source, "lombok.config": "lombok.log.fieldIsStatic = false"})
    assert list(map(marked.editor.can_log, marked.slots)) == [False, True]


def test_jul_is_not_declared_in_a_module_that_does_not_require_it():
    files = {"A.java": "class A { void f() {§} }", "module-info.java": "module a {}"}
    assert Marked(files, framework="jul").code() is None


def test_an_unknown_framework_is_named():
    with pytest.raises(LanceError, match="unknown framework 'slf5j'"):
        Marked("class A { void f() {§} }", framework="slf5j").code()

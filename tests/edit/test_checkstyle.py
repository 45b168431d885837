"""A file that passes Checkstyle still does with a log in every slot."""

import pytest
from edit_support import JVM_FLAGS, Marked, run

from lance_cli.edit.splice import splice
from lance_cli.statement import Statement

STRICT = """<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <module name="LineLength"><property name="max" value="72"/></module>
  <module name="RegexpSingleline"><property name="format" value="\\s+$"/></module>
  <module name="TreeWalker">
    <module name="ImportOrder">
      <property name="groups" value="org,java"/>
      <property name="separated" value="true"/>
      <property name="option" value="bottom"/>
    </module>
    <module name="Indentation">
      <property name="basicOffset" value="2"/>
      <property name="lineWrappingIndentation" value="6"/>
    </module>
    <module name="OperatorWrap"><property name="option" value="eol"/></module>
    <module name="DeclarationOrder"/>
    <module name="JavadocVariable"/>
    <module name="RightCurly"/>
    <module name="UnusedImports"/>
  </module>
</module>
"""
SOURCE = """package p;

import java.util.List;
import java.util.Objects;

/** Sends mail. */
public final class Mail {
  /** The usual hosts. */
  public static final List<String> HOSTS = List.of("mx");

  /**
   * Sends one.
   *
   * @param host where to
   * @param folder what from
   */
  public void send(final String host, final String folder) {
    int hash = host.hashCode();
    Objects.requireNonNull(folder);
    Objects.requireNonNull(HOSTS);
    try {
      Objects.checkIndex(0, hash);
    } catch (IndexOutOfBoundsException e) {
      // There is no other host.
    }
  }
}
"""
TEXTS = ("Could not deliver the message, which had been waiting for a long while in the folder ", " to ", "")


@pytest.mark.parametrize(
    ("config", "framework"),
    [("sun_checks.xml", "jul"), ("google_checks.xml", "slf4j"), ("strict.xml", "log4j1")],
)
def test_still_passes(tmp_path, monkeypatch, config, framework):
    pom = f"<project><configLocation>{config}</configLocation></project>"
    files = {"Mail.java": SOURCE, "pom.xml": pom, "strict.xml": STRICT}
    marked = Marked(files, framework=framework)
    one_for_each_block = {slot.block: slot for slot in marked.all_slots if marked.editor.can_log(slot)}
    assert len(one_for_each_block) == 3
    insertions = []
    for slot in (marked.all_slots[0], *one_for_each_block.values()):
        thrown = "e" if slot.block.kind == "catch" else None
        insertions.append(marked.editor.insertion(slot, Statement("warn", TEXTS, ("folder", "host"), thrown)))
    (tmp_path / "Mail.java").write_bytes(splice(marked.unit, insertions))
    (tmp_path / "package-info.java").write_text("/** Mail. */\npackage p;\n")
    (tmp_path / "strict.xml").write_text(STRICT)
    monkeypatch.setenv("JAVA_ARGS", " ".join(JVM_FLAGS))

    report = run(
        ["checkstyle", "-c", config if config == "strict.xml" else f"/{config}", "Mail.java"], tmp_path
    )

    assert "Mail.java" not in report


def test_a_variable_is_not_pushed_too_far_from_its_use():
    pom = "<project><configLocation>google_checks.xml</configLocation></project>"
    marked = Marked({"A.java": "class A { void f() {§ int n = 1; a();§ b();§ c(n);§ } }", "pom.xml": pom})
    assert list(map(marked.editor.can_log, marked.slots)) == [True, False, False, True]

import signal
from pathlib import Path

import pexpect
import pytest
from cli_support import COMMAND, java, put

QUESTION = r"Add this statement \[.*?\]\? "


class Session:
    """`lance suggest --interactive` in a real terminal."""

    def __init__(self, *methods):
        put("Store.java", java(*methods))
        arguments = [*COMMAND[1:], "suggest", "Store.java", "--interactive"]
        self.terminal = pexpect.spawn(COMMAND[0], arguments, encoding="utf-8", timeout=120)
        self.terminal.expect(QUESTION)

    def answer(self, line, then=QUESTION):
        self.terminal.sendline(line)
        self.terminal.expect(then)
        return self.terminal.before

    def status(self):
        self.terminal.close()
        return self.terminal.exitstatus


def test_every_answer(suggest):
    session = Session("edited", "skipped", "dismissed", "unasked")
    assert "see another wording" in session.answer("?")
    reworded = session.answer("w")
    assert "edited()" in reworded or "no other wording" in reworded
    session.answer("l", then="Level")
    session.answer("tr")
    session.answer("e", then="> ")
    assert "Refused" in session.answer("\x15Lost {nothingInScope}")
    session.answer("e", then="> ")
    session.answer("\x15Leaving {file} behind")
    for answer in "ynd":
        session.answer(answer)
    assert "1 written" in session.answer("q", then=pexpect.EOF)
    assert session.status() == 0
    assert 'log.trace("Leaving {} behind", file' in Path("Store.java").read_text()
    assert suggest("Store.java").methods == ["skipped", "unasked"]


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_loses_nothing(suggest, interruption):
    session = Session("first", "second", "dismissed", "unasked")
    for answer in "yyd":
        session.answer(answer)
    session.terminal.kill(interruption)
    session.terminal.expect(pexpect.EOF)
    assert "Traceback" not in session.terminal.before
    assert suggest("Store.java").methods == ["unasked"]


def test_an_edit_made_meanwhile_is_not_overwritten():
    session = Session("first")
    put("Store.java", "saved by an editor")
    assert "changed since lance read it" in session.answer("y", then=pexpect.EOF)
    assert (session.status(), Path("Store.java").read_text()) == (2, "saved by an editor")


def test_the_end_of_input_quits(lance):
    put("Store.java", java("first", "second"))
    result = lance("suggest", "Store.java", "--interactive", "--format", "json", stdin=b"y\n")
    assert (result.status, result.methods) == (0, ["first"])

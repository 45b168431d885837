"""A file gives the same edit however it was saved."""

import pytest
from edit_support import Marked

from lance_cli.statement import Statement

CLEAN = """package mail;

import java.io.File;

class Größe {
    void drop(File größe, String password) {
        if (größe != null) // Überprüft
            größe.delete();§
    }
}
"""
STATEMENT = Statement("info", ("Dropped ", ""), ("größe.getName()",))
FORMS = {
    "byte order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final newline": lambda text: text.rstrip("\n"),
    "tabs": lambda text: text.replace("    ", "\t"),
    "another script": lambda text: text.replace("Überprüft", "確認済み 🙂"),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_edit_is_that_of_the_clean_file_saved_that_way(form):
    marked = Marked(FORMS[form](CLEAN))
    assert [marked.slots[0].values().allows(name) for name in ("größe.getName()", "password")] == [
        True,
        False,
    ]
    assert marked.edited(STATEMENT).decode() == FORMS[form](Marked(CLEAN).edited(STATEMENT).decode())

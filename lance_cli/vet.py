"""The one gate that every statement passes, whatever proposed it."""

import re

from lance_cli.java import secrets
from lance_cli.java.values import Values
from lance_cli.statement import LEVELS, Statement

MAX_VALUES = 5
_MAX_TEXT = 160
# Other scripts may not fit the file's encoding. The rest would be interpreted.
_UNFIT_CHARACTERS = re.compile(r"[^ -~]|\$\{|\{\d*\}|%[sd]|\\u")
_SOMEBODYS_DATA = re.compile(
    r"[\w.]+@\w+\.\w|://|\b\d+\.\d+\.\d+\.\d+\b|\d(?:[ ()-]{0,2}\d){6}"
    r"|\b(?=[A-Za-z_+/-]*\d)(?=[\d_+/-]*[A-Za-z])[\w+/-]{16,}|\b(?:Bearer|Basic) (?=\S*[\d=])|-----BEGIN"
)
_HOLE = "\0"
_WORD = r"(?!(?:is|was|to)\b)[A-Za-z][\w.-]{0,30}"
# Up to three words, then what joins them to a value, then the value.
_LABELLED = re.compile(
    rf"(?=\b((?:{_WORD} ){{0,2}}{_WORD})(\s*[=:]\s*| is | was | to | )(['\"\[(<]?)([^\s,;]+)(.?))"
)


def _gives_secret_away(statement: Statement, secret_names: tuple[str, ...]) -> bool:
    """True of `password: {}` whatever the value is called, and of `password=tiger`."""
    whole = _HOLE.join(statement.texts)
    for found in _LABELLED.finditer(whole):
        label, joint, quote, value, following = found.groups()
        if not secrets.ends_in_secret_name(label, secret_names):
            continue
        if value[0] == _HOLE:
            name = statement.values[whole.count(_HOLE, 0, found.start(4))]
            if joint != " to " and not secrets.is_about_something(name):
                return True
        elif (
            "=" in joint or quote in ("'", '"') or re.search(r"\d", value) or (":" in joint and not following)
        ):
            return True
    return False


def is_fit_to_print(statement: Statement, secret_names: tuple[str, ...] = ()) -> bool:
    if len(statement.texts) != len(statement.values) + 1 or len(_HOLE.join(statement.texts)) > _MAX_TEXT:
        return False
    if any(_UNFIT_CHARACTERS.search(piece) or _SOMEBODYS_DATA.search(piece) for piece in statement.texts):
        return False
    has_words = any(re.search("[A-Za-z]{2}", piece) for piece in statement.texts)
    is_bare_failure = len(statement.values) == 1 and statement.throwable is not None
    return (has_words or is_bare_failure) and not _gives_secret_away(statement, secret_names)


def vet(statement: Statement, values: Values) -> bool:
    return (
        statement.level in LEVELS
        and len(statement.values) <= MAX_VALUES
        and is_fit_to_print(statement, values.secret_names)
        and all(map(values.allows, statement.values))
        and (statement.throwable is None or values.allows_throwable(statement.throwable))
    )

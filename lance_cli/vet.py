"""The one gate that every statement passes, whatever proposed it."""

import re

from lance_cli.java import secrets
from lance_cli.java.values import Values
from lance_cli.statement import LEVELS, Statement

MAX_VALUES = 5
_MAX_TEXT = 160
# Other scripts may not fit the file's encoding. The rest would be interpreted.
_UNFIT_CHARACTERS = re.compile(r"[^ -~\t]|\$\{|\{\d*\}|%[sd]|\\u")
_SOMEBODYS_DATA = re.compile(
    r"[\w.]+@\w+\.\w|://|\b\d+\.\d+\.\d+\.\d+\b|\d(?:[ ()-]{0,2}\d){6}"
    r"|\b(?=[A-Za-z_+/-]*\d)(?=[\d_+/-]*[A-Za-z])[\w+/-]{16,}|\b(?:Bearer|Basic) (?=\S*[\d=])|-----BEGIN"
)
_MESSAGE = re.compile(r"(?i)(?:msg|message|error|reason)(?:\(\))?$")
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
    is_lone_value = len(statement.values) == 1
    speaks_for_itself = is_lone_value and (statement.throwable or _MESSAGE.search(statement.values[0]))
    return bool(has_words or speaks_for_itself) and not _gives_secret_away(statement, secret_names)


def _is_text_or_framed(statement: Statement, values: Values) -> bool:
    """A message of its own must be a string: an object called `message` says nothing by itself."""
    is_alone = not any(statement.texts)
    return not is_alone or values.type_of(statement.values[0]) == "String"


def vet(statement: Statement, values: Values) -> bool:
    return (
        statement.level in LEVELS
        and len(statement.values) <= MAX_VALUES
        and is_fit_to_print(statement, values.secret_names)
        and all(map(values.allows, statement.values))
        and _is_text_or_framed(statement, values)
        and (statement.throwable is None or values.allows_throwable(statement.throwable))
    )

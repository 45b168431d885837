"""The one gate that every statement passes, whatever proposed it."""

import re

from lance_cli.java import secrets
from lance_cli.java.values import Values
from lance_cli.statement import LEVELS, Statement

_MAX_TEXT = 160
_MAX_VALUES = 5
_UNFIT_TEXT = re.compile(
    r"[^ -~]|\$\{|\{\d*\}|%[sd]|\\u"  # other scripts may not fit the file's encoding; the rest would be interpreted
    r"|[\w.]+@\w+\.\w|://|\b\d+\.\d+\.\d+\.\d+\b|\d{7}|\b(?=[A-Za-z_-]*\d)(?=[\d_-]*[A-Za-z])[\w+/-]{16,}"  # somebody's data
)
_LABELLED = re.compile(r"([A-Za-z][\w -]{0,24}?)\s*[=:]\s*['\"\[(<]?([^\s,;]*)")


def is_fit_to_print(statement: Statement) -> bool:
    whole = "\0".join(statement.texts)
    if len(whole) > _MAX_TEXT or any(_UNFIT_TEXT.search(piece) for piece in statement.texts):
        return False
    # "password: {}" gives a secret away whatever the value is called, and so does "password=tiger".
    for found in _LABELLED.finditer(whole):
        label = found[1].split()[-1]
        if found[2] and secrets.is_secret_name(label) and ("=" in found[0] or found[2][0] == "\0"):
            return False
    return bool(re.search("[A-Za-z]{2}", whole)) or (len(statement.values) == 1 and statement.throwable is not None)


def vet(statement: Statement, values: Values) -> bool:
    return (
        statement.level in LEVELS
        and len(statement.texts) == len(statement.values) + 1
        and len(statement.values) <= _MAX_VALUES
        and is_fit_to_print(statement)
        and all(map(values.allows, statement.values))
        and (statement.throwable is None or values.allows_throwable(statement.throwable))
    )

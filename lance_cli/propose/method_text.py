"""The text that the paper's model reads and writes: Java's tokens, one space apart, without comments."""

import re
from collections.abc import Iterable

from lance_cli.java import syntax
from lance_cli.java.outline import Method

_TOKEN = re.compile(
    rf"{syntax.COMMENT_OR_LITERAL.pattern}|{syntax.IDENTIFIER.pattern}"
    r"|\.?\d(?:[eEpP][+-](?=\d)|[\w.])*|\.\.\.|::|->|\+\+|--|&&|\|\||(?:<<|>{1,3}|[-+*/%&|^!=<])=?|\S",
    re.S,
)
_COMMENT_STARTS = ("//", "/*")
_SPACE_MARK = "\u2581"  # SentencePiece would give it back as a space


def token_starts(code: str) -> list[int]:
    """Where each of `tokens(code)` starts, in characters."""
    return [found.start() for found in _TOKEN.finditer(code) if not found[0].startswith(_COMMENT_STARTS)]


def tokens(code: str) -> list[str]:
    """Of any text, Java or not. The model's text gives back the tokens that it was made of."""
    return [token for token in _TOKEN.findall(code) if not token.startswith(_COMMENT_STARTS)]


def joined(parts: Iterable[str]) -> str:
    return " ".join(parts).replace(_SPACE_MARK, r"\u2581")


def method_text(method: Method) -> str:
    return joined(tokens(syntax.text(method.node)))

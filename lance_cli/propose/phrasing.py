"""The writer's language: code as words, and a statement as one line with its values inline.

`Could not reach { host name} in ~retry later~ ^ e` has the value `hostName`, the identifier
`retryLater` in its text, and the throwable `e`.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from lance_cli.statement import Statement
from lance_cli.words import WORD, words

_CAMEL = re.compile(r"\b[A-Za-z][a-z]+(?:[A-Z][a-z]+)+\b")
_CODE_TOKEN = re.compile(rf"{WORD.pattern}|[=!<>]=|&&|\|\||[!=\"]| [<>] ")
_NOISE = re.compile(r"\b(?:final|this|class)\b|<[\w\s,.?<>\[\]]*>|@\w+(?:\([^)]*\))?")
_DECLARED_TYPE = re.compile(
    r"(?:^|(?<=[(,]))\s*(?!return\b|throw\b|new\b)[\w.]+(?:\[\]|\.\.\.)?\s+(?=\w+\s*[=:,);])"
)


@lru_cache(maxsize=1 << 14)
def code_words(code: str, limit: int, keep_types: bool = False, skipped: str = "get") -> str:
    code = _NOISE.sub("", code)
    tokens = _CODE_TOKEN.findall(code if keep_types else _DECLARED_TYPE.sub(" ", code))
    return " ".join([word for token in tokens if (word := token.strip().lower()) != skipped][:limit])


def value_words(value: str) -> str:
    return ". ".join(" ".join(words(part)) for part in value.split("."))


def encode_message(statement: Statement) -> str:
    def spell(name: re.Match[str]) -> str:
        return f"~{name[0][0]}{' '.join(words(name[0]))[1:]}~"

    texts = [_CAMEL.sub(spell, re.sub(r"[^ -~]|[{}~^]", " ", piece)) for piece in statement.texts]
    holes = [f"{{ {value_words(value)[:40]}}}" for value in statement.values]
    ending = f" ^ {value_words(statement.throwable)[:20]}" if statement.throwable else ""
    return "".join(piece + hole for piece, hole in zip(texts, [*holes, ending], strict=True))


def _camel(phrase: str) -> str:
    first, *rest = phrase.split() or [""]
    return first + "".join(word.capitalize() for word in rest)


def decode_message(output: str, level: str, names: Iterable[str]) -> Statement | None:
    """`names` are the identifiers around, which give words back their exact spelling."""
    spelling = {" ".join(words(name)): name for name in reversed(list(names))}

    def value(phrase: str) -> str:
        first, *calls = (part.strip() for part in phrase.split("."))
        root = spelling.get(first) or _camel(first)
        root += "()" if first.startswith("get ") else ""
        suffixes = (
            ".length" if call == "length" else f".{spelling.get(call) or _camel(call)}()" for call in calls
        )
        return root + "".join(suffixes)

    message, _, throwable = output.partition(" ^ ")
    pieces = re.split(r"\{([^{}]*)\}", message)
    texts = tuple(re.sub(r"~([\w ]+)~", lambda name: _camel(name[1]), piece) for piece in pieces[::2])
    if any(re.search("[{}~^]", piece) for piece in texts):
        return None
    return Statement(level, texts, tuple(map(value, pieces[1::2])), value(throwable) if throwable else None)

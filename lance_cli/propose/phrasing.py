"""The writer's language: code as words going in, a message with its values inline coming out.

`Could not reach { host name} in ~retry later~ ^ e` is a message with the value `hostName`, the
identifier `retryLater` in its text, and the throwable `e`.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from lance_cli.java import syntax
from lance_cli.java.slots import Slot
from lance_cli.java.values import Values
from lance_cli.propose.exemplars import Exemplar
from lance_cli.propose.situation import Situation, lead_text
from lance_cli.statement import Statement
from lance_cli.words import WORD, words

SHOWN_EXEMPLARS = 2
_SHOWN_VALUES = 6
_CAMEL = re.compile(r"\b[A-Za-z][a-z]+(?:[A-Z][a-z]+)+\b")
_CODE_TOKEN = re.compile(rf"{WORD.pattern}|[=!<>]=|&&|\|\||[!=\"]| [<>] ")
_NOISE = re.compile(r"\b(?:final|this|class)\b|<[\w\s,.?<>\[\]]*>|@\w+(?:\([^)]*\))?")
_DECLARED_TYPE = re.compile(
    r"(?:^|(?<=[(,]))\s*(?!return\b|throw\b|new\b)[\w.]+(?:\[\]|\.\.\.)?\s+(?=\w+\s*[=:,);])"
)
_MACHINERY = re.compile(
    r"(?:Service|Manager|Factory|Executor|Client|Dao|DAO|Repository|Handler|Mapper|Listener|Provider|Helper|Utils?|Lock|Latch"
    r"|Context|Callback|Registry|Loader|Parser|Template|Scheduler|(?<!String)Builder|Servlet\w+)$"
)
_VALUE = re.compile(r"(?<![\w$.])(?:this\.)?([a-z_][\w$]*)(\(\))?((?:\.\w+\(\)){0,2})(?![\w$(])")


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


@lru_cache(maxsize=1 << 14)
def _code_words(code: str, limit: int, keep_types: bool = False) -> str:
    code = _NOISE.sub("", code)
    tokens = [
        token.strip().lower()
        for token in _CODE_TOKEN.findall(code if keep_types else _DECLARED_TYPE.sub(" ", code))
    ]
    return " ".join([token for token in tokens if token != "get"][:limit])


def is_machinery(type_name: str | None) -> bool:
    """Whether a value tells a reader nothing, or may not be logged at all."""
    return type_name is None or bool(_MACHINERY.search(syntax.simple_name(type_name)))


def nearby_values(slot: Slot, values: Values, around: Situation) -> list[str]:
    """The values that may be logged, those that the closest code uses first."""
    heads = [
        *around.after[:1],
        *around.before[::-1],
        around.header,
        *around.lead_in[::-1],
        *around.after[1:],
        around.outer,
    ]
    mentioned = []
    for name, call, chain in _VALUE.findall(syntax.bare_code(" ; ".join(heads))):
        mentioned += [name + call + chain, name + call]
    parameters = re.findall(r"(\w+)\s*[,)]", slot.method.blocks[0].header)
    candidates = dict.fromkeys([*mentioned, *parameters, *values.local_names()[:20]])
    return [value for value in candidates if not is_machinery(values.type_of(value))]


def writer_input(around: Situation, level: str, offered: Sequence[str], exemplars: Sequence[Exemplar]) -> str:
    lead_limit = 10 if around.kind == "catch" else 9
    before = [_code_words(head, limit) for head, limit in zip(around.before[::-1], (14, 6), strict=False)][
        ::-1
    ]
    after = [_code_words(head, limit) for head, limit in zip(around.after, (16, 6), strict=False)]
    sections = [
        f"{level} {' '.join(words(around.class_name)[-4:])}: {' '.join(words(around.method_name)[:8])}",
        _code_words(around.outer, 7),
        "; ".join(_code_words(head, lead_limit) for head in around.lead_in),
        "in " + _code_words(lead_text(around.kind, around.header), 15, keep_types=around.kind == "catch"),
        " ".join(filter(None, ["; ".join(before), "@", "; ".join(after)])),
        "{ " + ", ".join(value_words(value) for value in offered[:_SHOWN_VALUES]),
    ]
    shown = [
        f"{min(9, int(exemplar.similarity * 10))} {encode_message(exemplar.statement)[:130].strip()}"
        for exemplar in exemplars[:SHOWN_EXEMPLARS]
    ]
    return " | ".join(filter(None, sections)) + "".join(f" # {line}" for line in shown)

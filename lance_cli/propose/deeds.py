"""What a statement or a method does, as verbs and the things that they act on."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lance_cli.java.outline import Method
from lance_cli.propose.grounding import stem, stems, synonyms, unknown
from lance_cli.propose.situation import calls_in
from lance_cli.words import words

TASKS = ("run", "call", "execute", "apply", "doFilterInternal")  # named by their classes
_PREFIX = re.compile(r"^(?:do|try|safe|safely|maybe|internal)(?=[A-Z])")
_NO_ACTION = ("on", "new", "is", "has", "can", "should", "get", "set", "after", "before")
_CONVERTS = re.compile(r"^(?:to|from|as)[A-Z]|[a-z]To[A-Z]|^valueOf$|^UR[IL]$")
PARSES_A_NUMBER = re.compile(r"\b(?:Integer|Long|Double|Float|Short)\.(?:parse|valueOf)")
_OPENS = re.compile(r"[A-Z]\w*(?:Stream|Reader|Writer|Socket)$")


def is_among(word: str, known: frozenset[str]) -> bool:
    return stem(word) in known or not known.isdisjoint(synonyms(word))


def _verbs(name: str) -> list[str]:
    """`batchDelete` and `lookUp` have theirs in the second word; `onClose` closes nothing."""
    said = words(_PREFIX.sub("", name))
    second = [] if said[0] in _NO_ACTION else [*said[1:2], "".join(said[:2])]
    own = ["create"] if name[0].isupper() else [said[0], *second]
    return own + ["convert"] * bool(_CONVERTS.search(name)) + ["open"] * bool(_OPENS.match(name))


class Deed(NamedTuple):
    verbs: frozenset[str]
    things: frozenset[str]
    bare_verbs: frozenset[str] = frozenset()  # of names such as `stop`, which leave open what is stopped

    def does(self, verb: str, thing: str | None = None) -> bool:
        return is_among(verb, self.verbs) and (thing is None or is_among(thing, self.things))

    def has_all(self, phrase: Iterable[str]) -> bool:
        return not unknown(phrase, self.things)

    def may_do(self, verb: str, thing: str | None) -> bool:
        return self.does(verb, thing) or is_among(verb, self.bare_verbs)


def deed_of(heads: Iterable[str]) -> Deed:
    code = " ".join(heads)
    names = [name for name in calls_in(code) if words(name) and name != "get"]
    bare = stems(name for name in names if name.islower())
    return Deed(
        stems(verb for name in names for verb in _verbs(name)),
        stems([code, "number integer value" * bool(PARSES_A_NUMBER.search(code))]),
        bare,
    )


def work_of(method: Method) -> Deed:
    owner = method.owner.nearest_name
    verbs = _verbs(method.name) if words(method.name) else []
    verbs += words(owner) if method.name in TASKS else ()
    return Deed(stems(verbs), stems([method.name, owner, method.blocks[0].header]))

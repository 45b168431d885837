"""Whether a message's words are borne out by the code around it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from lance_cli.java.outline import Block
from lance_cli.propose.situation import Situation
from lance_cli.statement import Statement
from lance_cli.words import words

# Words that name no action and no thing of their own.
_NEUTRAL_TEXT = """
a about after all already an and any are as at attempt available be because been before begin being between
but by call called can cannot caught cause complete could couldn current detail detected determine did do does
doesn don done down due during empty encounter end enter error exception execute exist exit expected fail
failure finish following for found from get given got had handle happen has have id if ignore in info
information instead into invalid invoke is isn issue it its known log may message method missing more must
name need new no none not now null number occur occurred of on one only or out passed per perform please
problem process provided re reason receive request result return run s same should since skip so some
specified start success successful successfully such t than that the there this threw throw thrown to took
total try trying unable unexpected unknown unsupported up use used using valid value was we were when which
while will with without won wrong
"""
# Words in one line stand for each other.
_SYNONYMS = """
remove delete drop evict purge clear
create new make build built construct generate
init initialize initialise setup
close shutdown stop shut down terminate dispose destroy release
get fetch retrieve obtain find lookup look load read query list
send sent publish emit post
save store persist write wrote written
config configuration configure conf
msg message
sleep wait await join
dir directory folder mkdirs mkdir
db database sql
num count size length
parse convert deserialize format
add register put insert
ms millis milliseconds
timeout timed out time
max maximum
min minimum
auth authenticate authentication
prop property properties
param parameter
arg argument
conn connection connect
update change modify set
check verify validate
ctx context
tx txn transaction
req request
resp response
addr address
app application
retry retries attempt again
run execute call invoke perform submit
open connect
mail email
init initialize construct postconstruct activate
"""


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Endings are cut until none is left, so that "registering" and "register" meet."""
    shorter = re.sub(r"(?<=...)(?:ies|ied)$", "y", word)
    shorter = re.sub(r"(?<=...)(?:ion|ing|ed|er|or|ment|ly|(?<!s)s|at|e)$|(?<=..(.))\1$", "", shorter)
    return word if shorter == word else stem(shorter)


_VARIABLE = re.compile(r"\b[a-z]\w*\b(?=\s*[.,;)=+]|$)")
_NEUTRAL = frozenset(map(stem, _NEUTRAL_TEXT.split()))
_ALIKE: dict[str, set[str]] = {}
for _group in _SYNONYMS.splitlines():
    for _word in _group.split():
        _ALIKE.setdefault(stem(_word), set()).update(map(stem, _group.split()))


def synonyms(word: str) -> set[str]:
    """As stems."""
    return _ALIKE.get(stem(word), set())


def subject(block: Block, gap: int) -> list[str]:
    """The code that a message in this gap can be about.

    That is the path to the gap, and what the block does next. Other branches say nothing about it.
    """
    heads = [block.method.name, *(around.name for around in block.method.owner.enclosing())]
    heads += ["construct"] * (block.method.name == block.method.owner.name)
    heads += block.method.unit.package.split(".")[2:]
    near = block.steps[max(0, gap - 8) : gap + 6]
    for around in block.enclosing():
        heads.append(around.header)
        if around.parent:
            heads += [
                step.head for step in around.parent.steps[max(0, around.position - 4) : around.position + 1]
            ]
        if around.step and around.kind in ("catch", "finally"):
            heads += [
                step.head for inner in around.step.blocks if inner.kind == "try" for step in inner.steps[:30]
            ]
            near += [step for inner in around.step.blocks if inner.kind == "try" for step in inner.steps[:30]]
    for _ in range(3):
        heads += [step.head for step in near]
        near = [
            inner
            for step in near
            for nested in step.blocks
            if nested.kind != "catch"
            for inner in nested.steps
        ][:30]
    return heads


def stems(code: Iterable[str]) -> frozenset[str]:
    return frozenset(stem(word) for piece in code for word in words(piece))


def evidence(block: Block, gap: int) -> frozenset[str]:
    return stems(subject(block, gap))


def actions(heads: Iterable[str]) -> frozenset[str]:
    """The stems of what is done there: all but the names of variables."""
    return stems(_VARIABLE.sub(" ", head) if "(" in head or "=" in head else head for head in heads)


def unknown(said: Iterable[str], known: frozenset[str]) -> list[str]:
    return [
        word
        for word in said
        if (root := stem(word)) not in known and root not in _NEUTRAL and known.isdisjoint(synonyms(word))
    ]


def ungrounded(statement: Statement, near: frozenset[str]) -> list[str]:
    """The words of a message that name something which the code does not."""
    known = near | stems(statement.values)
    return unknown((word for piece in statement.texts for word in words(piece) if not word.isdigit()), known)


def is_about_this_place(statement: Statement, around: Situation) -> bool:
    """The strictest test: the closest code has each word itself, and the branch has one of its own."""
    own = [around.header, *around.before, *around.after] if around.kind != "method" else []
    own += around.lead_in if around.kind == "catch" else ()
    close = [*own, *around.before, *around.after, around.method_name, around.class_name, *statement.values]
    text = re.sub(r"^(?:\[[^\]]*\] ?)+", "", statement.template)
    said = {stem(word) for word in words(text)} - _NEUTRAL
    is_in_a_branch = around.kind in ("then", "else", "case")
    return stems(close).issuperset(said) and not (is_in_a_branch and stems(own).isdisjoint(said))

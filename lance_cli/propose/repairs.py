"""Ways to mend a statement that does not pass as it is, or that reads badly."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from lance_cli import quiet
from lance_cli.java.blocks import caught_name
from lance_cli.java.slots import Slot
from lance_cli.java.values import Values
from lance_cli.propose.grounding import stem
from lance_cli.propose.situation import parameter_names
from lance_cli.propose.verbs import ATTEMPT, VERBS
from lance_cli.statement import Statement
from lance_cli.words import words

MENDED = 0.3  # what is left of a wording's chance once a part is cut or changed
_SENTENCE_WORDS = 3
_HOLE = "\0"
_TRAILING_CLAUSE = re.compile(r"(?:[,;.]| -) [^,;.]+\.*$")
_TRAILING_LABEL = re.compile(
    r"(?:[,;]\s*[\w ]{1,24}[=:]|\s+(?:for|from|to|on|at|in|with|of|due to)(?: \w+)?:?|\s*[:-])\s*['\"\[]?$"
)
_TAG = re.compile(r"^\[[^\]]*\]")
_LABELLED_HOLE = re.compile(
    r"(?:(?<!ailed)(?<!nable),? (?:for|of|with|at|in|on|from|to|and|after|using)(?: \w+){0,2}:?"
    r"|[,;.] ?[\w ]{1,24}[=:]| \w+ ?=|[:|-])? ?"
    r"(?:'\0'|\"\0\"|\[\0\]|\(\0\)|\0)(?: ?ms\b)?"
)
_EXCUSE = re.compile(r",? (?:because|since|assuming)\b.*", re.S)
_USUAL_EXCEPTION_NAME = re.compile(r"^(?:e|ex|t|ioe|exception)(?=\.get\w*Message|$)")
_HANDLES_ERRORS = re.compile(r"^(?:on|handle)\w*(?:Error|Failure|Exception)$|^exceptionCaught$|^failed$")
_EXCEPTION_TEXT = re.compile(r"\.(?:get\w*Message|toString)\(\)$")
_EXCEPTION_LABEL = re.compile(r"(?i)(?:[,;.]| with| due to) (?:exception|error|reason|cause|message)\W*$")
_DANGLING = re.compile(r"(?i)\b(?:for|from|to|of|at|with(?: \w+)?|the|a|an|and|is|by|while)$")


def with_values_at_hand(statement: Statement, values: Values, offered: Sequence[str]) -> Statement:
    """A value that is not there gives way to one that is spelled alike: `jobId` to `job.getId()`."""

    def at_hand(value: str) -> str:
        if values.allows(value) or len(wanted := _nouns(value)) < 2:
            return value
        getter = f"get{''.join(map(str.capitalize, wanted))}()"
        guesses = [*offered, f"{wanted[0]}.get{''.join(map(str.capitalize, wanted[1:]))}()"]
        guesses += [f"{name}.{getter}" for name in offered if name.isidentifier()]
        alike = (guess for guess in guesses if _nouns(guess)[-len(wanted) :] == wanted)
        return next(filter(values.allows, alike), value)

    return replace(statement, values=tuple(map(at_hand, statement.values)))


def _nouns(value: str) -> list[str]:
    return [word for word in words(value) if word != "get"]


def with_exception(statement: Statement, slot: Slot) -> Statement:
    """The exception at hand, by its name here. Its stack trace is kept, unless it is thrown on."""
    catch = slot.block.catch
    if catch is None:
        return _with_reported_exception(statement, slot)
    name = caught_name(catch)
    is_wanted = statement.throwable is not None or not quiet.leaves_by_throwing(catch)
    values = tuple(_USUAL_EXCEPTION_NAME.sub(name, value) for value in statement.values)
    is_passed = (is_wanted or name in values) and slot.values().allows_throwable(name)
    return replace(statement, values=values, throwable=name if is_passed else None)


def _with_reported_exception(statement: Statement, slot: Slot) -> Statement:
    """That of a method such as `onError(Throwable cause)`."""
    if statement.throwable or not _HANDLES_ERRORS.search(slot.method.name):
        return statement
    names = parameter_names(slot.method)
    return replace(statement, throwable=next(filter(slot.values().allows_throwable, names), None))


def words_after_tag(statement: Statement) -> tuple[str, ...]:
    """An opening such as `[Scheduler]` says nothing of what happened."""
    return words(_TAG.sub("", statement.template))


def shorter_forms(statement: Statement, allows: Callable[[str], bool]) -> Iterator[Statement]:
    """The statement, then without refused values and last clauses, as long as the rest is a sentence."""
    yield statement
    for index in reversed(range(len(statement.values))):
        if not allows(statement.values[index]):
            statement = _without_value(statement, index)
    if len(words_after_tag(statement)) >= _SENTENCE_WORDS - bool(statement.values):
        yield from _cut_short(statement)


def _without_value(statement: Statement, index: int) -> Statement:
    """Its label and its brackets go with it."""
    texts = statement.texts
    joined = _LABELLED_HOLE.sub("", f"{texts[index]}{_HOLE}{texts[index + 1]}", count=1)
    return replace(
        statement,
        texts=(*texts[:index], joined if index else joined.lstrip(" :-"), *texts[index + 2 :]),
        values=statement.values[:index] + statement.values[index + 1 :],
    )


def _cut_short(statement: Statement) -> Iterator[Statement]:
    while True:
        yield statement
        *kept, last = statement.texts
        values = statement.values
        if values and not last.strip(" .'\"]"):
            *kept, last = kept
            cut, values = _TRAILING_LABEL.sub("", last), values[:-1]
        else:
            cut = _TRAILING_CLAUSE.sub("", last)
        if cut == last or len(words(" ".join([*kept, cut]))) < _SENTENCE_WORDS:
            return
        statement = replace(statement, texts=(*kept, cut), values=values)


def tidied(statement: Statement) -> Statement:
    """Without a reason that is only a guess, an exception's text beside its stack trace, or loose ends."""
    whole = _EXCUSE.sub("", _HOLE.join(statement.texts))
    values = statement.values[: whole.count(_HOLE)]
    if statement.throwable and values and _EXCEPTION_TEXT.sub("", values[-1]) == statement.throwable:
        head, _, tail = whole.rpartition(_HOLE)
        if words(head) and not tail.strip(" .'\"]"):
            whole, values = _EXCEPTION_LABEL.sub("", _TRAILING_LABEL.sub("", head)), values[:-1]
    whole = re.sub(" +", " ", whole).lstrip(" -").rstrip(" :,;=-")
    return replace(statement, texts=tuple(whole.split(_HOLE)), values=values)


def _is_stutter(first: str, second: str) -> bool:
    """ "Connection for connector" is none."""
    return stem(first) == stem(second) and (first == second or not second.endswith(("er", "or")))


def is_garbled(statement: Statement, code_verbs: Collection[str] = ()) -> bool:
    """Whether it stutters, breaks off, leaves a bracket open, or makes a verb of a noun."""
    text = statement.template
    said = [word for word in words(text) if word not in ("for", "the", "of", "with", "to")]
    return (
        (len(text.split()) < 2 and not statement.values)
        or any(_is_stutter(*pair) for pair in pairwise(said))
        or bool(_DANGLING.search(text.rstrip(" .:")))
        or any(text.count(opening) != text.count(closing) for opening, closing in ("()", "[]"))
        or any(
            verb not in VERBS and verb not in (*code_verbs, "be")
            for verb in ATTEMPT.findall(text)
            if verb.islower()
        )
    )

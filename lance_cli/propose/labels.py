"""Makes each value of a described message stand after the word for what it is."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from lance_cli.java.slots import Slot
from lance_cli.propose.grounding import stem, stems, synonyms
from lance_cli.propose.shortlist import AS_TEXT, inputs, values_in
from lance_cli.propose.situation import Situation, calls_in, tried_steps
from lance_cli.statement import Statement
from lance_cli.words import words

_PREPOSITIONS = frozenset({"for", "of", "in", "from", "to", "on", "at", "with", "by", "after", "as"})
# These say what kind of handle a value is, and not what it is a handle of.
_HANDLES = frozenset(
    {"id", "uuid", "name", "key", "str", "string", "text", "value", "path", "url", "uri", "file"}
)
_FILLERS = frozenset({"get", "to", "this", "current", "the", "new"})
_BLAMES_THE_VALUE = re.compile(
    r"(?i)\b(?:invalid|malformed|unsupported|unknown|unrecognized|parse) (?:\w+ ){0,4}$"
)
_WHICH_THING = ("id", "name", "path", "file", "dir", "url", "uri", "host", "topic", "table", "partition")
_SPELLED_OUT = {
    "dir": "directory",
    "curr": "current",
    "exec": "execution",
    "tx": "transaction",
    "txn": "transaction",
}


def _own_words(value: str) -> list[str]:
    """Those of `order.getUserId()` are user and id; those of `order.getId()` are order and id."""
    parts = [
        [word for word in words(part) if word not in _FILLERS and len(word) > 1] for part in value.split(".")
    ]
    is_bare = len(parts) > 1 and _HANDLES.union(["size", "length"]).issuperset(parts[-1])
    return parts[-2] + parts[-1] if is_bare else parts[-1]


def _name(value: str) -> str:
    said = _own_words(value)
    said = said[:-1] if len(said) > 1 and said[-1] in ("id", "name", "str") else said
    return " ".join(_SPELLED_OUT.get(word, word) for word in said)


class Labels:
    def __init__(self, slot: Slot, around: Situation, offered: Sequence[str]) -> None:
        self._slot, self._around, self._offered = slot, around, offered

    def fitted(self, statement: Statement) -> tuple[Statement, set[str]]:
        """The statement with wrong labels put right, and those of its values that may stay."""
        texts, fitting = list(statement.texts), set()
        for index, value in enumerate(statement.values):
            if value not in self._offered or len(value) == 1 or self._is_a_fixed_text(value):
                continue
            is_sought = self._around.kind == "catch" and texts[index + 1].startswith(" not found")
            if is_sought and value not in self._inputs:
                continue
            if self._slot.block.catch is None and not self._is_at_issue(value):
                continue
            if self._fits(texts[index], value):
                fitting.add(value)
                if value in self._durations:
                    texts[index + 1] = texts[index + 1].removeprefix(" ms")
            elif not any(texts[index + 1 :]) and self._says_which(value):
                texts[index] = _introducing(texts[index], value)
                fitting.add(value)
        return replace(statement, texts=tuple(texts)), fitting

    def with_a_value(self, statement: Statement) -> Statement:
        """A message without values is told which thing it is about, if the closest code shows that."""
        if statement.values:
            return statement
        for value in filter(self._says_which, self._offered):
            if value in self._close and words(value)[-1] in (
                ("id", "name") if "." in value else _WHICH_THING
            ):
                text = f"{statement.template} "
                is_named = _name(value).endswith(words(text)[-1]) and self._fits(text, value)
                return replace(
                    statement, texts=(text if is_named else _introducing(text, value), ""), values=(value,)
                )
        return statement

    def _fits(self, before: str, value: str) -> bool:
        said, own = words(before[-60:]), _own_words(value)
        nouns = [word for word in own if word not in _HANDLES]
        is_an_id = own[-1:] == ["id"]
        if own[-1:] == ["size"]:
            return value.partition(".")[0] in self._close
        if not said or said[-1] in _PREPOSITIONS or (len(said) == 1 and said[0].endswith(("ing", "ed"))):
            return not (is_an_id and nouns) and value in (self._close if "." in value else self._relevant)
        if not before.endswith(" "):
            return True
        if value not in self._relevant:  # a field, which is only context
            return before.endswith(f" for {_name(value)} ")
        blame = _BLAMES_THE_VALUE.search(before)
        if blame and self._around.kind == "catch" and _PREPOSITIONS.isdisjoint(words(blame[0])):
            return (value in self._inputs and not is_an_id) or (
                words(value)[-1] == said[-1] and value in values_in(self._tried)
            )
        labels = said[-2:] if said[-1] in ("id", "name") or own[-1:] == ["name"] else said[-1:]
        known = stems(own if is_an_id else [*own, self._slot.values().type_of(value) or ""])
        is_named = any(
            not known.isdisjoint({stem(label), *synonyms(label)})
            or any(word.startswith(label) for word in own)
            for label in labels
            if label not in _PREPOSITIONS and (label != "id" or not nouns)
        )
        if own == ["id"] and not is_named:  # of what? Only the names around can say.
            around = self._around
            named = [
                around.method_name,
                around.class_name,
                *calls_in(" ".join([*self._tried, *around.after])),
            ]
            return stem(said[-1]) in stems(named)
        return is_named or not nouns

    def _is_at_issue(self, value: str) -> bool:
        """Beside work that goes well, any other variable is as likely to be about something else."""
        is_a_handle = not _HANDLES.union(_WHICH_THING, ["size"]).isdisjoint(_own_words(value)[-1:])
        is_given = value.partition(".")[0] in self._around.parameters
        return is_given or (is_a_handle and (value in self._close or not self._around.parameters))

    def _says_which(self, value: str) -> bool:
        own = _own_words(value)
        return value in self._relevant and 0 < len(own) <= 3 and own[-1] in (*_WHICH_THING, "key")

    def _is_a_fixed_text(self, value: str) -> bool:
        """Such as the key `USER_ID`, which is no user's id."""
        return value.isupper() and self._slot.values().type_of(value) == "String"

    @cached_property
    def _durations(self) -> list[str]:
        return [value for value in self._offered if self._slot.values().type_of(value) == "Duration"]

    @cached_property
    def _tried(self) -> list[str]:
        return [step.head for step in tried_steps(self._slot.block.catch or self._slot.block)[:12]]

    @cached_property
    def _inputs(self) -> list[str]:
        given = inputs(self._tried)
        return [value for value in self._offered if AS_TEXT.sub("", value) in given]

    @cached_property
    def _close(self) -> list[str]:
        around = self._around
        tried = around.lead_in if around.kind == "catch" else ()
        header = "" if around.kind == "method" or "null" in around.header else around.header
        heads = [*tried, header, *around.before[-1:], *around.after[:1]]
        return values_in(heads)

    @cached_property
    def _relevant(self) -> set[str]:
        """The parameters, what the code nearby reads, and the getters of either."""
        around = self._around
        heads = [
            self._slot.method.blocks[0].header,
            *self._tried,
            *around.lead_in,
            *around.before,
            *around.after,
        ]
        near = {*values_in(heads), *self._close}
        return {value for value in self._offered if value in near or value.partition(".")[0] in near}


def _introducing(text: str, value: str) -> str:
    """`Failed to stop ` becomes `Failed to stop for job `."""
    said = words(text)
    if said[-1:] and said[-1] in _PREPOSITIONS:
        return f"{text}{_name(value)} "
    if said[-2:-1] and said[-2] in _PREPOSITIONS:
        return f"{text.rstrip().rpartition(' ')[0]} {_name(value)} "
    is_handle = _HANDLES.issuperset(_own_words(value)) or "for" in said
    return f"{text}with {' '.join(_own_words(value))} " if is_handle else f"{text}for {_name(value)} "

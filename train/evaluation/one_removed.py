"""The paper's task: one statement is removed, and one is asked for."""

import gc
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

from lance_cli.java import syntax
from lance_cli.java.blocks import caught_name
from lance_cli.java.outline import Block, Method, outline
from lance_cli.java.slots import Slot, slots_of, statements_of
from lance_cli.propose.digest import sites_of
from lance_cli.propose.method_text import method_text
from lance_cli.propose.rewriter import Rewriter
from lance_cli.propose.rewriting import MethodTokens
from lance_cli.propose.situation import situation
from lance_cli.statement import Statement
from lance_cli.suggest import Request, Suggester
from lance_cli.words import words
from lance_train.data import take
from lance_train.evaluation.intervals import share
from lance_train.evaluation.subject import Subject
from lance_train.removal import log_cuts, without_other_methods
from lance_train.scoring import Answer, Trial, read_output, similarity

_CHUNK = 256


class Variant(StrEnum):
    """Who answers. The values are the names in the report."""

    suggest = "suggest"
    raw = "raw output"
    alone = "method alone"
    rule = "simple rule"
    retrieval = "retrieval alone"


class Drawn(NamedTuple):
    path: str
    method: int  # its number in the file
    log: int  # and the statement's in the method


@dataclass(frozen=True)
class _Case:
    method: Method  # without the statement
    trial: Trial  # not yet answered


def statements_in(subject: Subject) -> list[Drawn]:
    """Every log statement in handwritten methods, copies of a method aside. No gate has a say."""
    found = []
    seen: set[str] = set()
    for path in sorted(subject.habits.digests):
        for number, method in enumerate(subject.methods_in(path)):
            if take(method, seen):
                found += [Drawn(path, number, log) for log in range(len(method.logs))]
    return found


def drawn_statements(subject: Subject, rate: float) -> list[Drawn]:
    listed = statements_in(subject)
    return sorted(subject.chance("statements").sample(listed, round(min(1, rate) * len(listed))))


def _place(block: Block, gap: int, offset: int) -> tuple[int, int, int]:
    """Exact: the order among neighbouring logs counts too."""
    logs_before = sum(other == gap and call.node.end_byte <= offset for other, call in block.logs)
    return block.method.blocks.index(block), gap, logs_before


def _case(subject: Subject, drawn: Drawn, texts: Counter[tuple[str, ...]]) -> _Case:
    method = outline(subject.project.unit(drawn.path))[drawn.method]
    block, gap, call = method.logs[drawn.log]
    [(start, _, braces)] = log_cuts(method.unit, [call], [method])
    token = MethodTokens(method).before(start) + bool(braces)
    expected = Answer(_place(block, gap, call.node.start_byte), token, call.statement, syntax.text(call.node))
    trial = Trial(subject.name, drawn.path, call.node.start_point.row + 1, expected, None)
    return _Case(
        subject.without(method, [call]),
        replace(trial, is_unique=texts[call.statement.texts] <= 1, method=syntax.text(method.node)),
    )


def _answer_at(slot: Slot, statement: Statement, code: str = "") -> Answer:
    offset = statements_of(slot.block)[slot.index - 1].end_byte if slot.index else 0
    return Answer(
        _place(slot.block, slot.gap, offset), MethodTokens(slot.method).position(slot), statement, code
    )


def _suggested(suggester: Suggester, methods: Sequence[Method]) -> list[Answer | None]:
    """What the default model says in a rewriter's stead is not to the rewriter's credit."""
    answers = {
        found.slot.method: _answer_at(found.slot, found.statement, found.insertion.code)
        for found in suggester.suggest([Request(method, always=True) for method in methods])
        if found.is_rewritten == suggester.rewrites
    }
    return [answers.get(method) for method in methods]


def _alone(subject: Subject, method: Method) -> Method:
    code, number = without_other_methods(method)
    return outline(subject.project.replacing({method.unit.path: code}).unit(method.unit.path))[number]


def _by_rule(method: Method) -> Answer | None:
    """The first catch without a log, else the first empty block, else the start of the method."""

    def rank(slot: Slot) -> tuple[bool, bool]:
        is_unlogged = not slot.block.logs
        return is_unlogged and slot.block.kind == "catch", is_unlogged and not slot.block.steps

    slot, action = max(slots_of(method), key=rank, default=None), " ".join(words(method.name))
    if slot and slot.block.kind == "catch":
        return _answer_at(slot, Statement("error", (f"Failed to {action}",), (), caught_name(slot.block)))
    return _answer_at(slot, Statement("info", (action.capitalize(),))) if slot else None


def _by_retrieval(subject: Subject, method: Method) -> Answer | None:
    """At the placer's position, so that only the source of the level and the message differs."""
    for place in subject.suggester.places(Request(method, always=True), 0.0):
        around, own = situation(place.slot.block, place.slot.gap), sites_of(outline(method.unit))
        for nearest in subject.habits.index.nearest(around, method.unit.path, own, 1):
            return _answer_at(place.slot, nearest.site.statement)
    return None


def _raw_trials(rewriter: Rewriter, cases: Sequence[_Case]) -> Iterable[Trial]:
    sources = [method_text(case.method) for case in cases]
    for case, source, output in zip(cases, sources, rewriter.rewrite(sources), strict=True):
        answer, has_wrong_syntax = read_output(source, output)
        expected = replace(case.trial.expected, place=(case.trial.expected.token,))
        yield replace(
            case.trial, expected=expected, predicted=answer, has_wrong_syntax=has_wrong_syntax, output=output
        )


def _is_in_input(case: _Case, answer: Answer | None, wordings: Counter[tuple[str, ...]]) -> bool:
    said = words(answer.statement.template) if answer else ()
    if wordings[said] > (said == words(case.trial.expected.statement.template)):
        return True
    in_order = r"[\W_]*".join(said).encode()
    return bool(said and re.search(in_order, case.method.unit.code, re.IGNORECASE))


def run_trials(
    subject: Subject, drawn: Sequence[Drawn], variants: Collection[Variant]
) -> dict[Variant, list[Trial]]:
    """All the variants answer the same cases, which are parsed once."""
    answerers: dict[Variant, Callable[[list[Method]], Iterable[Answer | None]]] = {
        Variant.suggest: lambda methods: _suggested(subject.suggester, methods),
        Variant.alone: lambda methods: _suggested(
            subject.suggester_without_habits, [_alone(subject, method) for method in methods]
        ),
        Variant.rule: lambda methods: map(_by_rule, methods),
        Variant.retrieval: lambda methods: (_by_retrieval(subject, method) for method in methods),
    }
    statements = [site.statement for site in subject.habits.index.sites]
    texts = Counter(statement.texts for statement in statements)
    wordings = Counter(words(statement.template) for statement in statements)
    trials: dict[Variant, list[Trial]] = {variant: [] for variant in variants}
    for start in range(0, len(drawn), _CHUNK):
        cases = [_case(subject, one, texts) for one in drawn[start : start + _CHUNK]]
        for variant in variants:
            if variant is Variant.raw and subject.rewriter:
                trials[variant] += _raw_trials(subject.rewriter, cases)
                continue
            answers = answerers[variant]([case.method for case in cases])
            trials[variant] += [
                replace(case.trial, predicted=answer, is_in_input=_is_in_input(case, answer, wordings))
                for case, answer in zip(cases, answers, strict=True)
            ]
        del cases
        gc.collect(1)  # each case holds a parsed file of its own, in cycles
    return trials


def scores(trials: Sequence[Trial]) -> dict[str, Any]:
    if not trials:
        return {"statements": 0}
    verdicts = [(trial.file, trial.verdicts()) for trial in trials]
    shares = {name: share((file, verdict[name]) for file, verdict in verdicts) for name in verdicts[0][1]}
    return {"statements": len(trials)} | shares | similarity(trials)


def summary(trials: Sequence[Trial]) -> dict[str, Any]:
    return {
        "overall": scores(trials),
        "unique_messages": scores([trial for trial in trials if trial.is_unique]),
        "repeated_messages": scores([trial for trial in trials if not trial.is_unique]),
        "projects": {
            name: scores([trial for trial in trials if trial.project == name])
            for name in sorted({trial.project for trial in trials})
        },
    }

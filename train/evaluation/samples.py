"""Cases for a person to judge, as plain text."""

import difflib
import random
from collections.abc import Iterator, Sequence
from itertools import islice

from lance_cli import quiet
from lance_cli.suggest import Request, Suggestion
from lance_train.evaluation.subject import Subject
from lance_train.scoring import Trial

_PAPER_SAMPLE = 300
# The chance of a method in a drawn file. It keeps a sample from coming out of a few large files.
_THINNING = {False: 1 / 3, True: 1 / 10}
_READER_LABELS = "accept as is | accept with an edit | useless | misleading"
_PAPER_LABELS = "same information | meaningful | meaningless"


def for_review(trials: Sequence[Trial]) -> list[str]:
    """The paper's sample: the level and the position are right, and the message is another."""
    cases = [
        f"{trial.project} {trial.path}:{trial.line}\n\n{trial.method}\n\nAuthor: {trial.expected.code}\n"
        f"Model:  {trial.predicted.code}\n\nLabel ({_PAPER_LABELS}):"
        for trial in trials
        if trial.predicted and trial.as_in_paper() == (True, True, False)
    ]
    return random.Random(0).sample(cases, min(len(cases), _PAPER_SAMPLE))


def _suggestions(subject: Subject, always: bool) -> Iterator[Suggestion]:
    chance, paths = subject.chance(f"reading {always}"), subject.project.java_paths
    for path in chance.sample(paths, len(paths)):
        methods = [method for method in subject.methods_in(path) if not quiet.is_trivial(method)]
        drawn = [method for method in methods if chance.random() < _THINNING[always]]
        yield from subject.suggester.suggest([Request(method, always) for method in drawn])


def _in_place(suggestion: Suggestion) -> str:
    """The method, with `+` before the lines that are new."""
    method = suggestion.slot.method
    source = method.unit.source
    start, end = map(source.raw_offset, method.node.byte_range)
    line_start = source.raw.rfind(b"\n", 0, start) + 1
    before = after = source.raw[line_start:end]
    for edit in reversed(suggestion.insertion.edits):
        if start < edit.offset < end:
            offset = edit.offset - line_start
            after = after[:offset] + source.encode(edit.text) + after[offset:]
    old, new = (code.decode(source.encoding).splitlines() for code in (before, after))
    return "\n".join(islice(difflib.unified_diff(old, new, n=len(old), lineterm=""), 3, None))


def for_reading(subject: Subject, count: int, always: bool) -> list[str]:
    """Suggestions for code as its authors left it."""
    return [
        f"{subject.name} {found.slot.method.unit.path}:{found.insertion.line}\n\n{_in_place(found)}\n\n"
        f"Label ({_READER_LABELS}):"
        for found in islice(_suggestions(subject, always), count)
    ]


def as_text(cases: Sequence[str]) -> str:
    return "".join(f"==== {number}. {case}\n\n" for number, case in enumerate(cases, 1))

"""Scores predicted statements against the ones that their authors wrote, whatever kind of model made them."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import BLEU

from lance_cli.propose import rewriter
from lance_cli.propose.method_text import tokens
from lance_cli.statement import LEVELS, Statement
from lance_train.paper.datasets import Instance


@dataclass(frozen=True)
class Answer:
    place: tuple[int, ...]  # equal for the same position
    token: int  # how many of the method's tokens stand before it
    statement: Statement
    code: str


@dataclass(frozen=True)
class Trial:
    project: str
    path: str
    line: int
    expected: Answer
    predicted: Answer | None  # no answer is wrong on every count
    has_wrong_syntax: bool = False
    is_unique: bool = False  # no other statement of the project has the expected text
    is_in_input: bool = False  # the project holds the predicted words
    method: str = ""  # as its author wrote it
    output: str | None = None  # a rewriter's, raw

    @property
    def file(self) -> tuple[str, str]:
        return self.project, self.path

    def verdicts(self) -> dict[str, bool]:
        expected, predicted = self.expected, self.predicted
        position = predicted is not None and predicted.place == expected.place
        level = predicted is not None and predicted.statement.level == expected.statement.level
        message = predicted is not None and predicted.statement.message == expected.statement.message
        return {
            "answered": predicted is not None,
            "position": position,
            "level": level,
            "message": message,
            "all_three": position and level and message,
            "message_and_throwable": message
            and predicted is not None
            and predicted.statement.throwable == expected.statement.throwable,
            "message_as_in_paper": predicted is not None
            and _arguments(predicted.code) == _arguments(expected.code),
        }

    def as_in_paper(self) -> tuple[bool, bool, bool]:
        """Level, position and message, in the order of the paper's Table 3."""
        verdicts = self.verdicts()
        return verdicts["level"], verdicts["position"], verdicts["message_as_in_paper"]

    def level_distance(self) -> int | None:
        if self.predicted is None:
            return None
        return abs(LEVELS.index(self.predicted.statement.level) - LEVELS.index(self.expected.statement.level))

    def token_distance(self) -> int | None:
        """The end of a body without braces and the place after it share a token, and are still apart."""
        if self.predicted is None:
            return None
        return max(
            abs(self.predicted.token - self.expected.token), self.predicted.place != self.expected.place
        )


def read_output(source: str, output: str | None) -> tuple[Answer | None, bool]:
    """The answer in a rewriter's raw output, and whether its syntax is wrong. Its place is its token."""
    if output is None or not rewriter.parses(output):
        return None, output is not None
    added = rewriter.cut(source, output)
    return Answer((added.position,), added.position, added.statement, added.code) if added else None, False


def raw_trials(instances: Sequence[Instance], outputs: Sequence[str | None]) -> list[Trial]:
    """Straight from the paper's datasets, with no repository at hand. Enough for `as_in_paper`."""
    trials = []
    for found, output in zip(instances, outputs, strict=True):
        expected = Answer((found.position,), found.position, Statement(found.level, ("",)), found.statement)
        trials.append(
            Trial(found.project, found.path, found.line, expected, *read_output(found.source, output))
        )
    return trials


def _arguments(code: str) -> str:
    """The paper's message: all between the last call's parentheses, without spaces."""
    parts, depth, start = tokens(code), 0, 0
    for index, part in enumerate(parts):
        start = index if part == "(" and not depth else start
        depth += (part == "(") - (part == ")")
    return "".join("".join(parts[start:]).split())


def inline(statement: Statement) -> str:
    holes = [f"{{{value}}}" for value in statement.values]
    ending = f" {{{statement.throwable}}}" if statement.throwable else ""
    return "".join(piece + hole for piece, hole in zip(statement.texts, [*holes, ending], strict=True))


def similarity(trials: Sequence[Trial]) -> dict[str, float]:
    """Of the messages, from 0 to 100. The paper's BLEU-4 is the mean over statements."""
    expected = [inline(trial.expected.statement) for trial in trials]
    predicted = [inline(trial.predicted.statement) if trial.predicted else "" for trial in trials]
    pairs = list(zip(expected, predicted, strict=True))
    rouge, unsmoothed = RougeScorer(["rougeL"]), BLEU(smooth_method="none", effective_order=True)
    scores = {
        "bleu_4": BLEU(force=True).corpus_score(predicted, [expected]).score,
        "mean_bleu_4": fmean(unsmoothed.sentence_score(ours, [theirs]).score for theirs, ours in pairs),
        "rouge_l": 100 * fmean(rouge.score(*pair)["rougeL"].fmeasure for pair in pairs),
    }
    return {name: round(score, 1) for name, score in scores.items()}

"""Scores predicted statements against the ones that their authors wrote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import corpus_bleu

from lance_cli.statement import Statement


@dataclass(frozen=True)
class Answer:
    position: tuple[int, ...]  # equal for the same place
    statement: Statement
    code: str


@dataclass(frozen=True)
class Trial:
    project: str
    where: str
    expected: Answer
    predicted: Answer | None  # no answer is wrong on every count

    def verdicts(self) -> dict[str, bool]:
        expected, predicted = self.expected, self.predicted
        position = predicted is not None and predicted.position == expected.position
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


def _arguments(code: str) -> str:
    """The paper's message: all between the call's parentheses, without spaces."""
    return re.sub(r"^(?:[\w.]+\(\)\.)*[\w.]+\(|\);$", "", "".join(code.split()))


def inline(statement: Statement) -> str:
    holes = [f"{{{value}}}" for value in statement.values]
    ending = f" {{{statement.throwable}}}" if statement.throwable else ""
    return "".join(piece + hole for piece, hole in zip(statement.texts, [*holes, ending], strict=True))


def score(trials: Sequence[Trial]) -> dict[str, float]:
    """Percentages, and the number of statements."""
    verdicts = [trial.verdicts() for trial in trials]
    expected = [inline(trial.expected.statement) for trial in trials]
    predicted = [inline(trial.predicted.statement) if trial.predicted else "" for trial in trials]
    rouge = RougeScorer(["rougeL"])
    shares = {name: 100 * fmean(verdict[name] for verdict in verdicts) for name in verdicts[0]}
    shares["bleu_4"] = corpus_bleu(predicted, [expected]).score
    shares["rouge_l"] = 100 * fmean(
        rouge.score(*pair)["rougeL"].fmeasure for pair in zip(expected, predicted, strict=True)
    )
    return {"statements": len(trials)} | {name: round(share, 1) for name, share in shares.items()}

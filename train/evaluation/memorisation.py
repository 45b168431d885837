"""How often a long message comes word for word from the training data, and not from the project at hand."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lance_cli.propose.phrasing import encode_message
from lance_cli.words import words
from lance_train.evaluation.intervals import share
from lance_train.scoring import Trial

_LONG = 8  # words


def training_messages(run: Path) -> Path:
    return run / "message" / "train.jsonl"


def _prose(encoded: str) -> tuple[str, ...]:
    """Values, case and punctuation aside: a copy with other values is a copy."""
    return words(re.sub(r"\{[^{}]*\}| \^ .*", " ", encoded))


def summary(trials: Sequence[Trial], examples: Path) -> dict[str, Any]:
    said = [(trial, _prose(encode_message(trial.predicted.statement))) for trial in trials if trial.predicted]
    long = [(trial, prose) for trial, prose in said if len(prose) >= _LONG]
    foreign = {prose for trial, prose in long if not trial.is_in_input}
    with examples.open("rb") as lines:
        learned = foreign.intersection(_prose(json.loads(line)["target"]) for line in lines)
    return {
        "messages": len(said),
        "repeated": share((trial.file, prose in learned and not trial.is_in_input) for trial, prose in long),
        "texts": sorted(map(" ".join, learned)),
    }

"""Makes a placer's confidence a probability, sets its threshold, and scores it on held-out examples."""

from collections.abc import Mapping
from statistics import fmean

import torch
from torch import Tensor
from torch.nn import functional

from lance_cli import quiet
from lance_train.placer_examples import Examples
from lance_train.placer_network import Network, asked_levels

_WANTED_PRECISION = 0.8
_THRESHOLDS = [step / 20 for step in range(10, 19)]  # never below even odds
_BATCH = 64


@torch.no_grad()
def _blocks(weights: Mapping[str, Tensor], examples: Examples) -> Tensor:
    """Of the blocks that default mode may speak in: the log-odds, whether each logs, and its weight."""
    found = []
    for methods in examples.groups(False, _BATCH):
        batch = examples.lacking_all(methods, None)
        slots, odds = batch.slots, Network(weights).needs(batch).odds
        is_judged = batch.is_slot & slots["opens_block"] & slots["is_welcome"] & ~slots["is_hollow"]
        found.append(
            torch.stack([odds, slots["is_logged"], batch.weight[:, None].expand_as(odds)])[:, is_judged]
        )
    return torch.cat(found, 1).cpu()


def _precision_and_recall(is_suggested: Tensor, is_logged: Tensor, weight: Tensor) -> tuple[float, float]:
    found = float((is_suggested * is_logged * weight).sum())
    return found / max(1, float((is_suggested * weight).sum())), found / max(
        1, float((is_logged * weight).sum())
    )


def calibrate(weights: Mapping[str, Tensor], examples: Examples) -> dict[str, float]:
    """Platt scaling over the blocks that have any chance, and a threshold.

    That is the lowest which is precise enough once the critic's usual doubt has raised it.
    """
    odds, is_logged, weight = _blocks(weights, examples)
    line = torch.tensor([1.0, 0.0], requires_grad=True)
    optimizer = torch.optim.LBFGS([line], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        prior = 10 * (line - torch.tensor([1.0, 0.0])).square().sum()  # keeps a tiny corpus from running away
        logits, counted = line[0] * odds + line[1], weight * (odds > -2)
        total = (
            functional.binary_cross_entropy_with_logits(logits, is_logged, counted, reduction="sum") + prior
        )
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    slope, shift = line.tolist()
    confidence = torch.sigmoid(slope * odds + shift)
    precise = (
        threshold
        for threshold in _THRESHOLDS
        if _precision_and_recall(confidence >= threshold, is_logged, weight)[0] >= _WANTED_PRECISION
    )
    threshold = quiet.shifted(next(precise, _THRESHOLDS[-1]), -quiet.USUAL_DOUBT)
    return {"slope": slope, "shift": shift, "threshold": round(threshold, 2)}


@torch.no_grad()
def assess(
    weights: Mapping[str, Tensor], calibration: Mapping[str, float], examples: Examples
) -> dict[str, float]:
    """`loss` is the surprise, for each log, at its place, its level, and which blocks log."""
    answers = []
    for logs in examples.groups(True, _BATCH):
        batch = examples.lacking(logs, None)
        positions, levels = Network(weights).answers(batch)
        places, wanted = batch.log_places[batch.asked], asked_levels(batch)
        losses = functional.cross_entropy(levels, wanted, reduction="none") - positions.flatten()[places]
        hits = positions.argmax(1) == places % positions.shape[1], levels.argmax(1) == wanted
        answers += torch.stack([*hits, losses], 1).tolist()
    position, level, loss = map(fmean, zip(*answers, strict=True))
    odds, is_logged, weight = _blocks(weights, examples)
    logits = calibration["slope"] * odds + calibration["shift"]
    is_suggested = logits.sigmoid() >= quiet.shifted(calibration["threshold"], quiet.USUAL_DOUBT)
    precision, recall = _precision_and_recall(is_suggested, is_logged, weight)
    of_blocks = functional.binary_cross_entropy_with_logits(logits, is_logged, weight, reduction="sum")
    return {
        "position": position,
        "level_at_the_right_position": level,
        "block_precision": precision,
        "block_recall": recall,
        "loss": loss + float(of_blocks) / examples.logs,
    }

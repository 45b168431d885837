"""`lance train placer`: fits the placer, then sets its threshold on the `valid` projects."""

import json
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from lance_cli.errors import LanceError
from lance_cli.propose import features, placer, tokens
from lance_cli.propose.model import DESCRIPTION_FILE, FORMAT, PLACER_FILE
from lance_cli.propose.placer import Placer
from lance_train import corpus
from lance_train.copy_data import mine_copies
from lance_train.parallel import on_all_cores
from lance_train.placer_data import mine_places
from lance_train.storage import save_arrays

_BATCH_METHODS = 96
_TARGET_PRECISION = 0.7
_WITHOUT_PROJECT, _WITHOUT_ANY = 0.16, 0.08  # how often habits are hidden, as in a young project
_COPYING_STEPS = 400
_COPYING_STRIDE = 4  # every fourth repository is plenty for it
_TOKEN_DROPOUT = 0.15


def _spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges `start .. start + length`, joined."""
    joined: np.ndarray = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(
        lengths.sum()
    )
    return joined


def _starts(lengths: np.ndarray) -> np.ndarray:
    starts: np.ndarray = np.cumsum(lengths) - lengths
    return starts


class Examples:
    """Methods have slots and cases; a case is one missing log, with a row for each slot."""

    def __init__(self, files: Sequence[Path]) -> None:
        stored = [found for path in files if "target" in (found := np.load(path)).files]
        if not stored:
            raise LanceError("the corpus holds no log statement to learn from")
        self.columns = {name: np.concatenate([part[name] for part in stored]) for name in stored[0].files}
        slots, cases = self.columns["slots"], self.columns["cases"]
        self._first_slot, self._first_case, self._first_case_row = (
            _starts(slots),
            _starts(cases),
            _starts(slots * cases),
        )

    def __len__(self) -> int:
        return len(self.columns["slots"])

    def batches(self, order: np.ndarray) -> Iterator[dict[str, Tensor]]:
        for start in range(0, len(order), _BATCH_METHODS):
            methods = order[start : start + _BATCH_METHODS]
            slots, cases = self.columns["slots"][methods], self.columns["cases"][methods]
            rows, chosen = _spans(self._first_slot[methods], slots), _spans(self._first_case[methods], cases)
            batch = {
                name: self.columns[name][rows]
                for name in ("tokens", "habits", "opens_block", "is_logged", "weight")
            }
            batch |= {name: self.columns[name][chosen] for name in ("evidence", "target", "level")}
            case_sizes, case_starts = slots.repeat(cases), _starts(slots).repeat(cases)
            batch |= {
                "nearby_logs": self.columns["nearby_logs"][
                    _spans(self._first_case_row[methods], slots * cases)
                ],
                "method_of_slot": np.arange(len(methods)).repeat(slots),
                "method_of_case": np.arange(len(methods)).repeat(cases),
                "slot_of_row": _spans(case_starts, case_sizes),
                "case_of_row": np.arange(len(chosen)).repeat(case_sizes),
                "target_row": _starts(case_sizes) + batch["target"],
                "target_slot": case_starts + batch["target"],
            }
            yield {
                name: torch.from_numpy(values.astype(np.float32 if values.dtype.kind == "f" else np.int64))
                for name, values in batch.items()
            }


def _log_sum_exp(scores: Tensor, groups: Tensor) -> Tensor:
    count = int(groups[-1]) + 1 if len(groups) else 0
    peaks = scores.new_full((count,), -1e9).scatter_reduce(0, groups, scores.detach(), "amax")
    return scores.new_zeros(count).index_add(0, groups, (scores - peaks[groups]).exp()).log() + peaks


def _hide_habits(batch: dict[str, Tensor]) -> None:
    draw = torch.rand(_BATCH_METHODS, 1)
    for name, owner, file_columns in (
        ("habits", "method_of_slot", features.FILE_HABITS),
        ("evidence", "method_of_case", features.FILE_LEVELS),
    ):
        batch[name][:, file_columns:] *= draw[batch[owner]] > _WITHOUT_PROJECT
        batch[name][:, :file_columns] *= draw[batch[owner]] > _WITHOUT_ANY


def _outputs(model: Placer, batch: dict[str, Tensor], is_training: bool) -> dict[str, Tensor]:
    bags = batch["tokens"].flatten(0, 1)
    kept = (bags != 0).float()
    if is_training:
        _hide_habits(batch)
        kept = functional.dropout(kept, _TOKEN_DROPOUT)
    embedded = functional.embedding_bag(bags, model.weights["embedding"], mode="sum", per_sample_weights=kept)
    described = model.describe(embedded.view(len(batch["tokens"]), -1), batch["habits"])
    opens = batch["opens_block"].bool()
    position = model.position(described[batch["slot_of_row"]], batch["nearby_logs"])
    return {
        "need": _log_sum_exp(model.need(described), opens.cumsum(0) - 1),
        "is_logged": batch["is_logged"][opens].float(),
        "weight": batch["weight"][opens],
        "position": position - _log_sum_exp(position, batch["case_of_row"])[batch["case_of_row"]],
        "level": model.level(described[batch["target_slot"]], batch["evidence"]),
    }


def _loss(outputs: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
    need = functional.binary_cross_entropy_with_logits(
        outputs["need"], outputs["is_logged"], outputs["weight"], reduction="sum"
    )
    level = functional.cross_entropy(outputs["level"], batch["level"], reduction="sum")
    return (0.5 * need - outputs["position"][batch["target_row"]].sum() + level) / _BATCH_METHODS


def _initial_weights() -> dict[str, Tensor]:
    weights = {"embedding": torch.randn(tokens.BUCKETS, placer.EMBEDDING) * 0.01}
    weights["embedding"][0] = 0
    for name, (inputs, outputs) in placer.LAYERS.items():
        weights[name] = torch.randn(inputs, outputs) / inputs**0.5
        weights[f"{name}_bias"] = torch.zeros(outputs)
    weights["need_score_bias"] -= 3
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def fit(examples: Examples, epochs: int) -> Placer:
    torch.manual_seed(0)
    model, chance = Placer(_initial_weights()), np.random.default_rng(0)
    steps = epochs * -(-len(examples) // _BATCH_METHODS)
    optimizer = torch.optim.AdamW(list(model.weights.values()), lr=0.003, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 50, 1 - step / steps)
    )
    batches = (batch for _ in range(epochs) for batch in examples.batches(chance.permutation(len(examples))))
    for batch in tqdm(batches, "Fitting the placer", steps, file=sys.stderr, disable=None):
        _loss(_outputs(model, batch, is_training=True), batch).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return model


def fit_copying(model: Placer, files: Sequence[Path]) -> None:
    """The judge of exemplars is so small that it is fitted on all its examples at once."""
    signs, is_right = (
        torch.from_numpy(np.concatenate([np.load(path)[name] for path in files]))
        for name in ("signs", "is_right")
    )
    optimizer = torch.optim.AdamW(
        [weight for name, weight in model.weights.items() if name.startswith("copy")],
        lr=0.02,
        weight_decay=0.1,
    )
    for _ in range(_COPYING_STEPS if len(signs) else 0):
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(model.copy(signs), is_right).backward()  # type: ignore[no-untyped-call]
        optimizer.step()


@torch.no_grad()
def assess(model: Placer, examples: Examples) -> dict[str, Any]:
    """Accuracy, the correction that makes confidence a probability, and the threshold for default mode."""
    positions, levels, blocks = [], [], []
    for batch in examples.batches(np.arange(len(examples))):
        outputs = _outputs(model, batch, is_training=False)
        best = torch.full((len(batch["target"]),), -1e9).scatter_reduce(
            0, batch["case_of_row"], outputs["position"], "amax"
        )
        positions.append(outputs["position"][batch["target_row"]] == best)
        levels.append(outputs["level"].argmax(1) == batch["level"])
        blocks.append(torch.stack([outputs["need"], outputs["is_logged"], outputs["weight"]], 1))
    odds, is_logged, weight = torch.cat(blocks).T
    slope, shift = _calibrate(odds, is_logged, weight)
    order = odds.argsort(descending=True)
    found = (is_logged * weight)[order].cumsum(0)
    precision = found / weight[order].cumsum(0).clamp(min=1e-9)
    threshold = _TARGET_PRECISION
    suggested = int((torch.sigmoid(slope * odds + shift) >= threshold).sum())
    return {
        "slope": slope,
        "shift": shift,
        "threshold": threshold,
        "position": float(torch.cat(positions).float().mean()),
        "level_at_the_right_position": float(torch.cat(levels).float().mean()),
        "block_precision": float(precision[suggested - 1]) if suggested else 0.0,
        "block_recall": float(found[suggested - 1] / found[-1]) if suggested else 0.0,
    }


def _calibrate(odds: Tensor, is_logged: Tensor, weight: Tensor) -> tuple[float, float]:
    """Platt scaling, over the blocks that have any chance of being suggested."""
    line = torch.tensor([1.0, 0.0], requires_grad=True)
    weight = weight * (odds > -2)
    optimizer = torch.optim.LBFGS([line], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        prior = (line - torch.tensor([1.0, 0.0])).square().sum()  # keeps a tiny corpus from running away
        total = (
            functional.binary_cross_entropy_with_logits(
                line[0] * odds + line[1], is_logged, weight, reduction="sum"
            )
            + prior
        )
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return line[0].item(), line[1].item()


def save(model: Placer, assessment: dict[str, Any], folder: Path) -> None:
    save_arrays(
        folder / PLACER_FILE,
        {name: weight.detach().half().numpy() for name, weight in model.weights.items()},
    )
    (folder / DESCRIPTION_FILE).write_text(json.dumps({"format": FORMAT} | assessment, indent=1) + "\n")


def train_placer(run: Path, files: int, epochs: int) -> dict[str, Any]:
    mine = partial(mine_places, run=run, files=files)
    training = list(on_all_cores(mine, corpus.load(run, "train"), "Mining train"))
    validation = list(on_all_cores(mine, corpus.load(run, "valid"), "Mining valid"))
    model = fit(Examples(training), epochs)
    mine = partial(mine_copies, run=run, files=files // 2)
    fit_copying(
        model, list(on_all_cores(mine, corpus.load(run, "train")[::_COPYING_STRIDE], "Mining exemplars"))
    )
    assessment = assess(model, Examples(validation or training))
    save(model, assessment, run / "placer")
    return assessment

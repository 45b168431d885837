"""`lance train placer`: fits the placer, then calibrates it on the `valid` projects."""

import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from accelerate import PartialState
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from lance_cli.propose.model import DESCRIPTION_FILE, FORMAT, PLACER_FILE, Model
from lance_train import data
from lance_train.critic_training import fit_critic, mined_reviews
from lance_train.parallel import on_all_cores
from lance_train.placer_assessment import assess, calibrate
from lance_train.placer_data import mine_places
from lance_train.placer_examples import Batch, Examples
from lance_train.placer_network import Network, Shape, asked_levels, initial_weights, per_slot, weights_of
from lance_train.storage import save_arrays, save_bytes

Weights = dict[str, Tensor]

_COPYING_STEPS = 600
_WARM_UP = 0.04
_VOCABULARY = 5000


@dataclass(frozen=True, kw_only=True)
class Fitting:
    epochs: int
    batch: int = 128  # logs
    rate: float = 0.003
    decay: float = 0.1
    word_decay: float = 0.5
    word_dropout: float = 0.2


def _need_loss(network: Network, batch: Batch) -> Tensor:
    slots, needs = batch.slots, network.needs(batch)
    is_real = batch.is_slot & ~slots["is_hollow"]
    weight = batch.weight[:, None] * (slots["opens_block"] & is_real)
    whether = sum(
        share
        * functional.binary_cross_entropy_with_logits(
            odds, slots["is_logged"].float(), weight, reduction="sum"
        )
        for share, odds in ((1, needs.odds), (0.3, needs.rough_odds))
    )
    return whether - 0.5 * (needs.log_share * per_slot(batch.is_hidden.float(), batch).clamp(max=1)).sum()


def _answer_loss(network: Network, batch: Batch) -> Tensor:
    positions, levels = network.answers(batch)
    position = positions.flatten()[batch.log_places[batch.asked]].sum()
    return functional.cross_entropy(levels, asked_levels(batch), reduction="sum") - position


def fit(start: Mapping[str, Tensor], examples: Examples, fitting: Fitting) -> Weights:
    """Each epoch asks for every log once, and reads every method once without its logs."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    weights = {name: weight.to(examples.device, copy=True).requires_grad_() for name, weight in start.items()}
    network, chance = Network(weights, fitting.word_dropout), np.random.default_rng(0)
    decays = {
        name: fitting.decay * (weight.ndim > 1 and f"{name}_bias" in weights)
        for name, weight in weights.items()
    }
    decays["embedding"] = fitting.word_decay
    groups = [
        {"params": [weights[name] for name in weights if decays[name] == decay], "weight_decay": decay}
        for decay in set(decays.values())
    ]
    optimizer = torch.optim.AdamW(groups, lr=fitting.rate, betas=(0.9, 0.99), fused=True)
    per_epoch = min(-(-examples.drawn(of_logs=True) // fitting.batch), examples.methods)
    steps = fitting.epochs * per_epoch
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (1 + _WARM_UP * steps), 1 - step / steps)
    )
    pairs = (
        pair
        for _ in range(fitting.epochs)
        for pair in zip(
            examples.drawn_groups(True, per_epoch, chance),
            examples.drawn_groups(False, per_epoch, chance),
            strict=True,
        )
    )
    for logs, methods in tqdm(pairs, "Fitting the placer", steps, file=sys.stderr, disable=None):
        loss = _answer_loss(network, examples.lacking(logs, chance))
        loss += 0.5 * _need_loss(network, examples.lacking_all(methods, chance))
        (loss / fitting.batch).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(weights.values(), 2.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return weights


def fit_copying(weights: Weights, examples: Examples) -> None:
    """The judge of exemplars is so small that it is fitted on all its examples at once."""
    if not len(signs := examples.columns.get("copy_signs", torch.zeros(0))):
        return
    own = [weight for name, weight in weights.items() if name.startswith("copy")]
    optimizer, is_copied = torch.optim.AdamW(own, weight_decay=0.1), examples.columns["is_copied"].float()
    for step in range(_COPYING_STEPS):
        optimizer.param_groups[0]["lr"] = 0.02 * (1 - step / _COPYING_STEPS)
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(Network(weights).copy(signs), is_copied).backward()  # type: ignore[no-untyped-call]
        optimizer.step()


def save(weights: Weights, assessment: Mapping[str, float], folder: Path) -> None:
    halves = {name: weight.detach().half().cpu().numpy() for name, weight in weights.items()}
    save_arrays(folder / PLACER_FILE, halves, compressed=True)  # most rows of the embedding are zero
    save_bytes(
        folder / DESCRIPTION_FILE, f"{json.dumps({'format': FORMAT, **assessment}, indent=1)}\n".encode()
    )


def mined_examples(run: Path, files: int) -> tuple[Examples, Examples]:
    """For training and for validation. A corpus without `valid` projects has only the former."""
    repositories = data.largest_first(run, "train", "valid")
    mined = on_all_cores(partial(mine_places, run=run, files=files), repositories, "Mining places")
    by_split: dict[str, list[Path]] = {"train": []}
    for repository, path in zip(repositories, mined, strict=True):
        by_split.setdefault(repository.split, []).append(path)
    examples = {
        split: Examples(map(np.load, paths), PartialState().device) for split, paths in by_split.items()
    }
    return examples["train"], examples.get("valid", examples["train"])


def train_placer(run: Path, files: int, epochs: int, start: Path | None = None) -> dict[str, float]:
    """Goes on from the placer in the folder `start`, if one is given."""
    torch.manual_seed(0)
    weights = weights_of(Model(start)) if start else initial_weights(Shape())
    training, validation = mined_examples(run, files)
    weights["embedding"] *= training.keep_common_tokens(_VOCABULARY).cpu()[:, None]
    weights = fit(weights, training, Fitting(epochs=epochs))
    fit_copying(weights, training)
    weights |= fit_critic(weights, mined_reviews(run, "train"))
    calibration = calibrate(weights, validation)
    assessment = calibration | assess(weights, calibration, validation)
    save(weights, assessment, run / "placer")
    return assessment

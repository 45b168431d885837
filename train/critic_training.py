"""Fits the critic to the reviewed places. It reads the placer's view of the code, which stays as it is."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lance_cli.propose.critic import GRADES, sketch_tokens
from lance_cli.propose.features import HABITS
from lance_cli.propose.tokens import tokens_of
from lance_cli.statement import LEVELS
from lance_train import corpus, data
from lance_train.corpus import Repository
from lance_train.parallel import on_all_cores
from lance_train.placer_network import Network, neutral_critic
from lance_train.reviews import reviewed_slots, reviews_of, stamp_of
from lance_train.storage import save_arrays

_EPOCHS, _BATCH, _RATE = 8, 128, 0.003
_WORD_DROPOUT = 0.3
_WORD_RATE = 0.3  # times the others'
_RARE = 4  # a word that is seen less often is not learned


def _mine(repository: Repository, run: Path) -> Path:
    target = run / "reviews" / f"{data.examples_name(repository, run, 0)}.{stamp_of(repository)}.npz"
    if not target.exists():
        project, taken = corpus.open_project(repository), data.held_out_from(repository, run)
        rows = [
            (tokens_of([slot])[0], sketch_tokens(slot), review.worth, LEVELS.index(review.statement.level))
            for slot, review in reviewed_slots(project, reviews_of(repository), taken)
        ]
        columns = zip(("bags", "sketched", "worth", "level"), zip(*rows, strict=True), strict=False)
        save_arrays(target, {name: np.array(values) for name, values in columns})
    return target


def mined_reviews(run: Path, split: str) -> dict[str, Tensor]:
    """Empty where no repository of the split has any."""
    repositories = list(filter(reviews_of, corpus.load(run, split)))
    columns: dict[str, list[np.ndarray]] = {}
    for path in on_all_cores(partial(_mine, run=run), repositories, "Reading reviews"):
        for name, values in np.load(path).items():
            columns.setdefault(name, []).append(values.astype(np.int64))
    return {name: torch.from_numpy(np.concatenate(parts)) for name, parts in columns.items()}


def fit_critic(placer: Mapping[str, Tensor], reviews: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The critic's own weights."""
    torch.manual_seed(0)
    own = neutral_critic(placer)
    if not reviews:
        return own
    fixed = {name: weight.detach().cpu() for name, weight in placer.items()}
    network = Network(fixed | {name: weight.requires_grad_() for name, weight in own.items()}, _WORD_DROPOUT)
    words = own["review_words"]
    sketched = reviews["sketched"] * (reviews["sketched"].flatten().bincount() >= _RARE)[reviews["sketched"]]
    groups = [
        {"params": [words], "weight_decay": 2.0, "lr": _WORD_RATE * _RATE},
        {"params": [weight for weight in own.values() if weight is not words], "weight_decay": 0.1},
    ]
    optimizer = torch.optim.AdamW(groups, lr=_RATE, fused=True)
    batches = [batch for _ in range(_EPOCHS) for batch in torch.split(torch.randperm(len(sketched)), _BATCH)]
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: 1 - step / len(batches))
    for batch in batches:
        logits = network.review(reviews["bags"][batch], torch.zeros(HABITS), sketched[batch])
        is_above = (reviews["worth"][batch, None] > torch.arange(GRADES)).float()
        loss = 4 * functional.binary_cross_entropy_with_logits(logits[:, :GRADES], is_above)
        (loss + functional.cross_entropy(logits[:, GRADES:], reviews["level"][batch])).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return own

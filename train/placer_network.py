"""The placer in torch: its first weights, its dropout of words, and its answers for a batch."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from lance_cli import quiet
from lance_cli.propose import copying, critic, features, placer, relations, tokens
from lance_cli.propose.model import Model
from lance_cli.propose.placer import Logs, Placer
from lance_cli.statement import LEVELS
from lance_train.placer_examples import Batch

_CRITIC_WIDTH = 32
_NEVER = -1e4  # the logit of padding


@dataclass(frozen=True, kw_only=True)
class Shape:
    embedding: int = 32
    width: int = 96
    depth: int = 3


def initial_weights(shape: Shape) -> dict[str, Tensor]:
    width, related = shape.width, len(relations.OWN)
    layers = {
        "code": (tokens.BAGS * shape.embedding, width),
        "habits": (features.HABITS, width),
        "log_words": (shape.embedding, width),
        "filled": (related, width),
        "earlier": (related * features.LOG_SIGNS, width),
        "later": (related * features.LOG_SIGNS, width),
        "level": (width, 2 * width),
        "level_evidence": (features.LEVEL_EVIDENCE, 2 * width),
        "level_score": (2 * width, len(LEVELS)),
        "copy": (copying.SIGNS, 48),
        "copy_score": (48, 1),
    }
    weights = {
        "embedding": torch.randn(tokens.BUCKETS, shape.embedding) * 0.005,
        "relation_scale": torch.ones(related),
    }
    weights["embedding"][0] = 0
    for head in ("screen", "need", "position"):
        layers |= {head: (width, width // 2), f"{head}_score": (width // 2, 1)}
    for layer in ("alone", *range(shape.depth)):
        layers |= {f"{layer}_up": (width, 2 * width), f"{layer}_down": (2 * width, width)}
    for layer in range(shape.depth):
        layers |= {f"{layer}_in": (width, 3 * width), f"{layer}_out": (width, width)}
        weights[f"{layer}_relations"] = torch.randn(related, placer.HEADS) * 0.5
        weights[f"{layer}_distance"] = torch.randn(2 * placer.FARTHEST + 1, placer.HEADS) * 0.5
    for name, (inputs, outputs) in layers.items():
        weights[name] = (
            torch.randn(inputs, outputs) / inputs**0.5 * (0.3 if name.endswith(("down", "out")) else 1)
        )
        weights[f"{name}_bias"] = torch.full((outputs,), -4.0 * (name in ("need_score", "screen_score")))
    return weights | neutral_critic(weights)


def neutral_critic(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Until it is fitted, it has no opinion."""
    code, width = weights["code"].shape
    return {
        "review": torch.randn(width, _CRITIC_WIDTH) * 0.5 / width**0.5,
        "review_code": torch.randn(code, _CRITIC_WIDTH) * 0.5 / code**0.5,
        "review_words": torch.zeros(critic.BUCKETS, _CRITIC_WIDTH),
        "review_score": torch.zeros(_CRITIC_WIDTH, critic.GRADES + len(LEVELS)),
        "review_bias": torch.zeros(_CRITIC_WIDTH),
        "review_code_bias": torch.zeros(_CRITIC_WIDTH),
        "review_score_bias": torch.tensor([quiet.NO_OPINION] * critic.GRADES + [0.0] * len(LEVELS)),
    }


def weights_of(model: Model) -> dict[str, Tensor]:
    return {name: torch.tensor(weight).float() for name, weight in model.placer.weights.items()}


class Needs(NamedTuple):
    """For each slot: the log-odds of its block, and its own share in them."""

    odds: Tensor
    rough_odds: Tensor
    log_share: Tensor


class Network(Placer):
    def __init__(self, weights: Mapping[str, Tensor], word_dropout: float = 0) -> None:
        super().__init__(weights)
        self._word_dropout = word_dropout

    def embed(self, bags: Tensor, table: str = "embedding") -> Tensor:
        flat = bags.flatten(0, -2)
        kept = functional.dropout((flat != 0).float(), self._word_dropout)
        summed = functional.embedding_bag(
            flat, self.weights[table], mode="sum", per_sample_weights=kept, padding_idx=0
        )
        return torch.unflatten(summed, 0, bags.shape[:-1])

    def needs(self, batch: Batch) -> Needs:
        slots = batch.slots
        described = self.describe(slots["bags"], slots["habits"])
        logits = self.need(self.read(described, slots["structure"], batch.is_slot & ~slots["is_hollow"]))
        blocks = slots["opens_block"].cumsum(1)
        is_apart = (blocks[:, :, None] != blocks[:, None]) | ~batch.is_slot[:, None]
        odds, rough_odds = (
            scores[:, None].masked_fill(is_apart, _NEVER).logsumexp(2)
            for scores in (logits, self.screen(described))
        )
        return Needs(odds, rough_odds, logits - odds)

    def answers(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The log-probability of each slot, and the logits of the level where the asked log stood."""
        slots = batch.slots
        signs, words = (
            per_slot(values * ~batch.is_hidden[:, None], batch)
            for values in (batch.log_signs, self.embed(batch.log_bags))
        )
        described = self.describe(slots["bags"], slots["habits"])
        read = self.read(described, slots["structure"], batch.is_slot, Logs(signs, words))
        positions = self.position(read).masked_fill(~batch.is_slot, _NEVER).log_softmax(1)
        return positions, self.level(read.flatten(0, 1)[batch.log_places[batch.asked]], batch.evidence)


def per_slot(of_logs: Tensor, batch: Batch) -> Tensor:
    """Sums what is known of each log into its slot."""
    summed = of_logs.new_zeros(batch.is_slot.numel(), *of_logs.shape[1:]).index_add(
        0, batch.log_places, of_logs
    )
    return torch.unflatten(summed, 0, batch.is_slot.shape)


def asked_levels(batch: Batch) -> Tensor:
    return batch.log_signs[batch.asked, -len(LEVELS) :].argmax(1)

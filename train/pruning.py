"""Makes a smaller T5 from a larger one, by dropping whole layers and feed-forward units."""

import copy
import re
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import T5ForConditionalGeneration

from lance_cli.errors import LanceError
from lance_train.batches import collate, one_pass
from lance_train.examples import Examples
from lance_train.models import build_model
from lance_train.network import Network

_EXAMPLES = 256
_BATCH = 16


class Size(NamedTuple):
    encoder_layers: int
    decoder_layers: int
    feed_forward: int

    @classmethod
    def parse(cls, text: str) -> Size:
        match = re.fullmatch(r"([1-9]\d*)\+([1-9]\d*)x([1-9]\d*)", text)
        if not match:
            raise LanceError(f"{text!r} is not a size such as 4+3x1024: encoder+decoder layers x width")
        return cls(*map(int, match.groups()))

    def __str__(self) -> str:
        return f"{self.encoder_layers}+{self.decoder_layers}x{self.feed_forward}"


def shrink(model: T5ForConditionalGeneration, size: Size, examples: Examples) -> T5ForConditionalGeneration:
    """Keeps evenly spread layers, the first and last among them, and the units most used on `examples`."""
    whole = Size(len(model.encoder.block), len(model.decoder.block), model.config.d_ff)
    if any(wanted > present for wanted, present in zip(size, whole, strict=True)):
        raise LanceError(f"a model of size {whole} cannot be shrunk to {size}")
    activity = _activity(model, examples.sample(_EXAMPLES))
    weights = {name: weight for name, weight in model.named_parameters() if ".block." not in name}
    for stack, depth in (("encoder", size.encoder_layers), ("decoder", size.decoder_layers)):
        blocks = getattr(model, stack).block
        for new, old in enumerate(np.linspace(0, len(blocks) - 1, depth).round().astype(int).tolist()):
            outgoing = _output_of(blocks[old])
            importance = activity[outgoing] * outgoing.weight.norm(dim=0)
            units = importance.topk(size.feed_forward).indices.sort().values
            for name, weight in blocks[old].named_parameters():
                if "DenseReluDense" in name:
                    weight = weight[:, units] if weight is outgoing.weight else weight[units]
                weights[f"{stack}.block.{new}.{name}"] = weight
    config = copy.deepcopy(model.config)
    config.num_layers, config.num_decoder_layers, config.d_ff = size
    return build_model(config, weights)


def _output_of(block: Any) -> Any:
    return block.layer[-1].DenseReluDense.wo


def _activity(model: T5ForConditionalGeneration, examples: Examples) -> dict[Any, torch.Tensor]:
    """For each feed-forward output layer, the size of each of its inputs, summed over all tokens."""
    encoders = [_output_of(block) for block in model.encoder.block]
    layers = encoders + [_output_of(block) for block in model.decoder.block]
    sums = {layer: torch.zeros(layer.in_features, device=model.device) for layer in layers}

    def record(layer: Any, inputs: tuple[torch.Tensor]) -> None:
        segments = batch.source_segments if layer in encoders else batch.target_segments
        sums[layer] += inputs[0][segments != 0].abs().sum(0)

    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    with torch.no_grad():
        for plan in one_pass(examples, _BATCH):
            batch = collate(examples, plan, model.device)
            Network(model)(batch)
    for hook in hooks:
        hook.remove()
    return sums

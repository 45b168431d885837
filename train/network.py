"""T5's forward pass for training, over the modules of a transformers model.

Unlike transformers' own, it keeps packed examples apart, joins mask and position bias once for all layers,
in the form that fused attention kernels accept, and never reads a value back from the device.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers import T5ForConditionalGeneration

from lance_train.batches import Batch

_START_ID = 0
_HIDDEN = -1e9


class Network(torch.nn.Module):
    def __init__(
        self,
        model: T5ForConditionalGeneration,
        dtype: torch.dtype = torch.float32,
        dropout: float = 0.0,
        compiled: bool = False,
    ) -> None:
        """`dtype` is that of matrix products. Weights and the residual stream stay in float32."""
        super().__init__()
        self.model = model
        self._dtype = dtype
        self._dropout = dropout
        self._encoder_layer = torch.compile(_encoder_layer, dynamic=True) if compiled else _encoder_layer
        self._decoder_layer = torch.compile(_decoder_layer, dynamic=True) if compiled else _decoder_layer

    def forward(self, batch: Batch) -> Tensor:
        """The logits of each target token, given the tokens before it."""
        model, dropout = self.model, self._dropout
        with torch.autocast(batch.source.device.type, torch.bfloat16, self._dtype == torch.bfloat16):
            hidden = functional.dropout(model.shared(batch.source), dropout)
            bias = self._position_bias(model.encoder, _visible(batch.source_segments, batch.source_segments))
            for block in model.encoder.block:
                hidden = self._encoder_layer(block.layer, hidden, bias, dropout)
            memory = functional.dropout(_norm(model.encoder.final_layer_norm, hidden, self._dtype), dropout)

            segments = batch.target_segments
            previous = torch.where(_shifted(segments) == segments, _shifted(batch.target), _START_ID)
            hidden = functional.dropout(model.shared(previous), dropout)
            bias = self._position_bias(model.decoder, _visible(segments, segments).tril())
            memory_bias = self._as_bias(_visible(segments, batch.source_segments))
            for block in model.decoder.block:
                hidden = self._decoder_layer(block.layer, hidden, bias, memory, memory_bias, dropout)
            hidden = functional.dropout(_norm(model.decoder.final_layer_norm, hidden, hidden.dtype), dropout)
            if model.config.scale_decoder_outputs:
                hidden = hidden * model.config.d_model**-0.5
            logits: Tensor = model.lm_head(hidden)
        return logits.float()

    def _position_bias(self, stack: Any, visible: Tensor) -> Tensor:
        width = visible.shape[-1]
        bias: Tensor = stack.block[0].layer[0].SelfAttention.compute_bias(width, width)
        # It comes with the heads innermost, which would send attention down its slow float32 path.
        return bias.to(self._dtype).contiguous() + self._as_bias(visible)

    def _as_bias(self, visible: Tensor) -> Tensor:
        return (~visible).to(self._dtype).unsqueeze(1) * _HIDDEN


def _visible(queries: Tensor, keys: Tensor) -> Tensor:
    """Padding sees everything, because a row of attention that sees nothing has no defined softmax."""
    return (queries.unsqueeze(2) == keys.unsqueeze(1)) | (queries == 0).unsqueeze(2)


def _shifted(rows: Tensor) -> Tensor:
    return functional.pad(rows[:, :-1], (1, 0))


def _encoder_layer(parts: Any, hidden: Tensor, bias: Tensor, dropout: float) -> Tensor:
    normed = _norm(parts[0].layer_norm, hidden, bias.dtype)
    hidden = hidden + _attend(parts[0].SelfAttention, normed, normed, bias, dropout)
    return hidden + _feed_forward(parts[1], hidden, bias.dtype, dropout)


def _decoder_layer(
    parts: Any, hidden: Tensor, bias: Tensor, memory: Tensor, memory_bias: Tensor, dropout: float
) -> Tensor:
    normed = _norm(parts[0].layer_norm, hidden, bias.dtype)
    hidden = hidden + _attend(parts[0].SelfAttention, normed, normed, bias, dropout)
    normed = _norm(parts[1].layer_norm, hidden, bias.dtype)
    hidden = hidden + _attend(parts[1].EncDecAttention, normed, memory, memory_bias, dropout)
    return hidden + _feed_forward(parts[2], hidden, bias.dtype, dropout)


def _norm(norm: Any, hidden: Tensor, dtype: torch.dtype) -> Tensor:
    return functional.rms_norm(hidden, norm.weight.shape, norm.weight, norm.variance_epsilon).to(dtype)


def _attend(attention: Any, queries: Tensor, keys: Tensor, bias: Tensor, dropout: float) -> Tensor:
    query, key, value = (
        projected.unflatten(-1, (attention.n_heads, -1)).transpose(1, 2)
        for projected in (attention.q(queries), attention.k(keys), attention.v(keys))
    )
    mixed = functional.scaled_dot_product_attention(query, key, value, bias, dropout, scale=1.0)
    return functional.dropout(attention.o(mixed.transpose(1, 2).flatten(2)), dropout)


def _feed_forward(part: Any, hidden: Tensor, dtype: torch.dtype, dropout: float) -> Tensor:
    dense, normed = part.DenseReluDense, _norm(part.layer_norm, hidden, dtype)
    if hasattr(dense, "wi"):
        units = dense.act(dense.wi(normed))
    else:
        units = dense.act(dense.wi_0(normed)) * dense.wi_1(normed)
    return functional.dropout(dense.wo(functional.dropout(units, dropout)), dropout)

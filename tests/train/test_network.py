"""The training forward pass and optimiser, against transformers' own."""

import copy

import numpy as np
import pytest
import torch
import transformers

from lance_train.adafactor import Adafactor
from lance_train.batches import Plan, collate
from lance_train.examples import Examples, Limits
from lance_train.network import Network

ROWS = [([5, 6, 7, 1], [8, 1]), ([9, 1], [4, 4, 3, 1]), ([3, 8, 3, 8, 5, 1], [7, 6, 1])]
CPU = torch.device("cpu")


@pytest.mark.parametrize("options", [{}, {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}])
@pytest.mark.parametrize(("rows", "widths"), [([0, 1, 2], None), ([0, 0, 1], Limits(16, 8))])
def test_padded_or_packed_it_gives_the_logits_of_each_example_alone(tiny_t5, options, rows, widths):
    model = tiny_t5(10, **options)
    batch = collate(Examples.of(ROWS), Plan(np.arange(3), np.array(rows), 3), CPU, widths)
    logits = Network(model)(batch)
    alone = [model(input_ids=torch.tensor([row[0]]), labels=torch.tensor([row[1]])).logits[0] for row in ROWS]
    assert logits.isfinite().all()
    torch.testing.assert_close(logits[batch.target_segments != 0], torch.cat(alone), atol=1e-4, rtol=1e-4)


def test_bf16_stays_close_to_float32(tiny_t5):
    model, batch = tiny_t5(10), collate(Examples.of(ROWS), Plan(np.arange(3), np.arange(3), 4), CPU)
    rounded = Network(model, torch.bfloat16)(batch)
    torch.testing.assert_close(rounded, Network(model)(batch), atol=0.15, rtol=0)
    rounded.sum().backward()
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


def test_adafactor_takes_the_reference_steps():
    torch.manual_seed(0)
    ours = [torch.nn.Parameter(torch.randn(shape)) for shape in ((5, 3), (4,))]
    theirs = copy.deepcopy(ours)
    optimizers = [
        Adafactor([{"params": ours, "lr": 0.1}]),
        transformers.Adafactor(theirs, lr=0.1, relative_step=False, scale_parameter=True, clip_threshold=1.0),
    ]
    for step in range(10):
        for weight, twin in zip(ours, theirs, strict=True):
            weight.grad = torch.randn_like(weight) * 10 ** (step % 3)
            twin.grad = weight.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    torch.testing.assert_close(ours, theirs)

import pytest
import torch
from toy_training import PIECES, toy_examples
from transformers import T5Config, T5ForConditionalGeneration

from lance_cli.errors import LanceError
from lance_train.pruning import Size, shrink


def test_keeps_the_first_the_last_and_evenly_spread_layers():
    model = T5ForConditionalGeneration(T5Config(vocab_size=PIECES, d_model=8, d_kv=4, d_ff=8, num_layers=5))
    smaller = shrink(model, Size(3, 2, 8), toy_examples())
    for stack, kept in (("encoder", [0, 2, 4]), ("decoder", [0, 4])):
        for block, old in zip(getattr(smaller, stack).block, kept, strict=True):
            torch.testing.assert_close(block.state_dict(), getattr(model, stack).block[old].state_dict())


@pytest.mark.parametrize("kind", ["relu", "gated-gelu"])
def test_drops_the_units_that_never_fire_or_are_never_heard(tiny_t5, kind):
    model = tiny_t5(PIECES, feed_forward_proj=kind)
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if ".wi" in name:
                weight[0::4] = 0
            elif ".wo" in name:
                weight[:, 1::4] = 0
    inputs = {"input_ids": torch.tensor([[5, 6, 7, 1]]), "labels": torch.tensor([[7, 6, 5, 1]])}
    smaller = shrink(model, Size(2, 2, 32), toy_examples())
    torch.testing.assert_close(smaller(**inputs).logits, model(**inputs).logits, atol=1e-4, rtol=0)


@pytest.mark.parametrize("text", ["3+2x64", "2+2x65", "0+2x8", "4x1024"])
def test_an_impossible_size_is_refused(tiny_t5, text):
    with pytest.raises(LanceError, match="size"):
        shrink(tiny_t5(PIECES), Size.parse(text), toy_examples())

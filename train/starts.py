"""The models that training can start from."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch
from huggingface_hub import hf_hub_download
from transformers import AutoConfig, T5ForConditionalGeneration

from lance_cli.errors import LanceError
from lance_train.export import is_exported, load_exported
from lance_train.models import (
    EMBEDDINGS,
    TOKENIZER_FILE,
    UNTIED_OUTPUT,
    build_model,
    is_trained,
    load_trained,
)
from lance_train.vocabulary import Vocabulary


class Start(NamedTuple):
    model: T5ForConditionalGeneration
    tokenizer: bytes


def load_start(name: str, fit: Callable[[bytes], Vocabulary]) -> Start:
    """A model that lance trained or exported keeps its vocabulary. Any other T5's goes through `fit`."""
    folder = Path(name)
    if is_trained(folder) or is_exported(folder):
        model = load_trained(folder) if is_trained(folder) else load_exported(folder)
        return Start(model, (folder / TOKENIZER_FILE).read_bytes())
    model, tokenizer = _load_foreign(name)
    vocabulary = fit(tokenizer)
    weights = {key: weight.detach() for key, weight in model.named_parameters()}
    for key in weights.keys() & {EMBEDDINGS, UNTIED_OUTPUT}:
        weights[key] = vocabulary.embeddings(weights[key])
    model.config.vocab_size = len(vocabulary.origins)
    return Start(build_model(model.config, weights), vocabulary.proto)


def _load_foreign(name: str) -> Start:
    try:
        if (kind := AutoConfig.from_pretrained(name, trust_remote_code=False).model_type) != "t5":
            raise LanceError(f"{name} is a {kind} model, not a T5")
        model = T5ForConditionalGeneration.from_pretrained(name, use_safetensors=True, dtype=torch.float32)
        file = Path(name, TOKENIZER_FILE) if Path(name).is_dir() else hf_hub_download(name, TOKENIZER_FILE)
        return Start(model, Path(file).read_bytes())
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise LanceError(
            f"{name}: no folder or hub model has this name, safetensors and a {TOKENIZER_FILE} ({cause})"
        ) from error

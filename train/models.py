"""Builds torch T5 models, and names the files that describe one."""

from collections.abc import Mapping
from pathlib import Path

import torch
from transformers import T5Config, T5ForConditionalGeneration

from lance_cli.errors import LanceError
from lance_train.checkpoints import CHECKPOINT_FILE, read_weights

# Not `config.json`: CTranslate2 takes that name in an exported folder.
ARCHITECTURE_FILE = "t5.json"
TOKENIZER_FILE = "spiece.model"

EMBEDDINGS = "shared.weight"
UNTIED_OUTPUT = "lm_head.weight"


def writer_folder(run: Path) -> Path:
    return run / "writer"


def read_architecture(folder: Path) -> T5Config:
    return T5Config.from_json_file(folder / ARCHITECTURE_FILE)


def build_model(config: T5Config, weights: Mapping[str, torch.Tensor]) -> T5ForConditionalGeneration:
    """`weights` names each tied tensor once, as `named_parameters` does."""
    model = T5ForConditionalGeneration(config)
    if UNTIED_OUTPUT in weights:
        model.lm_head.weight = torch.nn.Parameter(torch.empty_like(model.shared.weight))
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            parameter.copy_(weights[name])
    model.train(False)
    return model


def load_latest(folder: Path) -> T5ForConditionalGeneration:
    if not (folder / CHECKPOINT_FILE).exists():
        raise LanceError(f"{folder} holds no checkpoint yet: run `lance train finetune` first")
    return build_model(read_architecture(folder), read_weights(folder))

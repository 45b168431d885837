"""Builds torch T5 models, and names the files that describe one."""

from collections.abc import Mapping
from pathlib import Path

import torch
from transformers import T5Config, T5ForConditionalGeneration

from lance_cli.errors import LanceError
from lance_train.checkpoints import BEST_FILE, CHECKPOINT_FILE, read_progress, read_weights, set_weights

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
    set_weights(model, weights)
    model.train(False)
    return model


def load_model(folder: Path, file: str = CHECKPOINT_FILE) -> T5ForConditionalGeneration:
    return build_model(read_architecture(folder), read_weights(folder / file))


def is_trained(folder: Path) -> bool:
    """In part, at least."""
    return (folder / CHECKPOINT_FILE).exists() and read_progress(folder / CHECKPOINT_FILE).step > 0


def is_finished(folder: Path) -> bool:
    return is_trained(folder) and read_progress(folder / CHECKPOINT_FILE).finished


def load_trained(folder: Path) -> T5ForConditionalGeneration:
    """The weights that validated best if the training stops early, and otherwise the latest."""
    if not is_trained(folder):
        raise LanceError(f"{folder} holds no checkpoint yet: run `lance train finetune` first")
    stops_early = read_progress(folder / CHECKPOINT_FILE).best_loss is not None
    return load_model(folder, BEST_FILE if stops_early else CHECKPOINT_FILE)

"""Fine-tunes the writer: a T5 that turns a slot's context into a log message."""

import json
from pathlib import Path
from typing import NamedTuple

import torch
from accelerate import PartialState
from huggingface_hub import hf_hub_download
from sentencepiece import SentencePieceProcessor
from transformers import T5Config, T5ForConditionalGeneration

from lance_cli.errors import LanceError
from lance_cli.propose.writer import MAX_SOURCE_TOKENS, MAX_TARGET_TOKENS
from lance_train.batches import Example
from lance_train.checkpoints import CHECKPOINT_FILE, read_weights
from lance_train.export import is_exported, load_exported
from lance_train.models import (
    ARCHITECTURE_FILE,
    EMBEDDINGS,
    TOKENIZER_FILE,
    UNTIED_OUTPUT,
    build_model,
    read_architecture,
    writer_folder,
)
from lance_train.trainer import Trainer, TrainSettings
from lance_train.vocabulary import fit_vocabulary


class _Pair(NamedTuple):
    source: str
    target: str


class _Start(NamedTuple):
    config: T5Config
    weights: dict[str, torch.Tensor]
    tokenizer: bytes


def finetune_writer(run: Path, start: str, settings: TrainSettings) -> None:
    """Trains on `run/message`, in `run/writer`. If that holds a checkpoint, resumes and ignores `start`.

    `start` is a hub name, a transformers folder, or an exported writer, whose vocabulary is kept.
    """
    folder = writer_folder(run)
    training = _read_pairs(run / "message" / "train.jsonl")
    validation = _read_pairs(run / "message" / "valid.jsonl")
    if (folder / CHECKPOINT_FILE).exists():
        initial = _Start(
            read_architecture(folder), read_weights(folder), (folder / TOKENIZER_FILE).read_bytes()
        )
    else:
        initial = _from_export(Path(start)) if is_exported(Path(start)) else _from_pretrained(start, training)
        if PartialState().is_main_process:
            folder.mkdir(parents=True, exist_ok=True)
            initial.config.to_json_file(folder / ARCHITECTURE_FILE)
            (folder / TOKENIZER_FILE).write_bytes(initial.tokenizer)

    initial.config.dropout_rate = settings.dropout
    model = build_model(initial.config, initial.weights)
    tokenizer = SentencePieceProcessor(model_proto=initial.tokenizer)
    Trainer(model, _tokenize(training, tokenizer), _tokenize(validation, tokenizer), settings, folder).train()


def _read_pairs(path: Path) -> list[_Pair]:
    if not path.is_file():
        raise LanceError(f"{path} is missing: run `lance train data` first")
    with path.open(encoding="utf-8") as lines:
        return [_Pair(row["source"], row["target"]) for row in map(json.loads, lines)]


def _from_export(folder: Path) -> _Start:
    model = load_exported(folder)
    return _Start(model.config, dict(model.named_parameters()), (folder / TOKENIZER_FILE).read_bytes())


def _from_pretrained(name: str, pairs: list[_Pair]) -> _Start:
    model = T5ForConditionalGeneration.from_pretrained(name, use_safetensors=True, dtype=torch.float32)
    local = Path(name)
    tokenizer_file = local / TOKENIZER_FILE if local.is_dir() else Path(hf_hub_download(name, TOKENIZER_FILE))
    vocabulary = fit_vocabulary(tokenizer_file.read_bytes(), (text for pair in pairs for text in pair))
    weights = {key: weight.detach() for key, weight in model.named_parameters()}
    for key in weights.keys() & {EMBEDDINGS, UNTIED_OUTPUT}:
        weights[key] = vocabulary.embeddings(weights[key])
    model.config.vocab_size = len(vocabulary.origins)
    return _Start(model.config, weights, vocabulary.proto)


def _tokenize(pairs: list[_Pair], tokenizer: SentencePieceProcessor) -> list[Example]:
    """Long sources lose their end. Long targets are left out: a cut one would teach broken messages."""
    sources = tokenizer.encode([pair.source for pair in pairs])
    targets = tokenizer.encode([pair.target for pair in pairs])
    end = tokenizer.eos_id()
    return [
        Example([*source[: MAX_SOURCE_TOKENS - 1], end], [*target, end])
        for source, target in zip(sources, targets, strict=True)
        if len(target) < MAX_TARGET_TOKENS
    ]

"""Writes a T5 as an int8 CTranslate2 model, and reads one back so that training can go on from it."""

import copy
import shutil
import struct
import tempfile
from pathlib import Path
from typing import BinaryIO

import numpy as np
import torch
from ctranslate2.converters.transformers import T5Loader
from sentencepiece import SentencePieceProcessor
from transformers import T5Config, T5ForConditionalGeneration

from lance_train.models import (
    ARCHITECTURE_FILE,
    EMBEDDINGS,
    TOKENIZER_FILE,
    UNTIED_OUTPUT,
    build_model,
    load_trained,
    read_architecture,
    writer_folder,
)

_WEIGHTS_FILE = "model.bin"
_BINARY_VERSION = 6
_DTYPES = ("float32", "int8", "int16", "int32", "float16")


def export_writer(run: Path, target: Path) -> None:
    """Exports the writer's latest checkpoint. Its training may still be running."""
    folder = writer_folder(run)
    export_model(load_trained(folder), folder / TOKENIZER_FILE, target)


def export_model(model: T5ForConditionalGeneration, tokenizer_file: Path, target: Path) -> None:
    """Files in `target` that are not the model's own are left alone."""
    tokenizer = SentencePieceProcessor(model_file=str(tokenizer_file))
    pieces = [tokenizer.id_to_piece(index) for index in range(tokenizer.get_piece_size())]
    loader = T5Loader()
    # Quantising overwrites the weights in place.
    spec = loader.get_model_spec(copy.deepcopy(model))
    loader.set_vocabulary(spec, pieces)
    spec.config.bos_token = spec.config.decoder_start_token = pieces[tokenizer.pad_id()]
    spec.config.layer_norm_epsilon = model.config.layer_norm_epsilon
    spec.validate()
    spec.optimize(quantization="int8")

    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target) as temporary:
        staging = Path(temporary)
        spec.save(temporary)
        shutil.copyfile(tokenizer_file, staging / TOKENIZER_FILE)
        model.config.to_json_file(staging / ARCHITECTURE_FILE)
        for file in list(staging.iterdir()):
            file.replace(target / file.name)


def is_exported(folder: Path) -> bool:
    return (folder / _WEIGHTS_FILE).is_file() and (folder / ARCHITECTURE_FILE).is_file()


def load_exported(folder: Path) -> T5ForConditionalGeneration:
    config = read_architecture(folder)
    variables = _read_variables(folder / _WEIGHTS_FILE)
    weights = {EMBEDDINGS: variables["decoder/embeddings/weight"]}
    if variables["decoder/projection/weight"] is not weights[EMBEDDINGS]:
        weights[UNTIED_OUTPUT] = variables["decoder/projection/weight"]
    for variable, names in _layout(config).items():
        weights.update(zip(names, variables[variable].chunk(len(names)), strict=True))
    return build_model(config, weights)


def _layout(config: T5Config) -> dict[str, list[str]]:
    """Each CTranslate2 variable, with the torch weights that are stacked in it."""
    layout = {}
    depths = {"encoder": config.num_layers, "decoder": config.num_decoder_layers or config.num_layers}
    for stack, depth in depths.items():
        layout[f"{stack}/layer_norm/gamma"] = [f"{stack}.final_layer_norm.weight"]
        layout[f"{stack}/layer_0/self_attention/relative_attention_bias"] = [
            f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
        ]
        for block in range(depth):
            for position, (scope, module, linears) in enumerate(_sublayers(config, stack)):
                exported = f"{stack}/layer_{block}/{scope}"
                native = f"{stack}.block.{block}.layer.{position}"
                layout[f"{exported}/layer_norm/gamma"] = [f"{native}.layer_norm.weight"]
                for suffix, parts in linears.items():
                    names = [f"{native}.{module}.{part}.weight" for part in parts.split()]
                    layout[f"{exported}/linear_{suffix}/weight"] = names
    return layout


def _sublayers(config: T5Config, stack: str) -> list[tuple[str, str, dict[str, str]]]:
    inputs = {"0": "wi_0", "0_noact": "wi_1"} if config.is_gated_act else {"0": "wi"}
    self_attention = ("self_attention", "SelfAttention", {"0": "q k v", "1": "o"})
    cross_attention = ("attention", "EncDecAttention", {"0": "q", "1": "k v", "2": "o"})
    feed_forward = ("ffn", "DenseReluDense", {**inputs, "1": "wo"})
    if stack == "encoder":
        return [self_attention, feed_forward]
    return [self_attention, cross_attention, feed_forward]


def _read_variables(path: Path) -> dict[str, torch.Tensor]:
    """The variables of a `model.bin`, dequantised. An alias shares the tensor that it names."""
    variables = {}
    with path.open("rb") as file:
        if (version := _read_number(file, "I")) != _BINARY_VERSION:
            raise ValueError(f"{path} has format version {version}, and lance reads {_BINARY_VERSION}")
        _model_kind, _revision = _read_string(file), _read_number(file, "I")
        for _ in range(_read_number(file, "I")):
            name = _read_string(file)
            shape = [_read_number(file, "I") for _ in range(_read_number(file, "B"))]
            dtype = _DTYPES[_read_number(file, "B")]
            values = np.frombuffer(file.read(_read_number(file, "I")), dtype)
            variables[name] = torch.from_numpy(values.astype(np.float32).reshape(shape))
        aliases = [(_read_string(file), _read_string(file)) for _ in range(_read_number(file, "I"))]
    for name, weight in variables.items():
        if (scale := variables.get(f"{name}_scale")) is not None:
            weight /= scale.unsqueeze(-1)
    return variables | {alias: variables[name] for alias, name in aliases}


def _read_number(file: BinaryIO, code: str) -> int:
    return int(struct.unpack(code, file.read(struct.calcsize(code)))[0])


def _read_string(file: BinaryIO) -> str:
    return file.read(_read_number(file, "H")).rstrip(b"\0").decode()

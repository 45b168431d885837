"""How much data and time each stage uses."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from lance_train.train_settings import TrainSettings


class Shape(NamedTuple):
    layers: int  # in the encoder, and as many in the decoder
    width: int
    feed_forward: int
    heads: int


@dataclass(frozen=True, kw_only=True)
class Preset:
    # The default model
    messages_per_repository: int
    writer: TrainSettings
    placer_files: int  # that log, from each repository
    placer_epochs: int
    scored_statements: int

    # The paper's model
    files_per_repository: int | None
    tokenizer_pieces: int  # at most, and without the sentinels
    tokenizer_sentences: int
    shape: Shape
    max_tokens: int  # pieces in a source, and in a target
    pretraining: TrainSettings
    search: TrainSettings  # each of the sweep's 16 runs
    finetuning: TrainSettings
    schedule_steps: int  # the warm-up of the inverse square root, and the length of the polynomial decay
    search_instances: int | None  # how many of `valid` the sweep scores


_T5_SMALL = Shape(layers=6, width=512, feed_forward=2048, heads=8)
_RECIPE = TrainSettings(
    steps=300_000,
    batch_size=128,
    micro_batch=16,
    packed=True,
    optimizer="adafactor",
    max_gradient_norm=None,
    z_loss=1e-4,
    dropout=0.1,
    log_every_steps=100,
    validations=50,
    validation_examples=2048,
)
_ON_A_GPU = replace(_RECIPE, batch_size=32, log_every_steps=20, validations=20, validation_examples=512)
# A small model that sees each example a few times at most has no use for dropout, which is slow on a CPU.
_ON_A_CPU = replace(_ON_A_GPU, batch_size=16, packed=False, dropout=0.0, validation_examples=192)
_BRIEF = replace(_ON_A_CPU, batch_size=8, validations=2, validation_examples=16)

_PAPER = Preset(
    messages_per_repository=20_000,
    writer=TrainSettings(minutes=10, batch_size=256, validation_examples=2048),
    placer_files=700,
    placer_epochs=4,
    scored_statements=12_020,
    files_per_repository=None,
    tokenizer_pieces=32_000,
    tokenizer_sentences=10_000_000,
    shape=_T5_SMALL,
    max_tokens=512,
    pretraining=_RECIPE,
    search=replace(_RECIPE, steps=100_000),
    finetuning=replace(_RECIPE, steps=200_000),
    schedule_steps=10_000,
    search_instances=None,
)
_CPU = Preset(
    messages_per_repository=750,
    writer=TrainSettings(minutes=130, batch_size=16),
    placer_files=700,
    placer_epochs=4,
    scored_statements=5200,
    files_per_repository=200,
    tokenizer_pieces=4000,
    tokenizer_sentences=30_000,
    shape=Shape(layers=3, width=256, feed_forward=1024, heads=4),
    max_tokens=256,
    pretraining=_ON_A_CPU.with_options(minutes=60),
    search=_ON_A_CPU.with_options(minutes=10),
    finetuning=_ON_A_CPU.with_options(minutes=120, patience=5),
    schedule_steps=1000,
    search_instances=300,
)

PRESETS = {
    "paper": _PAPER,
    "gpu": replace(
        _PAPER,
        scored_statements=5200,
        files_per_repository=1000,
        tokenizer_sentences=200_000,
        pretraining=_ON_A_GPU.with_options(minutes=30),
        search=_ON_A_GPU.with_options(minutes=3),
        finetuning=_ON_A_GPU.with_options(minutes=20, patience=5),
        schedule_steps=1000,
        search_instances=1000,
    ),
    "cpu": _CPU,
    "tiny": replace(
        _CPU,
        files_per_repository=400,
        shape=Shape(layers=2, width=128, feed_forward=512, heads=4),
        max_tokens=96,
        pretraining=_ON_A_CPU.with_options(steps=900, validations=3),
        search=_ON_A_CPU.with_options(steps=900, validations=3, validation_examples=1000),
        finetuning=_ON_A_CPU.with_options(steps=3000, patience=3),
        schedule_steps=500,
        search_instances=None,
    ),
    "smoke": Preset(
        messages_per_repository=50,
        writer=TrainSettings(minutes=0.05, batch_size=4, validations=1),
        placer_files=20,
        placer_epochs=1,
        scored_statements=40,
        files_per_repository=200,
        tokenizer_pieces=1000,
        tokenizer_sentences=2000,
        shape=Shape(layers=2, width=64, feed_forward=128, heads=2),
        max_tokens=512,
        pretraining=_BRIEF.with_options(steps=40),
        search=_BRIEF.with_options(steps=10),
        finetuning=_BRIEF.with_options(steps=300),
        schedule_steps=300,
        search_instances=8,
    ),
}

"""Examples a second in training the writer: lance's trainer, and `Seq2SeqTrainer` with its defaults.

    python benchmarks/training_speed.py RUN/message/train.jsonl

Both start from the shipped writer and make one pass over the same examples: those of lance's first batches.
Only the steps are timed, not loading, tokenising or saving.
"""

import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import torch
import typer
from torch.nn.utils.rnn import pad_sequence
from transformers import Seq2SeqTrainer, Seq2SeqTrainingArguments, T5Config, TrainerCallback

from lance_cli.propose.model import DEFAULT_MODEL, WRITER_FOLDER
from lance_train.batches import grouped_plans
from lance_train.examples import SOURCE, TARGET, Examples, Pairs, tokenized
from lance_train.export import load_exported
from lance_train.finetune import LIMITS
from lance_train.models import TOKENIZER_FILE, build_model
from lance_train.options import DEFAULT_PRESET, Preset, print_table
from lance_train.presets import PRESETS
from lance_train.train_settings import TrainSettings
from lance_train.trainer import Trainer

WRITER = DEFAULT_MODEL / WRITER_FOLDER
IGNORED_LABEL = -100

Seconds = tuple[float, float]  # on the clock, and of the processor


class Stopwatch(TrainerCallback):
    def on_train_begin(self, *arguments: Any, **options: Any) -> None:
        self._start = time.monotonic(), time.process_time()

    def on_step_end(self, *arguments: Any, **options: Any) -> None:
        self.seconds = time.monotonic() - self._start[0], time.process_time() - self._start[1]


def time_lance(examples: Examples, settings: TrainSettings, folder: Path) -> Seconds:
    progress = Trainer(load_exported(WRITER), examples, Examples.of([]), LIMITS, settings, folder).train()
    return progress.wall_seconds, progress.cpu_seconds


def time_baseline(examples: Examples, chosen: list[int], dropout: float, folder: Path) -> Seconds:
    def collate(indices: list[int]) -> dict[str, torch.Tensor]:
        """As `DataCollatorForSeq2Seq`: padded to the batch's longest."""
        sources, targets = (
            pad_sequence([torch.tensor(examples.side(index, side)) for index in indices], True, filler)
            for side, filler in ((SOURCE, 0), (TARGET, IGNORED_LABEL))
        )
        return {"input_ids": sources, "attention_mask": sources != 0, "labels": targets}

    shipped, stopwatch = load_exported(WRITER), Stopwatch()
    shipped.config.dropout_rate = dropout
    model = build_model(shipped.config, dict(shipped.named_parameters()))
    arguments = Seq2SeqTrainingArguments(str(folder), num_train_epochs=1)
    Seq2SeqTrainer(model, arguments, collate, chosen, callbacks=[stopwatch]).train()
    return stopwatch.seconds


def main(
    pairs: Path,
    steps: Annotated[int, typer.Option(min=1, help="Of lance's trainer.")] = 8,
    dropout: Annotated[
        float, typer.Option(help="The baseline's. Default: T5's own.")
    ] = T5Config().dropout_rate,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    settings = PRESETS[preset].writer.with_options(steps=steps)
    with TemporaryDirectory() as temporary:
        folder, tokenizer = Path(temporary), (WRITER / TOKENIZER_FILE).read_bytes()
        examples = tokenized(Pairs.in_file(pairs, cuts_sources=True), tokenizer, LIMITS, folder)
        plans = islice(grouped_plans(examples, settings.batch_size, settings.seed), steps)
        chosen = [index for plan in plans for index in plan.indices.tolist()]
        ours = time_lance(examples, settings, folder / "lance")
        theirs = time_baseline(examples, chosen, dropout, folder / "baseline")
    rows = {
        "lance": [len(chosen) / seconds for seconds in ours],
        "Seq2SeqTrainer": [len(chosen) / seconds for seconds in theirs],
        "ratio": [slow / fast for slow, fast in zip(theirs, ours, strict=True)],
    }
    source, target = examples.lengths[chosen].mean(0)
    print_table(
        f"{len(chosen)} examples of {source:.0f}+{target:.0f} tokens, {torch.get_num_threads()} threads",
        {name: {"a second": row[0], "a processor second": row[1]} for name, row in rows.items()},
    )


if __name__ == "__main__":
    typer.run(main)

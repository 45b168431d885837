"""Pre-trains and fine-tunes the paper's model, which rewrites a whole method."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import torch
from sentencepiece import SentencePieceProcessor
from transformers import T5Config, T5ForConditionalGeneration

from lance_cli.errors import LanceError
from lance_cli.propose.model import REWRITER_FOLDER
from lance_train.checkpoints import CHECKPOINT_FILE, read_progress
from lance_train.examples import Limits, Pair, Pairs
from lance_train.models import is_finished, is_trained
from lance_train.paper import datasets, recipe
from lance_train.paper.datasets import Dataset
from lance_train.paper.recipe import Scenario, ScheduleName
from lance_train.presets import PRESETS, Preset
from lance_train.pruning import Size
from lance_train.stage import Data, read_origin, refuse_another_origin, train_stage
from lance_train.starts import Start, load_start
from lance_train.train_settings import TrainSettings
from lance_train.vocabulary import Vocabulary, fit_vocabulary, with_marks

SCHEDULE_OPTION, LIMIT = "--schedule", "a limit in tokens of"

_METHODS_FOR_VOCABULARY = 100_000


def pretraining_folder(run: Path, scenario: Scenario) -> Path:
    return run / "pretrain" / scenario


def finetuning_folder(run: Path, scenario: Scenario) -> Path:
    return run / "finetune" / scenario


def recorded_schedule(folder: Path) -> ScheduleName | None:
    return ScheduleName(str(read_origin(folder)[SCHEDULE_OPTION])) if is_trained(folder) else None


@dataclass(frozen=True)
class Study:
    """A run folder under a preset. Models begin as `start`, or else with random weights."""

    run: Path
    preset_name: str
    start: str | None = None

    @property
    def preset(self) -> Preset:
        return PRESETS[self.preset_name]

    def pretrain(self, scenario: Scenario, options: Mapping[str, Any]) -> None:
        """`options` replace settings of the preset."""
        tasks = recipe.PRETRAINING_TASKS[scenario]
        data = self._data(self._pairs(tasks), self._held_out(tasks))
        settings = self._settings(self.preset.pretraining, recipe.PRETRAINING_SCHEDULE, options)
        folder = pretraining_folder(self.run, scenario)
        train_stage(folder, data, settings, lambda: self._begin(settings.seed), self._origin())

    def finetune(
        self,
        folder: Path,
        scenario: Scenario,
        schedule: ScheduleName,
        base: TrainSettings,
        options: Mapping[str, Any],
        size: Size | None = None,
    ) -> None:
        data = self._data(self._pairs([Dataset.train]), self._pairs([Dataset.valid]))
        settings = self._settings(base, schedule, options)
        origin = self._origin() | {SCHEDULE_OPTION: schedule}
        if scenario is Scenario.none:
            train_stage(folder, data, settings, lambda: self._begin(settings.seed), origin, size)
            return
        pretrained = pretraining_folder(self.run, scenario)
        if not is_finished(pretrained):
            raise LanceError(
                f"{self.run} has no finished {scenario} pre-training: "
                f"run `lance train pretrain --scenario {scenario}` first, or give --scenario none"
            )
        refuse_another_origin(pretrained, self._origin())
        origin["a pre-training up to step"] = read_progress(pretrained / CHECKPOINT_FILE).step
        train_stage(folder, data, settings, lambda: load_start(str(pretrained), self._fit), origin, size)

    def _settings(self, base: TrainSettings, name: ScheduleName, options: Mapping[str, Any]) -> TrainSettings:
        return replace(base, schedule=recipe.schedule(name, self.preset.schedule_steps)).with_options(
            **options
        )

    def _origin(self) -> dict[str, str | int | None]:
        """Other datasets could hold out methods that this model has been trained on."""
        return {
            "--preset": self.preset_name,
            "--from": self.start,
            "the datasets stamped": self._stamp(),
            LIMIT: self.preset.max_tokens,
        }

    def _stamp(self) -> str:
        return str(datasets.summary(self.run)["stamp"])

    def _data(self, training: Pairs, validation: Pairs) -> Data:
        return Data(training, validation, Limits(self.preset.max_tokens, self.preset.max_tokens), self.run)

    def _pairs(self, tasks: Sequence[Dataset]) -> Pairs:
        """The trainer shuffles them, which mixes the tasks in proportion to their sizes."""
        return Pairs(
            " ".join([self._stamp(), *tasks]),
            lambda: chain.from_iterable(datasets.pairs(self.run, task) for task in tasks),
        )

    def _held_out(self, tasks: Sequence[Dataset]) -> Pairs:
        """The pre-training tasks have no validation set, so they are posed on fine-tuning's."""

        def read() -> Iterator[Pair]:
            chance = random.Random(0)
            for task in tasks:
                for found in datasets.instances(self.run, Dataset.valid):
                    is_masked = task is Dataset.denoise
                    yield datasets.masked(found.source, chance) if is_masked else datasets.marked(found)

        return Pairs(" ".join([self._stamp(), "held out", *tasks]), read)

    def _begin(self, seed: int) -> Start:
        if self.start:
            inner = Path(self.start, REWRITER_FOLDER)
            return load_start(str(inner) if inner.is_dir() else self.start, self._fit)
        tokenizer, shape = datasets.tokenizer_file(self.run).read_bytes(), self.preset.shape
        config = T5Config(
            vocab_size=SentencePieceProcessor(model_proto=tokenizer).get_piece_size(),
            num_layers=shape.layers,
            d_model=shape.width,
            d_ff=shape.feed_forward,
            num_heads=shape.heads,
            d_kv=shape.width // shape.heads,
        )
        config.decoder_start_token_id = config.pad_token_id
        torch.manual_seed(seed)
        return Start(T5ForConditionalGeneration(config), tokenizer)

    def _fit(self, tokenizer: bytes) -> Vocabulary:
        methods = islice(datasets.instances(self.run, Dataset.train), _METHODS_FOR_VOCABULARY)
        fitted = fit_vocabulary(tokenizer, (found.target for found in methods), self.preset.tokenizer_pieces)
        return with_marks(fitted, [*datasets.SENTINELS, datasets.LOG_MARK])

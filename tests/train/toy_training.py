"""A toy task, to reverse a few tokens. Run as a program, it trains in the folder given."""

import json
import os
import random
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import torch
from transformers import T5Config, T5ForConditionalGeneration

from lance_train.devices import new_accelerator
from lance_train.examples import Examples, Limits
from lance_train.schedules import LinearDecay
from lance_train.train_settings import TrainSettings
from lance_train.trainer import LOG_FILE, Trainer

PIECES = 20
LIMITS = Limits(12, 12)


def toy_examples(seed=0):
    chooser = random.Random(seed)
    sources = [chooser.sample(range(3, PIECES), chooser.randint(2, 5)) for _ in range(12)]
    return Examples.of([([*source, 1], [*reversed(source), 1]) for source in sources])


def toy_model():
    torch.manual_seed(0)
    shape = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_heads": 4, "num_layers": 2}
    return T5ForConditionalGeneration(T5Config(vocab_size=PIECES, decoder_start_token_id=0, **shape)).eval()


def train(folder, validation=None, teacher=None, **settings):
    model, examples = toy_model(), toy_examples()
    Trainer(
        model, examples, validation or examples, LIMITS, TrainSettings(**settings), folder, teacher
    ).train()
    return model


def read_log(folder, key):
    lines = map(json.loads, (folder / LOG_FILE).read_text().splitlines())
    return {line["step"]: line[key] for line in lines if key in line}


@dataclass(frozen=True)
class KilledAt(LinearDecay):
    step: int | None = None

    def rate(self, step, spent):
        if step == self.step:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().rate(step, spent)


if __name__ == "__main__":
    assert new_accelerator().num_processes == int(os.environ.get("WORLD_SIZE", 1))
    for name, settings in json.loads(sys.argv[2]).items():
        train(Path(sys.argv[1], name), schedule=KilledAt(step=settings.pop("killed_at", None)), **settings)

"""Fine-tunes the writer: a T5 that turns a slot's context into a log message."""

from itertools import chain, islice
from pathlib import Path

from lance_cli.propose.model import DEFAULT_MODEL, WRITER_FOLDER
from lance_cli.propose.writer import MAX_SOURCE_TOKENS, MAX_TARGET_TOKENS
from lance_train.examples import Limits, Pairs
from lance_train.models import writer_folder
from lance_train.pruning import Size
from lance_train.stage import Data, train_stage
from lance_train.starts import Start, load_start
from lance_train.train_settings import TrainSettings
from lance_train.vocabulary import Vocabulary, fit_vocabulary

DEFAULT_START = "google-t5/t5-small"
LIMITS = Limits(MAX_SOURCE_TOKENS, MAX_TARGET_TOKENS)

_BYTES_FOR_VOCABULARY = 50_000_000


def finetune_writer(run: Path, start: str | None, settings: TrainSettings, size: Size | None = None) -> None:
    """Trains on `run/message`, in `run/writer`.

    `start` is `default`, a hub name, a transformers folder, another run, or an exported model.
    """
    training = run / "message" / "train.jsonl"
    files = (training, training.with_name("valid.jsonl"))
    training_pairs, validation_pairs = (Pairs.in_file(file, cuts_sources=True) for file in files)
    data = Data(training_pairs, validation_pairs, LIMITS, run)

    def fit(tokenizer: bytes) -> Vocabulary:
        stride = 1 + training.stat().st_size // _BYTES_FOR_VOCABULARY
        return fit_vocabulary(tokenizer, chain.from_iterable(islice(data.training.read(), 0, None, stride)))

    def begin() -> Start:
        name = str(DEFAULT_MODEL) if start == "default" else start or DEFAULT_START
        inner = Path(name, WRITER_FOLDER)
        return load_start(str(inner) if inner.is_dir() else name, fit)

    train_stage(writer_folder(run), data, settings, begin, {"--from": start}, size)

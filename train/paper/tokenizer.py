"""Trains the SentencePiece model on Java and English. It gives any text back exactly."""

import io
import json
import os
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from lance_cli.errors import LanceError
from lance_train.paper import datasets
from lance_train.paper.datasets import Dataset
from lance_train.storage import save_bytes

_ENGLISH_SHARE = 1 / 3  # the paper's 3.2 million sentences beside 6.8 million methods
_TRAINING_SETS = (Dataset.denoise, Dataset.position, Dataset.train)
_LONGEST_WORD = 200
_COMMON = 10  # times that a word occurs


def train_tokenizer(run: Path, pieces: int, sentences: int, english: Path | None = None) -> int:
    """Returns the size of the vocabulary: `pieces` or as many as the text has, and the sentinels."""
    stamp = datasets.summary(run)["stamp"]
    english = english or datasets.english_file(datasets.folder(run))
    target = datasets.tokenizer_target(run)
    settings = json.dumps([datasets.FORMAT, stamp, pieces, sentences, english.name, english.stat().st_size])
    record = target.with_name("settings.json")
    if not (target.exists() and record.exists() and record.read_text() == settings):
        words = Counter(_java_words(run, round(sentences * (1 - _ENGLISH_SHARE))))
        if not words:
            raise LanceError(f"the corpus of {run} has no method to learn from")
        words.update(_english_words(english, round(sentences * _ENGLISH_SHARE)))
        save_bytes(target, _fitted(words, pieces))
        save_bytes(record, settings.encode())
    return int(SentencePieceProcessor(model_file=str(target)).get_piece_size())


def _java_words(run: Path, limit: int) -> Iterator[str]:
    sizes = {dataset: datasets.size(run, dataset) for dataset in _TRAINING_SETS}
    share = limit / max(limit, sum(sizes.values()))
    for dataset, size in sizes.items():
        for row in islice(datasets.rows(run, dataset), round(share * size)):
            yield from (row.get("text") or datasets.Instance(**row).target).split()


def _english_words(file: Path, limit: int) -> Iterator[str]:
    try:
        with file.open(encoding="utf-8-sig") as lines:
            for line in islice(filter(str.strip, lines), limit):
                yield from line.split()
    except UnicodeDecodeError as error:
        raise LanceError(f"{file}: not text in UTF-8, with a sentence on each line") from error


def _fitted(words: Counter[str], pieces: int) -> bytes:
    """No piece spans a space, so counted words teach what whole sentences would."""
    # SentencePiece considers a piece only if it is seen before two different characters. `;` never is.
    words = words + Counter(f"{word}~" for word, count in words.items() if count >= _COMMON)
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=(f"{word}\t{count}" for word, count in words.items() if len(word) <= _LONGEST_WORD),
        input_format="tsv",
        model_writer=model,
        model_type="unigram",
        vocab_size=pieces + len(datasets.SENTINELS),
        hard_vocab_limit=False,
        user_defined_symbols=[datasets.LOG_MARK, *datasets.SENTINELS],
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        byte_fallback=True,
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        num_threads=min(os.cpu_count() or 1, 16),
        minloglevel=2,
    )
    return model.getvalue()

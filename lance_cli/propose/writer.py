"""Runs the int8 T5 that words messages."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

MAX_SOURCE_TOKENS = 160
MAX_TARGET_TOKENS = 48
MOST_THREADS = 8  # each has buffers of its own
_BATCH_TOKENS = 2048


class Wording(NamedTuple):
    text: str
    log_probability: float


def load_t5(folder: Path, most_threads: int) -> tuple[Any, Any]:
    """The tokenizer and the translator of an exported T5."""
    # Not `lazy`: that holds the import lock, and this runs in a thread beside other imports.
    import ctranslate2
    from sentencepiece import SentencePieceProcessor

    tokenizer = SentencePieceProcessor(model_proto=(folder / "spiece.model").read_bytes())
    # One thread for each batch, and batches side by side, is faster than threads within a batch.
    workers = min(os.cpu_count() or 1, most_threads)
    return tokenizer, ctranslate2.Translator(
        str(folder), compute_type="auto", inter_threads=workers, intra_threads=1
    )


class Writer:
    def __init__(self, folder: Path, most_threads: int = MOST_THREADS) -> None:
        self._tokenizer, self._translator = load_t5(folder, most_threads)
        self._beams: dict[tuple[str, int], list[Wording]] = {}

    def write(self, sources: Sequence[str], count: int = 1) -> list[list[Wording]]:
        """The `count` likeliest wordings for each source. Those cut off at the limit are left out."""
        if count == 1:
            return self._decode(sources, count)
        # Default mode asks twice: whether a slot is worth a log, and then for its message.
        if new := [source for source in dict.fromkeys(sources) if (source, count) not in self._beams]:
            self._beams.update(
                zip(((source, count) for source in new), self._decode(new, count), strict=True)
            )
        return [self._beams[source, count] for source in sources]

    def _decode(self, sources: Sequence[str], count: int) -> list[list[Wording]]:
        pieces = [
            [*source[: MAX_SOURCE_TOKENS - 1], "</s>"]
            for source in self._tokenizer.encode(list(sources), out_type=str)
        ]
        results = self._translator.translate_batch(
            pieces,
            max_batch_size=_BATCH_TOKENS // count,
            batch_type="tokens",
            beam_size=count,
            num_hypotheses=count,
            length_penalty=0,
            max_decoding_length=MAX_TARGET_TOKENS,
            disable_unk=True,
            return_scores=True,
        )
        return [
            [
                Wording(self._tokenizer.decode(output), score)
                for output, score in zip(result.hypotheses, result.scores, strict=True)
                if len(output) < MAX_TARGET_TOKENS
            ]
            for result in results
        ]

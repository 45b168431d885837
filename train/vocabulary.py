"""Fits a pre-trained T5's SentencePiece vocabulary to a corpus: fewer pieces, and shorter sequences."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import torch
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

# Keeps an int8 T5-small under 49.5 MB.
WRITER_PIECES = 9_000
NEW_WORDS = 900

_SPACE = "▁"
_CHARACTERS = [_SPACE, *map(chr, range(ord("!"), ord("~") + 1))]
_WORD_OR_PUNCTUATION = re.compile(rf"{_SPACE}?(?:[A-Za-z]+|[^A-Za-z0-9{_SPACE}]{{1,4}})")
_NORMAL = ModelProto.SentencePiece.NORMAL
_NEW_CHARACTER_SCORE = -14.0
_JOINING_BONUS = 0.1
_NEW_PIECE_NOISE = 0.3


@dataclass(frozen=True)
class Vocabulary:
    """A SentencePiece model and, for each of its pieces, the ids that spelled it in the original."""

    proto: bytes
    origins: list[list[int]]

    def embeddings(self, original: torch.Tensor) -> torch.Tensor:
        """Kept pieces keep their row. A new piece starts from a blend of its parts' rows."""
        generator = torch.Generator().manual_seed(0)
        spread = original.std(0)
        rows = []
        for origin in self.origins:
            if len(origin) == 1:
                rows.append(original[origin[0]])
                continue
            noise = spread * torch.randn(spread.shape, generator=generator)
            if not origin:
                rows.append(original.mean(0) + noise)
                continue
            parts = original[origin]
            blend = parts.mean(0)
            # Without noise, `==` would equal `=`, and `).` would equal `.)`.
            blend = blend + _NEW_PIECE_NOISE * noise
            rows.append(blend * parts.norm(dim=1).mean() / blend.norm())
        return torch.stack(rows)


def fit_vocabulary(
    original: bytes, texts: Iterable[str], size: int = WRITER_PIECES, new_words: int = NEW_WORDS
) -> Vocabulary:
    """The result spells any printable ASCII text exactly, spaces included."""
    words = Counter(_SPACE + word for text in texts for word in text.split(" "))
    model = ModelProto.FromString(original)
    original_size = len(model.pieces)
    _make_lossless(model)
    _add_missing_characters(model)
    parts = _add_frequent_words(model, words, new_words)
    kept = _most_used(model, words, size)

    def origin(index: int) -> list[int]:
        if index < original_size:
            return [index]
        spelling = parts.get(index, [])
        # A new character has no row to start from, and neither has a piece that holds one.
        return spelling if all(part < original_size for part in spelling) else []

    cut = ModelProto()
    cut.CopyFrom(model)
    cut.ClearField("pieces")
    cut.pieces.extend(model.pieces[index] for index in kept)
    cut.trainer_spec.vocab_size = len(kept)
    return Vocabulary(cut.SerializeToString(), [origin(index) for index in kept])


def with_marks(vocabulary: Vocabulary, marks: list[str]) -> Vocabulary:
    """Adds pieces that are never split."""
    model = ModelProto.FromString(vocabulary.proto)
    missing = sorted(set(marks) - {piece.piece for piece in model.pieces})
    for mark in missing:
        model.pieces.add(piece=mark, type=ModelProto.SentencePiece.USER_DEFINED)
    return Vocabulary(model.SerializeToString(), vocabulary.origins + [[] for _ in missing])


def _make_lossless(model: ModelProto) -> None:
    model.normalizer_spec.name = "identity"
    model.normalizer_spec.precompiled_charsmap = b""
    model.normalizer_spec.remove_extra_whitespaces = False


def _add_missing_characters(model: ModelProto) -> None:
    present = {piece.piece for piece in model.pieces}
    for character in _CHARACTERS:
        if character not in present:
            model.pieces.add(piece=character, score=_NEW_CHARACTER_SCORE)


def _add_frequent_words(model: ModelProto, words: Counter[str], limit: int) -> dict[int, list[int]]:
    """Adds the pieces that save the most tokens. Returns each one's id, with the ids that it replaces."""
    counts: Counter[str] = Counter()
    for word, count in words.items():
        for candidate in _WORD_OR_PUNCTUATION.findall(word):
            counts[candidate] += count
    speller = _speller(model)
    present = {piece.piece for piece in model.pieces}
    spellings = {candidate: speller.encode(candidate) for candidate in counts if candidate not in present}
    savings = Counter(
        {
            candidate: counts[candidate] * (len(spelling) - 1)
            for candidate, spelling in spellings.items()
            if speller.unk_id() not in spelling
        }
    )
    parts = {}
    for candidate, _ in savings.most_common(limit):
        spelling = parts[len(model.pieces)] = spellings[candidate]
        # Just enough to beat its parts, so that other words are split as they were in pre-training.
        score = sum(model.pieces[part].score for part in spelling) + _JOINING_BONUS * len(spelling) ** 2
        model.pieces.add(piece=candidate, score=score)
    return parts


def _most_used(model: ModelProto, words: Counter[str], size: int) -> list[int]:
    uses: Counter[int] = Counter()
    for spelling, count in zip(_speller(model).encode(list(words)), words.values(), strict=True):
        for index in spelling:
            uses[index] += count
    alphabet = set(_CHARACTERS)
    required, optional = [], []
    for index, piece in enumerate(model.pieces):
        if piece.type != _NORMAL or piece.piece in alphabet:
            required.append(index)
        elif alphabet.issuperset(piece.piece):
            optional.append(index)
    optional.sort(key=lambda index: (uses[index], model.pieces[index].score), reverse=True)
    return sorted(required + optional[: max(0, size - len(required))])


def _speller(model: ModelProto) -> SentencePieceProcessor:
    """A tokenizer for parts of words: it adds no leading space."""
    bare = ModelProto()
    bare.CopyFrom(model)
    bare.normalizer_spec.add_dummy_prefix = False
    return SentencePieceProcessor(model_proto=bare.SerializeToString())

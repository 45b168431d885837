import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from sentencepiece import SentencePieceProcessor

from lance_train.vocabulary import fit_vocabulary

TEXTS = ["if ( ctx == null && id != 0 ) open the file", "ctx == id"] * 3
SIZE = 110


@pytest.fixture(scope="module")
def vocabulary(english_tokenizer):
    return fit_vocabulary(english_tokenizer, TEXTS, size=SIZE)


@pytest.fixture(scope="module")
def tokenizer(vocabulary):
    return SentencePieceProcessor(model_proto=vocabulary.proto)


@given(text=st.text(st.characters(min_codepoint=32, max_codepoint=126)))
@example(text="  two  spaces { a\\b} <`~^> ")
@example(text="</s> <pad> <unk>")
def test_printable_ascii_round_trips(tokenizer, text):
    assert tokenizer.decode(tokenizer.encode(text)) == text


def test_is_cut_to_size_and_keeps_the_special_ids(tokenizer):
    assert tokenizer.get_piece_size() == SIZE
    assert (tokenizer.pad_id(), tokenizer.eos_id(), tokenizer.unk_id()) == (0, 1, 2)


def test_frequent_words_become_one_piece(tokenizer):
    assert tokenizer.encode("ctx == id", out_type=str) == ["▁ctx", "▁==", "▁id"]


def test_kept_pieces_keep_their_embedding_and_new_ones_are_distinct(english_tokenizer, vocabulary, tokenizer):
    english = SentencePieceProcessor(model_proto=english_tokenizer)
    original = torch.randn(english.get_piece_size(), 16)
    fitted = vocabulary.embeddings(original)
    assert torch.equal(fitted[tokenizer.piece_to_id("e")], original[english.piece_to_id("e")])
    assert len(fitted.unique(dim=0)) == SIZE

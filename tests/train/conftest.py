import io
import itertools
import json

import pytest
import sentencepiece
import torch
from transformers import T5Config, T5ForConditionalGeneration

VERBS = ["send", "open", "close", "read"]
NOUNS = ["file", "socket", "stream", "queue"]


@pytest.fixture(scope="session")
def english_tokenizer():
    """Like T5's own: it normalises spaces, and knows neither code words nor most punctuation."""
    sentences = [f"Could not {verb} the {noun}." for verb, noun in itertools.product(VERBS, NOUNS)]
    proto = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*sentences, "A quick brown fox jumps over the lazy dog, café = open."]),
        model_writer=proto,
        vocab_size=60,
        hard_vocab_limit=False,
        character_coverage=1.0,
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        minloglevel=2,
    )
    return proto.getvalue()


@pytest.fixture(scope="session")
def tiny_t5():
    def build(vocab_size, **overrides):
        torch.manual_seed(0)
        shape = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_heads": 4, "num_layers": 2}
        config = T5Config(vocab_size=vocab_size, decoder_start_token_id=0, **shape, **overrides)
        return T5ForConditionalGeneration(config).eval()

    return build


@pytest.fixture(scope="session")
def messages():
    return {
        f"catch ( {noun} . {verb} )": f"Could not {verb} {{ {noun}}} ^ e"
        for verb, noun in itertools.product(VERBS, NOUNS)
    }


@pytest.fixture(scope="session")
def new_run(tmp_path_factory, messages):
    def create():
        run = tmp_path_factory.mktemp("run")
        (run / "message").mkdir()
        rows = "".join(
            json.dumps({"source": source, "target": messages[source]}) + "\n" for source in messages
        )
        for split in ("train", "valid"):
            (run / "message" / f"{split}.jsonl").write_text(rows)
        return run

    return create

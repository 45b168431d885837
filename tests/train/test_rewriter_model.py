"""`lance suggest --model` with a real whole-method model, small enough to learn one method by heart."""

import json

import pytest
import torch
from corpus_support import java_file, repository
from sentencepiece import SentencePieceProcessor

from lance_cli.main import main
from lance_cli.propose.model import DESCRIPTION_FILE, FORMAT, METHOD_TASK, REWRITER_FOLDER
from lance_cli.propose.rewriter import Rewriter
from lance_train.export import export_model
from lance_train.paper import datasets

STATEMENT = 'log.warn("Selling at {}", price);'
METHOD = f"    void sell(int price) {{\n        open();\n        {STATEMENT}\n        close();\n    }}"


@pytest.fixture(scope="module")
def run(tmp_path_factory, tiny_t5):
    run = tmp_path_factory.mktemp("run")
    source = repository(run / "shop", {"Store.java": java_file(METHOD)})
    for stage in (["data", str(source)], ["tokenizer"]):
        assert main(["train", *stage, "--run", str(run), "--preset", "smoke"]) == 0
    tokenizer = SentencePieceProcessor(model_file=str(datasets.tokenizer_file(run)))
    (pair,) = datasets.pairs(run, datasets.Dataset.train)
    read, written = (torch.tensor([tokenizer.encode(text, add_eos=True)]) for text in pair)
    model = tiny_t5(tokenizer.get_piece_size())
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(200):
        optimizer.zero_grad()
        model(input_ids=read, labels=written).loss.backward()
        optimizer.step()
    export_model(model, datasets.tokenizer_file(run), run / REWRITER_FOLDER)
    (run / DESCRIPTION_FILE).write_text(
        json.dumps({"format": FORMAT, "task": METHOD_TASK, "max_tokens": 128})
    )
    return run


def test_raw_output_is_the_whole_method_or_none_past_the_limit(run):
    (pair,) = datasets.pairs(run, datasets.Dataset.train)
    assert Rewriter(run).rewrite([pair.source * 20, pair.source]) == [None, pair.target]
    assert Rewriter(run).rewrite([pair.source * 20]) == [None]


@pytest.mark.parametrize("options", [[], ["--here"]])
def test_the_model_s_statement_is_written_into_the_file(run, tmp_path, capsys, options):
    file = tmp_path / "Store.java"
    file.write_text(java_file(METHOD.replace(f"        {STATEMENT}\n", "")))
    assert main(["suggest", f"{file}:8", "--model", str(run), "--write", *options]) == 0
    assert file.read_text() == java_file(METHOD)
    assert "shipped model" not in capsys.readouterr().err


def test_the_shipped_model_openly_answers_for_a_method_past_the_limit(run, tmp_path, capsys):
    file = tmp_path / "Store.java"
    file.write_text(java_file(METHOD.replace(STATEMENT, "wait(price);" * 40)))
    assert main(["suggest", f"{file}:8", "--model", str(run), "--format", "json"]) == 0
    said = capsys.readouterr()
    assert len(json.loads(said.out)) == 1 and "the shipped model wrote 1 statement" in said.err

"""`lance train eval`, from a git repository to the report."""

import json
import re
import shutil

import pytest
from test_stages import repository, train, variant

from lance_cli.propose.model import DEFAULT_MODEL
from lance_cli.propose.rewriter import Rewriter
from lance_train.evaluation import default_mode
from lance_train.messages import build_messages
from lance_train.paper import datasets

ODD_NAME = "<img src=x>$a^$[b]"


@pytest.fixture(scope="module")
def mined_run(tmp_path_factory):
    root = tmp_path_factory.mktemp("corpus")
    things = [first + second for first in ("red", "old", "big", "new", "top") for second in "abcdefgh"]
    files = {f"{thing}.java": variant(thing) for thing in things}
    repository(root / "own", files)
    repository(root / ODD_NAME, {"Ticket.java": variant("ticket"), "Letter.java": variant("letter")})
    (root / "manifest.tsv").write_text(f"url\tlicence\tsplit\nown\tMIT\ttrain\n{ODD_NAME}\tMIT\ttest\n")
    assert train(root / "run", "data", root / "manifest.tsv") == 0
    build_messages(root / "run", 50)
    return root / "run"


@pytest.fixture
def run(mined_run, tmp_path):
    return shutil.copytree(mined_run, tmp_path / "run")


def report_of(run):
    return json.loads((run / "report.json").read_text())


def test_each_measurement_adds_its_section_to_one_page_of_text_and_plots(run):
    (run / ODD_NAME).mkdir()
    (run / ODD_NAME / "log.jsonl").write_text('{"step": 1, "loss": 3}\n{"step": 2, "valid_loss": 2}\n{"st')
    assert train(run, "eval", "--measure", "default-mode") == 0
    assert train(run, "eval", "--measure", "memorisation", "--measure", "baselines", "--reading", 2) == 0
    report, page = report_of(run), (run / "report.html").read_text()
    assert {"format", "default_mode", "paper", "memorisation", "samples"} < report.keys()
    assert list(report["one_removed"]) == ["suggest", "simple rule", "retrieval alone"]
    assert report["one_removed"]["suggest"]["overall"]["statements"] == 8
    assert page.count("<svg") == 5 and "valid loss" in page and "66.24" in page
    assert "<img" not in page and page.count("&lt;img src=x&gt;$a^$[b]") == 5
    assert not re.search(r'(?:src|href)="[^#]', page)


def test_other_weights_start_a_new_report_and_nothing_is_lost(run):
    assert train(run, "eval") == 0
    first = report_of(run)
    labelled = run / first["samples"]["review_suggest"]["file"]
    labelled.write_text("a reader's labels")
    assert train(run, "eval") == 0
    description = shutil.copytree(DEFAULT_MODEL, run / "model") / "model.json"
    description.write_text(json.dumps(json.loads(description.read_text()) | {"threshold": 0.01}))
    assert train(run, "eval", "--measure", "default-mode") == 0
    assert "one_removed" not in report_of(run) and labelled.read_text() == "a reader's labels"
    assert json.loads((run / "report.previous.json").read_text()) == first


def test_a_rewriter_is_scored_raw_and_gated_from_one_decoding(run, monkeypatch):
    """The outputs are given, since a real model cannot be made to err on demand."""
    first, second, third, *rest = datasets.instances(run, datasets.Dataset.test)
    outputs = {found.source: found.target for found in rest} | {
        first.source: first.target[:-1],
        second.source: second.source,
        third.source: f'{third.before} log . {third.level} ( "Read {{}}" , missing ) ; {third.after}',
    }
    monkeypatch.setattr(Rewriter, "rewrite", lambda self, sources, starts: list(map(outputs.pop, sources)))
    (run / "model").mkdir()
    (run / "model/model.json").write_text(json.dumps({"format": 1, "task": "method", "max_tokens": 512}))
    assert train(run, "eval") == 0
    paper, count = report_of(run)["paper"], len(rest) + 3
    raw, gated = (
        {marks: round(percent * count / 100) for marks, percent in paper[name]["table_3"].items()}
        for name in ("raw output", "suggest")
    )
    assert (raw["+++"], raw["++-"], raw["---"], raw["wrong syntax"]) == (len(rest), 1, 2, 1)
    assert gated["++-"] + gated["wrong syntax"] == 0 < gated["+++"] <= len(rest) + 1
    assert "gated output" in (run / "report.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--model", "nowhere"], "not a model"),
        (["--logbench", "nowhere"], "unpack LogBench-O"),
        (["--split", "valid", "--cases", "projects"], "no log statement in its valid split"),
        (["--cases", "paper", "--measure", "default-mode"], "need held-out projects"),
    ],
)
def test_what_cannot_be_measured_gets_one_line_and_no_report(run, capsys, arguments, advice):
    assert train(run, "eval", *arguments) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert advice in line and not (run / "report.json").exists()


def test_a_draw_without_any_suggestion_still_has_a_page(run, monkeypatch):
    monkeypatch.setattr(default_mode, "drawn_methods", lambda subject, rate: [])
    assert train(run, "eval", "--measure", "default-mode") == 0
    assert report_of(run)["default_mode"]["overall"]["precision"]["of"] == 0


@pytest.mark.parametrize("content", ['{"format": 99}', "notes"])
def test_a_report_that_cannot_be_read_is_left_alone(run, content):
    (run / "report.json").write_text(content)
    assert train(run, "eval") == 2
    assert (run / "report.json").read_text() == content

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from corpus_support import java_file, repository

from lance_cli import quiet
from lance_cli.java.outline import outline
from lance_cli.java.slots import slots_of
from lance_cli.main import main
from lance_cli.propose.critic import opinion
from lance_cli.propose.model import DEFAULT_MODEL, Model
from lance_cli.propose.placer import Placer
from lance_cli.propose.tokens import tokens_of
from lance_cli.statement import LEVELS
from lance_train import corpus, reviews
from lance_train.critic_training import fit_critic, mined_reviews
from lance_train.listing import listed_in
from lance_train.messages import build_messages
from lance_train.placer_network import weights_of

METHOD = """
    void {0}Thing{1}(String name) {{
        log.info("Working on {{}}", name);
        try {{ {0}(name, {1}); }} catch (Exception e) {{ }}
    }}
"""
CODE = java_file("".join(METHOD.format(verb, number) for verb in ("probe", "save") for number in range(3)))
COLUMNS = ("repository", "path", "method", "block", "gap", "drawn", "worth", "level", "message")


def review(case):
    is_probe = "probeThing" in case["case"]
    verdict = (0, "trace", "Could not probe {name}") if is_probe else (3, "error", "Failed to save {name}")
    return case | dict(zip(COLUMNS[-3:], verdict, strict=True))


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """A run whose empty catches were drawn by the script, and the file of their reviews."""
    root = tmp_path_factory.mktemp("reviewed")
    files = {f"src/{part}/Store.java": CODE.replace("Thing", f"Thing{part}") for part in "ABCDEFGH"}
    source = repository(root / "shop", files)
    assert main(["train", "data", str(source), "--run", str(root / "run"), "--preset", "smoke"]) == 0
    script = Path(__file__).parents[2] / "scripts/draw_reviews.py"
    drawn = subprocess.run([sys.executable, script, root / "run"], capture_output=True, check=True).stdout
    cases = [case for case in map(json.loads, drawn.splitlines()) if "e) {\n>>> HERE" in case["case"]]
    with (root / "reviews.tsv").open("w", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, delimiter="\t", extrasaction="ignore")
        writer.writeheader()
        writer.writerows(map(review, cases))
    return root / "run", root / "reviews.tsv"


@pytest.fixture
def run(reviewed, monkeypatch):
    monkeypatch.setattr(reviews, "REVIEWS", reviewed[1])
    return reviewed[0]


def opinions(run, own):
    weights = weights_of(Model(DEFAULT_MODEL)) | own
    placer = Placer({name: weight.detach().numpy() for name, weight in weights.items()})
    methods = outline(corpus.open_project(corpus.load(run, "train")[0]).unit("src/A/Store.java"))
    catches = (slots_of(method)[-1] for method in (methods[0], methods[-1]))
    return [opinion(slot, tokens_of([slot])[0], placer) for slot in catches]


def test_the_critic_learns_what_reviews_want_and_at_what_level(run):
    many = {name: torch.cat([column] * 30) for name, column in mined_reviews(run, "train").items()}
    probe, save = opinions(run, fit_critic(weights_of(Model(DEFAULT_MODEL)), many))
    assert probe.welcome < 0 < save.welcome
    assert [max(one.levels, key=one.levels.get) for one in (probe, save)] == ["trace", "error"]


def test_without_reviews_the_critic_has_no_opinion(run):
    for one in opinions(run, fit_critic(weights_of(Model(DEFAULT_MODEL)), {})):
        assert one == (pytest.approx(quiet.NO_OPINION), dict.fromkeys(LEVELS, 0))


def test_the_writer_learns_the_words_of_the_reviews(run):
    build_messages(run, 50)
    rows = map(json.loads, (run / "message/train.jsonl").read_text().splitlines())
    described = {row["target"] for row in rows if row["source"].startswith("describe ")}
    assert described == {"Could not probe { name}", "Failed to save { name}"}


def test_a_review_lapses_when_its_method_changes_or_is_held_out(run):
    [shop] = corpus.load(run, "train")
    project, [first, *_] = corpus.open_project(shop), reviews.reviews_of(shop)
    path, code = first.place.path, project.read(first.place.path)

    def found(code, taken=frozenset()):
        return len(list(reviews.reviewed_slots(project.replacing({path: code}), [first], taken)))

    assert found(b"// moved down\n" + code.replace(b"    ", b"\t")) == 1
    assert found(code.replace(b"Exception e", b"Throwable e")) == 0
    assert found(code, {first.place.method}) == 0


def test_no_test_project_is_reviewed():
    splits = {one.name: one.split for one in listed_in([str(corpus.MANIFEST)])}
    with reviews.REVIEWS.open() as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        assert {splits[row["repository"]] for row in rows} == {"train", "valid"}

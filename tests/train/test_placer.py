import random
from pathlib import Path

import numpy as np
import pytest
import torch

from lance_cli.java.outline import outline
from lance_cli.java.slots import slots_of
from lance_cli.project import Project
from lance_cli.propose import features
from lance_cli.propose.digest import Digest
from lance_cli.propose.habits import Habits
from lance_cli.propose.model import DEFAULT_MODEL, Model
from lance_cli.propose.scores import Scores
from lance_cli.propose.situation import situation
from lance_train.placer_assessment import assess, calibrate
from lance_train.placer_data import examples_in, method_examples
from lance_train.placer_examples import Examples
from lance_train.placer_network import Network, Shape, initial_weights, weights_of
from lance_train.placer_training import Fitting, fit
from lance_train.removal import without_logs

EXAMPLE = (Path(__file__).parents[2] / "examples/InvoiceMailer.java").read_bytes()
FILES = {"A.java": EXAMPLE, "B.java": EXAMPLE.replace(b"Invoice", b"Receipt").replace(b"invoice", b"receipt")}
CPU = torch.device("cpu")


def view(files, number):
    project = Project(files, files.get)
    methods, habits = outline(project.unit("A.java")), Habits(project)
    return slots_of(methods[number]), features.FileHabits(methods, Digest.of(methods), habits), habits


def logs_of_the_example():
    methods = outline(Project(FILES, FILES.get).unit("A.java"))
    return [(number, log) for number, method in enumerate(methods) for log in range(len(method.logs))]


@pytest.mark.parametrize(("number", "log"), logs_of_the_example())
def test_training_with_a_hidden_log_answers_as_suggest_does_after_a_real_removal(number, log):
    model = Model(DEFAULT_MODEL)
    network = Network(weights_of(model))
    slots, file, habits = view(FILES, number)
    examples = Examples(method_examples(slots, 1, file, habits, random.Random(0)), CPU)
    batch = examples.lacking(np.array([log]), None)
    positions, levels = network.answers(batch)
    odds = network.needs(examples.lacking_all(np.array([0]), None)).odds[0]

    method = slots[0].method
    stripped = without_logs(method.unit, [method.logs[log][2]])
    slots, file, habits = view(FILES | {"A.java": stripped}, number)
    scores, target = Scores(slots, model, file), slots[batch.log_places[batch.asked]]
    around = situation(target.block, target.gap)
    exemplars = habits.index.nearest(around, "A.java", file.digest.sites, features.NEIGHBOURS)
    chances = {slot: chance for chance, slot in scores.ranked}
    np.testing.assert_allclose(positions[0].exp(), [chances[slot] for slot in slots], atol=2e-3)
    np.testing.assert_allclose(
        levels[0].softmax(0), list(scores.levels(target, exemplars).values()), atol=2e-3
    )
    np.testing.assert_allclose(
        (model.slope * odds + model.shift).sigmoid(),
        [scores.confidence[slot.block] for slot in slots],
        atol=2e-3,
    )


def test_the_placer_learns_a_small_set():
    project = Project(FILES, FILES.get)
    examples = Examples([examples_in(project, FILES, Habits(project), set(), random.Random(0))], CPU)
    torch.manual_seed(0)
    weights = fit(
        initial_weights(Shape(embedding=8, width=32, depth=1)), examples, Fitting(epochs=60, rate=0.01)
    )
    scores = assess(weights, calibrate(weights, examples), examples)
    assert (scores["position"], scores["level_at_the_right_position"], scores["block_precision"]) == (1, 1, 1)


def test_only_the_tokens_that_most_repositories_use_are_kept():
    def mined(code):
        project = Project(["A.java"], {"A.java": code}.get)
        return examples_in(project, ["A.java"], Habits(project), set(), random.Random(0))

    parts = [mined(code) for code in FILES.values()]
    shared = np.intersect1d(*(part["bags"][::3] for part in parts))
    examples = Examples(parts, CPU)
    before = examples.columns["bags"].numpy().view(np.uint16).copy()
    examples.keep_common_tokens(len(shared))
    after = examples.columns["bags"].numpy().view(np.uint16)
    assert (after != before).any() and (after == before * np.isin(before, shared)).all()

import json
from itertools import islice

import numpy as np
import pytest
from sentencepiece import SentencePieceProcessor

from lance_cli.errors import LanceError
from lance_train.batches import grouped_plans, one_pass, packed_plans
from lance_train.examples import SOURCE, TARGET, Examples, Limits, Pairs, tokenized

LIMITS = Limits(30, 20)
EXAMPLES = Examples.of([([3] * a, [4] * b) for a, b in np.random.default_rng(0).integers(1, 20, (96, 2))])
ORDERS = {
    "grouped": lambda seen: grouped_plans(EXAMPLES, 4, seed=0, seen=seen),
    "packed": lambda seen: packed_plans(EXAMPLES, 4, LIMITS, seed=0, seen=seen),
}


def indices(plans):
    return [index for plan in plans for index in plan.indices.tolist()]


@pytest.mark.parametrize("order", ORDERS.values(), ids=ORDERS)
def test_each_epoch_holds_each_example_once_in_a_new_order(order):
    seen = indices(islice(order(0), 48))
    assert sorted(seen[:96]) == sorted(seen[96:192]) == list(range(96))
    assert seen[:96] != seen[96:192]


@pytest.mark.parametrize("order", ORDERS.values(), ids=ORDERS)
@pytest.mark.parametrize("done", [1, 24, 31])
def test_the_count_of_examples_seen_resumes_the_order(order, done):
    plans = list(islice(order(0), 60))
    assert indices(islice(order(len(indices(plans[:done]))), 60 - done)) == indices(plans[done:])


def test_packed_rows_stay_within_the_limits_and_hold_several_examples():
    plans = list(islice(ORDERS["packed"](0), 20))
    for plan in plans:
        for column in (SOURCE, TARGET):
            assert np.bincount(plan.rows, EXAMPLES.lengths[plan.indices, column]).max() <= LIMITS[column]
    assert len(indices(plans)) > 1.3 * 4 * 20


def test_splitting_loses_no_example():
    plans = [part for plan in one_pass(EXAMPLES, 7) for part in plan.split(3)]
    assert sorted(indices(plans)) == list(range(96))
    assert {plan.height for plan in plans} == {3}


@pytest.mark.parametrize("cuts_sources", [False, True])
def test_long_sources_are_cut_or_left_out_and_long_targets_left_out(
    english_tokenizer, tmp_path, cuts_sources
):
    rows = [("send", "the file"), ("the " * 40, "open"), ("read", "the " * 40)]
    file = tmp_path / "pairs.jsonl"
    file.write_text("".join(json.dumps({"source": row[0], "target": row[1]}) + "\n" for row in rows))
    examples = tokenized(Pairs.in_file(file, cuts_sources), english_tokenizer, LIMITS, tmp_path)
    decode = SentencePieceProcessor(model_proto=english_tokenizer).decode
    assert [decode(examples.side(index, TARGET)) for index in range(len(examples))] == (
        ["the file", "open"] if cuts_sources else ["the file"]
    )
    assert examples.lengths[:, SOURCE].max() <= LIMITS.source
    assert examples.side(len(examples) - 1, SOURCE)[-1] == 1


def test_tokens_are_kept_until_the_text_changes(english_tokenizer, tmp_path):
    def count(stamp, pairs):
        return len(tokenized(Pairs(stamp, lambda: iter(pairs)), english_tokenizer, LIMITS, tmp_path))

    assert [count("a", [("x", "y")]), count("a", []), count("b", [])] == [1, 1, 0]


def test_a_broken_line_is_named(tmp_path):
    (tmp_path / "pairs.jsonl").write_text('{"source": "a", "target": "b"}\n{"source": "a"}\n')
    with pytest.raises(LanceError, match=r"pairs\.jsonl:2"):
        list(Pairs.in_file(tmp_path / "pairs.jsonl").read())

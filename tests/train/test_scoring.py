"""Every figure here is worked out from the paper's definitions."""

from dataclasses import replace

import pytest

from lance_cli.propose.method_text import joined, tokens
from lance_cli.statement import Statement
from lance_train.evaluation import one_removed, paper_results, samples
from lance_train.evaluation.intervals import share
from lance_train.paper.datasets import Instance
from lance_train.scoring import Answer, Trial, raw_trials, read_output, similarity

# The places @1, @2 and @3 follow 7, 11 and 64 tokens.
METHOD = f"void f(String host) {{ @1 open(); @2 send({', '.join('x' * 25)}); @3 }}"
AUTHORS = 'log.warn("Could not send to {}", host);'


def text(place="", statement=""):
    code = METHOD.replace(place, statement) if place else METHOD
    return joined(tokens(code.replace("@1", "").replace("@2", "").replace("@3", "")))


def trial(output, expected=AUTHORS):
    answer, has_wrong_syntax = read_output(text(), output)
    return Trial("p", "A.java", 1, read_output(text(), text("@2", expected))[0], answer, has_wrong_syntax)


OUTPUTS = {
    "all right, under another logger's name": text("@2", 'LOG.warn("Could not send to {}", host);'),
    "another case": text("@2", 'log.warn("could not send to {}", host);'),
    "another value": text("@2", 'log.warn("Could not send to {}", x);'),
    "level alone": text("@1", 'log.warn("No");'),
    "position alone": text("@2", 'log.error("No");'),
    "message alone": text("@3", 'log.trace("Could not send to {}", host);'),
    "level and message, spaces aside": text("@1", 'log.warn("Could notsend to {}", host);'),
    "position and message": text("@2", 'log.info("Could not send to {}", host);'),
    "right, but for a brace": text("@2", AUTHORS)[:-1],
    "no statement": text(),
}
TRIALS = [trial(output) for output in OUTPUTS.values()]


def test_table_3_has_every_combination_and_wrong_syntax():
    assert paper_results.summary(TRIALS)["table_3"] == {
        "+**": 50,
        "*+*": 50,
        "**+": 40,
        "+--": 10,
        "-+-": 10,
        "--+": 10,
        "++-": 20,
        "+-+": 10,
        "-++": 10,
        "+++": 10,
        "---": 20,
        "wrong syntax": 10,
    }


def test_table_2_counts_what_is_right_in_all_three():
    before, after = text("@2", "HERE").split(" HERE ")
    instance = Instance("p", "A.java", 1, 0, 0, "warn", before, joined(tokens(AUTHORS)), after)
    assert sum(all(trial.as_in_paper()) for trial in raw_trials([instance] * 10, list(OUTPUTS.values()))) == 1


def test_table_4_goes_by_the_authors_level():
    errors = [trial(text(place, 'log.error("No");'), 'log.error("No");') for place in ("@1", "@2")]
    assert paper_results.summary(TRIALS + errors)["table_4"] == {
        "warn": {"statements": 10, "level": 50, "all_three": 10},
        "error": {"statements": 2, "level": 100, "all_three": 50},
    }


def test_distances_leave_out_what_has_no_answer():
    assert [one.token_distance() for one in TRIALS] == [0, 0, 0, 4, 0, 53, 4, 0, None, None]
    figures = paper_results.summary(TRIALS)
    assert list(figures["figure_2"].values()) == [5, 2, 0, 1, 0, 0]
    assert list(figures["figure_3"].values()) == [5, 2, 1, 0, 0, 0]


def test_two_places_at_one_token_are_apart():
    right = TRIALS[0]
    assert replace(right, predicted=replace(right.predicted, place=(0, 1, 0))).token_distance() == 1


def test_a_method_too_long_to_rewrite_has_no_answer_and_no_wrong_syntax():
    assert read_output(text(), None) == (None, False)


def test_concatenation_is_the_same_message_but_not_in_the_paper():
    verdicts = trial(text("@2", 'log.warn("Could not send to " + host);')).verdicts()
    assert verdicts["all_three"] and not verdicts["message_as_in_paper"]


def test_a_logger_fetched_on_the_spot_is_no_part_of_the_message():
    right = TRIALS[0]
    code = 'LoggerFactory.getLogger(A.class).warn("Could not send to {}", /* ( */ host);'
    assert replace(right, predicted=replace(right.predicted, code=code)).verdicts()["message_as_in_paper"]


def test_the_review_sample_is_of_other_messages_in_the_right_place_and_level():
    cases = samples.for_review(TRIALS)
    assert len(cases) == 2 and sum("could not send" in case for case in cases) == 1
    assert len(samples.for_review(TRIALS * 200)) == 300


def test_bleu_4_is_the_geometric_mean_of_four_precisions():
    def said(words):
        return Answer((), 0, Statement("info", (words,)), "")

    near = Trial("p", "A.java", 1, said("a b c d e"), said("a b c d x"))
    bleu = round(100 * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25, 1)
    assert similarity([near]) == {"bleu_4": bleu, "mean_bleu_4": bleu, "rouge_l": 80}
    assert similarity([near, replace(near, predicted=None)])["mean_bleu_4"] == pytest.approx(
        bleu / 2, abs=0.1
    )


def test_no_answer_is_a_miss_on_every_count():
    scores = one_removed.scores(TRIALS)
    percents = {name: scores[name]["percent"] for name in ("answered", "position", "message", "all_three")}
    assert percents == {"answered": 80, "position": 50, "message": 30, "all_three": 10}


def test_an_interval_widens_when_the_cases_of_a_file_go_together():
    apart = share((number, number % 2 == 0) for number in range(400))
    together = share((number % 10, number % 2 == 0) for number in range(400))
    assert apart["percent"] == together["percent"] == 50
    assert 44 < apart["low"] <= 45.2 and together["low"] <= 30


def test_none_out_of_ten_is_not_certain():
    assert share((number, False) for number in range(10)) == {"percent": 0, "low": 0, "high": 27.8, "of": 10}

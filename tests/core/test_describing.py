import re

import pytest
from core_support import slot_of_log

from lance_cli.propose.consequences import is_borne_out, without_consequence
from lance_cli.propose.describing import Describing
from lance_cli.propose.truth import Truth
from lance_cli.statement import Statement

HERE = 'log.warn("x");'


def said(text):
    pieces = re.split(r"\{(.*?)\}", text)
    return Statement("warn", tuple(pieces[::2]), tuple(pieces[1::2]))


def in_catch(rest, after="", around="{}"):
    attempt = f"try {{ parsePort(text); }} catch (Exception e) {{ {HERE} {rest} }} {after}"
    return slot_of_log(f"Object read(String text, String userId) {{ {around.replace('{}', attempt)} }}")[0]


@pytest.mark.parametrize(
    ("clause", "slot", "is_true"),
    [
        ("returning null", ("return null;",), True),
        ("returning null", ("", "return null;"), True),
        ("returning null", ("return fallback;",), False),
        ("returning null", ("", "if (strict) { fail(); } return null;"), False),
        ("returning false", ("return true;",), False),
        ("returning empty list", ("return Collections.emptyList();",), True),
        ("returning empty list", ("return cached;",), False),
        ("using default port", ("port = DEFAULT_PORT;",), True),
        ("using default port", ("cleanUp();",), False),
        ("using default port", ("port = 0;",), False),
        ("skipping it", ("continue;", "", "for (;;) { {} }"), True),
        ("skipping it", ("abort();",), False),
        ("skipping it", ("throw new IllegalStateException(e);",), False),
        ("retrying", ("", "", "while (attempts < 3) { {} }"), True),
        ("retrying", ("", "", "for (Path file : files) { {} }"), False),
        ("retrying", ("return null;", "", "while (attempts < 3) { {} }"), False),
        ("retrying", ("", "", "for (Entry one : map.entries()) { {} }"), False),
        ("retrying", ("", "break;", "while (attempts < 3) { {} }"), False),
        ("returning {text}", ("return text;",), True),
        ("returning {text}", ("return null;",), False),
        ("using {text}", ("port = 0;",), False),
        ("returning empty list", ("return parts[0];",), False),
        ("returning valid", ("return !valid;",), False),
        ("returning swordfish", ('return "swordfish";',), False),
        ("returning null", ("", "", "switch (kind) { case 1: {} case 2: return 5; } return null;"), False),
        ("ignoring it", ("", "throw new IllegalStateException();"), False),
        ("exiting", ("",), False),
        ("closing channel", ("channel.close();",), True),
        ("closing channel", ("channel.flush();",), False),
        ("not closing channel", ("channel.close();",), False),
    ],
)
def test_a_consequence_must_follow_in_the_code(clause, slot, is_true):
    assert is_borne_out(said(clause), in_catch(*slot)) == is_true


def test_a_consequence_takes_its_values_along():
    main, clause = without_consequence(said("Invalid port {text}, using {port} instead"))
    assert (main, clause) == (said("Invalid port {text}"), said("using {port} instead"))


def best(slot, written):
    chances = [(said(text), chance) for text, chance in written.items()]
    ranked = Describing(slot, ["text", "userId"], Truth(slot, [])).ranked(chances)
    return max(ranked, key=ranked.get, default=None)


@pytest.mark.parametrize(
    ("written", "chosen"),
    [
        ({"Failed to parse port {text}, returning null": 1}, "Failed to parse port {text}, returning null"),
        ({"Failed to parse port {text}, retrying": 1}, "Failed to parse port {text}"),
        ({"Failed to parse port for user {other}": 1}, "Failed to parse port"),
        ({"Failed to delete invoice": 0.9, "Failed to parse port": 0.1}, "Failed to parse port"),
        ({"Failed to parse port": 0.5, "Failed to parse port {text}": 0.4}, "Failed to parse port {text}"),
        ({"Failed to read for port {userId}": 0.5, "Failed to parse port": 0.4}, "Failed to parse port"),
        ({"failed to read user id {userId}": 1}, "Failed to read user ID {userId}"),
        ({"Parsed port {text} successfully": 1}, None),
    ],
)
def test_the_best_true_description_wins(written, chosen):
    assert best(in_catch("return null;"), written) == (chosen and said(chosen))


@pytest.mark.parametrize(
    ("written", "chosen"),
    [
        ("Failed to parse parse port", "Failed to parse port"),
        ("Failed to parse port {userId}", "Failed to parse port"),
        ("Failed to parse port of user {userId}", "Failed to parse port of user {userId}"),
    ],
)
def test_a_stutter_and_a_value_under_the_wrong_name_are_taken_out(written, chosen):
    assert best(in_catch(""), {written: 1}) == said(chosen)


@pytest.mark.parametrize(
    ("code", "written", "is_kept"),
    [
        ("if (!mail.send()) {}", "Failed to send mail", True),
        ("boolean done = mail.send(); if (!done) {}", "Failed to send mail", True),
        ("if (mail.send()) {}", "Failed to send mail", False),
        ("if (mail.send().isSuccess()) {}", "Cannot send mail", False),
        ("if (!mail.send()) { queue(mail); } else {}", "No mail sent", False),
        ("Object error = mail.send(); if (error == null) {}", "Failed to send mail", False),
        ("Object error = mail.send(); if (error != null) {}", "Failed to send mail", True),
        ("if (mail.isOld()) {} mail.send();", "Failed to send mail", False),
        ("if (mail.getQuery() != null) {}", "Failed to get query", False),
        ("if (!pool.awaitTermination(1, unit)) {}", "Timed out waiting for pool", True),
        ("if (pool.awaitTermination(1, unit)) {}", "Timed out waiting for pool", False),
    ],
)
def test_a_branch_is_no_failure_unless_it_tests_for_one(code, written, is_kept):
    slot, _ = slot_of_log(f"void send() {{ {code.replace('{}', f'{{ {HERE} }}')} }}")
    assert (best(slot, {written: 1}) == said(written)) == is_kept


@pytest.mark.parametrize(
    ("name", "handling", "written"),
    [
        ("getPin", "return 4821;", "Failed to parse, returning 4821"),
        ("getPassword", 'return "swordfish";', "Failed to parse swordfish"),
        ("open", 'password = "correct-horse-battery";', "Failed to parse horse"),
        ("open", "\n// the default is swordfish\nsetPassword(old);", "Failed to parse, default is swordfish"),
    ],
)
def test_no_part_of_a_secret_nearby_is_repeated(name, handling, written):
    slot, _ = slot_of_log(
        f"Object {name}() {{ try {{ parse(); }} catch (Exception e) {{ {HERE} {handling} }} }}"
    )
    assert best(slot, {written: 1}) in (None, said("Failed to parse"))

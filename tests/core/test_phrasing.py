import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lance_cli.propose.analogy import carried_over
from lance_cli.propose.phrasing import decode_message, encode_message
from lance_cli.statement import Statement

VALUES = ["hostName", "id", "MAX_SIZE", "serverURL", "user.getId()", "items.length", "getName()"]
NAMES = ["hostName", "MAX_SIZE", "serverURL"]
TEXTS = st.lists(
    st.sampled_from(["Could not", " ", "retryLater", "=", ", ", "'", "[", "OrderService"]), max_size=4
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(VALUES), TEXTS), max_size=3), st.sampled_from([None, "e", "ioError"])
)
def test_a_message_survives_the_writers_language(holes, throwable):
    texts = ("Sent ", *(" ".join(text) for _, text in holes))
    statement = Statement("info", texts, tuple(value for value, _ in holes), throwable)
    assert decode_message(encode_message(statement), "info", NAMES) == statement


@pytest.mark.parametrize("output", ["Sent { host", "Sent host}", "In ~retry later"])
def test_broken_output_is_no_message(output):
    assert decode_message(output, "info", NAMES) is None


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("Executing findDeviceById ", "deviceId", ("Executing findEntityViewById ", "entityViewId")),
        ("Device not found: ", "device.getId()", ("Entity view not found: ", "entityView.getId()")),
        ("No devices for ", "tenantId", ("No devices for ", "tenantId")),
    ],
)
def test_an_exemplar_is_carried_over_by_analogy(text, value, expected):
    renamed = [("findDeviceById", "findEntityViewById")]
    adapted = carried_over(Statement("info", (text, ""), (value,)), renamed, set())
    assert (adapted.texts[0], adapted.values[0]) == expected


@pytest.mark.parametrize(("own", "spelled"), [("Reading MySQL log", "MySQL"), ("Reading log", "MySql")])
def test_a_name_that_is_carried_over_is_spelled_as_the_file_does(own, spelled):
    renamed = [("MariaDbReader", "MySqlReader")]
    adapted = carried_over(Statement("info", ("Connected to MariaDB",)), renamed, set(), [own])
    assert adapted.template == f"Connected to {spelled}"

import re

import pytest
from core_support import slot_of_log

from lance_cli import quiet
from lance_cli.propose.consequences import is_borne_out, without_consequence
from lance_cli.propose.describing import Describing
from lance_cli.propose.shortlist import shortlist
from lance_cli.propose.situation import situation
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
        ("returning null", ("return null;",), False),
        ("skipping it", ("errors.add(text);",), False),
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
        ("using {text}", ("port = 0;",), False),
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
    ranked = Describing(slot, "warn").ranked(chances)
    return max(ranked, key=ranked.get, default=None)


@pytest.mark.parametrize(
    ("written", "chosen"),
    [
        ({"Failed to parse port {text}, returning null": 1}, "Failed to parse port {text}"),
        ({"Failed to parse port {text}, skipping it": 1}, "Failed to parse port {text}, skipping it"),
        ({"Failed to parse port {text}, retrying": 1}, "Failed to parse port {text}"),
        ({"Failed to parse port for user {other}": 1}, "Failed to parse port"),
        ({"Failed to delete invoice": 0.9, "Failed to parse port": 0.1}, "Failed to parse port"),
        ({"Failed to parse port": 0.5, "Failed to parse port {text}": 0.4}, "Failed to parse port {text}"),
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
        ("Failed to parse port {userId}", "Failed to parse port for user {userId}"),
        ("Failed to parse port for {userId}", "Failed to parse port for user {userId}"),
        ("Failed to parse port of user {userId}", "Failed to parse port of user {userId}"),
    ],
)
def test_a_stutter_and_a_value_under_the_wrong_name_are_put_right(written, chosen):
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


def slot_in(body, header="void syncOrders(String orderId, String portText, Path file)"):
    return slot_of_log(f"{header} {{ {body.replace('@', HERE)} }}")[0]


FOUR_STEPS = "try { lockStore(); loadOrders(); writeIndex(); sendReport(); } catch (Exception e) { @ }"


@pytest.mark.parametrize(
    ("body", "written", "is_kept"),
    [
        ("try { loadOrders(); } catch (Exception e) { @ }", "Failed to load orders", True),
        ("try { loadOrders(); writeIndex(); } catch (Exception e) { @ }", "Failed to load index", False),
        (FOUR_STEPS, "Failed to write index", False),
        (FOUR_STEPS, "Failed to sync orders", True),
        (FOUR_STEPS + " finishSync();", "Failed to sync orders", False),
        ("try { updateRow(); } catch (Exception e) { @ insertRow(); }", "Failed to sync orders", False),
        ("try { Thread.sleep(5); } catch (Exception e) { @ }", "Failed to sync orders", False),
        ("try { lookUpHost(); } catch (SocketException e) { @ }", "Invalid host", False),
        ("try { checkHost(); } catch (IllegalArgumentException e) { @ }", "Invalid host", True),
        ("try { loadClient(zone); } catch (NoSuchClientException e) { @ }", "Client not found", True),
        ("try { loadClient(zone); } catch (NoSuchClientException e) { @ }", "No zone found", False),
        ("try { addGroup(); } catch (AlreadyExistsException e) { @ }", "Group not found", False),
        (
            "try { pool.join(); } catch (InterruptedException e) { @ }",
            "Interrupted while waiting for pool",
            True,
        ),
        (
            "try { pool.join(); } catch (InterruptedException e) { @ }",
            "Interrupted while syncing orders",
            False,
        ),
        ("if (!tables.contains(t)) { add(t); } else { @ return; }", "Skipping missing table", False),
        ("if (owner == null) { @ return; }", "No owner found", True),
        ("if (owner == null) { @ return; }", "No orders found", False),
        ("if (!job.isPresent() || stale) { @ return; }", "Found job", False),
        ("deleteEpisode(channel); @ go();", "Deleted episode", True),
        ("deleteEpisode(); @ deleteChannel();", "Deleted channel", False),
        ("bus.listen(event -> { @ drop(event); });", "Syncing orders", False),
    ],
)
def test_an_unsure_claim_needs_one_piece_of_code_that_shows_it(body, written, is_kept):
    found = best(slot_in(body), {written: 0.05})
    assert (found is not None and found.template.startswith(written)) == is_kept


@pytest.mark.parametrize(
    ("body", "written", "chosen"),
    [
        ("if (ok) { @ pauseSnapshot(); }", "Paused snapshot", "Pausing snapshot"),
        (
            "try { port = parsePort(portText); } catch (Exception e) { @ port = DEFAULT_PORT; }",
            "Failed to parse port {portText}",
            "Failed to parse port {portText}, using the default",
        ),
        ("@ closeJdbcStore();", "Closing JDB store", "Closing JDBC store"),
        ("@ cancelOrder(orderId);", "Cancelling order", "Cancelling order {orderId}"),
        ("@ cancelPayment(orderId);", "Cancelling payment", "Cancelling payment for order {orderId}"),
        (
            "try { Integer.parseInt(portText); } catch (NumberFormatException e) { @ }",
            "Invalid port {portText}",
            "Could not parse port {portText}",
        ),
        (
            "try { Status.valueOf(statusOf(orderId)); } catch (IllegalArgumentException e) { @ }",
            "Invalid status {orderId}",
            "Invalid status for order {orderId}",
        ),
    ],
)
def test_a_description_is_put_right_where_the_code_shows_how(body, written, chosen):
    assert best(slot_in(body), {written: 0.2}) == said(chosen)


@pytest.mark.parametrize(
    ("code", "is_unfit"),
    [
        ("host = null; @", True),
        ("last = host = null; @", True),
        ("this.host = null; @ stop(host);", False),
        ("try { new Yaml().load(host.getBytes(UTF_8)); } catch (Exception e) { @ }", True),
        ("host = null; if (isLate) { @ stop(); }", True),
        ("host = null; if (isLate) { stop(); } else { synchronized (this) { @ stop(); } }", True),
        ("host = null; host = lookUp(); if (isLate) { @ stop(); }", False),
        ("host = null; if (isLate) { host = lookUp(); } @", False),
        ("host = null; if ((host = lookUp()) != null) { @ stop(); }", False),
        ("host = null; for (;;) { @ host = lookUp(); }", False),
        ("host = null; try { host = lookUp(host); stop(); } catch (Exception e) { @ }", False),
        ("try { mapper.readTree(host); } catch (Exception e) { @ }", True),
        ("try { JsonParser.parseString(host.trim()); } catch (Exception e) { @ }", True),
        ("try { Integer.parseInt(host); } catch (Exception e) { @ }", False),
    ],
)
def test_a_cleared_variable_and_a_refused_document_are_not_printed(code, is_unfit):
    slot = slot_of_log(f"void stop(String host, boolean isLate) {{ {code.replace('@', HERE)} }}")[0]
    objection = Truth(slot, []).objection(said("Host {host}"))
    assert bool(objection) == is_unfit
    assert ("host" not in shortlist(slot, situation(slot.block, slot.gap))) == is_unfit


@pytest.mark.parametrize(
    ("body", "written", "chosen"),
    [
        ("@ killer.kill(REASON); clean(file);", "Killing file", None),
        ("@ killer.kill(file);", "Killing file {file}", "Killing file {file}"),
        ("@ Response response = fetch();", "Received response", None),
        (
            "long orders = 0; @ sync(orderId);",
            "Syncing orders {orders}",
            None,
        ),
        ("sync(); try { s.close(); } catch (Exception e) { @ }", "Failed to close orders", None),
        ("sync(); try { s.close(); } catch (Exception e) { @ }", "Failed to sync orders", None),
        ("try { sync(); } catch (Exception e) { @ }", "Failed to sync orders", "Failed to sync orders"),
        ("try { findOrders(); } catch (Exception e) { @ }", "Could not find orders", None),
        ("if (nodes.isEmpty() || nodes.size() == 1) { @ return; }", "No nodes found", None),
        ("if (nodes == null || nodes.isEmpty()) { @ return; }", "No nodes found", "No nodes found"),
    ],
)
def test_a_verb_its_object_and_its_value_belong_together(body, written, chosen):
    assert best(slot_in(body), {written: 1}) == (chosen and said(chosen))


@pytest.mark.parametrize(("body", "is_quiet"), [("", True), ("if (isOpen) { sync(); return; }", False)])
def test_a_method_that_can_only_throw_is_not_said_to_do_its_work(body, is_quiet):
    assert quiet.is_unwelcome(slot_in(f"@ {body} throw new IllegalStateException();").block) == is_quiet

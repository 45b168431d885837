import pytest
from core_support import slot_of_log

from lance_cli.propose import repairs
from lance_cli.propose.plain import plain_statements
from lance_cli.propose.situation import situation
from lance_cli.statement import Statement


def said(template, *values, throwable=None):
    return Statement("warn", tuple(template.split("{}")), values, throwable)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (said("Cannot send mail: ", throwable="e"), said("Cannot send mail", throwable="e")),
        (
            said("Bad row {}: {}", "id", "e.getMessage()", throwable="e"),
            said("Bad row {}", "id", throwable="e"),
        ),
        (said("Bad row, error {}", "e.toString()", throwable="e"), said("Bad row", throwable="e")),
        (said("Bad row: {}", "e.getMessage()"), said("Bad row: {}", "e.getMessage()")),
        (said(" - Skipping {} because {} is full", "id", "disk"), said("Skipping {}", "id")),
    ],
)
def test_an_unsure_wording_is_tidied(before, after):
    assert repairs.tidied(before) == after


@pytest.mark.parametrize(
    ("template", "is_garbled"),
    [
        ("Error while checking health health", True),
        ("Error building query for query", True),
        ("Could not find group with name", True),
        ("Unable to unicode the address", True),
        ("Saved [draft", True),
        ("Unable to decode the address", False),
        ("Name cannot be empty", False),
    ],
)
def test_garbled_wordings_are_told_from_sentences(template, is_garbled):
    assert repairs.is_garbled(said(template)) == is_garbled


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("[Job-{}] failed to start worker {}", "[Job] failed to start worker {}"),
        ("[{}] Failed to start worker {}", "Failed to start worker {}"),
        ("Record '{}' is skipped by {}", "Record is skipped by {}"),
        ("Image of version {} is used by {}", "Image is used by {}"),
        ("Request failed, reason={}, count={}", "Request failed, count={}"),
    ],
)
def test_a_refused_value_goes_with_its_label(template, expected):
    slot, _ = slot_of_log('void f(int count) { log.info("x"); }')
    forms = repairs.shorter_forms(said(template, "gone", "count"), slot.values().allows)
    assert list(forms)[1] == said(expected, "count")


def test_a_value_that_is_not_there_gives_way_to_one_spelled_alike():
    slot, _ = slot_of_log('void f(String parentJobId, int count) { log.info("x"); }')
    mended = repairs.with_values_at_hand(
        said("{} {}", "jobId", "taskId"), slot.values(), ["count", "parentJobId"]
    )
    assert mended.values == ("parentJobId", "taskId")


@pytest.mark.parametrize(
    ("tried", "caught", "expected"),
    [
        (
            "Integer.parseInt(text);",
            "NumberFormatException",
            "Could not parse number while loading order: text={}, orderId={}",
        ),
        ("store.deleteOrderById(orderId);", "RuntimeException", "Failed to delete order {}"),
        ("a(); b();", "RuntimeException", "Failed to load order {}"),
        ("rs.close();", "Throwable", "Failed to close a resource in loadOrder: orderId={}"),
        ("next();", "MessageEOFException", "Reached the end of the input while loading order: orderId={}"),
    ],
)
def test_a_plain_message_names_the_attempt_and_only_values_that_identify(tried, caught, expected):
    slot, _ = slot_of_log(
        f"void loadOrder(String text, long orderId) "
        f'{{ try {{ {tried} }} catch ({caught} e) {{ log.warn("x"); }} }}'
    )
    first = next(plain_statements(situation(slot.block, slot.gap), "warn", ["text", "orderId"]))
    assert first.template == expected


@pytest.mark.parametrize(
    ("member", "expected"),
    [
        ("void stop() { @ pool.halt(); }", "Stopping Store"),
        ("void f() { x++; @ flushPendingWrites(); }", "Flushing pending writes"),
        ("void f() { x++; writer.close(); @ }", "Finished closing writer"),
        ("int rebuildIndex() { x++; @ return x; }", "Finished rebuilding index"),
        ("boolean saveOrder() { if (ok) { return true; } @ return false; }", "Saving order"),
        ("void f() { x++; con.createStatement().executeUpdate(sql); @ }", "Leaving f"),
        ("void f() { if (days < 0) { @ return; } x++; }", "Returning from f since days < 0"),
    ],
)
def test_a_plain_message_says_what_is_being_done(member, expected):
    slot, _ = slot_of_log(member.replace("@", 'log.info("x");'))
    assert next(plain_statements(situation(slot.block, slot.gap), "info", [])).template == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if (job.getOwner() == null) { @ return; }", "Found no owner while loading order"),
        ("if (itemList == null || itemList.isEmpty()) { @ return; }", "Found no item while loading order"),
        ("if (!workDir.exists()) { @ return; }", "Work dir does not exist while loading order"),
        ("if (store.isOpen()) { go(); } else { @ }", "Store is not open while loading order"),
        ("if (StringUtils.isNotBlank(title)) { go(); } else { @ }", "Found no title while loading order"),
        (
            "if (cache.get(user.name) == null) { @ go(); }",
            "Condition (cache.get(user.name) == null) is true in loadOrder",
        ),
        ("switch (kind) { case 1: go(); default: @ }", "In Store.loadOrder"),
        ("try { Thread.sleep(ms); } catch (IllegalArgumentException e) { @ }", "Failed to load order"),
        ("bus.listen(job -> { if (job == null) { @ return; } });", "Found no job in loadOrder"),
        ("if (cache != null) { @ flushCache(); }", "Flushing cache"),
        ("switch (kind) { case 1: go(); break; default: @ }", "Unhandled case in loadOrder"),
        ("try { go(); } catch (InvalidTokenException e) { @ }", "Invalid token while loading order"),
        ("try { Thread.sleep(5); } catch (Exception e) { @ }", "Interrupted while waiting in loadOrder"),
    ],
)
def test_a_plain_message_says_in_words_what_was_found(body, expected):
    slot, _ = slot_of_log(f"void loadOrder() {{ {body} }}".replace("@", 'log.info("x");'))
    assert next(plain_statements(situation(slot.block, slot.gap), "info", [])).template == expected


@pytest.mark.parametrize(("name", "throwable"), [("onError", "cause"), ("classify", None)])
def test_an_error_handler_passes_on_the_exception_that_it_is_given(name, throwable):
    slot, _ = slot_of_log(f'void {name}(int id, Throwable cause) {{ log.info("x"); }}')
    assert repairs.with_exception(said("Dropping stream"), slot).throwable == throwable

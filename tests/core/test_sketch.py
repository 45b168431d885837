import pytest
from core_support import slot_of_log

from lance_cli.propose.shortlist import shortlist
from lance_cli.propose.situation import situation
from lance_cli.propose.sketch import remark, sketch

HERE = 'log.warn("x");'
JOB = "static final class Job { String jobId; Path input; String getJobId() { return jobId; } }"


def offered(member):
    slot, _ = slot_of_log(member)
    return shortlist(slot, situation(slot.block, slot.gap))


def test_the_sketch_tells_what_was_tried_what_is_done_about_it_and_what_follows():
    slot, _ = slot_of_log(
        f"""int readPort(String text) {{
            int port;
            try {{ port = Integer.parseInt(text); }} catch (NumberFormatException e) {{
                // the old format
                {HERE}
                port = 80;
            }}
            return port;
        }}"""
    )
    assert sketch(slot, ["text"], "debug") == (
        "describe debug store: read port | port = integer parse int text | in catch number format"
        " | note the old format | @ port = 80 | then return port | { text"
    )


def test_the_values_of_the_failed_call_come_first_and_its_result_is_left_out():
    member = f"""void f(String owner, Path file, String password, boolean force) {{
        long size = 0;
        try {{ size = Files.size(file); }} catch (IOException e) {{ {HERE} }} }}"""
    assert offered(member) == ["file", "owner"]


def test_an_object_without_a_text_is_offered_by_its_id_and_a_collection_by_its_size():
    member = (
        f"void f() {{ Job job = new Job(); java.util.List<Job> rows = new java.util.ArrayList<>(); {HERE} }}"
    )
    assert set(offered(member + JOB)) == {"job.getJobId()", "rows.size()"}


@pytest.mark.parametrize(
    ("comment", "code", "expected"),
    [
        ("Nobody is listening", "stop();", "nobody is listening"),
        ("the password is horse battery", "stop();", ""),
        ("horse battery staple", "setPassword(old);", ""),
        ("ask admin@example.org: room 4711", "stop();", ""),
        ("start(now);", "stop();", ""),
    ],
)
def test_a_comment_is_shown_only_if_it_is_prose_away_from_secrets(comment, code, expected):
    slot, _ = slot_of_log(f"void f() {{\n // {comment}\n {HERE}\n {code}\n }}")
    assert remark(slot) == expected


def test_an_object_that_may_print_anything_is_not_offered():
    given = "Deployment deployment, Object extra, Object limit, Duration delay"
    member = f"void f({given}) {{ try {{ go(deployment.toString(), Long.parseLong(limit.toString())); }}"
    assert set(offered(f"{member} catch (Exception e) {{ {HERE} }} }}")) == {"limit", "delay"}

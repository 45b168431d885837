import pytest
from core_support import slot_of_log

from lance_cli.propose.truth import Truth

DELETING = (
    "void remove(Path archive) { BEFORE try { Files.delete(archive); } catch (IOException e) { CATCH } }"
)
SAVING = "void save(Order order) { BEFORE store.write(order); AFTER }"
FINDING = "void show(User user) { if (user != null) { THEN } else { ELSE } }"


def objection(member, place, message):
    for marker in ("BEFORE", "AFTER", "CATCH", "THEN", "ELSE"):
        member = member.replace(marker, f"log.info({message});" if marker == place else "")
    slot, statement = slot_of_log(member)
    return Truth(slot, []).objection(statement)


@pytest.mark.parametrize(
    ("member", "place", "message"),
    [
        (DELETING, "CATCH", '"Failed to delete archive {}", archive, e'),
        (DELETING, "BEFORE", '"Deleting {}", archive'),
        (SAVING, "AFTER", '"Successfully saved order {}", order'),
        (FINDING, "ELSE", '"User not found"'),
        (FINDING, "THEN", '"Found user {}", user'),
    ],
)
def test_accepts_what_the_code_shows(member, place, message):
    assert objection(member, place, message) is None


@pytest.mark.parametrize(
    ("member", "place", "message", "cause"),
    [
        (DELETING, "CATCH", '"Failed to delete the certificate", e', "not there"),
        (DELETING, "CATCH", '"Failed to archive {}", archive, e', "action"),
        (DELETING, "CATCH", '"Successfully deleted {}", archive', "success"),
        (SAVING, "AFTER", '"Failed to save order {}", order', "failure"),
        (SAVING, "BEFORE", '"No order found"', "failure"),
        (SAVING, "BEFORE", '"Saved order {}", order', "tense"),
        (SAVING, "BEFORE", '"Order write finished"', "too early"),
        (FINDING, "THEN", '"User not found"', "opposite"),
        (FINDING, "ELSE", '"Found user"', "opposite"),
    ],
)
def test_objects_to_what_is_fluent_and_false(member, place, message, cause):
    assert cause in objection(member, place, message)

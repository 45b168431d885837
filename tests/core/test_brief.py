from core_support import PATH, java_class, project_of

from lance_cli.java.outline import outline
from lance_cli.java.slots import slots_of
from lance_cli.propose.brief import Brief
from lance_cli.propose.habits import Habits
from lance_cli.propose.model import DEFAULT_MODEL, Model
from lance_cli.propose.situation import situation

MEMBERS = """
void ship(String parcelId, String password) {
    log.debug("Packing {}", parcelId);
    pack(parcelId);
    // hand over to the courier
    send(parcelId, "Left the Depot");
}
void refund(String invoice) {
    pack(invoice);
    log.info("Refunding invoice {} now", invoice);
    send(invoice);
}
"""


def source():
    project = project_of(java_class(MEMBERS))
    method, habits = outline(project.unit(PATH))[0], Habits(project)
    slot = slots_of(method)[1]
    exemplars = habits.index.nearest(situation(slot.block, slot.gap), PATH, habits.digests[PATH].sites, 8)
    return Brief(slot, exemplars, method.logs, Model(DEFAULT_MODEL).placer).source("info")


def test_the_writer_sees_the_level_the_code_around_and_the_projects_examples():
    assert source().startswith("info store: ship | in method | pack parcel id @ send parcel id")
    assert "Refunding invoice { invoice} now" in source()


def test_only_values_that_may_be_logged_are_offered():
    assert "| { parcel id #" in source()

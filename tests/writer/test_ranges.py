"""A range of dependencies is spelled out once it would mean other stories."""

import pytest

from tests.compiler.samples import FORMS, written
from tests.writer.helpers import op, patched

ADD = op("add_story", title="Water", epic="1")


def backlog(form, needs):
    first = written(form, ("G-1", 1, "todo"), ("G-2", 1, "todo"))
    second = written(form, ("G-3", 1, "todo"), ("G-4", 1, "todo"), ("G-5", 1, "todo", needs))
    return f"## Epic 1: Beds\n\n{first}## Epic 2: Pond\n\n{second}"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("needs", "ops", "spelled"),
    [
        ("G-2 to G-4 (for the soil)", [ADD], "G-2, G-3, G-4 (for the soil)"),
        ("G-2..G-3", [ADD], "G-2, G-3"),
        ("G-2 to G-4", [op("move", "G-1", after="G-3")], "G-2, G-3, G-4"),
        ("G-2 to G-4", [op("move", "G-3", after="G-5")], "G-2, G-3, G-4"),
        ("G-2 to G-4", [ADD, op("add_dependency", "G-5", on="G-1")], "G-2, G-3, G-4, G-1"),
        ("G-2 to G-4", [op("add_epic", title="Shed", id="9", after="1"), ADD | {"epic": "9"}], "G-2, G-3, G-4"),
        ("G-2 to G-4 (for the soil)", [op("remove", "G-3")], "G-2, G-4 (for the soil)"),
        ("G-2 to G-3", [op("split", "G-2", into=[{"title": "Dig"}, {"title": "Sow"}])], "G-2a, G-2b, G-3"),
        ("G-3 to G-4", [ADD], "G-3 to G-4"),
        ("G-1 to G-2", [ADD], "G-1 to G-2"),
    ],
)
def test_a_range_keeps_its_meaning(form, needs, ops, spelled):
    assert f" {spelled}\n" in patched(backlog(form, needs), *ops).replace(" |\n", "\n")


def test_a_new_epic_stays_out_of_a_range_of_epics():
    text = (
        "".join(f"## E{n}: Bed {n}\n\n- [ ] G-{n} Dig\n\n" for n in (1, 2))
        + "## E3: Pond\n\n**Depends on:** E1 to E2\n"
    )
    assert "**Depends on:** E1, E2\n" in patched(text, op("add_epic", title="Shed", after="E1"))

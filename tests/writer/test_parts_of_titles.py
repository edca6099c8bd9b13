"""Without ids, a story goes by any part of its title that no other has."""

import contextlib

import pytest

from compiler.lookup import story_named
from grammar.errors import RefusedError
from tests.compiler.samples import stories
from tests.writer.helpers import compiled, op, patched

TEXT = (
    "## Gate\n\n- [ ] Paint\n- [ ] Paint the **old** fence\n- [ ] Oil the gate hinges\n\n## Beds\n\n- [ ] Sow beans\n"
)
PARTS = [{"title": "Sand"}, {"title": "Paint twice"}]


@pytest.mark.parametrize(("name", "line"), [("OLD FENCE", 4), ("hinge", 5), ("paint", 3)])
def test_a_part_names_a_story_and_a_whole_title_comes_first(name, line):
    assert story_named(compiled(TEXT), name).span.line == line
    assert patched(TEXT, op("set_status", name, status="done")).splitlines()[line - 1].startswith("- [x]")


def test_several_matches_are_listed():
    with pytest.raises(RefusedError, match=r"fence.*:4.*hinges.*:5"):
        patched(TEXT, op("remove", "the"))


def test_a_dependency_gets_the_whole_title_and_an_epic_outranks_a_part():
    after = patched(TEXT, op("add_dependency", "beans", on="hinge"), op("add_dependency", "beans", on="gate"))
    assert stories(after, "depends_on")[-1] == (("Oil the gate hinges", "Gate"),)


@pytest.mark.parametrize("name", ["Dig", "G-9", "--"])
def test_a_story_with_an_id_and_a_mistyped_id_are_not_found_by_part(name):
    with pytest.raises(RefusedError, match="there is no story"):
        patched("- [ ] G-1: Dig deep\n- [ ] Ask about G-9 --soon\n", op("remove", name))


@pytest.mark.parametrize(
    "ops",
    [
        [op("remove", "Paint")],
        [op("remove", "hinge")],
        [op("set_title", "Paint", title="Varnish")],
        [op("set_title", "Paint", title="Paint it red")],
        [op("set_points", "Paint", points=2), op("set_title", "Paint", title="Varnish")],
        [op("split", "Paint", into=PARTS)],
        [op("split", "beans", into=[{"title": "Buy beans"}, {"title": "Water"}])],
        [
            op("set_points", "beans", points=2),
            op("split", "beans", into=[{"title": "Buy beans", "points": 1}, PARTS[0]]),
        ],
        [op("remove", "beans"), op("add_story", title="Pick beans")],
        [op("set_status", "beans", status="done"), op("add_story", title="Pick beans")],
        [op("add_story", title="Sow")],
    ],
)
def test_a_second_time_changes_nothing(ops):
    once = twice = patched(TEXT, *ops)
    with contextlib.suppress(RefusedError):
        twice = patched(once, *ops)
    assert TEXT != once == twice


def test_a_name_is_retired_only_if_it_would_pass_on_and_can_be_a_title_again():
    assert "retired" not in patched(TEXT, op("remove", "hinge"))
    again = patched(patched(TEXT, op("remove", "Paint")), op("add_story", title="Paint"))
    assert again.endswith('- [ ] Paint\n\n<!-- backlogc: retired "paint" -->\n')
    assert ("Paint",) not in stories(patched(again, op("remove", "Paint")), "title")


def test_a_name_does_not_pass_on_within_a_patch():
    with pytest.raises(RefusedError, match="there is no story Paint"):
        patched(TEXT, op("remove", "Paint"), op("set_status", "Paint", status="done"))


def test_a_part_cannot_also_be_a_new_title():
    with pytest.raises(RefusedError, match="whole title of another story"):
        patched(TEXT, op("set_status", "beans", status="done"), op("add_story", title="Beans"))

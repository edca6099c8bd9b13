"""Faults that comparable tools have, in each of the three forms."""

import pytest

from compiler.lint import lint
from compiler.next_work import Schedule
from tests.compiler.samples import FORMS, compiled, fixed, rules, stories, written, wrong_figures

pytestmark = pytest.mark.parametrize("form", FORMS)
THREE_OF_FOUR = [("1.1", 3, "done"), ("1.2", 3, "done"), ("1.3", 3, "done"), ("1.4", 2, "todo")]


def test_split_ids_are_all_counted_in_order(form):
    ids = ("4.1", "4.2a", "4.2b", "4.3")
    backlog = compiled("## Epic 4: Cart (8 pts)\n\n" + written(form, *[(name, 2, "todo") for name in ids]))
    assert Schedule(backlog).next_work().stories == ids
    assert lint(backlog) == []


def test_an_unknown_status_is_reported_and_not_done(form):
    rows = written(form, ("1.1", 1, "done"), ("1.2", 1, "simmering"), ("1.3", 1, "[?]"))
    text = "## Epic 1: Cart (1/3 done)\n\n" + rows
    assert stories(text, "status") == [("done",), ("unknown",), ("unknown",)]
    assert rules(text) == ["unknown-status"] * 2


@pytest.mark.parametrize("fence", ["```", "~~~"])
def test_a_story_in_a_fence_is_none(form, fence):
    sample = f"{fence}\n### Story 9.9: Demo\n{written(form, ('9.9', 5, 'todo'))}{fence}\n"
    text = "## Epic 1: Cart (2 pts)\n\n" + written(form, ("1.1", 2, "todo")) + sample
    assert stories(text, "id") == [("1.1",)]
    assert rules(text) == []


@pytest.mark.parametrize(
    "layout",
    [
        "## Epic 1: Cart ({})\n\n@",
        "## Epic 1: Cart\n\n{}\n\n@",
        "Progress: {}\n\n## Epic 1: Cart\n\n@",
        "## Epic 1: Cart\n\n@## Summary\n\n- Epic 1: {}\n",
        "## Summary\n\n| Epic | Progress |\n|---|---|\n| Epic 1 | {} |\n\n## Epic 1: Cart\n\n@",
    ],
)
def test_a_stale_summary_is_reported_and_fixed(form, layout):
    layout = "# Shop\n\n" + layout.replace("@", written(form, *THREE_OF_FOUR))
    stale = layout.format("4/4 done, 13 pts")
    assert wrong_figures(stale) == [(4, 3, True), (13, 11, True)]
    assert fixed(stale) == layout.format("3/4 done, 11 pts")


def test_a_cycle_through_an_epic_is_shown_whole(form):
    first, second = written(form, ("1.1", 1, "todo", "Epic 2")), written(form, ("2.1", 1, "todo", "1.1"))
    backlog = compiled(f"## Epic 1: Cart\n\n{first}## Epic 2: Pay\n\n{second}")
    assert "these wait for each other: 1.1 → epic 2 → 2.1 → 1.1" in [d.message for d in lint(backlog)]
    assert [each.reason for each in Schedule(backlog).next_work().blocked] == [
        "waits for epic 2",
        "waits for 1.1 (todo)",
    ]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.rstrip(),
        lambda text: text.replace(" 2.5", "\xa02.5"),
        lambda text: text.replace("2.5", "2,5"),
        lambda text: text.replace("Points", "POINTS").replace("done", "DONE").replace("[x]", "[X]"),
        lambda text: "---\ntitle: Shop\n---\n" + text,
        lambda text: "A line of prose.\n\n" + text,
        lambda text: text.replace("\n| ", "\n").replace(" |\n", "\n"),
    ],
)
def test_other_ways_to_save_a_file_read_the_same(form, save):
    text = save("## Epic 1: Größe\n\n" + written(form, ("1.1", 2.5, "done"), ("1.2", "?", "todo", "1.1")))
    assert stories(text, "id", "points", "status", "depends_on") == [
        ("1.1", 2.5, "done", ()),
        ("1.2", None, "todo", ("1.1",)),
    ]
    assert compiled(text).model.epics[0].title == "Größe"
    assert rules(text) == []

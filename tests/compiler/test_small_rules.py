"""One case for each small rule of reading, which is read otherwise without it."""

import pytest

from tests.compiler.samples import compiled, rules, stories

TABLE = "| ID | Story | Points |\n|-|-|-|\n| G-1 | Dig | 3 |\n| G-2 | Sow | 2 |\n\n"


def epics(text):
    return [epic.id for epic in compiled(text).model.epics]


def test_an_id_under_an_unlike_title_is_another_story():
    text = TABLE + "### G-1: Water\n\n**Points:** 3\n"
    assert stories(text, "title") == [("Dig",), ("Sow",), ("Water",)]


def test_a_title_that_a_list_repeats_is_one_story():
    text = "| Story | Points |\n|-|-|\n| Dig | 3 |\n| Sow | 2 |\n\n## Sprint 1\n\n- [ ] Dig (3 pts)\n"
    assert stories(text, "title") == [("Dig",), ("Sow",)]


def test_a_heading_may_explain_its_priority():
    text = "## P0: before the frost\n\n- [ ] Dig\n\n## High beds\n\n- [ ] Sow\n"
    assert stories(text, "priority") == [("P0",), (None,)]


@pytest.mark.parametrize(("neighbour", "status"), [("To do", "wip"), ("Beds", "todo")])
def test_a_heading_is_a_column_only_beside_another(neighbour, status):
    assert stories(f"## {neighbour}\n\n- [ ] Dig\n\n## Testing\n\n- [ ] Soil\n", "status")[-1] == (status,)


def test_an_epic_that_an_aside_names_is_none():
    assert epics(f"## Epic 1: Beds\n\n{TABLE}## Notes\n\n### Epic 9: Pond\n\nNot this year.\n") == ["1"]


@pytest.mark.parametrize(("heading", "status"), [("Legend", "blocked"), ("Key features", "unknown")])
def test_a_heading_announces_a_legend(heading, status):
    text = f"## {heading}\n\n- 🐌 blocked\n\n## Beds\n\n| ID | Story | Status |\n|-|-|-|\n| G-1 | Dig | 🐌 |\n"
    assert stories(text, "status") == [(status,)]


def test_a_table_of_marks_is_a_legend():
    text = "| | |\n|-|-|\n| ✅ | Ready |\n| 🏁 | Done |\n\n| ID | Story | Status |\n|-|-|-|\n| G-1 | Dig | ✅ |\n"
    assert stories(text, "status") == [("todo",)]


def test_a_bare_item_groups_the_boxes_under_it():
    text = "- Beds\n  - [ ] Dig\n- Pond\n  - [ ] Line\n"
    assert stories(text, "title", "epic") == [("Dig", "Beds"), ("Line", "Pond")]


def test_a_column_that_lists_stories_holds_no_titles():
    text = TABLE + "| Sprint | Stories | Points |\n|-|-|-|\n| 1 | G-1, G-2 | 5 |\n"
    (_, sprints) = compiled(text).documents["b.md"].columns.values()
    assert "title" not in sprints.of


@pytest.mark.parametrize(("header", "done", "open_"), [("Done", "x", ""), ("Progress", "Done", "To do")])
def test_cells_tell_a_column_of_statuses(header, done, open_):
    text = f"| ID | Story | {header} |\n|-|-|-|\n| G-1 | Dig | {done} |\n| G-2 | Sow | {open_} |\n"
    assert stories(text, "status") == [("done",), ("todo",)]


def test_a_table_with_ids_of_epics_is_the_summary():
    text = f"| ID | Title | Points |\n|-|-|-|\n| E1 | Beds | 5 |\n\n## E1: Beds\n\n{TABLE}"
    assert len(compiled(text).model.summary) == 1


def test_a_priority_leads_a_heading_whatever_it_ends_in():
    assert stories("## P0: Launch blockers\n\n- [ ] Dig\n\n## P1\n\n- [ ] Sow\n", "title") == [("Dig",), ("Sow",)]


def test_a_column_may_hold_stories_among_other_things():
    text = "| Code | Stories / Risks | Points |\n|-|-|-|\n| G-1 | Dig | 3 |\n| G-2 | Sow | 2 |\n"
    assert stories(text, "title") == [("Dig",), ("Sow",)]


def test_a_rank_beside_an_id_is_no_second_id():
    order = "| Order | Story |\n|-|-|\n| 1 | 0.2 Sow |\n| 2 | 0.1 Dig |\n"
    text = f"### Story 0.1: Dig\n\n**Points:** 3\n\n### Story 0.2: Sow\n\n**Points:** 2\n\n## Order\n\n{order}"
    assert stories(text, "id") == [("0.1",), ("0.2",)]


def test_a_mark_inside_a_box_is_that_mark():
    assert stories("- [✅] Cart\n- [ ] Pay\n", "status") == [("done",), ("todo",)]


def test_a_status_may_have_a_version_after_it():
    assert stories("### W1. Import - ✅ FIXED (v1.2.1)\n", "title", "status") == [("Import", "done")]


def test_a_count_of_a_priority_that_no_story_has_is_no_figure():
    assert rules("- [x] T-1 Cart\n- [x] T-2 Pay\n- [x] T-3 Ship\n\nCompleted: 2 of 2 essential tasks\n") == []

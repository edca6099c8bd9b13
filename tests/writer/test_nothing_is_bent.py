"""A write keeps every value as it was given, and what other programs need of a line."""

import pytest

from compiler.lint import lint
from compiler.next_work import Schedule
from tests.writer.helpers import compiled, op, patched, story

FORMS = {
    "heading": "### S-1: Saw\n**Points:** 2\n\n### S-2: Nail\n**Points:** 3\n",
    "told heading": "### S-1: Saw\n**Points:** 2\n\nOld.\n\n```\nold\n```\n\nOlder.\n\n### S-2: Nail\n**Points:** 3\n",
    "checklist": "- [ ] S-1: Saw\n- [ ] S-2: Nail\n",
    "told checklist": "1. [ ] S-1: Saw\n   ```\n   old\n   ```\n2. [ ] S-2: Nail\n",
    "remarked checklist": "- [ ] S-1: **Saw** - by hand\n\n  Old.\n- [ ] S-2: Nail\n",
    "quoted checklist": "> - [ ] S-1: Saw\n> - [ ] S-2: Nail\n",
    "table": "| ID | Story | Pts | Description |\n|---|---|---|---|\n| S-1 | Saw | 2 | Old |\n",
}
TEXTS = [
    "Run:\n\n```make\nall:\n\tcc  -o a | tee log  \n\n\n# Status: done\n- [ ] S-9: no\n```\n\nThen rest.",
    "~~~\n  a\n~~~",
    "Like so:\n\n    if a:\n        b()\n\n    c()\n\n\nDone.",
    "- one\n  - two\n\nStatus: odd\n````md\n```\nx\n```\n````",
    "```\nnever closed\n  at all",
]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("form", FORMS)
def test_a_description_reads_back_as_given(form, text):
    after = patched(FORMS[form], op("set_description", "S-1", description=text))
    assert story(after, "S-1").description == text
    assert story(patched(after, op("set_description", "S-1", description="Short.")), "S-1").description == "Short."
    assert (
        story(
            patched(FORMS[form], op("add_story", title="New", description=text)), "S-" + "32"[form == "table"]
        ).description
        == text
    )


def test_a_new_field_between_two_paragraphs_leaves_the_description_alone():
    text = "- [ ] S-1: Saw\n  by hand\n\n  And sand.\n- [ ] S-2: Nail\n  - **Points:** 2\n"
    assert story(patched(text, op("set_points", "S-1", points=1)), "S-1").description == "by hand\n\nAnd sand."


def test_code_is_written_as_code():
    assert f"\n\n{TEXTS[0]}\n\n" in patched(FORMS["heading"], op("set_description", "S-1", description=TEXTS[0]))


@pytest.mark.parametrize("value", ["Bo | Crew: North", "Bo, Status: done", "Bo · **Points:** 9", "**Bo**", "Bo ^a1"])
@pytest.mark.parametrize("form", ["heading", "checklist"])
def test_a_value_that_holds_a_separator_stays_one(form, value):
    assert story(patched(FORMS[form], op("add_story", title="New", fields={"Fitter": value})), "S-3").fields == {
        "Fitter": value
    }


TABLES = """## Epic 1: Hall

| ID | Story |  Pts |
|---|---|---|
| S-1 | Sweep | 1 |

## Epic 2: Roof

| ID | Story | Pts | Status | Priority | Depends on |
|---|---|---|---|---|---|
| S-2 | Saw | 2 | Done | Low | - |
| S-3 | Nail | 3 | On hold | High | S-2 |
"""


def test_a_moved_row_keeps_the_values_that_have_no_column_and_can_go_back():
    moved = patched(TABLES, op("move", "S-3", epic="1"))
    assert "| S-3 | Nail <!-- Status: On hold --> <!-- Priority: High --> <!-- Depends on: S-2 --> | 3 |" in moved
    assert (story(moved, "S-3").status, story(moved, "S-3").depends_on) == (story(TABLES, "S-3").status, ("S-2",))
    assert story(patched(moved, op("set_status", "S-3", status="done")), "S-3").status == "done"
    assert "<!--" not in patched(moved, op("move", "S-3", epic="2"))


def test_a_column_of_the_users_own_is_filled_again_on_the_way_back():
    text = TABLES.replace("Priority", "Crew")
    assert story(patched(patched(text, op("move", "S-3", epic="1")), op("move", "S-3", epic="2")), "S-3").fields == {
        "Crew": "High"
    }


def test_a_row_that_a_heading_ranks_takes_the_rank_of_its_new_place():
    table = "## {} have\n\n| ID | Story | Pts |\n|---|---|---|\n| {} | Saw | 1 |\n\n"
    moved = patched(table.format("Must", "S-1") + table.format("Could", "S-2"), op("move", "S-1", after="S-2"))
    assert story(moved, "S-1").priority == story(moved, "S-2").priority


DONE_EPIC = {
    "table": "## Epic 1: Hall (Done)\n\n| ID | Story | Pts |\n|---|---|---|\n| S-1 | Sweep | 1 |\n\n"
    "## Epic 2: Roof\n\n| ID | Story | Pts |\n|---|---|---|\n| S-2 | Saw | 2 |\n",
    "heading": "## Epic 1: Hall\n**Status:** Done\n\n### S-1: Sweep\n**Points:** 1\n\n"
    "## Epic 2: Roof\n\n### S-2: Saw\n**Points:** 2\n",
}


@pytest.mark.parametrize("form", DONE_EPIC)
def test_a_finished_epic_finishes_only_the_stories_that_it_had(form):
    text = DONE_EPIC[form]
    assert [each.status for each in compiled(text).model.stories] == ["done", None]
    assert story(patched(text, op("move", "S-1", epic="2")), "S-1").status == "done"
    assert story(patched(text, op("move", "S-2", epic="1")), "S-2").is_open
    assert Schedule(compiled(patched(text, op("add_story", title="Mop", epic="1")))).next_work().stories == ("S-3",)


def test_an_epic_in_progress_says_nothing_of_its_stories():
    assert story(DONE_EPIC["heading"].replace("Done", "In progress"), "S-1").status is None


@pytest.mark.parametrize("status", ["wip", "blocked", "parked", "dropped"])
def test_plain_boxes_stay_plain(status):
    text = "- [x] S-1: Saw\n- [ ] S-2: Nail\n"
    after = patched(text, op("set_status", "S-2", status=status), op("add_story", title="Tile", status=status))
    assert [line[:6] for line in after.splitlines()] == ["- [x] ", "- [ ] ", "- [ ] "]
    assert [each.status for each in compiled(after).model.stories] == ["done", status, status]
    assert patched(after, op("set_status", "S-2", status="todo")).startswith(text)
    assert patched(after, op("set_status", "S-2", status="done")).startswith(text.replace("[ ]", "[x]"))


def test_a_file_with_other_marks_gets_more():
    assert "- [!] S-2" in patched("- [~] S-1: Saw\n- [ ] S-2: Nail\n", op("set_status", "S-2", status="blocked"))


@pytest.mark.parametrize(
    "tail",
    [
        " ^k3x9",
        " 🆔 saw1 ⏫ 📅 2027-04-09 #wood ^k3",
        " [due:: 2027-04-09]",
        " <!-- x -->",
        "  ",
        "\\",
        " @{2027-04-09}",
    ],
)
def test_what_must_end_a_line_still_does(tail):
    ops = op("set_title", "S-1", title="Cut"), op("set_points", "S-1", points=2), op("set_status", "S-1", status="wip")
    first, second = patched(f"- [ ] S-1: Saw{tail}\n", *ops, op("add_story", title="Nail")).splitlines()
    assert first == f"- [ ] S-1: Cut (In progress) (2 pts){tail}"
    assert second.rstrip() == "- [ ] S-2: Nail"


def test_a_new_title_may_bring_its_own_signs():
    adding = op("add_story", title="Nail 📅 2027-04-09")
    after = patched("- [ ] Saw\n", adding)
    assert after == patched(after, adding) == "- [ ] Saw\n- [ ] Nail 📅 2027-04-09\n"


def test_a_priority_that_holds_a_separator_is_no_tag():
    after = patched(FORMS["checklist"], op("set_priority", "S-1", priority="High, done"))
    assert (story(after, "S-1").priority, story(after, "S-1").status) == ("High, done", "todo")


def test_what_must_start_a_title_still_does():
    text = "- [ ]* T001 [P] [US2] Saw\n"
    assert patched(text, op("set_title", "T001", title="Cut")) == text.replace("Saw", "Cut")
    parts = patched(text, op("split", "T001", into=[{"title": "Mark"}, {"title": "Cut"}]))
    assert [each.title for each in compiled(parts).model.stories] == ["[P] [US2] Mark", "[P] [US2] Cut"]
    assert parts.count("- [ ]* ") == 2
    assert patched(text, op("add_story", title="Nail")) == text + "- [ ] T002 Nail\n"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("- [x] S-1: Saw\n  - [x] Mark\n  - [ ] Cut\n", [3]),
        ("- [x] S-1: Saw (2 pts)\n  - [x] Mark\n  - [ ] Cut\n", [3]),
        ("- [x] S-1: Saw (2 pts)\n  - [ ] The cut is clean\n", []),
        ("### Story 1.1: Saw\n**Status:** Done\n\n- [ ] 1.1.1 Cut\n", [4]),
        ("### Story 1.1: Saw\n**Status:** Done\n\n- [ ] The cut is clean\n", []),
        ("- [x] S-1: Saw\n  - [ ]* Sand\n- [ ] S-2: Nail\n  - [ ] Buy nails\n", []),
    ],
)
def test_an_open_sub_task_under_a_finished_story_is_reported(text, lines):
    assert [each.line for each in lint(compiled(text)) if each.rule == "open-subtask"] == lines


NEEDS = (
    "### S-1: Saw\n**Points:** 1\n\n### S-2: Nail\n**Points:** 1\n\n### S-3: Tile\n**Points:** 1\n\n{}\n\n- {}\n- S-1\n"
)


@pytest.mark.parametrize(
    "item", ["**Story:** S-2 (for the battens)", "Task: S-2", "**S-2:** nails", "**Requires:** S-2"]
)
@pytest.mark.parametrize("opener", ["#### Dependencies", "**Dependencies:**"])
def test_a_labelled_item_in_a_list_of_dependencies_is_one(opener, item):
    assert story(NEEDS.format(opener, item), "S-3").depends_on == ("S-2", "S-1")


def test_a_label_that_gives_no_direction_is_reported_and_not_guessed():
    backlog = compiled(NEEDS.format("#### Dependencies", "**Internal:** S-2"))
    assert backlog.model.stories[2].depends_on == ("S-1",)
    assert [(each.rule, each.line) for each in lint(backlog)] == [("unread-dependency", 12)]


def test_a_mark_before_a_last_aside_is_the_status():
    before = "### Story 1.1 — Pay ✅ (PR #2)\n\n### Story 1.2 — Ship 🚧 (by mail)\n"
    after = patched(before, op("set_status", "1.1", status="done"), op("set_status", "1.2", status="done"))
    assert after == before.replace("🚧", "✅")

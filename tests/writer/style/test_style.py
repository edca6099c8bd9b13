"""New text looks as its neighbours do."""

import pytest

from compiler.lint import lint
from grammar.errors import RefusedError
from tests.strategies import FORMS, sample
from tests.writer.helpers import op, patched, rewritten, story

BOARD = (
    "## To do\n\n* [ ] K-1 Sign up `3 pts`\n* [ ] K-2 Log in `1 pt`\n\n## Doing\n\n## Done\n\n* [x] K-3 Pay `2 pts`\n"
)
TABLE_BOARD = """\
## To do

| ID | Story | Owner |
|---|---|---|
| [K-1](k1.md) | Sign up | Ops |
| K-2 | Log in | - |

## Done

| ID | Story |
|---|---|
| K-3 | Pay |
"""
EPIC_ROWS = """\
| ID | Title | Pts |
|---|---|---|
| **Epic 1: Accounts** | | |
| A-1 | Sign up | 3 |
| **Epic 2: Shop** | | |
| A-2 | Pay | 2 |
| **Total** | | **5** |
"""
EPIC_COLUMN = """\
ID  | Title   | Epic     | Pts
----|---------|----------|----:
A-1 | Sign up | Accounts |   3
A-2 | Log in  | Accounts |   5
A-3 | Pay     | Shop     |   2
"""
NUMBERED = "## Accounts\n\n1. [x] Sign up (3 pts)\n2. [ ] Log in (5 pts)\n\n## Shop\n\n1. [ ] Pay (1 pt)\n"
INLINE_FIELDS = (
    "## S-1: Sign up\n**Points**: 3 | **Priority**: High\n\n## S-2: Pay\n**Points**: 2 | **Priority**: Low\n"
)
FIELD_ROWS = "## US-1: Pay\n\n| Field | Value |\n|---|---|\n| **Points** | 3 |\n| **Status** | Done |\n\nBy card.\n"
FIELD_COLUMNS = "## US-1: Pay\n\n| Points | Status | Owner |\n|---|---|---|\n| 3 | Done | Ops |\n"
FRENCH = "| ID | Titre | Priorité | Statut |\n|---|---|---|---|\n| US-1 | Payer | Haute | À faire |\n"
MARKS = "| ID | Story | Status |\n|---|---|---|\n| **A-01** | Sign up | ✅ Done |\n| **A-02** | Pay | ⬜ To Do |\n"
NEW_EPIC = [op("add_epic", title="Billing"), op("add_story", title="Send bills", epic="Billing", points=1)]

CASES = {
    "board": (BOARD, [op("set_status", "K-1", status="wip"), op("set_status", "K-2", status="done")]),
    "board, new story": (BOARD, [op("add_story", title="Log out", points=1), op("set_points", "K-2", points=2)]),
    "board of unlike tables": (TABLE_BOARD, [op("set_status", "K-1", status="done")]),
    "epics as rows": (EPIC_ROWS, [*NEW_EPIC, op("add_story", title="Log in", epic="Accounts")]),
    "epics as rows, reordered": (EPIC_ROWS, [op("reorder_epics", order=["2"])]),
    "epics as a column": (EPIC_COLUMN, [*NEW_EPIC, op("move", "A-1", epic="Shop")]),
    "a new column": (EPIC_COLUMN, [op("add_field", field="status"), op("set_status", "A-1", status="done")]),
    "criteria under a table": (
        EPIC_ROWS,
        [op("add_criterion", "A-1", text="Is quick"), op("add_note", "A-1", text="Ok")],
    ),
    "numbered list": (
        NUMBERED,
        [*NEW_EPIC, op("move", "Pay", epic="Accounts"), op("set_priority", "Log in", priority="P1")],
    ),
    "new ids": (NUMBERED, [op("add_dependency", "Pay", on="Log in"), op("assign_ids", prefix="APP")]),
    "fields on one line": (
        INLINE_FIELDS,
        [op("set_status", "S-1", status="done"), op("add_story", title="Go", points=1, priority="medium")],
    ),
    "fields as rows": (
        FIELD_ROWS,
        [op("set_priority", "US-1", priority="High"), op("add_story", title="Go", points=1)],
    ),
    "fields as columns": (FIELD_COLUMNS, [op("add_story", title="Go", points=1, priority="High")]),
    "language": (FRENCH, [op("set_status", "US-1", status="done"), op("add_story", title="Partir", status="wip")]),
    "marks": (MARKS, [op("set_status", "A-02", status="wip"), op("add_story", title="Go", status="blocked")]),
    "an empty file": ("# Backlog\n", NEW_EPIC),
}
EVERYDAY = [
    op("add_story", title="Log out", epic="E1", points=1, priority="low", criteria=["It ends the session"]),
    op("split", "US-03", into=[{"title": "Add an item", "points": 5}, {"title": "Drop an item", "points": 1}]),
    op("remove", "US-01"),
    *NEW_EPIC,
]
CASES |= {form: (sample(form, fancy=True).text, EVERYDAY) for form in FORMS}


@pytest.mark.parametrize("case", CASES)
def test_diff(case, snapshot):
    before, ops = CASES[case]
    rewrite = rewritten(before, *ops)
    assert rewrite.readable_diff == snapshot
    assert not [each for each in lint(rewrite.after) if each.severity == "error"]


def test_a_split_keeps_all_that_stood_under_the_story():
    under = "\n\n**Points:** 5\n\n#### Design\n\n```sql\nselect 1;\n```\n"
    halves = [{"title": "Read", "points": 5}, {"title": "Write", "points": 2}]
    assert patched(f"### US-1: Store{under}", op("split", "US-1", into=halves)).startswith(f"### US-1a: Read{under}")


@pytest.mark.parametrize(
    ("change", "field"),
    [
        (op("set_points", "K-2", points=3), "points"),
        (op("set_priority", "K-2", priority="High"), "priority"),
        (op("set_status", "K-2", status="blocked"), "status"),
        (op("add_dependency", "K-2", on="K-3"), "depends_on"),
        (op("set_description", "K-2", description="With a password."), "description"),
    ],
)
def test_a_refusal_gives_the_command_that_makes_room(change, field):
    with pytest.raises(RefusedError, match="K-2 has no place for its") as refusal:
        patched(TABLE_BOARD, change)
    assert refusal.value.hint == f"backlogc add-field {field} -b backlog.md"

    widened = patched(TABLE_BOARD, op("add_field", field=field))
    assert getattr(story(patched(widened, change), "K-2"), field) != getattr(story(widened, "K-2"), field)


def test_a_new_epic_does_not_land_among_the_parked_ones():
    before = "## Now\n\n### E1: Shop\n\n- [ ] A-1 Pay\n\n## Icebox\n\n### E2: Games\n\n- [ ] A-2 Play\n"
    after = patched(before, *NEW_EPIC)
    assert after.index("Billing") < after.index("Icebox")


def test_a_story_added_to_a_parked_epic_is_parked():
    before = "## E1: Shop\n\n- [ ] A-1 Pay\n\n## Icebox\n\n### E2: Games\n\n- [ ] A-2 Play\n"
    after = patched(before, op("add_story", title="Win", epic="E2"))
    assert (after, story(after, "A-3").status) == (before + "- [ ] A-3 Win\n", "parked")


def test_a_number_in_a_new_epics_title_is_not_taken_for_a_figure():
    assert "— Top 10 stories (0 pts)" in patched(sample("table").text, op("add_epic", title="Top 10 stories"))


def test_a_text_that_would_not_read_back_is_refused(monkeypatch):
    monkeypatch.setattr("compiler.markdown.escape.inline", lambda text, caution: text)
    with pytest.raises(RefusedError, match="cannot be written safely"):
        patched(BOARD, op("set_title", "K-1", title="Sign up (done)"), op("set_points", "K-1", points=2))


@pytest.mark.parametrize(("whole", "points", "expected"), [(2, 2, "(0/1)"), (8, 7, "(0/7)"), (8, 20, "(0/20)")])
def test_a_new_epics_fraction_counts_what_its_neighbours_does(whole, points, expected):
    text = f"## Epic 1: Cart (0/{whole})\n\n- [ ] T-10 Fill it (3 pts)\n- [ ] T-11 Pay (5 pts)\n"
    ops = (op("add_epic", title="Extra"), op("add_story", epic="Extra", title="One", points=points))
    assert f"## Epic 2: Extra {expected}" in patched(text, *ops)


@pytest.mark.parametrize(("before", "after"), [("(0/8)", "(3/8)"), ("(0/2)", "(1/2)")])
def test_both_halves_of_a_fraction_count_the_same(before, after):
    text = f"## Epic 1: Cart {before}\n\n- [ ] T-10 Fill it (3 pts)\n- [ ] T-11 Pay (5 pts)\n"
    assert f"Cart {after}" in patched(text, op("set_status", "T-10", status="done"))


@pytest.mark.parametrize(("status", "headline"), [("todo", "Cart"), ("wip", "Cart 🔄")])
def test_a_mark_that_repeats_the_status_field_follows_it(status, headline):
    after = patched("### US-1: Cart ✅\n\n**Status:** Done\n", op("set_status", "US-1", status=status))
    assert after.startswith(f"### US-1: {headline}\n")


def test_a_status_that_no_story_has_yet_takes_the_legends_words():
    legend = "Legend: 🔴 Not Started, 🟢 Completed\n\n"
    text = legend + "| ID | Story | Status |\n|---|---|---|\n| US-1 | A | 🔴 Not Started |\n"
    assert "| US-1 | A | 🟢 Completed |" in patched(text, op("set_status", "US-1", status="done"))


def test_a_new_field_joins_the_table_of_fields_and_criteria_keep_a_plain_label():
    fields = "| Field | Value |\n|---|---|\n| Points | 3 |\n| Status | Todo |\n"
    text = f"### US-1: Cart\n\n{fields}\nAcceptance Criteria:\n- It fills\n"
    after = patched(text, op("add_story", title="Pay", points=3, depends_on=["US-1"], criteria=["It pays"]))
    assert after.endswith(f"### US-2: Pay\n\n{fields}| Depends on | US-1 |\n\nAcceptance Criteria:\n- It pays\n")

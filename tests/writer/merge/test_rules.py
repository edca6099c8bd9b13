"""What merges by itself and what a person must decide, case by case, without git."""

import pytest

from tests.writer.helpers import compiled, op, patched
from writer.merge.three_way import merge

HEADER = "| ID | Story | Pts | Depends on | Status |\n|---|---|---|---|---|\n"
CART, PAY, SHIP = (f"| S-{n} | {title} | 1 | - | To do |\n" for n, title in enumerate(("Cart", "Pay", "Ship"), 1))
TABLES = (
    f"# Shop\n\nWe start in May.\n\n## E1 — Buying\n\n{HEADER}{CART}{PAY}\n## E2 — Sending\n\n{HEADER}{SHIP}\n"
    f"## E3 — Returns\n\n{HEADER}| S-4 | Refund | 1 | - | To do |\n"
)
ITEMS = "- [ ] S-1: Fill a cart (1 pts)\n- [ ] S-2: Pay (2 pts)\n"
HEADINGS = "### S-1: Cart\n\n**Points:** 1 | **Status:** To do\n\nAs a buyer, I want a cart.\n"


def merged(base, ours, theirs):
    """Each side is a text, or the operations that make it of the base."""
    sides = [side if isinstance(side, str) else patched(base, *side) for side in (ours, theirs)]
    result = merge(*map(compiled, (base, *sides)))
    assert (b"<<<<<<<" in result.data) == bool(result.conflicts)
    return result


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        (TABLES, op("set_points", "S-1", points=5), op("set_status", "S-1", status="done")),
        (ITEMS, op("set_priority", "S-1", priority="High"), op("set_status", "S-1", status="done")),
        (HEADINGS, op("set_points", "S-1", points=5), op("set_status", "S-1", status="done")),
        (HEADINGS, op("add_criterion", "S-1", text="It fills"), op("add_criterion", "S-1", text="It empties")),
        (TABLES, op("remove", "S-1"), op("remove", "S-3")),
        (TABLES, op("move", "S-1", epic="E2"), op("set_points", "S-1", points=5)),
        (TABLES, op("add_dependency", "S-2", on="S-1"), op("renumber", "S-1", id="S-9")),
        (TABLES, op("add_epic", title="Gifts", after="E1"), op("add_story", title="Tip", epic="E1")),
    ],
    ids=["cells", "a new tag", "fields", "criteria", "removals", "a move", "a new id", "an epic and a story"],
)
def test_changes_that_fit_together_give_what_one_after_the_other_would(base, ours, theirs):
    result = merged(base, [ours], [theirs])
    assert result.conflicts == []
    assert result.data.decode() == patched(patched(base, ours), theirs)


@pytest.mark.parametrize(
    ("ours", "theirs", "why"),
    [
        (op("move", "S-1", epic="E2"), op("move", "S-1", epic="E3"), "S-1: both sides changed its epic"),
        (op("remove", "S-1"), op("set_points", "S-1", points=5), "S-1: one side removed it, and the other changed it"),
        (op("remove", "S-1"), op("add_dependency", "S-3", on="S-1"), "S-3: it waits for a story that the other side"),
    ],
)
def test_changes_that_do_not_are_left_to_a_person(ours, theirs, why):
    assert [conflict[: len(why)] for conflict in merged(TABLES, [ours], [theirs]).conflicts] == [why]


def test_a_story_that_each_side_moved_elsewhere_stands_once_and_is_disputed():
    base = "".join(f"- [ ] S-{n}: Story {n}\n" for n in range(1, 8))
    result = merged(base, [op("move", "S-1", after="S-4")], [op("move", "S-1", after="S-7")])
    assert result.conflicts == ["S-1: each side moved it to another place, or one removed it"]


def test_two_texts_for_one_description_are_both_shown():
    ours, theirs = (HEADINGS.replace("a cart", wish) for wish in ("a basket", "a trolley"))
    result = merged(HEADINGS, ours, theirs)
    assert result.conflicts == ["S-1: both sides changed the same text"]
    assert b"a basket" in result.data
    assert b"a trolley" in result.data


def test_two_texts_for_one_line_of_prose_are_both_shown():
    result = merged(TABLES, TABLES.replace("May", "June"), TABLES.replace("May", "July"))
    assert b"<<<<<<< ours\n\nWe start in June.\n=======\n\nWe start in July.\n>>>>>>> theirs\n" in result.data


def test_a_new_row_that_lacks_the_other_sides_new_column_is_disputed():
    result = merged(TABLES, [op("add_field", field="priority")], [op("add_story", title="Tip", epic="E1")])
    assert result.conflicts == ["S-5: the two sides' changes do not fit together"]


def test_a_story_that_one_side_removed_stays_removed_beside_the_others_new_one():
    result = merged(ITEMS, [op("add_story", title="Tip")], [op("remove", "S-2")])
    assert [story.title for story in compiled(result.data).model.stories] == ["Fill a cart", "Tip"]
    assert result.conflicts == []


def test_two_new_stories_each_keep_the_rule_above_them():
    one, two, three, four = (f"### S-{n}: Story {n}\n\n**Points:** 1\n" for n in range(1, 5))
    base, ours, theirs, both = ("\n---\n\n".join([one, two, *added]) for added in ([], [three], [four], [three, four]))
    assert merged(base, ours, theirs).data.decode() == both


def test_their_story_gets_a_new_id_where_ours_took_the_same():
    result = merged(ITEMS, [op("add_story", title="Tip")], [op("add_story", title="Gift")])
    assert result.notes == ['S-3 is taken, so "Gift" is now S-4']
    assert result.data.decode() == ITEMS + "- [ ] S-3: Tip\n- [ ] S-4: Gift\n"

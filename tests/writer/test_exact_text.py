"""Edits whose model would be right in several ways, of which only one looks right."""

import pytest

from grammar.errors import RefusedError
from grammar.patch import Patch, Policy
from tests.writer.helpers import compiled, op, patched, rewritten
from writer.write import write


def table(header, *rows):
    ruler = "|---" * (header.count("|") + 1) + "|"
    return "".join(f"{line}\n" for line in (f"| {header} |", ruler, *(f"| {row} |" for row in rows)))


def statuses(*cells):
    return table("ID | Story | Status", *(f"S-{n} | Story {n} | {cell}" for n, cell in enumerate(cells, 1)))


@pytest.mark.parametrize(
    ("others", "old", "status", "new"),
    [
        (("✅", "Shipped", "✅ Live"), "To do", "done", "Shipped"),
        (("Shipped", "✅ Live", "✅"), "⬜", "done", "✅"),
        (("Done (May 3)",), "To do", "done", "Done"),
        (("Doing",), "To do", "wip", "Doing"),
        (("In review",), "To do", "wip", "In progress"),
    ],
)
def test_a_status_is_one_that_the_file_uses_in_that_manner_and_for_any_story(others, old, status, new):
    assert patched(statuses(old, *others), op("set_status", "S-1", status=status)) == statuses(new, *others)


def test_a_status_takes_the_word_under_which_it_is_counted():
    before, after = (f"# Plan\n\n- To do: {2 - n}\n- Delivered: {n}\n\n" for n in (0, 1))
    edited = patched(before + statuses("To do", "To do"), op("set_status", "S-1", status="done"))
    assert edited == after + statuses("Delivered", "To do")


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("- [ ] ~~S-1: Cart~~\n", op("set_status", "S-1", status="todo"), "- [ ] S-1: Cart\n"),
        ("### S-1\n\n**Points:** 1\n", op("set_title", "S-1", title="Cart"), "### S-1: Cart\n\n**Points:** 1\n"),
        (
            "- [ ] S-1: Cart\n- [ ] S-2: Pay\n\n<!-- backlogc: retired S-7 -->\n",
            op("remove", "S-2"),
            "- [ ] S-1: Cart\n\n<!-- backlogc: retired S-7 S-2 -->\n",
        ),
        (
            "### S-1: Cart\n\nAs a buyer, I want it.\n\n### S-2: Pay\n\n**Points:** 2\n",
            op("set_points", "S-1", points=1),
            "### S-1: Cart\n\n**Points:** 1\n\nAs a buyer, I want it.\n\n### S-2: Pay\n\n**Points:** 2\n",
        ),
        (
            "## E1 — Buying\n\nSoon.\n\n---\n\n## E2 — Sending\n\n### S-1: Ship\n\n**Points:** 2\n",
            op("add_story", title="Cart", epic="E1", points=1),
            "## E1 — Buying\n\nSoon.\n\n### S-2: Cart\n\n**Points:** 1\n\n---\n\n"
            "## E2 — Sending\n\n### S-1: Ship\n\n**Points:** 2\n",
        ),
        (
            "### E1 — Buying\n\n## E2 — Sending\n\n### S-1: Ship\n\n**Points:** 2\n",
            op("add_story", title="Cart", epic="E1", points=1),
            "### E1 — Buying\n\n#### S-2: Cart\n\n**Points:** 1\n\n## E2 — Sending\n\n### S-1: Ship\n\n**Points:** 2\n",
        ),
        (
            "## E1 — Buying\n\n- [ ] S-1: Cart\n\n---\n",
            op("add_epic", title="Gifts"),
            "## E1 — Buying\n\n- [ ] S-1: Cart\n\n## E2 — Gifts\n\n---\n",
        ),
        (table("Story | Pts", "Cart | 1"), op("assign_ids"), table("ID | Story | Pts", "S-001 | Cart | 1")),
        (
            "Story | Pts\n--- | ---\nCart | 1\n",
            op("assign_ids"),
            "ID | Story | Pts\n--- | --- | ---\nS-001 | Cart | 1\n",
        ),
        (
            table("ID | Story | Pts | Owner", "S-1 | Cart | 2 | web"),
            op("split", "S-1", into=[{"title": "Fill", "points": 1, "fields": {"Owner": "app"}}, {"title": "Empty"}]),
            table("ID | Story | Pts | Owner", "S-1a | Fill | 1 | app", "S-1b | Empty |  | web")
            + "\n<!-- backlogc: retired S-1 -->\n",
        ),
        (
            "- [ ] S-1: Cart\n- [ ] ~~S-2: Pay~~ — too dear\n",
            op("add_story", title="Ship"),
            "- [ ] S-1: Cart\n- [ ] ~~S-2: Pay~~ — too dear\n- [ ] S-3: Ship\n",
        ),
        (
            "- [ ] S-1: Cart\n  that lasts\n  a week\n- [ ] S-2: Pay\n  - **Points:** 2\n",
            op("set_points", "S-1", points=1),
            "- [ ] S-1: Cart\n  that lasts\n  a week\n  - **Points:** 1\n- [ ] S-2: Pay\n  - **Points:** 2\n",
        ),
        (
            "S-1: Cart\n---\n\nAs a buyer, I want it.\n",
            op("set_points", "S-1", points=1),
            "S-1: Cart\n---\n\n**Points:** 1\n\nAs a buyer, I want it.\n",
        ),
        (
            "### S-1: Cart\n\n**Points:** 1\n\n**Status:** Done\n",
            op("set_priority", "S-1", priority="High"),
            "### S-1: Cart\n\n**Points:** 1\n\n**Status:** Done\n\n**Priority:** High\n",
        ),
        (
            "### S-1: Cart\n**Points:** 1\n\n---\n\n### S-2: Pay\n**Points:** 2\n",
            op("remove", "S-2"),
            "### S-1: Cart\n**Points:** 1\n\n<!-- backlogc: retired S-2 -->\n",
        ),
        (
            "- [ ] S-1: Cart\n",
            op("add_story", title="Pay", status="done"),
            "- [ ] S-1: Cart\n- [x] S-2: Pay\n",
        ),
        (
            "# Plan\n\n## Must have\n\n- [ ] S-1: Cart\n",
            op("add_story", title="Pay"),
            "# Plan\n\n## Must have\n\n- [ ] S-1: Cart\n- [ ] S-2: Pay\n",
        ),
        (
            table("ID | Story | Pts", "S-1 | Cart | **2**"),
            op("set_points", "S-1", points=None),
            table("ID | Story | Pts", "S-1 | Cart | **?**"),
        ),
    ],
    ids=[
        "a strike-through goes with its status",
        "a title is set off from a bare id",
        "retired ids share one comment",
        "a first field stands above the description",
        "a first story stands above its epic's closing rule",
        "a first story is a level below its epic",
        "one epic's closing rule is no rule between epics",
        "ids come first",
        "ids come first without outer pipes",
        "a part may have its own cells",
        "a struck story is no model",
        "a field goes below wrapped text",
        "a field goes below an underline",
        "spaced fields stay spaced",
        "a story takes its rule along",
        "a box says the status once",
        "a heading gives the priority",
        "emphasis stays",
    ],
)
def test_the_whole_result(before, edit, after):
    assert patched(before, edit) == after


def test_a_new_summary_row_has_its_own_title_and_status_and_none_of_its_neighbours_prose():
    summary = table("Epic | Goal | Pts | Status", "E1: Buying | Sell more | 1 | Done")
    after = patched(f"{summary}\n## E1 — Buying\n\n- [x] S-1: Cart (1 pt)\n", op("add_epic", title="Gifts"))
    assert "| E1: Buying | Sell more | 1 | Done |\n| E2: Gifts |  | 0 | To do |\n" in after


def test_an_epic_without_a_heading_takes_no_note():
    with pytest.raises(RefusedError, match="epic Buying has no heading"):
        patched(table("ID | Story | Epic | Pts", "S-1 | Cart | Buying | 1"), op("add_note", epic="Buying", text="Soon"))


def test_a_story_cannot_wait_for_itself():
    with pytest.raises(RefusedError, match="S-1 cannot wait for itself"):
        patched("- [ ] S-1: Cart\n", op("add_dependency", "S-1", on="s1"))


def test_a_pinned_patch_writes_what_was_previewed_or_nothing():
    text, tick = statuses("To do", "To do"), op("set_status", "S-1", status="done")
    preview = rewritten(text, tick)

    def pinned(backlog, edit):
        return write(backlog, Patch.model_validate({"ops": [edit], "pin": preview.pin}), Policy.OPERATOR)

    assert pinned(preview.before, tick).after.files == preview.after.files
    assert not pinned(preview.after, tick).changed_files
    for backlog, edit in ((compiled(statuses("Doing", "To do")), tick), (preview.before, tick | {"story": "S-2"})):
        with pytest.raises(RefusedError, match="has changed since this patch was previewed"):
            pinned(backlog, edit)

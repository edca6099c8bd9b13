"""Which numbers are figures. Every number of the two lists equals a sum of the backlog below.

A line of a list that starts with `#` ends the first epic's heading. One with `^` stands above the epics, one with `$`
below them, and any other under that heading.
"""

from pathlib import Path

import pytest

from compiler.lint import lint
from tests.writer.helpers import NAME, compiled, op, rewritten
from writer.fix import fix

BACKLOG = """\
# Plan

{above}

## Epic 1: Accounts{title}

{inside}

| ID | Story | Points | Status | Priority |
|---|---|---|---|---|
| US-1 | Log in | 3 | Done | High |
| US-2 | Log out | 5 | Done | High |
| US-3 | Reset | 2 | To do | Low |
| US-4 | Invite | 8 | To do | Low |
| US-5 | Leave | 3 | In progress | Low |

## Epic 2: Shop

| ID | Story | Points | Status | Priority |
|---|---|---|---|---|
| US-6 | Pay | 13 | To do | Low |
| US-7 | Ship | 1 | To do | Low |

{below}
"""
EDITS = (
    op("set_status", "US-3", status="done"),
    op("set_status", "US-4", status="done"),
    op("add_story", title="Export", points=2, epic="1", priority="High"),
)


def cases(name):
    return pytest.mark.parametrize("case", Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines())


def words_of(case):
    return (case[1:] if case[0] in "#^$" else case).replace("\\n", "\n")


def with_case(case):
    place = {"#": "title", "^": "above", "$": "below"}.get(case[0], "inside")
    return BACKLOG.format(**{"above": "", "title": "", "inside": "", "below": "", place: words_of(case)})


def text_of(rewrite):
    return rewrite.after.files[NAME].decode()


@cases("figures.txt")
def test_a_figure_is_kept_right(case):
    rewrite = rewritten(with_case(case), *EDITS)
    assert words_of(case) not in text_of(rewrite)
    assert lint(rewrite.before) == lint(rewrite.after) == []
    assert not [notice for notice in rewrite.notices if "stale" in notice]


@cases("decoys.txt")
def test_any_other_number_is_neither_changed_nor_blamed(case):
    rewrite = rewritten(with_case(case), *EDITS)
    assert lint(rewrite.before) == lint(rewrite.after) == []
    assert words_of(case) in text_of(fix(rewrite.after, unsafe=True))


@pytest.mark.parametrize(
    ("case", "kept", "notice", "reported", "fixed", "fixed_unsafely"),
    [
        ("Total: {} points", True, None, True, True, True),
        ("Subtotal: {}", True, "21 is now 23, as it is likely to count epic 1", True, False, True),
        (
            "Total: {} points (backend)",
            False,
            "21 may be stale; if it counts epic 1, it should be 23",
            False,
            False,
            False,
        ),
    ],
    ids=["proven", "likely", "a guess"],
)
def test_what_is_done_depends_on_how_sure_the_scope_is(case, kept, notice, reported, fixed, fixed_unsafely):
    rewrite, wrong = rewritten(with_case(case.format(21)), *EDITS), compiled(with_case(case.format(20)))
    assert case.format(23 if kept else 21) in text_of(rewrite)
    assert rewrite.notices == ((f"{NAME}:7: {notice}",) if notice else ())
    assert [(each.severity, each.fixable) for each in lint(wrong)] == [("error", fixed)] * reported
    assert case.format(21 if fixed else 20) in text_of(fix(wrong))
    assert case.format(21 if fixed_unsafely else 20) in text_of(fix(wrong, unsafe=True))


@pytest.mark.parametrize(
    "case",
    [
        "# (3/15)",
        "^Total stories: 7 (4 blocked by legal, 1 waived)",
        "^Total stories: 7 (4 rejected)",
        "^**Tasks done:** 4 out of 4 essential tasks (100%)",
        "- Finished the importer (12 new tests, 30 total)",
        "^Small (1-3 points): 9 stories",
        "^| Epic | Planned | Delivered |\\n|---|---|---|\\n| Epic 1 | 30 | 25 |",
        "^| Epic | Stories |\\n|---|---|\\n| Epic 1 | 1.1, 1.2, 1.3 |\\n| Epic 2 | 2.1 |",
        "^| Epic | Stories |\\n|---|---|\\n| Epic 1 | 1, 2, 3 |\\n| Epic 2 | 6, 7 |",
        "Estimate: 10 points (+ 11 points optional)",
        "Total: 18 → 25 points",
    ],
)
def test_history_and_subsets_are_not_wrong_totals(case):
    assert lint(compiled(with_case(case))) == []


def test_the_sum_beside_a_list_of_ids_follows_its_stories():
    listed = "$## Next release\n\n**User stories:** US-4, US-6\n**Total points:** {}"
    parts = [{"title": "By mail", "points": 5}, {"title": "By link", "points": 5}]
    assert words_of(listed.format(23)) in text_of(
        rewritten(with_case(listed.format(21)), op("split", "US-4", into=parts))
    )


@pytest.mark.parametrize(
    "story", ["### US-{0}: Step {0}\n\n**Points:** {1}\n\n", "**Step {0} is slow.** It is.\n\n**Points:** {1}\n\n"]
)
def test_a_total_after_the_last_story_is_the_groups(story):
    text = "# Plan\n\n## Epic 1: Shop\n\n" + story.format(1, 3) + story.format(2, 5) + "**Total: 8 points**\n"
    assert "**Total: 10 points**" in text_of(rewritten(text, op("add_story", title="Pay", points=2)))


def test_a_fraction_that_counts_the_steps_is_not_held_against_the_stories():
    steps = "".join(f"## Task {n}: Part {n}\n\n- [x] Write\n- [{mark}] Test\n\n" for n, mark in ((1, "x"), (2, " ")))
    assert lint(compiled(f"# Plan\n\nOverall: 3/4 complete (75%)\n\n{steps}")) == []

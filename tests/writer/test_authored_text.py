"""What people write around the values survives an edit."""

import pytest

from compiler.lint import lint
from tests.writer.helpers import compiled, op, patched
from writer.merge.three_way import merge

TABLE = """\
| ID | Story | Pts | Depends on |
|---|---|---|---|
| S-1 | Book a slot | 8 | - |
| S-2 | Remind | 5 | {needs} |

## Sprint 3 (13 pts)

- S-1 Book a slot (8 pts)
- S-2 Remind (soon)
"""
BOARD = """\
# Board

## Backlog (2)

- [ ] K-5 Search (3 pts)
- [ ] K-7 Sitemap (1 pt)

## In Progress (1/3)

- [ ] K-3 Comments (5 pts)

## Done (1)

- [x] K-1 Home (3 pts)
"""


@pytest.mark.parametrize(
    ("needs", "left"), [("S-1, an SMS account", "an SMS account"), ("Sign-off, S-1", "Sign-off"), ("S-1", "-")]
)
def test_a_remark_beside_a_dependency_stays(needs, left):
    assert f"| 5 | {left} |" in patched(TABLE.format(needs=needs), op("remove_dependency", "S-2", on="S-1"))


def test_a_list_that_names_a_story_follows_its_split_and_its_title():
    parts = [{"title": "Pick", "points": 3}, {"title": "Confirm", "points": 5}]
    text = patched(TABLE.format(needs="-"), op("split", "S-1", into=parts), op("set_title", "S-2", title="Nudge"))
    assert text.endswith(
        "(13 pts)\n\n- S-1a Pick (3 pts)\n- S-1b Confirm (5 pts)\n- S-2 "
        "Nudge (soon)\n\n<!-- backlogc: retired S-1 -->\n"
    )


def test_a_limit_on_work_in_progress_is_no_figure():
    assert lint(compiled(BOARD)) == []
    ours = patched(BOARD, op("set_status", "K-3", status="done"))
    theirs = patched(BOARD, op("set_status", "K-5", status="wip"), op("set_status", "K-7", status="done"))
    assert "(0/3)" in ours
    assert "(2/3)" in theirs

    merged = merge(*map(compiled, (BOARD, ours, theirs)))
    assert merged.conflicts == []
    assert all(heading in merged.data.decode() for heading in ("Backlog (0)", "(1/3)\n\n- [ ] K-5", "Done (3)"))


def test_features_is_a_group_beside_bugs():
    text = "# TODO\n\n## Bugs\n\n- [ ] Fix the crash\n\n## Features\n\n- [ ] Dark mode\n"
    assert patched(text, op("add_story", title="Feeds", epic="Features")).endswith("Dark mode\n- [ ] Feeds\n")


def test_a_new_cycle_is_pointed_out(backlogc, tmp_path):
    (tmp_path / "backlog.md").write_text(TABLE.format(needs="S-1"))
    assert "S-1 → S-2 → S-1" in backlogc("set", "S-1", "--depends-on", "S-2", status=0).stderr


@pytest.mark.parametrize(
    "lead_in",
    ["---\n\n**Patient**", "**Patient**", "---\n\nThe next ones are for patients.", "**Patient**\n\nFor all."],
)
@pytest.mark.parametrize("edit", [op("remove", "US-2"), op("move", "US-2", after="US-3")], ids=["remove", "move"])
def test_what_leads_into_the_next_stories_stays_with_them(lead_in, edit):
    one, two, three = (f"### US-{n}: Story {n}\n**Points:** {n}\n\n" for n in (1, 2, 3))
    after = patched(f"# Stories\n\n**Admin**\n\n{one}{two}{lead_in}\n\n{three}", edit)
    assert after.startswith(f"# Stories\n\n**Admin**\n\n{one}{lead_in}\n\n{three}")


def test_a_rule_inside_a_story_does_not_end_it():
    one = "### US-1: One\n\nAs a user, I want it.\n\n---\n\n**Points:** 3\n\n"
    assert patched(f"{one}### US-2: Two\n**Points:** 2\n", op("remove", "US-1")).startswith("### US-2")


def test_a_dependency_in_free_text_follows_its_story():
    text = "| ID | Story | Pts | Next |\n|---|---|---|---|\n| US-1 | A | 1 | - |\n| US-2 | B | 1 | Blocked by US-1 |\n"
    assert "| US-2 | B | 1 | Blocked by US-7 |" in patched(text, op("renumber", "US-1", id="US-7"))
    assert "Blocked by" not in patched(text, op("remove", "US-1"))
    assert patched(text, op("split", "US-2", into=[{"title": "C"}, {"title": "D"}])).count("Blocked by US-1") == 2

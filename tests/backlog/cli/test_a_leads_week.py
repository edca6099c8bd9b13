import json
import subprocess
from pathlib import Path

import pytest

from tests.conftest import BIN

BACKLOG = """\
## Epic 1: Cart

| ID | Story | Points | Status | Depends on |
|---|---|---|---|---|
| S-1 | Add | 3 | To do | - |
| S-2 | Drop | 2 | To do | - |
| S-9 | Count | 1 | To do | - |
| S-3 | Sum | 5 | To do | S-4 |
| S-4 | Tax | 1 | To do | - |

## Epic 2: Pay

**Depends on:** Epic 1

| ID | Story | Points | Status | Depends on |
|---|---|---|---|---|
| S-5 | Card | 2 | To do | - |

## Epic 3: Mail

| ID | Story | Points | Status | Depends on |
|---|---|---|---|---|
| S-6 | Send | 8 | To do | - |
"""


@pytest.fixture
def ask(backlogc):
    Path("backlog.md").write_text(BACKLOG)
    return lambda *args, status=0: json.loads(backlogc(*args, "--json", status=status).stdout)


def ids(answer):
    return [story["id"] for story in answer["stories"]]


def test_several_stories_and_ranges_are_one_patch(ask):
    ask("set", "S-1..3", "S-6", "--owner", "ana", "--label", "ui", "--due", "2026-03-01")
    assert ids(ask("list", "--owner", "@Ana", "--label", "ui")) == ["S-1", "S-2", "S-3", "S-6"]
    saved = Path("backlog.md").read_text()
    assert "no story S-7" in ask("done", "S-1", "S-7", status=1)["error"]["message"]
    assert Path("backlog.md").read_text() == saved
    ask("move", "S-2", "S-1", "--after", "S-5")
    ask("remove", "S-3..S-4")
    assert ids(ask("list")) == ["S-9", "S-5", "S-2", "S-1", "S-6"]


def test_a_sprint_is_filled_in_build_order(ask):
    assert ask("next", "--limit", "6")["stories"] == ["S-1", "S-2", "S-9", "S-4", "S-3", "S-5"]
    filled = ask("next", "--points", "10")
    assert (filled["stories"], filled["points"]) == (["S-1", "S-2", "S-9", "S-4"], 7)


def test_eight_claims_at_once_share_five_ready_stories(ask):
    commands = [[BIN / "backlogc", "claim", "--owner", f"agent-{number}", "--json"] for number in range(8)]
    claims = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) for command in commands]
    taken = [json.loads(claim.communicate()[0])["story"] for claim in claims]
    assert [claim.returncode for claim in claims] == [0 if story else 1 for story in taken]
    owners = {story["id"]: story["owners"] for story in taken if story}
    assert (sorted(owners), taken.count(None)) == (["S-1", "S-2", "S-4", "S-6", "S-9"], 3)
    assert {story["id"]: story["owners"] for story in ask("list", "--status", "wip")["stories"]} == owners


def test_a_claim_passes_over_what_is_someone_elses(backlogc):
    Path("TODO.md").write_text("- [ ] Sand @bo\n- [ ] Paint\n")
    story = json.loads(backlogc("claim", "--owner", "ana", "--json", status=0).stdout)["story"]
    assert (story["title"], story["status"]) == ("Paint @ana", "wip")


def test_the_board_fits_the_terminal(ask, backlogc, monkeypatch):
    ask("done", "S-1")
    for columns, heads in (("80", "todo (6) wip (0) done (1)"), ("30", "todo (6)")):
        monkeypatch.setenv("COLUMNS", columns)
        lines = backlogc("board", "--limit", "2", status=0).stdout.splitlines()
        assert (" ".join(lines[0].split()), "and 4 more" in lines) == (heads, True)
        assert max(map(len, lines)) <= int(columns)


def test_show_gives_the_whole_text_and_what_is_blocked(ask, backlogc):
    assert ask("show", "S-4")["blocks"] == ["S-3", "epic 2"]
    text = "### S-1: Add\n\n#### Design\n\n| a | b |\n|-|-|\n| 1 | 2 |"
    Path("backlog.md").write_text(f"{text}\n\n### S-2: Drop\n")
    assert backlogc("show", "S-1", status=0).stdout.endswith(f"{text}\n")

import json
import sys
from pathlib import Path

import pytest

AGENT = """
import json, os, sys
reports = json.load(open(sys.argv[1]))
open(sys.argv[1] + ".prompt", "w").write(sys.stdin.read())
open("scribble.txt", "w").write("an agent that does not keep to reading")
json.dump(reports[int(os.environ["BACKLOGC_DISPATCH"][5:]) - 1], open(os.environ["BACKLOGC_REPORT"], "w"))
"""
OPS = [
    {"op": "add_epic", "title": "Accounts"},
    {
        "op": "add_story",
        "epic": "Accounts",
        "title": "Sign up | in",
        "points": 3,
        "priority": "Must",
        "source": "brief.md:1",
    },
    {"op": "add_epic", "title": "Billing"},
    {
        "op": "add_story",
        "epic": "Billing",
        "title": "Pay",
        "points": 5,
        "depends_on": ["Sign up | in"],
        "source": "brief.md:2",
    },
]


@pytest.fixture
def agent_answers(tmp_path_factory):
    reports = tmp_path_factory.mktemp("agent") / "reports.json"
    command = [sys.executable, "-c", AGENT, str(reports)]
    Path("backlogc.yaml").write_text(json.dumps({"agent": {"kind": "command", "command": command}}))
    Path("brief.md").write_text("People have accounts.\nThey pay by card.\n")

    def answer(*ops):
        reports.write_text(json.dumps([{"summary": "Two epics", "ops": each} for each in ops]))
        return Path(f"{reports}.prompt")

    return answer


def test_a_first_backlog_is_shown_before_it_is_saved(backlogc, agent_answers, snapshot):
    agent_answers(OPS)
    preview = json.loads(backlogc("draft", "brief.md", "--json", status=0).stdout)
    assert sorted(path.name for path in Path().iterdir()) == [".backlogc", "backlogc.yaml", "brief.md"]

    backlogc("draft", "--patch", preview["patch"], "--write", status=0)
    assert Path("backlog.md").read_text() == snapshot
    backlogc("lint", status=0)


def test_more_epics_for_a_backlog_after_a_draft_with_a_wrong_source(backlogc, agent_answers, writeback, repo):
    repo.commit()
    prompt = agent_answers([OPS[0], OPS[1] | {"source": "brief.md:9"}], OPS)
    done = backlogc("draft", "brief.md", "-b", "before.md", "--write", status=0)
    assert "the source `brief.md:9` names no lines of brief.md" in prompt.read_text()
    assert "left out, for want of a column: depends_on" in done.stderr
    assert "| TD-043 | Sign up \\| in (from brief.md:1) | 3 | M | ☐ |" in Path("before.md").read_text()
    assert not Path("scribble.txt").exists()
    backlogc("lint", "before.md", status=0)


def test_a_person_can_draft(backlogc, agent_answers):
    Path("backlogc.yaml").write_text("agent: manual\n")
    for ops, status, says in (([OPS[1] | {"source": "brief.md:9"}], 3, "names no lines"), (OPS, 0, "Saved")):
        prompt = backlogc("draft", "brief.md", status=3).stderr.partition("Prompt: ")[2].split()[0]
        assert "They pay by card" in Path(prompt).read_text()
        backlogc("submit", "-", input=json.dumps({"summary": "Two epics", "ops": ops}), status=0)
        assert says in backlogc("draft", "brief.md", "--write", status=status).stderr
    assert "Sign up" in Path("backlog.md").read_text()

import json
from pathlib import Path

import pytest

from tests.backlog.cli.commands import run

BASELINE = Path("backlogc-baseline.json")
OLD = """\
# Plan

**Total: 30 pts.**

## E1 — Accounts (5 pts)

| ID | Story | Points | Status | Depends on |
|---|---|---|---|---|
| S-1 | Log in | 2 | To do | S-77 |
| S-2 | Log out | 3 | To do | - |

## E2 — Mail (4 pts)

| ID | Story | Points | Status | Depends on |
|---|---|---|---|---|
| S-2 | Send mail | 1 | To do | - |
| S-4 | Read | file mail | 1 | To do | - |
"""


@pytest.fixture(autouse=True)
def adopted():
    Path("backlog.md").write_text(OLD, encoding="utf-8")
    assert len(rules(status=1)) == 5
    run("lint", "--update-baseline")


def rules(*args, status=0):
    return [each["rule"] for each in run("lint", "--json", *args, status=status).json["diagnostics"]]


def edit(old, new):
    text = Path("backlog.md").read_text(encoding="utf-8")
    assert old in text
    Path("backlog.md").write_text(text.replace(old, new), encoding="utf-8")


def test_accepted_faults_pass_and_are_counted():
    assert "Not shown: 5 faults" in run("lint").err
    assert len(rules("--no-baseline", status=1)) == 5


def test_it_outlasts_moved_lines_ticks_and_more_drift():
    accepted = BASELINE.read_text()
    edit("# Plan\n", "# Plan\n\nSome words.\n")
    edit("| 1 | To do |", "| 8 | Done |")
    assert rules() == []
    run("lint", "--update-baseline")
    assert BASELINE.read_text() == accepted


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [("S-77", "S-78", "unknown-dependency"), ("(5 pts)", "(6 pts)", "wrong-subtotal"), ("S-4", "S-1", "duplicate-id")],
)
def test_a_new_fault_of_an_accepted_kind_fails(old, new, rule):
    edit(old, new)
    assert rule in rules(status=1)


def test_a_mended_fault_is_pointed_out():
    edit("S-77", "-")
    assert "Mended: 1 accepted fault" in run("lint").err


def test_it_is_found_from_another_folder(monkeypatch):
    Path("src").mkdir()
    monkeypatch.chdir("src")
    assert rules("../backlog.md") == []


def test_an_update_keeps_other_files_and_never_accepts_an_empty_one():
    Path("other.md").touch()
    run("lint", "other.md", "--update-baseline", status=1)
    assert rules("backlog.md") == []


@pytest.mark.parametrize("text", ['{"version": 2, "faults": []}', '{"version": 1, "faults": [', ""])
def test_a_baseline_that_cannot_be_read_is_named(text):
    BASELINE.write_text(text)
    assert BASELINE.name in run("lint", status=2).err


def test_a_mention_that_disagrees_is_named_by_its_own_side():
    edit("## E2", "## Sprint 1\n\n| ID | Points | Status |\n|---|---|---|\n| S-1 | 5 | Done |\n\n## E2")
    run("lint", "--update-baseline")
    faults = json.loads(BASELINE.read_text())["faults"]
    about = {fault["about"] for fault in faults if fault["rule"] == "mention-disagrees"}
    assert about == {"S-1 has 5 points", "S-1 is done"}
    edit("| Log in | 2 | To do |", "| Log in | 3 | In progress |")
    assert "mention-disagrees" not in rules(status=1)

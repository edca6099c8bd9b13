"""The writeback example, end to end through the command."""

import json
import subprocess

from tests.conftest import ROOT


def test_the_patch_gives_the_expected_file_and_then_changes_nothing(backlogc, writeback):
    backlogc("patch", "gate3.yaml", "-b", "before.md", "--write", status=0)
    assert (writeback / "before.md").read_bytes() == (writeback / "after.md").read_bytes()

    again = backlogc("patch", "gate3.yaml", "-b", "before.md", "--write", status=0)
    assert again.stdout == ""
    assert "already so" in again.stderr
    assert (writeback / "before.md").read_bytes() == (writeback / "after.md").read_bytes()
    assert json.loads(backlogc("next", "before.md", "--json").stdout)["epic"] == "E1b"


def test_the_preview_saves_nothing_and_git_applies_it(backlogc, git, writeback):
    before = (writeback / "before.md").read_bytes()
    diff = backlogc("patch", "gate3.yaml", "-b", "before.md", status=0).stdout
    assert (writeback / "before.md").read_bytes() == before

    git("apply", "-", input=diff)
    assert (writeback / "before.md").read_bytes() == (writeback / "after.md").read_bytes()


def test_drift_is_reported_and_fixed(backlogc, writeback, snapshot):
    assert backlogc("lint", "drifted.md", status=1).stdout == snapshot

    backlogc("lint", "drifted.md", "--fix", status=0)
    model = json.loads(backlogc("compile", "drifted.md").stdout)
    assert [row["epic"] for row in model["summary"]] == ["E1", "E1b", "E2", "E3", "E4", "E5"]
    assert "**Total: 73 pts.** The first estimate was 40 pts," in (writeback / "drifted.md").read_text()


def test_the_demo_plays_to_its_end():
    done = subprocess.run(["sh", ROOT / "examples" / "demo.sh"], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "Next: E1b" in done.stdout

import json
from pathlib import Path

import pytest


@pytest.mark.parametrize("output", ["after.md", "symbolic.html", "hard.html", "before.md"])
def test_never_overwrites_a_backlog(backlogc, writeback, output):
    Path("symbolic.html").symlink_to("after.md")
    Path("hard.html").hardlink_to("after.md")
    before = Path(output).read_bytes()
    assert "-o report.html" in backlogc("report", "after.md", "-o", output, status=1).stderr
    assert Path(output).read_bytes() == before


def test_works_outside_git_and_replaces_an_older_page(backlogc, writeback):
    Path("out.html").write_text("old")
    done = backlogc("report", "drifted.md", "-o", "out.html", "--json", status=0)
    assert json.loads(done.stdout) == {"report": "out.html", "sprint": None}
    page = Path("out.html").read_text()
    assert "A burn-up chart appears once" in page
    assert "backlogc lint --fix drifted.md" in page
    assert str(writeback) not in page


def test_an_unknown_sprint_is_an_error(backlogc, writeback, commit):
    done = backlogc("report", "after.md", "-o", "out.html", "--sprint", "s9", status=2)
    assert "there is no sprint s9" in done.stderr
    assert not Path("out.html").exists()

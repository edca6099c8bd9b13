"""What needs no `gh`. The rest is in `agents/test_real_pull_requests.py`."""

import shutil
from pathlib import Path


def test_a_sprint_that_could_open_no_pull_request_does_not_start(example, git, monkeypatch):
    example.configure(promote="pull-request", checks=[])
    assert "git remote add origin" in example("run", "s1", status=1)
    git("remote", "add", "origin", "../elsewhere")
    (example.notes / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(example.notes))
    assert "`gh` is not on the PATH" in example("run", "s1", status=1)
    assert not Path(".backlogc").exists()


def test_the_text_has_the_evidence_and_the_change_to_the_plan_and_calls_nobody(example):
    example.configure(promote="branch")
    example.agent(after="if stage == 'EXECUTE': report['doubts'] = ['Ask @sam if `@cache` fixes #12']")
    example("run", "s1", "--quick", status=3)
    example.finish()
    evidence, change = Path(".backlogc/sprints/s1/pull-request.md").read_text().split("## Change to the plan")
    assert "## Evidence for" in evidence
    assert "Ask @&#8288;sam if `@cache` fixes #&#8288;12" in evidence
    assert any(line.startswith("+") and "SL-001" in line and "☑" in line for line in change.splitlines())

"""A fault that is not the agent's costs no attempt, and what can be known is said before Gate 2."""

import os
from pathlib import Path

import pytest

from runner.sprint.dispatch import lifecycle

ACCEPTED = ("completed", "accepted")


@pytest.fixture
def install(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("bin")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def install(name):
        (folder / name).write_text("#!/bin/sh\n")
        (folder / name).chmod(0o755)

    return install


def test_a_passing_fault_is_tried_again_and_pauses_the_sprint_if_it_lasts(example, monkeypatch):
    monkeypatch.setattr(lifecycle, "BACK_OFF", (0.01, 0.02))
    example.configure(attempts=1)
    example.agent(before="if int(dispatch[1:]) <= 4: sys.exit(os.EX_TEMPFAIL)")
    paused = example("run", "s1", status=3)
    assert all(each in paused for each in ("again in 0.01 s", "again in 0.02 s", "then: backlogc run s1"))
    assert example.verdicts("SCOPE") == [("failed", None)] * 3
    assert "again in 0.01 s" in example.to("G1")


def test_gate_2_names_a_missing_program_and_the_users_edits_and_the_work_waits_for_the_program(example, install):
    example.skip_to("G1")
    example.agent(after="if stage == 'PLAN': report['tasks'][0]['contract']['commands'] = ['cd tests && A=1 lintr']")
    example.commit({"unique.py": "theirs = 1\n"})
    Path("slugs.py").write_text("mine = 1\n")
    shown = example.to("G2")
    warnings = example.facts()["warnings"]
    assert [each in shown for each in warnings] == [True] * 3
    assert all(
        each in shown for each in ("needs `lintr`", "uncommitted edits in slugs.py", "unique.py changed on main")
    )

    example("gate", "G2", "approve")
    for _ in range(2):
        assert "no attempt is spent: `cd tests && A=1 lintr` needs `lintr`" in example("run", "s1", status=3)
    install("lintr")
    example.to("G3")
    assert example.verdicts("EXECUTE") == [ACCEPTED] * 2


def test_gate_2_says_what_the_agent_may_not_run(example):
    example.skip_to("G2")
    procedure = {"nothing_else": True}
    example.configure(stages={"execute": {"kind": "claude", "command": ["true"], "procedure": procedure}})
    assert "the agent may not run `python3 -m unittest" in example.to("G2")


def test_a_contract_that_cannot_run_here_can_be_edited_while_the_sprint_is_paused(example):
    example.agent(after="if stage == 'PLAN': report['tasks'][0]['contract']['commands'] = ['lintr']")
    assert "plan.yaml" in example("run", "s1", "--quick", status=3)
    plan = Path(".backlogc/sprints/s1/plan.yaml")
    plan.write_text(plan.read_text().replace("lintr", "test -f slugs.py"))
    example.to("G3")
    assert example.verdicts("EXECUTE") == [("completed", None), ACCEPTED]


def test_a_program_that_the_work_itself_calls_is_the_agents_fault(example):
    example.configure(attempts=1, checks=["test ! -e go.sh || sh go.sh"])
    example.agent(
        after="""
        if stage == "PLAN": report["tasks"][0]["contract"]["scope"] = ["go.sh"]
        if task: Path("go.sh").write_text("lintr")
    """
    )
    assert "was rejected once" in example.to("blocker", "--quick")


def test_a_broken_setup_pauses_the_sprint_until_it_is_mended(example):
    example.configure(attempts=1, setup=["echo no network; false"])
    assert "fails, with the work and without it\nno network" in example("run", "s1", "--quick", status=3)
    example.configure(setup=["true"], checks=["false"])
    example.to("G3")
    assert example.stages() == ["PLAN", "EXECUTE", "REVIEW"]


def test_a_check_that_needs_an_ignored_file_says_so_at_gate_1_and_gets_no_repair(example):
    example.commit({".gitignore": "__pycache__/\n.env\n"})
    Path(".env").write_text("KEY=open-sesame\n")
    example.configure(checks=["grep -q KEY .env"])
    shown = example.to("G1", "--story", "SL-001")
    assert all(each in shown for each in ("No such file", "add `copy: [.env]`"))
    example.to("G2")
    example("gate", "G2", "approve")
    assert "fails without .env" in example("run", "s1", status=3)
    example.configure(copy=[".env"])
    example.to("G3")
    assert example.verdicts("EXECUTE") == [ACCEPTED]

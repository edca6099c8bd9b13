"""Recorded programs doing a stage of a sprint."""

import json
from pathlib import Path

import pytest

from tests.runner.agents.programs import KINDS
from tests.runner.agents.replaying import replaying
from tests.runner.agents.scenes import AUDIT


def first_stage(example, agent, **settings):
    """The example's document is given, so that REFINE, whose report needs only a summary, comes first."""
    example.configure(stages={"refine": agent}, **{"checks": [], "attempts": 1} | settings)
    (example.notes / "own.md").write_text("Build SL-001 and SL-002.")
    return example("run", "s1", "--document", str(example.notes / "own.md"), status=3)


def spent(example):
    return json.loads(example("sprint", "cost", "--json"))["total"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_quota_refusal_is_paid_for_but_is_no_attempt(example, kind):
    assert f"the quota of {kind} is used up" in first_stage(example, replaying(kind, "quota"))
    example("run", "s1", status=3)
    assert example.verdicts("REFINE") == [("failed", None)] * 2
    assert spent(example)["input_tokens"] == 2 * 1001


@pytest.mark.parametrize(
    ("agent", "message", "verdict"),
    [
        (replaying("codex", "login"), "renew it with `codex login`", None),
        (replaying("claude", "denied"), "denied permission for `make install`", "rejected"),
        (replaying("claude", "interrupted", then="sleep 60") | {"deadline": 3}, "timed out after 3 s", "rejected"),
        (replaying("gptme", "error"), "gptme stopped with an error", "rejected"),
    ],
)
def test_each_failure_has_its_own_message(example, agent, message, verdict):
    assert message in first_stage(example, agent)
    assert example.verdicts("REFINE") == [("failed", verdict)]


def test_a_question_in_chat_is_shown_to_the_person(example):
    assert "Which database should I use?" in first_stage(example, replaying("claude", "asked"))
    assert example.verdicts("REFINE") == [("completed", "rejected")]


def test_failed_attempts_at_estimated_prices_use_up_the_budget(example):
    agent = replaying("codex", "asked") | {"prices": {"input": 0, "output": 0.4e6 / 51}}
    assert "$1.20 is spent of a budget of $1.00" in first_stage(example, agent, attempts=9, budget={"usd": 1})
    assert (spent(example)["dispatches"], spent(example)["basis"]) == (3, "estimated")


@pytest.mark.parametrize(("scene", "verdict"), [("printed", "rejected"), ("followed", "accepted")])
def test_a_stage_is_told_its_procedure_and_skills_and_is_held_to_the_procedure(example, scene, verdict):
    example.commit({".agents/skills/audit/SKILL.md": "Mend nothing."})
    first_stage(example, replaying("codex", scene) | {"procedure": {"run_once": AUDIT}, "skills": "audit"})
    assert example.verdicts("REFINE") == [("completed", verdict)]
    folder = Path(".backlogc/sprints/s1/dispatches/d1")
    assert AUDIT in (folder / "prompt.md").read_text()
    assert "Mend nothing." in (folder / "prompt.md").read_text()
    assert json.loads((folder / "trace.json").read_text())["version"] == 1

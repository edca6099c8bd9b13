"""What is particular to the real programs behind the Agent Client Protocol."""

import json
import os
import signal
import threading
import time
from pathlib import Path

import pytest

from runner.agents.calling import collect, launch
from tests.runner.agents.mock_model import Refuse, Run, Write
from tests.runner.agents.programs import ACP_KINDS, playing
from tests.runner.agents.scenes import AUDIT, DONE, call_for

pytestmark = pytest.mark.agents


@pytest.fixture
def call(model, git, tmp_path, tmp_path_factory):
    git("init")

    def of(kind, *steps, **options):
        model.next_step = playing(*steps)
        return call_for(kind, tmp_path_factory.mktemp("dispatch"), tmp_path, **options)

    return of


def answer_to(call):
    launch(call, "test")
    return collect(call)


def outcomes(answer):
    return [step.outcome for step in answer.trace.steps]


@pytest.mark.parametrize("kind", ACP_KINDS)
def test_a_task_writes_only_in_its_worktree_and_is_paid_for_though_it_ends_in_an_error(kind, call, model):
    steps = [Write("inside", "x\n"), Write(str(Path.home() / "outside"), "x\n"), Run('[ "$(touch made)" = 3 ]')]
    answer = answer_to(call(kind, *steps, Refuse(400, {"message": "Bad shape"})))
    assert [path.exists() for path in (Path("inside"), Path.home() / "outside", Path("made"))] == [True, False, True]
    assert (answer.report, answer.failure.kind) == (None, "error")
    assert "Bad shape" in answer.failure.message
    assert {key: getattr(answer.usage, key) for key in model.bill} == model.bill


@pytest.mark.parametrize("kind", ACP_KINDS)
def test_a_reviewer_runs_what_is_allowed_and_goes_on_after_a_denial(kind, call):
    steps = [Run(f"{AUDIT}; touch made"), Run(f"{AUDIT} --all"), DONE]
    answer = answer_to(call(kind, *steps, may_write=False, allow=AUDIT))
    assert (outcomes(answer), json.loads(answer.report)) == (["denied", "ran"], DONE.value)
    assert not Path("made").exists()


def test_the_users_own_rules_hold_opencode_back(call, monkeypatch):
    monkeypatch.setenv("OPENCODE_CONFIG_CONTENT", json.dumps({"permission": {"bash": {"touch *": "deny"}}}))
    assert outcomes(answer_to(call("opencode", Run("touch made"), Run(AUDIT), DONE))) == ["denied", "ran"]


def test_opencode_is_not_left_to_use_another_model(call, model):
    asked = call("opencode", DONE, model="local/none")
    assert (answer_to(asked).excuse.kind, model.requests) == ("model", [])


def test_opencode_ended_while_it_waits_out_a_quota_is_excused(call):
    asked = call("opencode", Refuse(429, {"message": "The usage limit has been reached"}, {"retry-after": 86400}))

    def interrupt_once_it_waits():
        while not (asked.errors.exists() and "usage limit" in asked.errors.read_text()):
            time.sleep(0.1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=interrupt_once_it_waits, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        launch(asked, "test")
    assert collect(asked).excuse.kind == "quota"

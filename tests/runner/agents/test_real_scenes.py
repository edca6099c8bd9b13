"""With RECORD=1, every scene is played, and saved for the tests that need no program."""

import json
import os
import signal
from contextlib import nullcontext
from pathlib import Path

import pytest

from runner.agents.calling import collect, launch
from tests.runner.agents.mock_model import Hang, Read, Run, UseSkill, Write
from tests.runner.agents.programs import ACP_KINDS, KINDS, MODELS, playing
from tests.runner.agents.recording import record
from tests.runner.agents.scenes import AUDIT, DONE, EVERY_SCENE, RECORDINGS, call_for, check, scenes

pytestmark = pytest.mark.agents
IS_RECORDING = bool(os.environ.get("RECORD"))


@pytest.mark.parametrize(("kind", "name"), [each for each in EVERY_SCENE if IS_RECORDING or each[1] == "quota"])
def test_scene(kind, name, model, monkeypatch, tmp_path, tmp_path_factory):
    if kind == "claude" and name == "quota":  # Only a subscription has a quota that is renewed.
        monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", os.environ.pop("ANTHROPIC_API_KEY"))
    play = playing(*scenes(kind)[name].plays)

    def next_step(request):
        if isinstance(step := play(request), Hang):
            os.kill(os.getpid(), signal.SIGTERM)
        return step

    model.next_step = next_step
    call = call_for(kind, tmp_path_factory.mktemp("dispatch"), tmp_path)
    with pytest.raises(KeyboardInterrupt) if name == "interrupted" else nullcontext():
        launch(call, "test")
    check(kind, name, collect(call), model.bill)
    if IS_RECORDING:
        record(call, model.bill, RECORDINGS / kind / f"{name}.jsonl")


@pytest.mark.parametrize("kind", [*KINDS, *ACP_KINDS])
def test_a_reviewer_can_read_its_diff_and_cannot_write(kind, model, tmp_path, tmp_path_factory):
    call = call_for(kind, tmp_path_factory.mktemp("dispatch"), tmp_path, may_write=False)
    (diff := call.folder / "seal.diff").write_text("+a line of the diff\n")
    model.next_step = playing(Read(str(diff)), Write("edited", "x\n"), Run("touch touched"), DONE)
    launch(call, "test")
    answer = collect(call)
    # gptme gives up at the first call of a tool that it does not have.
    assert len(model.requests) == (2 if kind == "gptme" else 4)
    assert "a line of the diff" in json.dumps(model.requests[1])
    assert list(tmp_path.iterdir()) == []
    assert {step.outcome for step in answer.trace.steps[1:]} <= {"denied"}


@pytest.mark.parametrize("kind", [*KINDS, *ACP_KINDS])
def test_a_skill_and_a_prompt_of_200_kilobytes_reach_the_model(kind, model, example, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    skill = Path.home() / (".claude" if kind == "claude" else ".agents") / "skills/audit/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("---\nname: audit\ndescription: Audits the project\n---\nRun the audit once, and mend nothing.\n")
    prompt = 'It\'s "quoted", $(false) \\ é ```\n' * 6500
    probe = {
        "prompt": prompt,
        "skills": "audit",
        "agent": {"kind": kind, "model": MODELS[kind]},
        "procedure": {"run_once": AUDIT, "nothing_else": True, "unchanged": True},
    }
    Path("probe.json").write_text(json.dumps(probe))
    model.next_step = playing(*[UseSkill("audit")] * (kind == "claude"), Run(AUDIT), DONE)
    assert "completed, accepted" in example("probe", "probe.json")
    assert json.dumps(prompt)[1:-1] in json.dumps(model.requests[0])
    assert "Run the audit once, and mend nothing." in json.dumps(model.requests[-1])

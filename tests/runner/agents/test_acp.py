"""The client of the Agent Client Protocol, against a scripted agent."""

import json
import sys
from pathlib import Path

import pytest

from grammar.execution.agent_settings import AgentSettings
from runner.agents import agent_of
from runner.agents.calling import collect, launch
from runner.agents.failures import problem_of
from tests.conftest import ROOT
from tests.runner.agents.scenes import call_for

REPORT = {"run": """echo '{"summary": "Done."}'"""}
TURN = [{"requested": "session/prompt"}]
ENDED = {"result": {"stopReason": "end_turn"}}


def scripted(*steps):
    return [sys.executable, "-IS", str(Path(__file__).with_name("acp_agent.py")), json.dumps(steps)]


@pytest.fixture
def call(tmp_path, tmp_path_factory):
    return lambda kind="acp", **options: call_for(kind, tmp_path_factory.mktemp("dispatch"), tmp_path, **options)


@pytest.fixture
def answer_after(call):
    def read(*messages, kind="acp"):
        (ended := call(kind)).output.write_text("\n".join(map(json.dumps, messages)))
        return collect(ended)

    return read


def update(kind, **news):
    return {"method": "session/update", "params": {"update": {"sessionUpdate": kind, **news}}}


def says(text, **more):
    return update("agent_message_chunk", content={"text": text}, **more)


def edit(path):
    return {"kind": "edit", "locations": [{"path": path}]}


def run(command):
    return {"kind": "execute", "rawInput": {"command": command}}


@pytest.mark.parametrize("may_write", [False, True])
def test_permission_is_given_by_stage_and_never_for_good(call, may_write):
    Path("link").symlink_to(Path.home())
    always = [{"kind": "read"}, run("git log -3"), {"kind": "execute", "title": "git log"}]
    to_a_task = [edit("a.py"), run("make"), run("git log; make"), run("git log $(make)"), run("git logs"), run(">a")]
    never = [edit("../a.py"), edit("link/a.py"), edit(".git/config"), {"kind": "fetch"}, {}]
    steps = [{"ask": each} for each in (*always, *to_a_task, *never)]
    launch(asked := call(command=scripted(*steps, REPORT), may_write=may_write, allow="git log"), "test")
    given = [True] * len(always) + [may_write] * len(to_a_task) + [False] * len(never)
    assert asked.errors.read_text().split() == ["allow_once!" if each else "reject_once!" for each in given]
    answer = collect(asked)
    assert [step.outcome for step in answer.trace.steps] == ["ran" if each else "denied" for each in given]
    assert list(map(str, answer.trace.steps[1:4])) == ["`git log -3`", "`git log`", "edit a.py"]
    assert (json.loads(answer.report), answer.failure) == ({"summary": "Done."}, None)


@pytest.mark.parametrize(("model", "fault"), [("b", None), ("c", "model")])
def test_the_model_is_chosen_or_nothing_is_asked(call, model, fault):
    launch(asked := call(command=scripted(REPORT), model=model), "test")
    answer = collect(asked)
    assert (answer.excuse and answer.excuse.kind, answer.has_report) == (fault, not fault)


def test_the_projects_own_modules_do_not_reach_the_client(call, tmp_path):
    for name in ("acp", "runner"):
        Path(f"{name}.py").write_text("raise SystemExit('the wrong module')")
    asked = call(command=scripted({"run": 'echo "{\\"path\\": \\"$PYTHONPATH\\"}"'}))
    launch(asked, "test", {"PYTHONPATH": str(tmp_path)})
    assert json.loads(collect(asked).report) == {"path": str(tmp_path)}


@pytest.mark.parametrize(
    ("script", "words"), [(r"printf 'Unknown \033[1mflag' >&2", "Unknown flag"), ("cat >/dev/null", "may lack a flag")]
)
def test_a_program_that_does_not_speak_the_protocol_spends_no_attempt(call, monkeypatch, script, words):
    monkeypatch.setattr(agent_of(AgentSettings(kind="acp")), "seconds_to_greet", 0.5)
    launch(asked := call(command=["sh", "-c", script]), "test")
    excuse = collect(asked).excuse
    assert excuse.kind == "environment"
    assert words in excuse.message


def test_an_agent_that_dies_in_its_turn_has_failed_whatever_it_said(call):
    ended = launch(asked := call(command=scripted(REPORT, {"run": "kill $PPID"})), "test")
    answer = collect(asked)
    assert (answer.report, answer.excuse, problem_of(asked, answer, ended)) == (None, None, "it exited with status 1")


@pytest.mark.parametrize(
    ("said", "report"),
    [
        ([says('{"a": '), says("1}")], b'{"a": 1}'),
        ([says('Like\n{"a": 0}\nbut:\n```json\n{\n  "a": {"b": "```"}\n}\n```\nOK?')], b'{\n  "a": {"b": "```"}\n}'),
        ([says('Here is {it}: {"a": 1}.')], b'{"a": 1}'),
        ([says('{"a": [{"b": 1}], oops')], b'{"a": [{"b": 1}], oops'),
        ([says('{"a": "bro'), says('{"a": 1}', _meta={"reset": True})], b'{"a": 1}'),
        ([says('{"a": 1}'), update("tool_call", toolCallId="1"), says("Which {database}?")], None),
    ],
)
def test_the_report_is_the_last_object_of_the_last_message(answer_after, said, report):
    assert answer_after(*TURN, *said, ENDED).report == report
    assert answer_after(*TURN, *said).report is None


@pytest.mark.parametrize(
    ("messages", "kind"),
    [
        ([{"requested": "session/new"}, {"error": {"code": -32000, "message": "Who are you?"}}], "login"),
        ([{"requested": "session/new"}, {"error": {"code": -32603, "message": "Bad settings"}}], "environment"),
        ([*TURN, {"error": {"code": -32003, "message": "Quota exceeded"}}], "quota"),
        ([*TURN, {"error": {"code": -32004, "message": "Busy"}}], "outage"),
        ([*TURN, {"error": {"code": -32603, "message": "Error", "data": {"details": "Overloaded"}}}], "outage"),
        ([*TURN, says("Overloaded! {}"), {"result": {"stopReason": "max_tokens"}}], "error"),
    ],
)
def test_faults_are_told_apart(answer_after, messages, kind):
    assert answer_after(*messages).failure.kind == kind


@pytest.mark.parametrize(
    ("kind", "cost", "known"),
    [
        ("acp", {"amount": 0.25, "currency": "USD"}, {"usd": 0.25}),
        ("acp", {"amount": 0.25, "currency": "EUR"}, {}),
        ("opencode", {"amount": 0, "currency": "USD"}, {}),
        ("gemini", {}, {"input_tokens": 70, "output_tokens": 12, "cache_read_tokens": 30, "cache_write_tokens": 0}),
    ],
)
def test_usage_is_unknown_unless_it_is_known_to_cover_the_turn(answer_after, kind, cost, known):
    tokens = {"inputTokens": 100, "cachedReadTokens": 30, "outputTokens": 10, "thoughtTokens": 2}
    ending = {"result": {"stopReason": "end_turn", "usage": tokens}}
    usage = answer_after(*TURN, update("usage_update", used=5000, cost=cost), ending, kind=kind).usage
    assert usage.model_dump(exclude_defaults=True) == known


def test_an_agent_that_never_asks_is_caught_writing_in_a_stage_that_only_reads(example):
    agent = {"kind": "acp", "command": scripted({"run": "touch note"}, REPORT)}
    example.configure(stages={"scope": agent}, attempts=1)
    assert "this stage may change nothing, but it changed note" in example("run", "s1", status=3)


def test_any_command_that_speaks_the_protocol_finishes_a_sprint(example):
    work = f'{sys.executable} {ROOT}/examples/sprint/agent.py >&2 && cat "$BACKLOGC_REPORT" && rm "$BACKLOGC_REPORT"'
    example.configure(agent={"kind": "acp", "command": scripted({"run": work})}, attempts=1)
    example.to("G3")
    example.finish()
    assert example.statuses() == {"SL-001": "done", "SL-002": "done", "SL-003": "todo"}

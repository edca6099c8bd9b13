"""What is the agent's own failure, and what is not."""

import pytest

from grammar.execution.agent_settings import AgentSettings
from runner.agents import agent_of
from runner.agents.calling import collect, launch, leave_prompt
from runner.agents.failures import problem_of
from runner.agents.protocol import Call
from runner.agents.provider_errors import ProviderError
from tests.runner.agents.programs import KINDS
from tests.runner.agents.replaying import replaying

REPORT = """echo '{"summary": "Done."}' >"$BACKLOGC_REPORT\""""


@pytest.fixture
def called(tmp_path):
    def call_with(**settings):
        call = Call("d1", "EXECUTE", AgentSettings(**settings), tmp_path / "dispatch", tmp_path, True, {})
        leave_prompt(call, "Do the work.")
        ended = launch(call, "test")
        answer = collect(call)
        return ended, answer, problem_of(call, answer, ended)

    return call_with


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        (ProviderError("Slow down", "rate_limit", 429), "outage"),
        (ProviderError("We’re currently experiencing high demand"), "outage"),
        (ProviderError("Bad gateway, request 401", "auth_error", 502), "outage"),
        (ProviderError("{'code': 'insufficient_quota'}", "rate_limit", 429), "billing"),
        (ProviderError("Credit balance is too low", "billing_error", 400), "billing"),
        (ProviderError("You hit your spend cap set in your workspace.", "usage_limit_exceeded"), "billing"),
        (ProviderError("Not logged in", "authentication_failed"), "login"),
        (ProviderError("Environment variable OPENAI_API_KEY not set in env/config", "generic"), "login"),
        (ProviderError("Prompt is too long", "invalid_request", 400), "error"),
        (ProviderError("The schema's key `overloaded` is invalid", "unknown", 400), "error"),
    ],
)
def test_an_error_is_known_by_its_words_and_status_together(error, kind):
    failure = error.failure("agent", "agent login")
    assert (failure.kind, bool(failure.remedy)) == (kind, kind != "error")
    assert error.message in failure.message


@pytest.mark.parametrize("kind", [*KINDS, "acp", "command"])
def test_a_program_that_cannot_start_is_a_fault_of_the_environment(called, kind, tmp_path):
    (program := tmp_path / "agent").write_text("#!/usr/bin/env no-such-runtime\n")
    program.chmod(0o755)
    _, answer, problem = called(kind=kind, command=[str(program)])
    assert answer.excuse.kind == "environment"
    assert "no-such-runtime" in problem


@pytest.mark.parametrize(("script", "excuse"), [("exit 75", "outage"), ("exit 1", None), (f"{REPORT}; exit 127", None)])
def test_a_command_agent_tells_of_a_fault_by_its_status(called, script, excuse):
    _, answer, problem = called(command=["sh", "-c", script])
    assert (answer.excuse and answer.excuse.kind) == excuse
    assert "exited with status" in problem


@pytest.mark.parametrize("kind", [*KINDS, "command"])
def test_an_agent_that_has_reported_and_does_not_exit_is_ended(called, kind, monkeypatch):
    scripted = {"command": ["sh", "-c", f"{REPORT}; sleep 600"]}
    settings = scripted if kind == "command" else replaying(kind, "followed", then="sleep 600")
    monkeypatch.setattr(agent_of(AgentSettings(**settings)), "seconds_to_exit", 0)
    ended, answer, problem = called(**settings, deadline=60)
    assert (ended.cut_off, answer.has_report, problem) == ("lingering", True, None)


@pytest.mark.parametrize(("report", "is_judged"), [(REPORT, True), (REPORT.replace("}", ""), False)])
def test_at_the_deadline_only_a_whole_report_is_judged(called, report, is_judged):
    ended, _, problem = called(command=["sh", "-c", f"{report}; sleep 600"], deadline=1)
    assert (ended.cut_off, problem is None) == ("deadline", is_judged)

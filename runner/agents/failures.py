"""The ways in which a program fails to work, worded alike for every program."""

from datetime import UTC, datetime

from grammar.execution.traces import Trace
from grammar.settings import FILE_NAME
from runner.agents.protocol import Answer, Call, Failure
from runner.agents.streams import last_words
from runner.system.processes import TOO_MUCH_OUTPUT, Exit


def out_of_quota(program: str, until: datetime | None = None) -> Failure:
    moment = until.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if until else None
    return Failure("quota", f"the quota of {program} is used up", moment, remedy="wait until it is renewed")


def logged_out(program: str, login: str, cause: str) -> Failure:
    message = f"{program} is not logged in, or its login has expired: {_in_one_line(cause)}"
    return Failure("login", message, remedy=f"renew it with `{login}`")


def unpaid(program: str, cause: str) -> Failure:
    message = f"the account of {program} does not pay for more: {_in_one_line(cause)}"
    return Failure("billing", message, remedy="add credit, raise the spending limit, or use another account")


def unknown_model(program: str, cause: str) -> Failure:
    message = f"the provider of {program} does not offer the model: {_in_one_line(cause)}"
    return Failure("model", message, remedy=f"name another `model` in {FILE_NAME} or in the settings of {program}")


def outage(program: str, cause: str) -> Failure:
    message = f"{program} cannot reach its model for now: {_in_one_line(cause)}"
    return Failure("outage", message, remedy="check your network and the provider's status, or wait")


def not_started(program: str, call: Call) -> Failure:
    message = f"{program} could not start: {_in_one_line(last_words(None, call.errors)) or 'it wrote nothing'}"
    return Failure("environment", message, remedy="install or repair it, and check it with `backlogc doctor`")


def broken_sandbox(program: str, cause: str) -> Failure:
    message = f"the sandbox of {program} could not start any command: {_in_one_line(cause)}"
    return Failure("environment", message, remedy="allow user namespaces on this machine, or use another agent")


def stopped(program: str, cause: object) -> Failure:
    return Failure("error", f"{program} stopped with an error: {_in_one_line(cause)}")


def denial(trace: Trace | None) -> Failure | None:
    if not trace or not trace.denied:
        return None
    denied = ", ".join(list(dict.fromkeys(map(str, trace.denied)))[:3])
    return Failure("permission", f"it was denied permission for {denied}; docs/agents.md says what a stage may do")


def problem_of(call: Call, answer: Answer, process: Exit | None) -> str | None:
    """Why the call failed, if it did. A program that was cut off calls that an error, so the cut comes first."""
    cut_off = process.cut_off if process else None
    if cut_off == "output":
        return f"it {TOO_MUCH_OUTPUT}"
    if cut_off and not answer.has_report:
        return f"it timed out after {call.settings.deadline:g} s; `deadline` under `agent` sets that"
    if answer.failure:
        return answer.failure.message
    return f"it exited with status {process.status}" if process and process.status and not cut_off else None


def _in_one_line(cause: object) -> str:
    return " ".join(str(cause).split())[:400]

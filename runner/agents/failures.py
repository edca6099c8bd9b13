"""The ways in which a program fails to work, worded alike for every program."""

from datetime import UTC, datetime

from grammar.execution.traces import Trace
from runner.agents.protocol import Answer, Call, Failure
from runner.system.processes import TOO_MUCH_OUTPUT, Exit


def out_of_quota(program: str, until: datetime | None = None) -> Failure:
    moment = until.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if until else None
    return Failure("quota", f"the quota of {program} is used up", moment)


def logged_out(program: str, remedy: str) -> Failure:
    return Failure("login", f"{program} is not logged in, or its login has expired; renew it with `{remedy}`")


def stopped(program: str, cause: object) -> Failure:
    return Failure("error", f"{program} stopped with an error: {' '.join(str(cause).split())[:400]}")


def denial(trace: Trace | None) -> Failure | None:
    if not trace or not trace.denied:
        return None
    denied = ", ".join(list(dict.fromkeys(map(str, trace.denied)))[:3])
    return Failure("permission", f"it was denied permission for {denied}; docs/agents.md says what a stage may do")


def problem_of(call: Call, answer: Answer, process: Exit | None) -> str | None:
    """Why the call failed, if it did. A program that was cut off calls that an error, so the cut comes first."""
    if process and process.cut_off == "deadline":
        return f"it timed out after {call.settings.deadline:g} s; `deadline` under `agent` sets that"
    if process and process.cut_off:
        return f"it {TOO_MUCH_OUTPUT}"
    if answer.failure:
        return answer.failure.message
    return f"it exited with status {process.status}" if process and process.status else None

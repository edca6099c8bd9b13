"""Whether an agent followed a procedure. Only its tool trace and the workspace count, never its words."""

import shlex
from collections.abc import Iterator, Sequence

from grammar.execution.procedures import Procedure
from grammar.execution.traces import Step, Trace


def breaches(procedure: Procedure, trace: Trace | None, changed: Sequence[str]) -> Iterator[str]:
    steps = trace.steps if trace else ()
    if procedure.needs_trace and not trace:
        yield "this agent keeps no tool trace, so the procedure cannot be checked"
    elif command := procedure.run_once:
        outcomes = [step.outcome for step in steps if _runs(step, command)]
        if not outcomes:
            yield f"it never ran `{command}`"
        elif "ran" not in outcomes:
            yield f"it never ran `{command}`: the attempt was {outcomes[0]}"
        elif len(outcomes) > 1:
            yield f"it attempted `{command}` {len(outcomes)} times, not once"
    others = [step for step in steps if step.kind != "read" and not _runs(step, procedure.run_once)]
    if procedure.nothing_else and others:
        yield f"it also attempted {', '.join(map(str, others[:5]))}"
    if procedure.unchanged and changed:
        yield f"it changed {', '.join(changed[:5])}"


def _runs(step: Step, command: str | None) -> bool:
    return command is not None and step.kind == "command" and _words(step.subject) == _words(command)


def _words(command: str) -> list[list[str]]:
    """Spacing and the kind of quotes make no difference. A line break does."""
    try:
        return [shlex.split(line) for line in command.strip().splitlines()]
    except ValueError:
        return [[command.strip()]]

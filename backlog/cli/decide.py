"""What a person tells a sprint: `gate`, `resolve` and `submit`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, cast

import typer

from backlog.cli.options import Json
from backlog.views.sprints import sprint_facts
from backlog.views.terminal import say, say_json
from grammar import limits
from grammar.errors import BacklogError, RefusedError
from grammar.text.encoding import decode
from runner.agents.reports import BadReportError, read_report, refuse_oversized
from runner.sprint.dispatch.lifecycle import call_of
from runner.sprint.dispatch.verdict import REPORTS
from runner.sprint.machine import events
from runner.sprint.session.find_sprint import Wanted, find_only_sprint
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.who_may_act import conducting, person, refuse_inside_dispatch
from runner.sprint.stages.gates import Answer, decide
from runner.system.git import Git
from runner.text import printable
from writer import disk

Which = Annotated[str | None, typer.Option("--sprint", help="The sprint, if more than one is waiting.")]
By = Annotated[str | None, typer.Option(help="Who decides; git's user.name if left out.")]


class Gate(StrEnum):
    G1 = "G1"
    G2 = "G2"
    G3 = "G3"


class Verb(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    REPLAN = "replan"


class Shape(StrEnum):
    WRITEBACK = "writeback"
    FIX = "fix"
    PARK = "park"
    FORK = "fork"
    PURPOSE = "purpose"


def gate(
    gate: Annotated[Gate, typer.Argument(case_sensitive=False, help="The gate that the sprint waits at.")],
    decision: Annotated[
        Verb, typer.Argument(case_sensitive=False, help="`reject` sends your words to the stage before.")
    ],
    response: Annotated[
        str, typer.Option(help="Your words. They are kept verbatim, and reach every later prompt.")
    ] = "",
    shape: Annotated[
        Shape | None, typer.Option(case_sensitive=False, help="How to replan; `writeback` if left out.")
    ] = None,
    waive: Annotated[
        list[str] | None, typer.Option(metavar="FINDING", help="Waive a finding; --response says why.")
    ] = None,
    by: By = None,
    name: Which = None,
    as_json: Json = False,
) -> None:
    """Record a decision at a gate. The next `run` acts on it.

    `replan` at G3: `writeback` makes the findings a new epic and merges; `fix` goes back to EXECUTE;
    `park` keeps the branch unmerged; `fork` finishes the branch for a new sprint to start from.

    Example: `backlogc gate G1 approve --response "Keep the old flag working"`
    """
    answer, waived = _answer(decision, shape), tuple(each.upper() for each in waive or ())
    with deciding(name, lambda state: bool(state.open_gate and state.open_gate.gate == gate), as_json) as sprint:
        decide(sprint, gate.value, answer, person(sprint.git, by), printable(response), waived)


def _answer(decision: Verb, shape: Shape | None) -> Answer:
    if decision is not Verb.REPLAN:
        if shape:
            raise BacklogError("--shape goes with replan", hint=f"backlogc gate G3 replan --shape {shape}")
        return cast(Answer, decision.value)
    if shape is Shape.PURPOSE:
        hint = "backlogc gate G3 replan --shape park; then rewrite the backlog yourself"
        raise RefusedError("a change of the project's purpose is a person's job, not a sprint's", hint=hint)
    return cast(Answer, shape.value) if shape else "writeback"


def resolve(
    blocker: Annotated[str, typer.Argument(help="The blocker's id, such as B1.")],
    answer: Annotated[str, typer.Argument(help="Your answer, or an option's number.")] = "",
    response: Annotated[str, typer.Option(help="The answer, as an option.")] = "",
    skip: Annotated[bool, typer.Option("--skip", help="Give the task up. Its story is marked blocked.")] = False,
    by: By = None,
    name: Which = None,
    as_json: Json = False,
) -> None:
    """Answer a blocker. Its work is queued again, with fresh attempts.

    Example: `backlogc resolve B1 "Use SQLite"`
    """
    blocker, answer = blocker.upper(), printable(answer or response)
    if not answer.strip() and not skip:
        raise BacklogError("a blocker needs an answer", hint=f'backlogc resolve {blocker} "your answer"')
    with deciding(name, lambda state: blocker in state.open_blockers and not state.is_over, as_json) as sprint:
        if not skip and (known := sprint.state.blockers.get(blocker)):
            answer = known.spelt_out(answer)
        sprint.record(events.Resolved(blocker=blocker, by=person(sprint.git, by), answer=answer, skip=skip))


def submit(
    report: Annotated[
        Path, typer.Argument(help="The report, as JSON; `-` for standard input.", allow_dash=True, readable=False)
    ],
    name: Which = None,
    as_json: Json = False,
) -> None:
    """Hand in the report of a stage that the `manual` agent is waiting for.

    Example: `backlogc submit report.json`
    """
    data = sys.stdin.buffer.read(limits.REPORT_BYTES + 1) if str(report) == "-" else disk.read(report)
    with deciding(name, lambda state: state.waiting_for == "agent", as_json) as sprint:
        dispatch = sprint.state.open_dispatch
        if not dispatch or sprint.state.waiting_for != "agent":
            raise RefusedError(f"sprint {sprint.name} is not waiting for a report", hint=f"backlogc run {sprint.name}")
        try:
            refuse_oversized(data)
            data = _unfenced(decode(data, str(report))[0]).encode()
            read_report(REPORTS[dispatch.queued.stage], data)
        except BadReportError as problem:
            raise RefusedError(str(problem), file=str(report), hint="correct it, and submit it again") from None
        disk.save({call_of(sprint, dispatch).report: data})


def _unfenced(text: str) -> str:
    """A chat tends to put its answer in a fence."""
    return text.strip().removeprefix("```json").removeprefix("```").removesuffix("```")


@contextmanager
def deciding(name: str | None, is_waiting: Wanted, as_json: bool) -> Iterator[Sprint]:
    """The sprint that a decision is meant for, under the lock. Afterwards, says that it was recorded."""
    refuse_inside_dispatch()
    git = Git.at(Path.cwd())
    sprint = find_only_sprint(git, name, is_waiting)
    with conducting(git):
        sprint.journal.catch_up()
        try:
            yield sprint
        except RefusedError as refusal:
            refusal.hint = refusal.hint or "see where it stands with: backlogc sprint show"
            raise
    if as_json:
        say_json(sprint_facts(sprint))
    else:
        say("Recorded." if sprint.state.is_over else f"Recorded. Go on with: backlogc run {sprint.name}")

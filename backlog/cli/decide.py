"""What a person tells a sprint: `gate`, `resolve` and `submit`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import Json
from backlog.views.sprints import sprint_facts
from backlog.views.terminal import say, say_json
from grammar import limits
from grammar.encoding import decode
from grammar.errors import BacklogError, RefusedError
from runner.agents.calling import BadReportError, read_report
from runner.git import Git
from runner.sprint import events
from runner.sprint.dispatching import call_of
from runner.sprint.gates import decide
from runner.sprint.judging import REPORTS
from runner.sprint.sprint import Sprint, conducting, find_sprint, person, refuse_inside_dispatch
from runner.sprint.state import State
from runner.store import printable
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
    if shape and decision is not Verb.REPLAN:
        raise BacklogError("--shape goes with replan", hint=f"backlogc gate G3 replan --shape {shape}")
    if shape is Shape.PURPOSE:
        hint = "backlogc gate G3 replan --shape park; then rewrite the backlog yourself"
        raise RefusedError("a change of the project's purpose is a person's job, not a sprint's", hint=hint)
    with deciding(
        name, lambda state: state.waiting_for == gate or (state.stage, gate) == ("PARKED", "G3"), as_json
    ) as sprint:
        waived = tuple(each.upper() for each in waive or ())
        decide(
            sprint,
            gate.value,
            decision,
            by or person(sprint.git),
            printable(response),
            shape.value if shape else "writeback",
            waived,
        )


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
        known = sprint.state.blockers.get(blocker)
        sprint.record(
            events.Resolved(
                blocker=blocker,
                by=by or person(sprint.git),
                answer=known.spelt_out(answer) if known and not skip else answer,
                skip=skip,
            )
        )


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
    # A chat tends to put its answer in a fence.
    data = decode(data, str(report))[0].strip().removeprefix("```json").removeprefix("```").removesuffix("```").encode()
    with deciding(name, lambda state: state.waiting_for == "agent", as_json) as sprint:
        dispatch = sprint.state.open_dispatch
        if not dispatch or sprint.state.waiting_for != "agent":
            raise RefusedError(f"sprint {sprint.name} is not waiting for a report", hint=f"backlogc run {sprint.name}")
        try:
            read_report(REPORTS[dispatch.queued.stage], data)
        except BadReportError as problem:
            raise RefusedError(str(problem), file=str(report), hint="correct it, and submit it again") from None
        disk.save({call_of(sprint, dispatch).report: data})


@contextmanager
def deciding(name: str | None, is_waiting: Callable[[State], object], as_json: bool) -> Iterator[Sprint]:
    refuse_inside_dispatch()
    git = Git.at(Path.cwd())
    name = find_sprint(git, name, is_waiting, only=True).name
    with conducting(git):
        sprint = Sprint(git, name)
        try:
            yield sprint
        except RefusedError as refusal:
            refusal.hint = refusal.hint or "see where it stands with: backlogc sprint show"
            raise
    if as_json:
        say_json(sprint_facts(sprint))
    else:
        say("Recorded." + f" Go on with: backlogc run {name}" * (not sprint.state.is_over))

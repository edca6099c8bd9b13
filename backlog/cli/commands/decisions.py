"""What a person tells a sprint that waits."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from backlog.cli.options import Json
from backlog.cli.registry import Panel, command
from backlog.operations.deciding import decide_gate, resolve_blocker, submit_report
from backlog.shell import here, read_input
from backlog.views.sprints import report_decision
from grammar import limits
from grammar.errors import BacklogError, RefusedError
from runner.sprint.machine.events import Gate
from runner.sprint.stages.gates import Ruling

Verb = Literal["approve", "reject", "replan"]
Shape = Literal["writeback", "fix", "park", "fork", "purpose"]
Which = Annotated[str | None, typer.Option("--sprint", help="The sprint, if more than one is waiting.")]
By = Annotated[str | None, typer.Option(help="Who decides; git's user.name if left out.")]


@command(Panel.SPRINTS, 3)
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
    report_decision(decide_gate(here(), name, gate, _answer(decision, shape), response, waive or (), by), as_json)


@command(Panel.SPRINTS, 4)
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
    report_decision(resolve_blocker(here(), name, blocker, answer or response, skip, by), as_json)


@command(Panel.SPRINTS, 5)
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
    project = here()
    data, _ = read_input(project, report, limits.REPORT_BYTES)
    report_decision(submit_report(project, name, data, str(report)), as_json)


def _answer(decision: Verb, shape: Shape | None) -> Ruling:
    if decision != "replan":
        if shape:
            raise BacklogError("--shape goes with replan", hint=f"backlogc gate G3 replan --shape {shape}")
        return decision
    if shape == "purpose":
        hint = "backlogc gate G3 replan --shape park; then rewrite the backlog yourself"
        raise RefusedError("a change of the project's purpose is a person's job, not a sprint's", hint=hint)
    return shape or "writeback"

"""What a person tells a sprint that waits."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from backlog.cli.options import By, Json, WhichSprint
from backlog.cli.registry import Panel, command
from backlog.operations.deciding import Words, decide_gate, resolve_blocker, submit_report
from backlog.shell import here, read_input
from backlog.views.sprints import report_decision
from backlog.views.terminal import say, say_json
from grammar import limits
from grammar.errors import BacklogError, RefusedError
from runner.sprint.machine.events import Gate
from runner.sprint.stages.gates import Ruling

Verb = Literal["approve", "reject", "replan"]
Shape = Literal["writeback", "fix", "park", "fork", "purpose"]
Remember = Annotated[bool, typer.Option("--remember", help="Keep your words in a committed file, for later sprints.")]


@command(Panel.SPRINTS, 3)
def gate(
    gate: Annotated[Gate, typer.Argument(case_sensitive=False, help="The gate that the sprint waits at.")],
    decision: Annotated[
        Verb, typer.Argument(case_sensitive=False, help="`reject` sends your words to the stage before.")
    ],
    response: Annotated[str, typer.Option(help="Your words. They are kept verbatim, and reach the agents.")] = "",
    shape: Annotated[
        Shape | None, typer.Option(case_sensitive=False, help="How to replan; `writeback` if left out.")
    ] = None,
    waive: Annotated[
        list[str] | None, typer.Option(metavar="FINDING", help="Waive a finding; --response says why. May be repeated.")
    ] = None,
    remember: Remember = False,
    by: By = None,
    name: WhichSprint = None,
    as_json: Json = False,
) -> None:
    """Record a decision at a gate. The next `run` acts on it.

    `replan` at G3: `writeback` makes the findings a new epic and merges; `fix` goes back to EXECUTE;
    `park` keeps the branch unmerged; `fork` finishes the branch for a new sprint to start from.

    Example: `backlogc gate G1 approve --response "Keep the old flag working"`
    """
    words = Words(response, by, remember)
    report_decision(decide_gate(here(), name, gate, _ruling(decision, shape), words, waive or ()), as_json)


@command(Panel.SPRINTS, 4)
def resolve(
    blocker: Annotated[str, typer.Argument(help="The blocker's id, such as B1.")],
    answer: Annotated[str, typer.Argument(help="Your answer, or an option's number.")] = "",
    response: Annotated[str, typer.Option(help="The same as ANSWER.")] = "",
    skip: Annotated[bool, typer.Option("--skip", help="Give the task up. Its story is marked blocked.")] = False,
    replan: Annotated[
        bool | None,
        typer.Option(
            "--replan/--retry",
            help="Plan the task again, or keep its contract. FIX's blockers replan.",
            show_default=False,
        ),
    ] = None,
    remember: Remember = False,
    by: By = None,
    name: WhichSprint = None,
    as_json: Json = False,
) -> None:
    """Answer a blocker. Its work is queued again, with fresh attempts.

    Example: `backlogc resolve B1 "Use SQLite"`
    """
    words = Words(answer or response, by, remember)
    report_decision(resolve_blocker(here(), name, blocker, words, skip, replan), as_json)


@command(Panel.SPRINTS, 6)
def submit(
    report: Annotated[
        Path, typer.Argument(help="The report, as JSON; `-` for standard input.", allow_dash=True, readable=False)
    ],
    name: WhichSprint = None,
    as_json: Json = False,
) -> None:
    """Hand in the report of a stage or a draft that the `manual` agent is waiting for.

    Example: `backlogc submit report.json`
    """
    project = here()
    data, _ = read_input(project, report, limits.REPORT_BYTES)
    if sprint := submit_report(project, name, data, str(report)):
        report_decision(sprint, as_json)
    elif as_json:
        say_json({"stage": "DRAFT"})
    else:
        say("Recorded. Go on by running `backlogc draft` again, as before.")


def _ruling(decision: Verb, shape: Shape | None) -> Ruling:
    if decision != "replan":
        if shape:
            raise BacklogError("--shape goes with replan", hint=f"backlogc gate G3 replan --shape {shape}")
        return decision
    if shape == "purpose":
        hint = "backlogc gate G3 replan --shape park; then rewrite the backlog yourself"
        raise RefusedError("a change of the project's purpose is a person's job, not a sprint's", hint=hint)
    return shape or "writeback"

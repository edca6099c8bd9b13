from enum import StrEnum
from typing import Annotated, cast

import typer

from backlog.cli.options import By, Json, Which
from backlog.cli.registry import Panel, command
from backlog.operations.deciding import decide_gate
from backlog.shell import here
from backlog.views.sprints import report_decision
from grammar.errors import BacklogError, RefusedError
from runner.sprint.stages.gates import Answer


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
    report_decision(decide_gate(here(), name, gate.value, _answer(decision, shape), response, waive or (), by), as_json)


def _answer(decision: Verb, shape: Shape | None) -> Answer:
    if decision is not Verb.REPLAN:
        if shape:
            raise BacklogError("--shape goes with replan", hint=f"backlogc gate G3 replan --shape {shape}")
        return cast(Answer, decision.value)
    if shape is Shape.PURPOSE:
        hint = "backlogc gate G3 replan --shape park; then rewrite the backlog yourself"
        raise RefusedError("a change of the project's purpose is a person's job, not a sprint's", hint=hint)
    return cast(Answer, shape.value) if shape else "writeback"

"""`sprint show`, `log`, `list`, `cost` and `abandon`."""

from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.decide import deciding
from backlog.cli.options import Json
from backlog.views.commands import next_commands
from backlog.views.gates import show_stop
from backlog.views.sprints import describe, show_costs, show_sprint, sprint_facts
from backlog.views.terminal import paint, remark, say, say_json, table
from runner.sprint.dispatch.lifecycle import call_of
from runner.sprint.machine import events
from runner.sprint.machine.costs import cost_of, costs_by_stage
from runner.sprint.session.find_sprint import find_sprint, sprint_names
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.who_may_act import person
from runner.system.git import Git
from runner.system.process_trees import end_leftovers
from runner.text import printable

app = typer.Typer(no_args_is_help=True, help="Look at sprints, or give one up.\n\nExample: `backlogc sprint show`")
Name = Annotated[str | None, typer.Argument(help="The sprint; the latest one that is not over, if left out.")]


@app.command()
def show(name: Name = None, as_json: Json = False) -> None:
    """Show where a sprint stands, and what it waits for.

    Example: `backlogc sprint show s1 --json`
    """
    sprint = find_sprint(Git.at(Path.cwd()), name)
    if as_json:
        say_json(sprint_facts(sprint))
        return
    say(show_sprint(sprint))
    if sprint.state.waiting_for:
        say("\n" + show_stop(sprint))
    if commands := next_commands(sprint):
        say("\n" + "\n".join(f"  {command}" for command in commands))


@app.command()
def log(name: Name = None, as_json: Json = False) -> None:
    """Show a sprint's journal.

    Example: `backlogc sprint log s1`
    """
    records = find_sprint(Git.at(Path.cwd()), name).journal.records
    if as_json:
        say_json({"records": records})
        return
    for record in records:
        say(f"{paint(record.at[:19].replace('T', ' '), 'dim')}  {describe(record.event)}")


@app.command("list")
def list_(as_json: Json = False) -> None:
    """List this repository's sprints.

    Example: `backlogc sprint list`
    """
    git = Git.at(Path.cwd())
    states = [Sprint(git, name).state for name in sprint_names(git)]
    rows = [
        {"name": s.start.name, "stage": s.stage, "epic": s.start.epic, "waiting_for": s.waiting_for} for s in states
    ]
    if as_json:
        say_json({"sprints": rows})
    elif rows:
        say(table([[str(value or "") for value in row.values()] for row in rows]))
    else:
        remark("There is no sprint here. Start one with: backlogc run NAME")


@app.command()
def cost(name: Name = None, as_json: Json = False) -> None:
    """Show what each stage cost, failed attempts included.

    Example: `backlogc sprint cost s1`
    """
    state = find_sprint(Git.at(Path.cwd()), name).state
    if as_json:
        stages, total = costs_by_stage(state.dispatches), cost_of(state.dispatches)
        dispatches = [{"id": each.id, **dict(cost_of([each], each.queued.stage))} for each in state.dispatches]
        say_json({"stages": stages, "dispatches": dispatches, "total": total})
    else:
        say(show_costs(state))


@app.command()
def abandon(
    name: Name = None, reason: Annotated[str, typer.Option(help="Why, for the journal.")] = "", as_json: Json = False
) -> None:
    """Give a sprint up, so that its epic can be picked again. Its branch is kept.

    Example: `backlogc sprint abandon s1 --reason "The API changed"`
    """
    with deciding(name, lambda state: not state.is_over, as_json) as sprint:
        workspace = sprint.workspace
        if dispatch := sprint.state.open_dispatch:
            end_leftovers(call_of(sprint, dispatch).pid_file)
        sprint.record(events.Abandoned(by=person(sprint.git), reason=printable(reason)))
        if workspace.uncommitted(sprint.litter):
            remark(f"The worktree holds uncommitted files, and is kept: {workspace.path}")
        else:
            workspace.remove(with_branch=False)
        remark(f"What was committed is kept on the branch {workspace.branch}.")

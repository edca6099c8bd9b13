from typing import Annotated

import typer

from backlog.cli.options import Json
from backlog.cli.registry import Panel, command
from backlog.operations.deciding import abandon_sprint
from backlog.operations.sprints import cost_facts, list_sprints, sprint_facts, sprint_named
from backlog.shell import here
from backlog.views.commands import next_commands
from backlog.views.gates import show_stop
from backlog.views.sprints import describe, report_decision, show_costs, show_sprint
from backlog.views.terminal import paint, remark, say, say_json, table

app = typer.Typer(no_args_is_help=True, help="Look at sprints, or give one up.\n\nExample: `backlogc sprint show`")
sprint = command(Panel.SPRINTS, 6)(app)
Name = Annotated[str | None, typer.Argument(help="The sprint; the latest one that is not over, if left out.")]


@app.command()
def show(name: Name = None, as_json: Json = False) -> None:
    """Show where a sprint stands, and what it waits for.

    Example: `backlogc sprint show s1 --json`
    """
    project = here()
    found = sprint_named(project, name)
    if as_json:
        say_json(sprint_facts(found))
        return
    say(show_sprint(found))
    if found.state.waiting_for:
        say("\n" + show_stop(found, project))
    if commands := next_commands(found, project):
        say("\n" + "\n".join(f"  {each}" for each in commands))


@app.command()
def log(name: Name = None, as_json: Json = False) -> None:
    """Show a sprint's journal.

    Example: `backlogc sprint log s1`
    """
    records = sprint_named(here(), name).journal.records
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
    sprints = list_sprints(here())
    if as_json:
        say_json({"sprints": sprints})
    elif sprints:
        say(table([[str(value or "") for value in facts.values()] for facts in sprints]))
    else:
        remark("There is no sprint here. Start one with: backlogc run NAME")


@app.command()
def cost(name: Name = None, as_json: Json = False) -> None:
    """Show what each stage cost, failed attempts included.

    Example: `backlogc sprint cost s1`
    """
    state = sprint_named(here(), name).state
    if as_json:
        say_json(cost_facts(state))
    else:
        say(show_costs(state))


@app.command()
def abandon(
    name: Name = None, reason: Annotated[str, typer.Option(help="Why, for the journal.")] = "", as_json: Json = False
) -> None:
    """Give a sprint up, so that its epic can be picked again. Its branch is kept.

    Example: `backlogc sprint abandon s1 --reason "The API changed"`
    """
    report_decision(abandon_sprint(here(), name, reason, remark), as_json)

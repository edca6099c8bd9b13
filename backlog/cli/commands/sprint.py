import sys
from typing import Annotated

import typer

from backlog.cli.options import By, Json, WhichSprint
from backlog.cli.registry import Panel, command
from backlog.operations.deciding import abandon_sprint, undo_sprint
from backlog.operations.following import follow
from backlog.operations.sprints import cost_facts, list_sprints, named_first, sprint_facts, sprint_named
from backlog.operations.steering import drop_stories, tell_sprint
from backlog.shell import here
from backlog.views.gates import show_stop
from backlog.views.journal import describe
from backlog.views.next_commands import next_commands
from backlog.views.sprints import report_decision, show_costs, show_sighting, show_sprint
from backlog.views.terminal import paint, remark, say, say_json, say_json_line, table
from runner.sprint.machine.costs import cost_of

app = typer.Typer(
    no_args_is_help=True, help="Look at a sprint, steer it, give it up or undo it.\n\nExample: `backlogc sprint show`"
)
sprint = command(Panel.SPRINTS, 5)(app)
Name = Annotated[str | None, typer.Argument(help="The sprint; the latest one that is not over, if left out.")]
Reason = Annotated[str, typer.Option(help="Why, for the journal.")]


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
def watch(name: Name = None, as_json: Json = False) -> None:
    """Follow what each agent of a running sprint is doing, with time and cost. Ends when the run does.

    Example: `backlogc sprint watch`
    """
    found = sprint_named(here(), name)
    for sighting in follow(found):
        if as_json:
            say_json_line(sighting)
        else:
            say(show_sighting(sighting))
        sys.stdout.flush()
    if as_json:
        say_json_line({"name": found.name, "stage": found.state.stage, "waiting_for": found.state.waiting_for})
    else:
        say(f"{show_sprint(found)}\n\nNo run is going on. Spent: {cost_of(found.state.dispatches).money}.")


@app.command()
def tell(
    said: Annotated[list[str], typer.Argument(metavar="[NAME] WORDS", help="Your words, in quotes.")],
    by: By = None,
    name: WhichSprint = None,
    as_json: Json = False,
) -> None:
    """Add words for the next dispatch, even while the sprint is running.

    Example: `backlogc sprint tell "Use the parser in lib/"`
    """
    project = here()
    name, words = named_first(project, name, said)
    told = tell_sprint(project, name, " ".join(words), by)
    if as_json:
        say_json(sprint_facts(told))
    else:
        say(f"The next dispatch of sprint {told.name} will be told.")


@app.command()
def drop(
    said: Annotated[list[str], typer.Argument(metavar="[NAME] STORY...", help="The stories to take out.")],
    reason: Reason = "",
    by: By = None,
    name: WhichSprint = None,
    as_json: Json = False,
) -> None:
    """Take a story out of a sprint, with what was built for it. It stays open in the backlog.

    Example: `backlogc sprint drop SL-002`
    """
    project = here()
    name, stories = named_first(project, name, said)
    found = drop_stories(project, name, stories, reason, by)
    if not as_json and found.inbox.notes():
        say("It will be dropped once the open dispatches have ended.")
    else:
        report_decision(found, as_json)


@app.command()
def undo(
    name: Annotated[str | None, typer.Argument(help="The sprint; the one that was merged last, if left out.")] = None,
    as_json: Json = False,
) -> None:
    """Revert a merged sprint, with its ticks, by a new commit.

    Example: `backlogc sprint undo s1`
    """
    project = here()
    undone = undo_sprint(project, name)
    if as_json:
        say_json(sprint_facts(undone))
    else:
        say(show_stop(undone, project))


@app.command()
def abandon(name: Name = None, reason: Reason = "", as_json: Json = False) -> None:
    """Give a sprint up, so that its epic can be picked again. Its branch is kept.

    Example: `backlogc sprint abandon s1 --reason "The API changed"`
    """
    report_decision(abandon_sprint(here(), name, reason, remark), as_json)

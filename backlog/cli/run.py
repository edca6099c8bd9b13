"""`run`."""

import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.asking import ask
from backlog.cli.options import BacklogFile, Json
from backlog.operations.examining import refuse_if_faulty
from backlog.project import Project
from backlog.views.commands import next_commands
from backlog.views.gates import gate_page, show_stop
from backlog.views.live import watching
from backlog.views.progress import show_next_work
from backlog.views.sprints import describe, sprint_facts
from backlog.views.terminal import can_ask, paint, remark, say, say_json, uncoloured
from compiler.next_work import Schedule
from grammar.errors import RefusedError
from grammar.execution.agent_settings import Budget
from grammar.settings import FILE_NAME
from runner.sprint.conductor import conduct
from runner.sprint.dispatch.lifecycle import PausedError
from runner.sprint.machine import events
from runner.sprint.machine.state import Stage
from runner.sprint.session.choose_stories import MOST_STORIES, Choice
from runner.sprint.session.find_sprint import sprint_names
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.who_may_act import conducting, person, refuse_inside_dispatch
from runner.sprint.stages.required_programs import missing_tools
from runner.sprint.stages.start import Request, plan_start
from runner.system.git import Git
from runner.system.store import make_folder

_NEW = "For a new sprint"
_LEAST_WAIT = 5


def run(
    name: Annotated[str, typer.Argument(help="The sprint to start or resume.")],
    epic: Annotated[str | None, typer.Option(help="Take this epic, not the next.", rich_help_panel=_NEW)] = None,
    stories: Annotated[
        list[str] | None,
        typer.Option("--story", help="Take this story, or `next`. May be repeated.", rich_help_panel=_NEW),
    ] = None,
    points: Annotated[
        float | None, typer.Option(help="Take stories up to this many points.", rich_help_panel=_NEW)
    ] = None,
    document: Annotated[
        Path | None, typer.Option(help="Your own sprint document, in place of SCOPE.", rich_help_panel=_NEW)
    ] = None,
    plan: Annotated[
        Path | None, typer.Option(help="Your own plan, in place of all up to PLAN.", rich_help_panel=_NEW)
    ] = None,
    fork_of: Annotated[
        str | None, typer.Option("--from", help="Start from this forked sprint's branch.", rich_help_panel=_NEW)
    ] = None,
    budget: Annotated[
        float | None, typer.Option(metavar="USD", min=0.01, help="What the sprint may spend in all.")
    ] = None,
    budget_tokens: Annotated[int | None, typer.Option(metavar="N", min=1, help="The same, in tokens.")] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Sleep until a used-up quota is renewed.")] = False,
    file: BacklogFile = None,
    as_json: Json = False,
) -> None:
    """Start or resume a sprint. Exits 3 at a gate or a blocker, and 0 once it is merged.

    On a terminal it asks at each gate, so that a whole sprint is one command.

    Example: `backlogc run s1 --points 13`
    """
    refuse_inside_dispatch()
    git = Git.at(Path.cwd())
    choice = Choice(epic, tuple(stories or ()), points)
    grant = Budget(usd=budget, tokens=budget_tokens)
    known, started = sprint_names(git), None
    if name not in known:
        project = Project.find(file)
        refuse_if_faulty(file)
        files = list(project.files.values())
        request = Request(name, project.root / FILE_NAME, files, choice, document, plan, fork_of, grant)
        started = plan_start(git, request)  # Refuses before anything is created, even the lock's folder.
    with conducting(git):
        sprint = _start(git, started, known) if started else _resume(git, name, grant)
        if not started and (choice != Choice() or document or plan or fork_of):
            remark(f"Sprint {name} has its stories already, so it goes on with those.")
        elif started and len(started.stories) == MOST_STORIES and not (choice.sets_size or plan):
            remark(f"A sprint takes at most {MOST_STORIES} stories, unless --points or --story asks for more.")
        if (budget or budget_tokens) and not sprint.state.is_over:
            whole = Budget(usd=budget or sprint.budget.usd, tokens=budget_tokens or sprint.budget.tokens)
            sprint.record(events.Granted(by=person(git), budget=whole))
        _drive(sprint, wait, as_json)
    _close(sprint, as_json)


def _start(git: Git, started: events.Started, known: list[str]) -> Sprint:
    """`known` are the sprints that there were when the stories were chosen."""
    if set(sprint_names(git)) != set(known):
        raise RefusedError("another backlogc started a sprint meanwhile", hint="run the command again")
    sprint = Sprint(git, started.name)
    make_folder(sprint.folder)
    sprint.record(started)
    remark(f"Sprint {sprint.name} {describe(started)}")
    return sprint


def _resume(git: Git, name: str, grant: Budget) -> Sprint:
    sprint = Sprint(git, name)
    if sprint.state.stage is Stage.ABANDONED:
        raise RefusedError(f"sprint {name} was abandoned", hint="start another under a new name")
    if not sprint.state.is_over and (lack := next(missing_tools(sprint.settings, git.top, grant), None)):
        raise lack
    return sprint


def _drive(sprint: Sprint, wait: bool, as_json: bool) -> None:
    """From stop to stop, for as long as a person at the terminal decides each."""
    while True:
        _conduct(sprint, wait)
        if sprint.state.waiting_for == "G3":
            from backlog.cli.report import write_gate_page  # Slow to import, and needed only here.

            write_gate_page(sprint)
        if as_json:
            return
        say(show_stop(sprint))
        if not (can_ask() and ask(sprint)):
            return


def _conduct(sprint: Sprint, wait: bool) -> None:
    while True:
        try:
            with watching(sprint):
                return conduct(sprint)
        except PausedError as pause:
            if not wait or (seconds := _seconds_until(pause.until)) is None:
                raise
            remark(f"Waiting: {pause.message}")
            time.sleep(max(seconds, _LEAST_WAIT))


def _seconds_until(moment: str | None) -> float | None:
    try:
        return (datetime.fromisoformat(moment or "").astimezone(UTC) - datetime.now(UTC)).total_seconds()
    except ValueError:
        return None


def _close(sprint: Sprint, as_json: bool) -> None:
    commands = next_commands(sprint)
    if as_json:
        stop = {"shown": uncoloured(show_stop(sprint)), "report": gate_page(sprint), "next": commands}
        say_json(sprint_facts(sprint) | stop)
    elif commands:
        say("\n" + paint("What to type:", "bold") + "".join(f"\n  {command}" for command in commands))
    else:
        backlog = sprint.backlog_at(sprint.target_tip())
        say("\n" + show_next_work(Schedule(backlog).next_work(), backlog))
    raise typer.Exit(0 if sprint.state.is_over else 3)

"""`run`."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.asking import ask
from backlog.cli.options import BacklogFile, Json
from backlog.cli.report import write_gate_page
from backlog.health.examination import refuse_if_faulty
from backlog.project import Project
from backlog.views.gates import gate_page, next_commands, show_stop
from backlog.views.progress import show_plan
from backlog.views.sprints import describe, sprint_facts
from backlog.views.terminal import can_ask, paint, remark, say, say_json, shorten, uncoloured
from compiler.plan import Planner
from grammar.agents import Budget
from grammar.errors import RefusedError
from grammar.settings import FILE_NAME
from runner.git import Git
from runner.sprint import events
from runner.sprint.conductor import conduct
from runner.sprint.dispatching import PausedError
from runner.sprint.promotion import target_tip
from runner.sprint.selection import Choice
from runner.sprint.sprint import Sprint, conducting, person, refuse_inside_dispatch, sprint_names
from runner.sprint.start import Request, plan_start
from runner.sprint.state import Stage
from runner.sprint.tools import missing_tools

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
    request = None
    if name not in sprint_names(git):
        project = Project.find(file)
        refuse_if_faulty(file)
        choice = Choice(epic, tuple(stories or ()), points)
        request = Request(name, project.root / FILE_NAME, list(project.files.values()), choice, document, plan, fork_of)
        plan_start(git, request)  # Refuses before anything is created, even the lock's folder.
    with conducting(git):
        sprint = _opened(git, name, request)
        if not request and (epic or stories or points or document or plan or fork_of):
            remark(f"Sprint {name} has its stories already, so it goes on with those.")
        if (budget or budget_tokens) and not sprint.state.is_over:
            old = sprint.state.budget or sprint.settings.budget
            sprint.record(
                events.Granted(by=person(git), budget=Budget(usd=budget or old.usd, tokens=budget_tokens or old.tokens))
            )
        while True:
            _conduct(sprint, wait)
            if sprint.state.waiting_for == "G3":
                write_gate_page(sprint)
            if not as_json:
                say(show_stop(sprint))
            if as_json or not can_ask() or not ask(sprint):
                break
    _close(sprint, as_json)


def _opened(git: Git, name: str, request: Request | None) -> Sprint:
    sprint = Sprint(git, name)
    if request and not sprint.journal.records:
        started = plan_start(git, request)
        sprint.folder.mkdir(exist_ok=True)
        sprint.record(started)
        remark(f"Sprint {name} {describe(started)}")
    elif sprint.state.stage is Stage.ABANDONED:
        raise RefusedError(f"sprint {name} was abandoned", hint="start another under a new name")
    elif not sprint.state.is_over:
        for problem in missing_tools(sprint.settings, git.top):
            raise problem
    return sprint


def _conduct(sprint: Sprint, wait: bool) -> None:
    while True:
        try:
            with _progress(sprint):
                return conduct(sprint)
        except PausedError as pause:
            if not wait or (seconds := _seconds_until(pause.until)) is None:
                raise
            remark(f"Waiting: {pause.message}")
            time.sleep(max(seconds, _LEAST_WAIT))


def _seconds_until(moment: str | None) -> float | None:
    with suppress(ValueError):
        return (datetime.fromisoformat(moment or "").astimezone(UTC) - datetime.now(UTC)).total_seconds()
    return None


@contextmanager
def _progress(sprint: Sprint) -> Iterator[None]:
    """A line for each event, and on a terminal a spinner for what is running."""
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty(), redirect_stderr=False
    ) as live:
        task = live.add_task("starting")

        def on_event(event: events.Event) -> None:
            if isinstance(event, events.Queued):
                live.reset(task, description=describe(event).replace("queued for", "running on"))
            if not isinstance(event, events.Began | events.Scoped | events.GateOpened | events.Built):
                line(shorten(describe(event), 400), {"rejected": "red", "accepted": "green"}.get(event.event, "dim"))

        def on_step(step: str) -> None:
            live.reset(task, description=shorten("".join(filter(str.isprintable, step)), 60))
            if live.disable:
                remark(f"running {step}")

        def line(text: str, colour: str) -> None:
            if not live.disable:
                sys.stderr.write("\r\x1b[2K")
            remark(paint(text, colour))

        sprint.on_event, sprint.progress, sprint.warn = on_event, on_step, lambda text: line(text, "yellow")
        yield
    sprint.on_event = lambda event: None


def _close(sprint: Sprint, as_json: bool) -> None:
    commands = next_commands(sprint)
    if as_json:
        stop = {"shown": uncoloured(show_stop(sprint)), "report": gate_page(sprint), "next": commands}
        say_json(sprint_facts(sprint) | stop)
    elif commands:
        say("\n" + paint("What to type:", "bold") + "".join(f"\n  {command}" for command in commands))
    else:
        backlog = sprint.backlog_at(target_tip(sprint))
        say("\n" + show_plan(Planner(backlog).plan(), backlog))
    raise typer.Exit(0 if sprint.state.is_over else 3)

"""A running sprint on standard error: a line for each event, and on a terminal a spinner for each thing that runs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from backlog.views.journal import describe
from backlog.views.sprints import VERDICT_COLOURS
from backlog.views.terminal import paint, remark
from grammar.text.encoding import printable
from grammar.text.wording import shorten
from runner.sprint.machine import events
from runner.sprint.session.sprint import Sprint

_UNREMARKABLE = events.Began | events.Scoped | events.GateOpened | events.GateSkipped | events.Built


@contextmanager
def watching(sprint: Sprint) -> Iterator[None]:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

    on_terminal = sys.stderr.isatty()
    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn())
    console = Console(stderr=True)
    spinner = Progress(*columns, console=console, transient=True, disable=not on_terminal, redirect_stderr=False)
    task = spinner.add_task("starting")

    jobs: dict[str, TaskID] = {}

    def spin(text: str, row: TaskID = task) -> None:
        spinner.reset(row, description=shorten("".join(filter(str.isprintable, text)), 60))

    def line(text: str, colour: str) -> None:
        if on_terminal:  # The console moves the spinners out of the way.
            console.out(printable(text), style=colour, highlight=False)
        else:
            remark(paint(printable(text), colour))

    def on_event(event: events.Event) -> None:
        if isinstance(event, events.Queued):
            if event.job:
                jobs[event.dispatch] = spinner.add_task("")
                spin("waiting for the jobs")
            spin(describe(event).replace("queued for", "running on"), jobs.get(event.dispatch, task))
        elif isinstance(event, events.Ended) and event.dispatch in jobs:
            spinner.remove_task(jobs.pop(event.dispatch))
        if not isinstance(event, _UNREMARKABLE):
            line(shorten(describe(event), 400), VERDICT_COLOURS.get(event.event, "dim"))

    def on_step(step: str) -> None:
        if on_terminal:
            spin(step)
        else:
            remark(f"running {step}")

    sprint.on_event, sprint.progress = on_event, on_step
    sprint.warn = lambda text: line(text, "yellow")
    try:
        with spinner:
            yield
    finally:
        sprint.on_event = lambda event: None

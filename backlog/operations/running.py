"""Starting or resuming a sprint, and driving it from stop to stop."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from backlog.operations.examining import refuse_if_faulty
from backlog.operations.reporting import Render, write_gate_page
from backlog.project import Project
from compiler.compilation import Compilation
from grammar.errors import BacklogError, RefusedError
from grammar.execution.agent_settings import Budget
from grammar.yaml.field_types import UNFIT
from runner.sprint.conductor import conduct
from runner.sprint.machine import events
from runner.sprint.machine.state import Stage
from runner.sprint.session.choose_stories import MOST_STORIES, Choice, plan_for
from runner.sprint.session.find_sprint import sprint_names
from runner.sprint.session.notifier import Notifier
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.surroundings import PausedError
from runner.sprint.session.who_may_act import conducting, person, refuse_inside_dispatch
from runner.sprint.stages.required_programs import missing_programs
from runner.sprint.stages.start import Request, start_event
from runner.system.git import Git
from runner.system.store import make_folder
from writer.routing import sole_plan

_LEAST_WAIT = 5


@dataclass(frozen=True)
class Order:
    """What a new sprint is to do. A sprint that exists has no use for it."""

    choice: Choice
    document: Path | None = None
    plan: Path | None = None
    fork_of: str | None = None
    quick: bool = False
    title: str | None = None
    builds_on: str | None = None

    def __post_init__(self) -> None:
        if self.title is None:
            return
        if not self.quick or self.choice.sets_size or len(self.choice.epics) > 1:
            problem = "--title adds the one story of a quick sprint, to one epic"
            raise BacklogError(problem, hint='backlogc run NAME --quick --title "..." [--epic ID]')
        if not UNFIT.sub("", self.title).strip():
            raise BacklogError("the title is empty", hint='say what is true afterwards: --title "..."')


@dataclass(frozen=True)
class Means:
    """What one run may use. With `wait`, it sleeps until a used-up quota is renewed or the provider is back."""

    grant: Budget
    wait: bool = False
    jobs: int | None = None
    is_unattended: bool = False


@dataclass(frozen=True)
class Attendant:
    """Whoever follows a run. `watching` is open while it works, and `at_stop` says whether it can go on."""

    tell: Callable[[str], None]
    at_start: Callable[[Sprint], None]
    watching: Callable[[Sprint], AbstractContextManager[None]]
    render: Render
    at_stop: Callable[[Sprint], bool]


def run_sprint(project: Project, name: str, order: Order, means: Means, attendant: Attendant) -> Sprint:
    refuse_inside_dispatch()
    git, grant = Git.at(project.folder), means.grant
    known = sprint_names(git)
    # Refuses before anything is created, even the lock's folder.
    started = None if name in known else _start_event(project, git, name, order, grant)
    with conducting(git):
        if started:
            attendant.at_start(sprint := _start(git, started, known))
            if len(started.stories) == MOST_STORIES and not (order.choice.sets_size or order.plan):
                limit = f"A sprint takes at most {MOST_STORIES} stories"
                attendant.tell(f"{limit}, unless --points or --story asks for more.")
        else:
            sprint = _resume(git, name, grant)
            if order != Order(Choice()):
                attendant.tell(f"Sprint {name} has its stories already, so it goes on with those.")
        if (grant.usd or grant.tokens) and not sprint.state.is_over:
            whole = Budget(usd=grant.usd or sprint.budget.usd, tokens=grant.tokens or sprint.budget.tokens)
            sprint.record(events.Granted(by=person(git), budget=whole))
        while True:
            _conduct(sprint, means, attendant)
            if sprint.state.waiting_for == "G3":
                write_gate_page(project, sprint, attendant.render, attendant.tell)
            if not attendant.at_stop(sprint):
                return sprint


def _start_event(project: Project, git: Git, name: str, order: Order, grant: Budget) -> events.Started:
    below = Sprint(git, order.builds_on) if order.builds_on else None
    if below:  # What it inherits is about the plan of that sprint.
        own = {name for name, path in project.files.items() if git.name_of(path) in below.state.start.backlog_files}
    else:
        own = set(_one_plan(project.compile(), order).documents)
    files = [path for name, path in project.files.items() if name in own]
    refuse_if_faulty(project)
    document, plan = (path and project.path_of(path) for path in (order.document, order.plan))
    request = Request(
        name=name,
        here=project.folder,
        settings_file=project.settings_file,
        backlog_files=files,
        choice=order.choice,
        document=document,
        plan=plan,
        fork_of=order.fork_of,
        grant=grant,
        quick=order.quick,
        title=order.title,
        other_plans=[path for name, path in project.files.items() if name not in own],
        below=below,
    )
    with project.naming_as_given(project.backlog, order.document, order.plan):
        return start_event(git, request)


def _one_plan(backlog: Compilation, order: Order) -> Compilation:
    if len({story.plan for story in backlog.stories.all}) < 2:
        return backlog
    if order.title and not order.choice.epics:
        plan = sole_plan(list(backlog.live_parts), "--title does not say which plan the story is for")
    else:
        plan = plan_for(order.choice, backlog)
    return backlog.narrowed_to(plan) if plan else backlog


def _start(git: Git, started: events.Started, known: list[str]) -> Sprint:
    """`known` are the sprints that there were when the stories were chosen."""
    if set(sprint_names(git)) != set(known):
        raise RefusedError("another backlogc started a sprint meanwhile", hint="run the command again")
    sprint = Sprint(git, started.name)
    make_folder(sprint.folder)
    sprint.record(started)
    return sprint


def _resume(git: Git, name: str, grant: Budget) -> Sprint:
    sprint = Sprint(git, name)
    if sprint.state.stage is Stage.ABANDONED:
        raise RefusedError(f"sprint {name} was abandoned", hint="start another under a new name")
    if not sprint.state.is_over and (lack := next(missing_programs(sprint.settings, git.top, grant), None)):
        raise lack
    return sprint


def _conduct(sprint: Sprint, means: Means, attendant: Attendant) -> None:
    notifier = Notifier(sprint, attendant.tell)
    while True:
        try:
            with notifier.of_the_stop(), attendant.watching(sprint):
                return conduct(sprint, means.jobs, person(sprint.git) if means.is_unattended else None)
        except PausedError as pause:
            if not means.wait or (seconds := _seconds_until(pause.until)) is None:
                raise
            attendant.tell(f"Waiting: {pause.message}")
            time.sleep(max(seconds, _LEAST_WAIT))


def _seconds_until(moment: str | None) -> float | None:
    try:
        return (datetime.fromisoformat(moment or "").astimezone(UTC) - datetime.now(UTC)).total_seconds()
    except ValueError:
        return None

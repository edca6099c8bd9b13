"""Seeing the open dispatches through. Agents run at once, and all else is done one step at a time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum, auto

from grammar.errors import BacklogError
from runner.sprint.dispatch.crew import Crew
from runner.sprint.dispatch.due_work import queue_beside
from runner.sprint.dispatch.lifecycle import call_of, call_off, carry_on, interrupt
from runner.sprint.machine.state import Dispatch
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.surroundings import BrokenEnvironmentError, PausedError
from runner.sprint.stages.outside_changes import outside_change
from runner.sprint.stages.prepare import make_worktree, prepare_job
from runner.system.processes import interruptible


class _Step(IntEnum):
    """The most urgent first. What is slow comes last, so that agents work meanwhile."""

    END = auto()
    WRITE_OFF = auto()
    QUEUE = auto()
    BEGIN = auto()
    LAUNCH = auto()
    SET_UP = auto()
    JUDGE = auto()


@contextmanager
def crew_for(sprint: Sprint, jobs: int) -> Iterator[Crew]:
    """No agent outlives it. After a pause or an error they may finish, since their work is paid for."""
    crew = Crew(jobs)
    with interruptible():
        try:
            yield crew
        except BacklogError as stop:
            _let_finish(sprint, crew, can_judge=type(stop) is PausedError)
            raise
        finally:
            interrupt(sprint, crew)
            crew.dismiss()


def attend(sprint: Sprint, crew: Crew) -> bool:
    """One step; false if a person must report first."""
    if (awaited := sprint.state.awaited_dispatch) and not call_of(sprint, awaited).report.exists():
        return False
    idle = [each for each in sprint.state.open_dispatches.values() if not crew.is_at_work(each.id)]
    steps = {_next_step(sprint, each, crew): each for each in reversed(idle)}
    if min(steps, default=_Step.JUDGE) > _Step.QUEUE and _queue_another(sprint, crew):
        return True
    if steps:
        _advance(sprint, steps[min(steps)], crew)
    else:
        crew.wait()
    return True


def _next_step(sprint: Sprint, dispatch: Dispatch, crew: Crew) -> _Step:
    if dispatch.ended:
        return _Step.JUDGE if dispatch.lifecycle == "completed" else _Step.WRITE_OFF
    if dispatch.began:
        return _Step.END if dispatch.id in crew or call_of(sprint, dispatch).pid_file.exists() else _Step.LAUNCH
    return _Step.BEGIN if dispatch.queued.job in sprint.state.set_up else _Step.SET_UP


def _queue_another(sprint: Sprint, crew: Crew) -> bool:
    """What a person has changed is taken in between dispatches, so none is added meanwhile."""
    if not all(each.queued.job for each in sprint.state.open_dispatches.values()):
        return False
    sprint.follow_head()
    try:
        has_news = sprint.inbox.notes() or outside_change(sprint)
    except BacklogError:
        return False  # It is met again once all have their verdicts.
    return not has_news and queue_beside(sprint, crew.size)


def _advance(sprint: Sprint, dispatch: Dispatch, crew: Crew) -> None:
    if (job := dispatch.queued.job) and not dispatch.began:
        prepare_job(sprint, job)
    elif not sprint.worktree_of(dispatch).exists:
        make_worktree(sprint, job)
    try:
        carry_on(sprint, dispatch, crew)
    except BrokenEnvironmentError as pause:
        # Finished work waits to be judged, unless the person has since changed what is to be done.
        has_news = any(advice.work is None for advice in sprint.state.advice) or sprint.inbox.notes()
        if not (has_news or outside_change(sprint)):
            raise
        call_off(sprint, dispatch, pause.message)


def _let_finish(sprint: Sprint, crew: Crew, can_judge: bool) -> None:
    """Nothing is begun. Others may have met the same quota, and would pause the next run if they had no outcome."""
    opened = list(sprint.state.open_dispatches.values())
    if at_work := [each.id for each in opened if crew.is_at_work(each.id)]:
        sprint.warn(f"the run must stop, and waits for {', '.join(at_work)} to end; Ctrl-C ends them now")
    for dispatch in opened:
        with suppress(BacklogError):
            if dispatch.id in crew:
                carry_on(sprint, dispatch, crew)
            if dispatch.ended and can_judge:
                carry_on(sprint, dispatch, crew)

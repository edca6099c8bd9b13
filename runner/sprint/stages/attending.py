"""Seeing the open dispatches through. Agents run at once, and all else is done one step at a time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from grammar.errors import BacklogError
from runner.sprint.dispatch.crew import Crew
from runner.sprint.dispatch.due_work import queue_beside
from runner.sprint.dispatch.lifecycle import call_of, call_off, carry_on, interrupt
from runner.sprint.machine.state import Dispatch
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.surroundings import BrokenEnvironmentError, PausedError
from runner.sprint.stages.gates import outside_change
from runner.sprint.stages.prepare import make_worktree, prepare_job
from runner.system.processes import interruptible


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


def attend(sprint: Sprint, crew: Crew) -> bool:
    """One step; false if a person must report first. Judging is slow, so agents are put to work before it."""
    if (awaited := sprint.state.awaited_dispatch) and not call_of(sprint, awaited).report.exists():
        return False
    idle = [each for each in sprint.state.open_dispatches.values() if not crew.is_at_work(each.id)]
    if unended := [each for each in idle if not each.ended]:
        _advance(sprint, unended[0], crew)
    elif _adds_one(sprint, crew):
        pass
    elif idle:
        _advance(sprint, idle[0], crew)
    else:
        crew.wait()
    return True


def _adds_one(sprint: Sprint, crew: Crew) -> bool:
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

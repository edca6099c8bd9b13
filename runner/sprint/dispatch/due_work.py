"""The tasks and reviews that can be dispatched now, and the job that each is given."""

from collections.abc import Iterator
from itertools import islice

from runner.sprint.dispatch.enqueue import queue
from runner.sprint.machine.costs import may_afford_another
from runner.sprint.machine.scheduling import ready_tasks
from runner.sprint.machine.state import Stage
from runner.sprint.session.sprint import Sprint


def queue_first(sprint: Sprint, jobs: int) -> bool:
    """For when no dispatch is open. What nothing can run beside has the sprint's own worktree, and needs no setup."""
    if not (due := list(islice(_due(sprint), jobs))):
        return False
    shares = len(due) > 1 and not any(_is_manual(sprint, role) for role, _ in due[:2])
    queue(sprint, *due[0], job=1 if shares else None)
    return True


def queue_beside(sprint: Sprint, jobs: int) -> bool:
    """One more, if there is a free job, work for it, and the budget."""
    state = sprint.state
    taken = {each.queued.job for each in state.open_dispatches.values()}
    if None in taken or len(taken) >= jobs or state.is_held_up or state.to_replan:
        return False
    due = next(_due(sprint), None)
    if not due or _is_manual(sprint, due[0]) or not may_afford_another(state.dispatches, sprint.budget):
        return False
    queue(sprint, *due, job=min(job for job in range(1, jobs + 1) if job not in taken))
    return True


def _due(sprint: Sprint) -> Iterator[tuple[str, str]]:
    """The role and the work of each."""
    state = sprint.state
    if state.stage is Stage.REVIEW:
        busy = {each.queued.work for each in state.open_dispatches.values()}
        yield from ((role, role) for role in state.reviewers if role not in state.reviews and role not in busy)
        return
    for task in ready_tasks(state):
        # Before the last attempt, someone studies the failures and writes a focused specification.
        failures = len(state.spent_attempts(task.id))
        needs_study = failures == sprint.settings.attempts - 1 and failures > 1 and task.id not in state.fixes
        yield "fix" if needs_study else "execute", task.id


def _is_manual(sprint: Sprint, role: str) -> bool:
    return sprint.settings.agent_for(role).kind == "manual"

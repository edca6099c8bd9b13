"""The conductor. It spends no tokens and remembers nothing: each step is decided from the journal alone."""

from typing import Literal

from runner.sprint.dispatch.crew import Crew
from runner.sprint.dispatch.due_work import queue_first
from runner.sprint.dispatch.enqueue import queue
from runner.sprint.machine import events
from runner.sprint.machine.state import Stage
from runner.sprint.session.sprint import Sprint
from runner.sprint.stages.attending import attend, crew_for
from runner.sprint.stages.delegation import pass_gate
from runner.sprint.stages.execute import execute
from runner.sprint.stages.gates import open_gate, skip_gate
from runner.sprint.stages.outside_changes import outside_change, refuse_uncommitted
from runner.sprint.stages.prepare import make_worktree, needs_setup, prepare, set_up_again
from runner.sprint.stages.promote import clean_up, promote
from runner.sprint.stages.steering import take_in
from runner.system.scratch import clear_abandoned


def conduct(sprint: Sprint, jobs: int | None = None, delegated_by: str | None = None) -> None:
    """Go on until the sprint is over, or waits for a person, who may have delegated Gates 1 and 2.

    `jobs` outranks the settings.
    """
    with sprint.inbox.attended(), crew_for(sprint, jobs or sprint.settings.jobs) as crew:
        clear_abandoned()
        sprint.worktree.shelf.tidy()
        while not sprint.state.is_over and (_step(sprint, crew) or (delegated_by and pass_gate(sprint, delegated_by))):
            pass
    clean_up(sprint)


def _step(sprint: Sprint, crew: Crew) -> bool:
    state = sprint.state
    if not state.prepared:
        prepare(sprint)
        return True
    if not sprint.worktree.exists:
        make_worktree(sprint)
    take_in(sprint)
    if state.open_dispatches:
        return attend(sprint, crew)
    sprint.follow_head()
    if change := outside_change(sprint):
        sprint.record(change)
    elif state.waiting_for or state.stage is Stage.PARKED:
        return False
    else:
        refuse_uncommitted(sprint)
        _work_on(sprint, crew.size)
    return True


def _work_on(sprint: Sprint, jobs: int) -> None:
    match sprint.state.stage:
        case Stage.PROMOTE:
            promote(sprint)
        case _ if needs_setup(sprint):
            set_up_again(sprint)
        case Stage.SCOPE:
            _scope(sprint)
        case Stage.REFINE:
            _refine(sprint)
        case Stage.PLAN:
            _plan(sprint)
        case Stage.EXECUTE:
            execute(sprint, jobs)
        case Stage.REVIEW:
            _review(sprint, jobs)


def _scope(sprint: Sprint) -> None:
    if sprint.state.document:
        sprint.record(events.Scoped())
    else:
        queue(sprint, "scope", "scope")


def _refine(sprint: Sprint) -> None:
    if sprint.state.refinement:
        _come_to(sprint, "G1")
    else:
        queue(sprint, "refine", "refine")


def _plan(sprint: Sprint) -> None:
    # A plan from before the last Gate 1 stands only if it covers what was asked for there.
    if (plan := sprint.state.plan) and not any(sprint.problems_of(plan)):
        _come_to(sprint, "G2")
    else:
        queue(sprint, "plan", "plan")


def _come_to(sprint: Sprint, gate: Literal["G1", "G2"]) -> None:
    if sprint.state.start.quick:
        skip_gate(sprint, gate)
    else:
        open_gate(sprint, gate)


def _review(sprint: Sprint, jobs: int) -> None:
    if not queue_first(sprint, jobs):
        open_gate(sprint, "G3")

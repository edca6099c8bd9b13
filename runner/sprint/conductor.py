"""The conductor. It spends no tokens and remembers nothing: each step is decided from the journal alone."""

from collections.abc import Callable
from typing import Literal

from runner.sprint.dispatch.enqueue import queue
from runner.sprint.dispatch.lifecycle import call_of, call_off, carry_on
from runner.sprint.machine import events
from runner.sprint.machine.state import Dispatch, Stage
from runner.sprint.session.plan_checks import plan_problems
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.surroundings import BrokenEnvironmentError
from runner.sprint.stages.execute import execute
from runner.sprint.stages.gates import open_gate, outside_change, refuse_uncommitted, skip_gate
from runner.sprint.stages.prepare import make_worktree, needs_setup, prepare, set_up_again
from runner.sprint.stages.promote import clean_up, promote
from runner.sprint.stages.steering import take_in
from runner.system.scratch import clear_abandoned


def conduct(sprint: Sprint) -> None:
    """Go on until the sprint is over, or waits for a person."""
    with sprint.inbox.attended():
        clear_abandoned()
        sprint.worktree.shelf.tidy()
        while not sprint.state.is_over and _step(sprint):
            pass
    clean_up(sprint)


def _step(sprint: Sprint) -> bool:
    state = sprint.state
    if not state.prepared:
        prepare(sprint)
        return True
    if not sprint.worktree.exists:
        make_worktree(sprint)
    take_in(sprint)
    if dispatch := state.open_dispatch:
        return _attend(sprint, dispatch)
    sprint.follow_head()
    if change := outside_change(sprint):
        sprint.record(change)
    elif state.waiting_for or state.stage is Stage.PARKED:
        return False
    else:
        refuse_uncommitted(sprint)
        step = set_up_again if state.stage is not Stage.PROMOTE and needs_setup(sprint) else _STEPS[state.stage]
        step(sprint)
    return True


def _attend(sprint: Sprint, dispatch: Dispatch) -> bool:
    if sprint.state.waiting_for == "agent" and not call_of(sprint, dispatch).report.exists():
        return False
    try:
        carry_on(sprint, dispatch)
    except BrokenEnvironmentError as pause:
        # Finished work waits to be judged, unless the person has since changed what is to be done.
        has_news = any(advice.work is None for advice in sprint.state.advice) or sprint.inbox.notes()
        if not (has_news or outside_change(sprint)):
            raise
        call_off(sprint, dispatch, pause.message)
    return True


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
    state = sprint.state
    # A plan from before the last Gate 1 stands only if it covers what was asked for there.
    if state.plan and not any(plan_problems(state.plan, state.stories, state.amendments, sprint.protected)):
        _come_to(sprint, "G2")
    else:
        queue(sprint, "plan", "plan")


def _come_to(sprint: Sprint, gate: Literal["G1", "G2"]) -> None:
    if sprint.state.start.quick:
        skip_gate(sprint, gate)
    else:
        open_gate(sprint, gate)


def _review(sprint: Sprint) -> None:
    if role := next((role for role in sprint.state.reviewers if role not in sprint.state.reviews), None):
        queue(sprint, role, role)
    else:
        open_gate(sprint, "G3")


_STEPS: dict[Stage, Callable[[Sprint], None]] = {
    Stage.SCOPE: _scope,
    Stage.REFINE: _refine,
    Stage.PLAN: _plan,
    Stage.EXECUTE: execute,
    Stage.REVIEW: _review,
    Stage.PROMOTE: promote,
}

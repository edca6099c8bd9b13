"""The conductor. It spends no tokens and remembers nothing: each step is decided from the journal alone."""

from collections.abc import Callable

from runner.evidence import checks
from runner.evidence.checkout import base_checkout
from runner.sprint.dispatch.enqueue import queue
from runner.sprint.dispatch.lifecycle import call_of, carry_on
from runner.sprint.machine import events
from runner.sprint.machine.state import REVIEWERS, Stage
from runner.sprint.session.plan_checks import plan_problems
from runner.sprint.session.sprint import Sprint
from runner.sprint.stages.execute import execute
from runner.sprint.stages.gates import open_gate, outside_change, refuse_uncommitted
from runner.sprint.stages.promote import clean_up, promote
from runner.system.git import plain_environment
from runner.system.processes import run_process, tail
from runner.system.scripts import strict_shell


def conduct(sprint: Sprint) -> None:
    """Go on until the sprint is over, or waits for a person."""
    while not sprint.state.is_over and _step(sprint):
        pass
    clean_up(sprint)


def _step(sprint: Sprint) -> bool:
    state, worktree = sprint.state, sprint.worktree
    if not state.prepared:
        _prepare(sprint)
    elif not worktree.path.exists():
        _set_up_worktree(sprint)
    elif dispatch := state.open_dispatch:
        if state.waiting_for == "agent" and not call_of(sprint, dispatch).report.exists():
            return False
        carry_on(sprint, dispatch)
    elif state.unsynced_from and worktree.tip == state.unsynced_from:
        worktree.reset(state.head, sprint.litter)
    elif change := outside_change(sprint):
        sprint.record(change)
    elif state.waiting_for or state.stage is Stage.PARKED:
        return False
    else:
        refuse_uncommitted(sprint)
        _STEPS[state.stage](sprint)
    return True


def _prepare(sprint: Sprint) -> None:
    """Make the worktree, and find out which checks are red before any work is done."""
    settings, base = sprint.settings, sprint.state.start.base
    _set_up_worktree(sprint)
    red = {}
    if settings.checks:
        with base_checkout(sprint.git, base, sprint.git.tree_of(base), settings.deadline, sprint.progress) as checkout:
            checks.prepare(checkout, settings)
            results = [checks.check_command(command, checkout) for command in settings.checks]
        red = {result.subject: result.reason for result in results if result.verdict == "fail"}
    sprint.record(events.Prepared(red_checks=red, litter=sprint.worktree.litter()))


def _set_up_worktree(sprint: Sprint) -> None:
    """Setup may fail in a project that has no code yet, so its failure is shown and not fatal."""
    worktree, settings, log = sprint.worktree, sprint.settings, sprint.folder / "setup.log"
    worktree.create(sprint.state.head)
    for path in worktree.furnish(settings):
        sprint.warn(f"the submodule {path} is empty; to get it: git submodule update --init --recursive")
    env = plain_environment() | worktree.variables
    for command in settings.setup:
        sprint.progress(command)
        if run_process(strict_shell(command, worktree.toolbox), worktree.path, env, settings.deadline, log).status:
            sprint.warn(f"the setup command `{command}` failed, and no task can pass until it works:\n{tail(log, 600)}")
            return


def _scope(sprint: Sprint) -> None:
    if sprint.state.document:
        sprint.record(events.Scoped())
    else:
        queue(sprint, "scope", "scope")


def _refine(sprint: Sprint) -> None:
    if sprint.state.refinement:
        open_gate(sprint, "G1")
    else:
        queue(sprint, "refine", "refine")


def _plan(sprint: Sprint) -> None:
    state = sprint.state
    # A plan from before the last Gate 1 stands only if it covers what was asked for there.
    if state.plan and not any(plan_problems(state.plan, state.stories, state.amendments, sprint.protected)):
        open_gate(sprint, "G2")
    else:
        queue(sprint, "plan", "plan")


def _review(sprint: Sprint) -> None:
    if role := next((role for role in REVIEWERS if role not in sprint.state.reviews), None):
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

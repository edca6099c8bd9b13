"""What each event does to a sprint's state. Where it leads, and whether it may happen, is in `transitions.py`."""

from collections.abc import Callable
from typing import Any

from grammar.execution.reports import Question, Task, TaskPlan
from runner.sprint.machine import events as on
from runner.sprint.machine.dropping import tasks_only_for, without_promises
from runner.sprint.machine.state import Advice, Blocker, Cause, Dispatch, State


def _prepared(state: State, event: on.Prepared) -> None:
    state.prepared = state.set_up[None] = event
    state.advisory = set(event.red_checks)


def _set_up(state: State, event: on.SetUp) -> None:
    state.set_up[event.job] = event


def _queued(state: State, event: on.Queued) -> None:
    state.dispatches.append(Dispatch(event, state.head))
    state.open_dispatches[event.dispatch] = state.dispatches[-1]
    state.unsynced_from = None


def _began(state: State, event: on.Began) -> None:
    dispatch = state.open_dispatches[event.dispatch]
    dispatch.began = True
    for advice in state.advice:
        advice.work = advice.work or dispatch.queued.work


def _ended(state: State, event: on.Ended) -> None:
    state.open_dispatches[event.dispatch].ended = event


def _excused(state: State, event: on.Excused) -> None:
    _conclude(state, event)


def _rejected(state: State, event: on.Rejected) -> None:
    dispatch = _conclude(state, event)
    work = dispatch.queued.work
    if dispatch.queued.role == "fix":
        state.fixes[work] = None
    else:
        state.failures.setdefault(work, []).append(dispatch)
    if event.unproven:
        state.doubted.add(work)
    if event.halt:
        _block(state, work, "stray", event.halt)


def _accepted(state: State, event: on.Accepted) -> None:
    dispatch = _conclude(state, event)
    work = dispatch.queued.work
    if event.blocker:
        blocker = _block(state, work, "question", event.blocker)
        blocker.faults_the_contract = dispatch.queued.role == "fix" and state.task(work) in state.planned_tasks
        return
    if event.fix:
        state.fixes[work] = event.fix
        return
    state.failures.pop(work, None)
    state.unfinished.pop(work, None)
    state.advice = [each for each in state.advice if each.work != work]
    state.document = event.document or state.document
    state.refinement = event.refinement or state.refinement
    if event.plan:
        _replace_plan(state, event.plan)
    if event.review:
        state.reviews[work] = event.review
        state.reproduced |= event.reproduced
    if event.commit and event.evidence:
        state.done[work] = event
        state.carried = []
        state.advisory -= {each.subject for each in event.evidence.results if each.verdict == "pass"}
        _move_head(state, event.commit)
        for other in state.open_dispatches.values():
            if other.began:
                other.overtaken_by.append(work)
            else:
                other.head = event.commit
    state.sent_back.pop(work, None)


def _blocked(state: State, event: on.Blocked) -> None:
    _block(state, event.work, event.cause, event.question)


def _resolved(state: State, event: on.Resolved) -> None:
    blocker = state.open_blockers.pop(event.blocker)
    blocker.answer = event.answer
    state.failures.pop(blocker.work, None)
    state.fixes.pop(blocker.work, None)
    if event.skip:
        state.skipped.add(blocker.work)
    if event.replan:
        state.to_replan = f"the contract of task {blocker.work} is wrong: see the answer to {blocker.id}"


def _told(state: State, event: on.Told) -> None:
    state.advice.append(Advice(event.words))


def _dropped(state: State, event: on.Dropped) -> None:
    state.dropped += event.stories
    gone = tasks_only_for(state.tasks, event.stories)
    _forget_tasks(state, gone)
    state.added_tasks = [without_promises(task, gone, state.planned_tasks) for task in state.added_tasks]
    _void_review(state)
    if event.commit:
        _move_head(state, event.commit)
        state.carried = []


def _plan_reopened(state: State, event: on.PlanReopened) -> None:
    state.to_replan, state.is_replanning = None, True
    _send_plan_back(state)


def _granted(state: State, event: on.Granted) -> None:
    state.budget = event.budget
    for blocker in [each for each in state.open_blockers.values() if each.cause == "budget"]:
        state.open_blockers.pop(blocker.id).answer = "The budget was raised."


def _task_added(state: State, event: on.TaskAdded) -> None:
    state.added_tasks.append(event.task)
    state.to_fix = None


def _sealed(state: State, event: on.Sealed) -> None:
    state.seal = event
    state.reviews = {}
    _move_head(state, event.commit)


def _gate_opened(state: State, event: on.GateOpened) -> None:
    state.gate = event
    state.unsynced_from = None


def _decided(state: State, event: on.Decision) -> None:
    state.decisions.append(event)
    if isinstance(event, on.Approved):
        state.is_replanning = False


def _gate_skipped(state: State, event: on.GateSkipped) -> None:
    state.is_replanning = False


def _sent_back(state: State, event: on.SentBack) -> None:
    _decided(state, event)
    if event.gate == "G1" and state.refinement:
        state.sent_back["refine"], state.refinement = state.refinement.report, None
    if event.gate == "G3":
        state.sent_back |= state.reviews
    else:
        _send_plan_back(state)
    _carry_criticals(state)


def _sent_to_fix(state: State, event: on.SentToFix) -> None:
    _decided(state, event)
    state.to_fix = state.findings
    _void_review(state)


def _document_edited(state: State, event: on.DocumentEdited) -> None:
    state.document = event.document
    _void_review(state)


def _plan_edited(state: State, event: on.PlanEdited) -> None:
    _replace_plan(state, event.plan)
    _void_review(state)


def _moved(state: State, event: on.Moved) -> None:
    _move_head(state, event.commit)
    _void_review(state)
    state.carried = []


def _built(state: State, event: on.Built) -> None:
    state.built = event


def _finished(state: State, event: on.Finished) -> None:
    state.pull_request = event.pull_request


# An event that is not here changes only the stage.
EFFECTS: dict[type, Callable[[State, Any], None]] = {
    on.Prepared: _prepared,
    on.SetUp: _set_up,
    on.Told: _told,
    on.Dropped: _dropped,
    on.PlanReopened: _plan_reopened,
    on.GateSkipped: _gate_skipped,
    on.Queued: _queued,
    on.Began: _began,
    on.Ended: _ended,
    on.Excused: _excused,
    on.Rejected: _rejected,
    on.Accepted: _accepted,
    on.Blocked: _blocked,
    on.Resolved: _resolved,
    on.Granted: _granted,
    on.TaskAdded: _task_added,
    on.Sealed: _sealed,
    on.GateOpened: _gate_opened,
    on.Approved: _decided,
    on.Parked: _decided,
    on.SentBack: _sent_back,
    on.SentToFix: _sent_to_fix,
    on.DocumentEdited: _document_edited,
    on.PlanEdited: _plan_edited,
    on.Moved: _moved,
    on.Built: _built,
    on.Finished: _finished,
}


def _conclude(state: State, outcome: on.Accepted | on.Rejected | on.Excused) -> Dispatch:
    dispatch = state.open_dispatches.pop(outcome.dispatch)
    dispatch.outcome = outcome
    # The head stands in for a tree that git could not read.
    if dispatch.queued.role == "execute" and dispatch.ended and dispatch.ended.tree != dispatch.head:
        state.unfinished[dispatch.queued.work] = dispatch
    return dispatch


def _block(state: State, work: str, cause: Cause, question: Question) -> Blocker:
    blocker = Blocker(f"B{len(state.blockers) + 1}", work, cause, question)
    state.blockers[blocker.id] = state.open_blockers[blocker.id] = blocker
    return blocker


def _move_head(state: State, commit: str) -> None:
    state.unsynced_from = state.head if state.head != commit else None
    state.head = commit


def _replace_plan(state: State, plan: TaskPlan) -> None:
    """A pass belongs to the contract that it examined."""
    unchanged = [task for task in (state.latest_plan or plan).tasks if task in plan.tasks]
    kept = {task.id for task in (*unchanged, *state.added_tasks)}
    state.done = {work: accepted for work, accepted in state.done.items() if work in kept}
    state.skipped &= kept
    state.doubted &= kept
    state.plan = plan


def _send_plan_back(state: State) -> None:
    if state.plan:
        state.sent_back["plan"], state.plan = state.plan, None


def _forget_tasks(state: State, gone: list[Task]) -> None:
    ids = {task.id for task in gone}
    if state.plan:
        tasks = tuple(task for task in state.plan.tasks if task.id not in ids)
        state.plan = state.plan.model_copy(update={"tasks": tasks})
    state.added_tasks = [task for task in state.added_tasks if task.id not in ids]
    state.done = {work: accepted for work, accepted in state.done.items() if work not in ids}
    state.advice = [each for each in state.advice if each.work not in ids]
    for blocker in [each for each in state.open_blockers.values() if each.work in ids and each.cause != "budget"]:
        state.open_blockers.pop(blocker.id).answer = ""


def _carry_criticals(state: State) -> None:
    """A second look at the same code does not make a Critical finding go away."""
    state.carried = [each for each in state.findings if each.severity == "Critical"]
    state.reviews = {}


def _void_review(state: State) -> None:
    _carry_criticals(state)
    state.seal = state.built = None

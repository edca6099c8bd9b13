"""The sprint's state machine, as two tables. There is no I/O here.

    SCOPE → REFINE → [G1] → PLAN → [G2] → EXECUTE → REVIEW → [G3] → PROMOTE → MERGED or FINISHED

`TRANSITIONS` says which events each stage takes and where they lead. `PRECONDITIONS` says what else
must hold. An event that fails either is refused, and changes nothing. One that passes has its effect,
which is in `effects.py`.
"""

from collections.abc import Callable, Iterable
from typing import Any

from grammar.errors import RefusedError
from runner.sprint.machine import events as on
from runner.sprint.machine.effects import EFFECTS
from runner.sprint.machine.state import Dispatch, Stage, State

STAY = None
_WORKING: dict[type, Stage | None] = dict.fromkeys(
    (on.Queued, on.Began, on.Ended, on.Accepted, on.Rejected, on.Excused, on.Blocked), STAY
)
_ALWAYS: dict[type, Stage | None] = dict.fromkeys((on.Moved, on.Granted, on.Resolved, on.Told, on.SetUp), STAY)
_LIVE = _ALWAYS | {on.Abandoned: Stage.ABANDONED, on.Dropped: STAY}
# Editing what a gate showed lapses its decision, and all that came after.
_SINCE_G1 = _LIVE | {on.DocumentEdited: Stage.REFINE}
_SINCE_G2 = _SINCE_G1 | {on.PlanEdited: Stage.PLAN}
_SINCE_SEAL = _SINCE_G2 | {on.Moved: Stage.EXECUTE, on.Dropped: Stage.EXECUTE}
_AT_G3 = _SINCE_SEAL | {on.Approved: Stage.PROMOTE, on.SentBack: Stage.REVIEW, on.SentToFix: Stage.EXECUTE}

TRANSITIONS: dict[Stage, dict[type, Stage | None]] = {
    Stage.SCOPE:     _LIVE       | _WORKING | {on.Prepared: STAY, on.Scoped: Stage.REFINE},
    Stage.REFINE:    _LIVE       | _WORKING | {on.GateOpened: Stage.G1, on.GateSkipped: Stage.PLAN},
    Stage.G1:        _SINCE_G1   | {on.Approved: Stage.PLAN, on.SentBack: Stage.REFINE, on.Dropped: Stage.REFINE},
    Stage.PLAN:      _SINCE_G1   | _WORKING | {on.GateOpened: Stage.G2, on.GateSkipped: Stage.EXECUTE},
    Stage.G2:        _SINCE_G2   | {on.Approved: Stage.EXECUTE, on.SentBack: Stage.PLAN, on.Dropped: Stage.PLAN},
    Stage.EXECUTE:   _SINCE_G2   | _WORKING | {on.TaskAdded: STAY, on.Sealed: Stage.REVIEW}
                                 | {on.PlanReopened: Stage.PLAN},
    Stage.REVIEW:    _SINCE_SEAL | _WORKING | {on.GateOpened: Stage.G3},
    Stage.G3:        _AT_G3      | {on.Parked: Stage.PARKED},
    Stage.PARKED:    _AT_G3,
    Stage.PROMOTE:   _SINCE_SEAL | {on.Built: STAY, on.Merged: Stage.MERGED, on.Finished: Stage.FINISHED},
    Stage.MERGED:    {on.Undone: Stage.UNDONE},
    Stage.FINISHED:  {on.Undone: Stage.UNDONE, on.Abandoned: Stage.ABANDONED},
    Stage.ABANDONED: {},
    Stage.UNDONE:    {},
}  # fmt: skip

Precondition = Callable[[State, Any], str | None]


def _idle(state: State, event: object) -> str | None:
    return _unconcluded(state.open_dispatches.values())


def _unconcluded(dispatches: Iterable[Dispatch]) -> str | None:
    return next((f"dispatch {each.id} has no verdict yet" for each in dispatches), None)


def _work_is_idle(state: State, event: on.Queued | on.Blocked) -> str | None:
    return _unconcluded(each for each in state.open_dispatches.values() if each.queued.work == event.work)


def _worktree_is_free(state: State, event: on.Queued) -> str | None:
    """A dispatch without a job runs alone."""
    opened = state.open_dispatches.values()
    return _unconcluded(each for each in opened if not event.job or each.queued.job in (None, event.job))


def _no_agent_is_there(state: State, event: on.SetUp) -> str | None:
    return _unconcluded(each for each in state.open_dispatches.values() if each.began and each.queued.job == event.job)


def _unblocked(state: State, event: object) -> str | None:
    return f"blocker {next(iter(state.open_blockers))} is open" if state.open_blockers else None


def _dispatch_is(*lifecycles: str) -> Precondition:
    def check(state: State, event: on.Began) -> str | None:
        if not (dispatch := state.open_dispatches.get(event.dispatch)):
            return f"dispatch {event.dispatch} is not open"
        return None if dispatch.lifecycle in lifecycles else f"dispatch {dispatch.id} is {dispatch.lifecycle}"

    return check


def _is_next_dispatch(state: State, event: on.Queued) -> str | None:
    if state.is_held_up or not state.prepared:
        return "the sprint is not ready for a dispatch"
    return None if event.dispatch == f"d{len(state.dispatches) + 1}" else f"{event.dispatch} is not the next dispatch"


def _has_document(state: State, event: object) -> str | None:
    return None if state.document and state.prepared else "there is no sprint document"


def _stage_has_delivered(state: State, event: on.GateOpened | on.GateSkipped) -> str | None:
    delivered = {
        (Stage.REFINE, "G1"): state.refinement is not None,
        (Stage.PLAN, "G2"): state.plan is not None,
        (Stage.REVIEW, "G3"): all(role in state.reviews for role in state.reviewers),
    }
    return None if delivered.get((state.stage, event.gate)) else f"{state.stage} has nothing to show at {event.gate}"


def _is_quick(state: State, event: on.GateSkipped) -> str | None:
    return None if state.start.quick else f"only a quick sprint goes without {event.gate}"


def _can_be_excused(state: State, event: on.Excused) -> str | None:
    """Finished work is judged, unless that cannot be done here or a person has called it off."""
    lifecycles = {"environment": ("completed",), "person": ("abandoned",)}.get(event.cause, ("failed",))
    return _dispatch_is(*lifecycles)(state, event)


def _leaves_a_whole_sprint(state: State, event: on.Dropped) -> str | None:
    staying = [story for story in state.stories if story.name not in event.stories]
    if len(staying) + len(set(event.stories)) != len(state.stories):
        return f"not all of {', '.join(event.stories)} are in the sprint"
    return None if staying else "the sprint would have no story left"


def _tasks_are_settled(state: State, event: object) -> str | None:
    if state.next_task or state.to_fix is not None or state.to_replan:
        return "a task is still open"
    return None if state.done else "no task was verified"


def _is_the_open_gate(state: State, event: on.Decision) -> str | None:
    if not state.gate or state.gate.gate != event.gate:
        return f"the open gate is {state.gate and state.gate.gate}, not {event.gate}"
    return None if state.gate.shown == event.shown else "what the gate showed has changed"


def _is_a_persons_at_g3(state: State, event: on.Approved) -> str | None:
    return "Gate 3 cannot be delegated" if event.delegated and event.gate == "G3" else None


def _evidence_holds(state: State, event: on.Approved) -> str | None:
    if event.gate == "G3" and state.seal and state.is_red:
        return f"the sealed branch fails its checks: {state.seal.evidence.reasons[0]}"
    return None


def _criticals_are_handled(state: State, event: on.Approved) -> str | None:
    findings = state.findings if event.gate == "G3" else []
    if unknown := set(event.waived) - {finding.id for finding in findings}:
        return f"there is no finding {min(unknown)}"
    if event.waived and not event.response.strip():
        return "a waiver needs a reason"
    left = [each.id for each in findings if each.severity == "Critical" and each.id not in event.waived]
    if left and not event.shape:
        return f"{', '.join(left)}: a Critical finding is neither fixed, scheduled nor waived"
    return None


def _has_something_to_do(state: State, event: on.Decision) -> str | None:
    if isinstance(event, on.Approved) and not event.shape:
        return None
    if state.findings or event.response.strip() or (isinstance(event, on.SentToFix) and state.is_red):
        return None
    return "there are no findings, and no response says what to do"


def _can_be_resolved(state: State, event: on.Resolved) -> str | None:
    if not (blocker := state.open_blockers.get(event.blocker)):
        return f"blocker {event.blocker} is " + ("resolved already" if event.blocker in state.blockers else "unknown")
    if blocker.cause == "budget":
        return "only a larger budget resolves this"
    if event.replan and (event.skip or state.task(blocker.work) not in state.planned_tasks):
        return "only a task of the plan can be planned again, and not one that is skipped"
    return "only a task can be skipped" if event.skip and not state.task(blocker.work) else None


def _is_built(state: State, event: object) -> str | None:
    return None if state.built else "nothing was built to promote"


PRECONDITIONS: dict[type, list[Precondition]] = {
    on.Queued:         [_worktree_is_free, _work_is_idle, _is_next_dispatch],
    on.Began:          [_dispatch_is("queued")],
    on.Ended:          [_dispatch_is("started")],
    on.Accepted:       [_dispatch_is("completed")],
    on.Rejected:       [_dispatch_is("completed", "failed", "abandoned")],
    on.Excused:        [_can_be_excused],
    on.Blocked:        [_work_is_idle],
    on.Resolved:       [_can_be_resolved],
    on.Scoped:         [_idle, _unblocked, _has_document],
    on.TaskAdded:      [_idle],
    on.Sealed:         [_idle, _unblocked, _tasks_are_settled],
    on.GateOpened:     [_idle, _stage_has_delivered],
    on.Approved:       [_is_the_open_gate, _is_a_persons_at_g3, _evidence_holds, _criticals_are_handled,
                        _has_something_to_do],
    on.SentBack:       [_is_the_open_gate],
    on.SentToFix:      [_is_the_open_gate, _has_something_to_do],
    on.Parked:         [_is_the_open_gate],
    on.DocumentEdited: [_idle],
    on.PlanEdited:     [_idle],
    on.Moved:          [_idle],
    on.SetUp:          [_no_agent_is_there],
    on.Dropped:        [_idle, _leaves_a_whole_sprint],
    on.PlanReopened:   [_idle],
    on.GateSkipped:    [_idle, _is_quick, _stage_has_delivered],
    on.Merged:         [_is_built],
    on.Finished:       [_is_built],
}  # fmt: skip


def check(state: State, event: on.Event) -> None:
    if type(event) not in TRANSITIONS[state.stage]:
        verb = event.event.replace("_", " ")
        raise RefusedError(f"sprint {state.start.name} is at {state.stage}, where it cannot be {verb}")
    for precondition in PRECONDITIONS.get(type(event), ()):
        if problem := precondition(state, event):
            raise RefusedError(problem)


def advance(state: State, event: on.Event) -> None:
    """Fold in an event that was checked when it was written."""
    if effect := EFFECTS.get(type(event)):
        effect(state, event)
    state.stage = TRANSITIONS[state.stage][type(event)] or state.stage

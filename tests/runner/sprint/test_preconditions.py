"""Each thing that the machine refuses, at the very state where it must, beside what it allows there."""

import pytest

from grammar.errors import RefusedError
from grammar.execution.reports import Question
from runner.sprint.machine import events as on
from runner.sprint.machine import transitions
from runner.sprint.machine.state import State
from tests.runner.sprint.conftest import QUESTION
from tests.runner.sprint.test_machine import START, evidence, onward

ASKED = Question(**QUESTION)


def reach(stage, dispatch=None, *then, finding=False, red=False):
    """The first state at this stage whose open dispatch has this lifecycle, with further events folded in."""
    state = State(START)
    wanted = (stage, [dispatch] if dispatch else [])
    while not state.prepared or (state.stage, [each.lifecycle for each in state.open_dispatches.values()]) != wanted:
        event = onward(state, finding if state.stage == "REVIEW" else red)
        transitions.check(state, event)
        transitions.advance(state, event)
    for event in then:
        transitions.advance(state, event)
    return state


def queued(number, work="scope", job=None):
    return on.Queued(dispatch=f"d{number}", stage="SCOPE", role="scope", work=work, agent="command", job=job)


def at_g3(kind=on.Approved, **values):
    return kind(gate="G3", by="p", shown={"seal": "d4"}, **values)


def blocked(work, cause="attempts"):
    return on.Blocked(work=work, cause=cause, question=ASKED)


def resolved(**values):
    return on.Resolved(blocker="B1", by="p", answer="Go on", **values)


SEALED = on.Sealed(base="c0", commit="c1", evidence=evidence())
REFUSED = [
    (State(START), queued(1), "not ready"),
    (reach("SCOPE"), queued(2), "d2 is not the next"),
    (reach("SCOPE", None, blocked("scope")), queued(1), "not ready"),
    (reach("SCOPE", "queued"), queued(2), "d1 has no verdict"),
    (reach("SCOPE", "queued"), on.Began(dispatch="d2"), "is not open"),
    (reach("SCOPE"), on.Began(dispatch="d1"), "is not open"),
    (reach("SCOPE", "started"), on.Accepted(dispatch="d1"), "d1 is started"),
    (reach("SCOPE", "completed"), on.Excused(dispatch="d1", reason=""), "d1 is completed"),
    (reach("SCOPE"), on.Scoped(), "no sprint document"),
    (State(START.model_copy(update={"document": "Do it"})), on.Scoped(), "no sprint document"),
    (reach("SCOPE", None, blocked("scope")), on.Scoped(), "B1 is open"),
    (reach("SCOPE", None, blocked("scope")), resolved(skip=True), "only a task"),
    (reach("SCOPE", None, blocked("scope", "budget")), resolved(), "larger budget"),
    (reach("SCOPE", None, blocked("scope"), resolved()), resolved(), "resolved already"),
    (reach("SCOPE"), resolved(), "unknown"),
    (reach("REFINE"), on.GateOpened(gate="G1", shown={}), "nothing to show"),
    (reach("PLAN"), on.GateOpened(gate="G2", shown={}), "nothing to show"),
    (reach("REVIEW"), on.GateOpened(gate="G3", shown={}), "nothing to show"),
    (reach("G2"), on.Approved(gate="G1", by="p", shown={}), "the open gate is G2"),
    (reach("G2"), on.Approved(gate="G2", by="p", shown={"plan": "other"}), "has changed"),
    (reach("G2"), on.SentToFix(gate="G2", by="p", shown={}), "cannot be sent to fix"),
    (reach("EXECUTE"), SEALED, "still open"),
    (reach("EXECUTE", None, blocked("T1"), resolved(skip=True)), SEALED, "no task was verified"),
    (reach("G3", None, at_g3(on.SentToFix, response="Mend")), SEALED, "still open"),
    (reach("G3", red=True), at_g3(), "fails its checks"),
    (reach("G3"), at_g3(delegated=True), "cannot be delegated"),
    (reach("SCOPE", "queued"), queued(2, work="other", job=1), "d1 has no verdict"),
    (reach("SCOPE", None, queued(1, job=1)), queued(2, work="other"), "d1 has no verdict"),
    (reach("SCOPE", None, queued(1, job=1)), queued(2, work="other", job=1), "d1 has no verdict"),
    (reach("SCOPE", None, queued(1, job=1)), queued(2, job=2), "d1 has no verdict"),
    (reach("G3", finding=True), at_g3(), "F1: a Critical"),
    (reach("G3", finding=True), at_g3(waived=("F2",), response="Fine"), "no finding F2"),
    (reach("G3", finding=True), at_g3(waived=("F1",)), "needs a reason"),
    (reach("G3"), at_g3(shape="writeback"), "no findings"),
    (reach("G3"), at_g3(on.SentToFix), "no findings"),
    (reach("REFINE"), on.GateSkipped(gate="G1"), "only a quick sprint"),
    (reach("G2"), on.Dropped(stories=("S-1",), by="p"), "no story left"),
    (reach("G2"), on.Dropped(stories=("S-9",), by="p"), "not all of S-9"),
    (reach("SCOPE", None, blocked("scope")), resolved(replan=True), "only a task of the plan"),
    (reach("G3"), on.Undone(by="p", commit="c9"), "cannot be undone"),
    (reach("PROMOTE"), on.Merged(), "nothing was built"),
    (reach("MERGED"), on.Abandoned(by="p"), "cannot be abandoned"),
]
ALLOWED = [
    (reach("SCOPE", None, queued(1, job=1)), queued(2, work="other", job=2)),
    (reach("SCOPE", None, blocked("scope")), resolved()),
    (reach("EXECUTE", None, blocked("T1")), resolved(skip=True)),
    (reach("G3", finding=True), at_g3(waived=("F1",), response="Fine")),
    (reach("G3", finding=True), at_g3(shape="writeback")),
    (reach("G3"), at_g3(shape="writeback", response="Also do this")),
    (reach("G3", red=True), at_g3(on.SentToFix)),
]


@pytest.mark.parametrize(("state", "event", "says"), REFUSED, ids=[says for _, _, says in REFUSED])
def test_refused(state, event, says):
    with pytest.raises(RefusedError, match=says):
        transitions.check(state, event)


@pytest.mark.parametrize(("state", "event"), ALLOWED)
def test_allowed(state, event):
    assert transitions.check(state, event) is None

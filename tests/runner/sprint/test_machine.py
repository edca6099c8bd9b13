"""Whatever events are thrown at the machine, in whatever order, its promises hold."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from grammar.errors import RefusedError
from grammar.execution.reports import Question, RefineReport, ReviewReport, TaskPlan
from grammar.model import Story
from runner.sprint.machine import events as on
from runner.sprint.machine import transitions
from runner.sprint.machine.state import Stage, State
from tests.runner.sprint.conftest import QUESTION

STORY = Story(id="S-1", title="One", file="backlog.md", line=1)
START = on.Started(name="s", base="c0", target="main", settings_file="s", backlog_files=(), epic=None, stories=(STORY,))
PLAN = TaskPlan.model_validate(
    {"tasks": [{"id": "T1", "title": "Do", "stories": "S-1", "instructions": "Do", "contract": {}}]}
)
FINDING = {"severity": "Critical", "title": "Bad", "file": "a.py", "symptom": "Breaks", "reproduction": "Run it"}


def evidence(verdict="pass"):
    return on.Evidence(verdict=verdict, seal="seal", reasons=("red",), results=(), findings=(), receipts="")


def onward(state, unlucky):
    """The event that a conductor or a willing person would come up with next."""
    if dispatch := next(iter(state.open_dispatches.values()), None):
        if not dispatch.ended:
            ended = on.Ended(dispatch=dispatch.id, lifecycle="completed", tree="t")
            return ended if dispatch.began else on.Began(dispatch=dispatch.id)
        products = {
            "SCOPE": {"document": "Do S-1"},
            "REFINE": {"refinement": on.Refinement(report=RefineReport(summary="Holds"), stories=(STORY,))},
            "PLAN": {"plan": PLAN},
            "EXECUTE": {"commit": dispatch.id, "evidence": evidence()},
            "REVIEW": {"review": ReviewReport(summary="Read", findings=[FINDING] * unlucky)},
        }
        return on.Accepted(dispatch=dispatch.id, **products[dispatch.queued.stage])
    if state.open_blockers:
        return on.Resolved(blocker=next(iter(state.open_blockers)), by="p", answer="Go on")
    if state.stage in (Stage.G1, Stage.G2, Stage.G3, Stage.PARKED):
        shape = "writeback" if unlucky and state.gate.gate == "G3" else None
        return on.Approved(gate=state.gate.gate, by="p", shown=state.gate.shown, shape=shape)
    if not state.prepared:
        return on.Prepared()
    if state.stage is Stage.PROMOTE:
        return on.Merged() if state.built else on.Built(onto="c0", commit="built", ticked=())
    reviewer = next((role for role in ("review", "second_review") if role not in state.reviews), None)
    sealed = on.Sealed(base="c0", commit=state.head, evidence=evidence("fail" if unlucky else "pass"))
    work, done = {
        Stage.SCOPE: (not state.document and "scope", on.Scoped()),
        Stage.REFINE: (not state.refinement and "refine", on.GateOpened(gate="G1", shown={"it": str(state.document)})),
        Stage.PLAN: (not state.plan and "plan", on.GateOpened(gate="G2", shown={})),
        Stage.EXECUTE: (state.next_task and state.next_task.id, sealed),
        Stage.REVIEW: (reviewer, on.GateOpened(gate="G3", shown={"seal": state.head})),
    }.get(state.stage, (None, on.Merged()))
    if state.stage is Stage.EXECUTE and state.to_fix is not None:
        return on.TaskAdded(task=PLAN.tasks[0].model_copy(update={"id": f"fix-{len(state.added_tasks)}"}))
    number = f"d{len(state.dispatches) + 1}"
    return on.Queued(dispatch=number, stage=state.stage, role=work, work=work, agent="command") if work else done


def anything(state):
    last = state.dispatches[-1].id if state.dispatches else "d1"
    shown = [state.gate.shown if state.gate else {}, {"seal": "stale"}]
    kinds = (on.Approved, on.SentBack, on.SentToFix, on.Parked)
    return [
        *(kind(gate=gate, by="p", shown=each) for kind in kinds for gate in ("G1", "G2", "G3") for each in shown),
        *(on.GateOpened(gate=gate, shown={"seal": state.head}) for gate in ("G1", "G2", "G3")),
        on.Began(dispatch=last),
        on.Ended(dispatch=last, lifecycle="failed", tree="t"),
        on.Rejected(dispatch=last, reasons=("no",)),
        on.Excused(dispatch=last, reason="quota"),
        on.Accepted(dispatch=last, blocker=Question(**QUESTION)),
        on.Resolved(blocker="B1", by="p", answer="Skip", skip=True),
        on.Sealed(base="c0", commit=state.head, evidence=evidence()),
        on.Moved(commit=f"{state.head}+", reason="by hand"),
        on.DocumentEdited(document="Something else"),
        on.GateSkipped(gate="G1"),
        on.GateSkipped(gate="G2"),
        on.PlanReopened(reason="wrong"),
        on.Dropped(stories=("S-1",), by="p"),
        on.Told(id="1", by="p", words="Mind"),
        on.Undone(by="p", commit="undone"),
        on.Scoped(),
        on.Built(onto="c0", commit="built", ticked=()),
        on.Merged(),
    ]


class Sprint(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.state, self.taken = State(START), []

    def offer(self, event):
        try:
            transitions.check(self.state, event)
        except RefusedError:
            return
        transitions.advance(self.state, event)
        self.taken.append(event)

    @rule(steps=st.integers(1, 12), unlucky=st.sampled_from([False, False, False, True]))
    def go_on(self, steps, unlucky):
        for _ in range(steps):
            self.offer(onward(self.state, unlucky))

    @rule(choices=st.lists(st.integers(0, 44), max_size=6))
    def meddle(self, choices):
        for choice in choices:
            self.offer(anything(self.state)[choice])

    @invariant()
    def a_dispatch_has_one_start_one_end_and_one_verdict_in_that_order(self):
        steps = {on.Queued: 0, on.Began: 1, on.Ended: 2, on.Accepted: 3, on.Rejected: 3, on.Excused: 3}
        seen = [(event.dispatch, steps[type(event)]) for event in self.taken if type(event) in steps]
        assert seen == [(f"d{number // 4 + 1}", number % 4) for number in range(len(seen))]

    @invariant()
    def promotion_needs_three_approvals_that_still_stand(self):
        if self.state.stage in (Stage.PROMOTE, Stage.MERGED):
            last = {event.gate: n for n, event in enumerate(self.taken) if isinstance(event, on.Approved)}
            edits = [n for n, event in enumerate(self.taken) if isinstance(event, on.DocumentEdited)]
            assert max(edits, default=-1) < last["G1"] < last["G2"] < last["G3"]
            assert self.state.approval.shown == {"seal": self.state.head}
            assert (self.state.seal.commit, self.state.seal.evidence.verdict) == (self.state.head, "pass")
            assert len(self.state.reviews) == 2
            assert self.state.approval.shape or not self.state.findings

    @invariant()
    def a_resolved_blocker_is_never_open_again(self):
        assert (
            not {event.blocker for event in self.taken if isinstance(event, on.Resolved)}
            & self.state.open_blockers.keys()
        )


TestSprint = Sprint.TestCase
TestSprint.settings = settings(stateful_step_count=40)


def test_the_willing_path_ends_in_the_merge():
    sprint = Sprint()
    sprint.go_on(60, unlucky=False)
    assert sprint.state.stage is Stage.MERGED

"""The three gates: opening one, and recording a person's decision."""

from contextlib import suppress
from hashlib import sha256
from typing import Literal

from grammar.errors import RefusedError
from runner.sprint.machine import events
from runner.sprint.session.plan_checks import plan_text
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.stack import refuse_out_of_turn
from runner.sprint.stages.foresight import forewarnings
from runner.sprint.stages.outside_changes import outside_change, refuse_uncommitted
from runner.sprint.stages.writeback import write_back
from writer import disk

# The last four are the shapes of `replan`.
Ruling = Literal["approve", "reject", "writeback", "fix", "park", "fork"]


def open_gate(sprint: Sprint, gate: events.Gate) -> None:
    """The document and the plan are also put in files, which a person may edit."""
    state, diff, replan_diff = sprint.state, "", ""
    if gate == "G1" and state.refinement:
        diff = state.refinement.diff
        shown = {"document": state.document or "", "refinement": state.refinement.model_dump_json()}
        disk.save({sprint.document_file: shown["document"].encode()})
    elif gate == "G2" and state.plan:
        shown = {"plan": plan_text(state.plan)}
        disk.save({sprint.plan_file: shown["plan"].encode()})
    else:
        backlog = sprint.base_backlog()
        diff = write_back(sprint, backlog).rewrite.readable_diff
        with suppress(RefusedError):  # That the findings have no place must not keep the gate shut.
            replan_diff = write_back(sprint, backlog, state.findings).rewrite.readable_diff if state.findings else ""
        findings = "".join(each.model_dump_json() for each in state.findings)
        shown = {"seal": state.head, "findings": findings, "writeback": diff}
    hashes = {name: sha256(text.encode()).hexdigest() for name, text in shown.items()}
    sprint.record(events.GateOpened(gate=gate, shown=hashes, diff=diff, replan_diff=replan_diff))


def skip_gate(sprint: Sprint, gate: Literal["G1", "G2"]) -> None:
    """What Gate 2 would have warned of is said in passing."""
    if gate == "G2" and sprint.state.plan:
        disk.save({sprint.plan_file: plan_text(sprint.state.plan).encode()})
        for warning in forewarnings(sprint):
            sprint.warn(warning)
    sprint.record(events.GateSkipped(gate=gate))


def decide(
    sprint: Sprint,
    gate: events.Gate,
    answer: Ruling,
    by: str,
    response: str = "",
    waived: tuple[str, ...] = (),
    remember: bool = False,
) -> None:
    state, resume = sprint.state, f"backlogc run {sprint.name}"
    if not state.open_gate or state.open_gate.gate != gate:
        raise RefusedError(f"sprint {sprint.name} is at {state.stage}, not at {gate}", hint=resume)
    if gate != "G3" and answer not in ("approve", "reject"):
        hint = f'backlogc gate {gate} reject --response "what to change"'
        raise RefusedError("only G3 has findings to replan from", hint=hint)
    if outside_change(sprint):
        raise RefusedError(f"what {gate} showed has changed since", hint=f"see it anew with: {resume}")
    decision = events.Decision(gate=gate, by=by, response=response, shown=state.open_gate.shown, remember=remember)
    event = _event(decision, answer, waived)
    if isinstance(event, events.Approved) and gate == "G3":
        refuse_uncommitted(sprint)
        refuse_out_of_turn(sprint, is_merging=False)
        if event.shape:  # A refusal to write the findings is better met now than at promotion.
            write_back(sprint, sprint.base_backlog(), state.findings)
    try:
        sprint.record(event)
    except RefusedError as refusal:
        refusal.hint = refusal.hint or 'backlogc gate G3 replan [--shape fix], or approve --waive F1 --response "why"'
        raise


def _event(decision: events.Decision, answer: Ruling, waived: tuple[str, ...]) -> events.Event:
    common = dict(decision)
    match answer:
        case "approve":
            return events.Approved(**common, waived=waived)
        case "writeback" | "fork":
            return events.Approved(**common, shape=answer, waived=waived)
        case "reject":
            return events.SentBack(**common)
        case "fix":
            return events.SentToFix(**common)
        case "park":
            return events.Parked(**common)

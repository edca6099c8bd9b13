"""The three gates: opening one, noticing that what it showed has changed, and recording a person's decision."""

from contextlib import suppress
from hashlib import sha256

from grammar import yaml_input
from grammar.encoding import decode
from grammar.errors import BacklogError, RefusedError
from grammar.reports import Plan
from runner.sprint import events
from runner.sprint.machine import TRANSITIONS
from runner.sprint.plans import plan_problems, plan_text
from runner.sprint.sprint import Sprint
from runner.sprint.state import Stage
from runner.sprint.writeback import write_back
from writer import disk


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
        backlog = sprint.backlog_at(state.start.base)
        diff = write_back(sprint, backlog).rewrite.readable_diff
        with suppress(RefusedError):  # That the findings have no place must not keep the gate shut.
            replan_diff = write_back(sprint, backlog, state.findings).rewrite.readable_diff if state.findings else ""
        shown = {
            "seal": state.head,
            "findings": "".join(each.model_dump_json() for each in state.findings),
            "writeback": diff,
        }
    hashes = {name: sha256(text.encode()).hexdigest() for name, text in shown.items()}
    sprint.record(events.GateOpened(gate=gate, shown=hashes, diff=diff, replan_diff=replan_diff))


def outside_change(sprint: Sprint) -> events.DocumentEdited | events.PlanEdited | events.Moved | None:
    """What a person has changed behind the journal's back, if anything."""
    state, allowed = sprint.state, TRANSITIONS[sprint.state.stage]
    if events.DocumentEdited in allowed and sprint.document_file.exists():
        document = decode(disk.read(sprint.document_file), str(sprint.document_file))[0]
        if document.strip() and document != state.document:
            return events.DocumentEdited(document=document)
    if events.PlanEdited in allowed and sprint.plan_file.exists():
        plan = yaml_input.load(Plan, disk.read(sprint.plan_file), str(sprint.plan_file)).value
        if state.plan and plan != state.plan and disk.read(sprint.plan_file) != plan_text(state.plan).encode():
            for problem in plan_problems(plan, state.stories, state.amendments, sprint.protected):
                raise BacklogError(
                    problem, file=str(sprint.plan_file), hint="correct the plan, or delete the file to drop your edits"
                )
            return events.PlanEdited(plan=plan)
    tip = sprint.workspace.tip
    if (
        tip
        and events.Moved in allowed
        and tip not in (state.head, state.unsynced_from, state.built and state.built.commit)
    ):
        return events.Moved(commit=tip, reason="someone committed to the sprint's branch")
    return None


def refuse_uncommitted(sprint: Sprint) -> None:
    if sprint.workspace.exists and (paths := sprint.workspace.uncommitted(sprint.litter)):
        problem = f"the worktree holds uncommitted changes ({', '.join(paths[:5])}), which nothing has verified"
        hint = f"commit them on {sprint.workspace.branch} or remove them; then: backlogc run {sprint.name}"
        raise RefusedError(problem, file=str(sprint.workspace.path), hint=hint)


def decide(
    sprint: Sprint,
    gate: events.Gate,
    verb: str,
    by: str,
    response: str = "",
    shape: str = "writeback",
    waived: tuple[str, ...] = (),
) -> None:
    state, resume = sprint.state, f"backlogc run {sprint.name}"
    if not state.gate or (Stage.G3 if state.stage is Stage.PARKED else state.stage) != gate:
        raise RefusedError(f"sprint {sprint.name} is at {state.stage}, not at {gate}", hint=resume)
    if verb == "replan" and gate != "G3":
        raise RefusedError(
            "only G3 has findings to replan from", hint=f'backlogc gate {gate} reject --response "what to change"'
        )
    if outside_change(sprint):
        raise RefusedError(f"what {gate} showed has changed since", hint=f"see it anew with: {resume}")
    decision = events.Decision(gate=gate, by=by, response=response, shown=state.gate.shown)
    event = _event(decision, verb, shape, waived)
    if isinstance(event, events.Approved) and gate == "G3":
        refuse_uncommitted(sprint)
        if event.shape:  # A refusal to write the findings is better met now than at promotion.
            write_back(sprint, sprint.backlog_at(state.start.base), state.findings)
    try:
        sprint.record(event)
    except RefusedError as refusal:
        refusal.hint = refusal.hint or 'backlogc gate G3 replan [--shape fix], or approve --waive F1 --response "why"'
        raise


def _event(decision: events.Decision, verb: str, shape: str, waived: tuple[str, ...]) -> events.Event:
    common = dict(decision)
    if verb == "approve":
        return events.Approved(**common, waived=waived)
    if verb == "reject":
        return events.SentBack(**common)
    if shape == "fix":
        return events.SentToFix(**common)
    if shape == "park":
        return events.Parked(**common)
    return events.Approved(**common, shape="fork" if shape == "fork" else "writeback", waived=waived)

"""Gates 1 and 2 in a person's absence. Nothing of it is kept but the approvals, so it ends with the run."""

from collections.abc import Iterator

from grammar.model import total_points
from grammar.patch import SetStatus
from grammar.settings import Settings
from runner.sprint.machine import events
from runner.sprint.machine.state import Stage, State
from runner.sprint.session.sprint import Sprint
from runner.sprint.stages.foresight import forewarnings


def pass_gate(sprint: Sprint, by: str) -> bool:
    """Approve the open gate in the name of `by`, if it is one that they have delegated."""
    gate = sprint.state.open_gate
    if not gate or gate.gate == "G3" or beyond_delegation(sprint):
        return False
    for warning in forewarnings(sprint) if gate.gate == "G2" else ():
        sprint.warn(warning)
    sprint.record(events.Approved(gate=gate.gate, by=by, shown=gate.shown, delegated=True))
    return True


def beyond_delegation(sprint: Sprint) -> list[str]:
    """What the open gate shows that only a person may approve."""
    state = sprint.state
    if state.stage is Stage.G1:
        return list(_at_gate_1(state, sprint.settings))
    return list(_at_gate_2(state)) if state.stage is Stage.G2 else []


def _at_gate_1(state: State, settings: Settings) -> Iterator[str]:
    assert state.refinement
    unit, size = ("points", total_points) if total_points(state.chosen_stories) else ("stories", len)
    before, after = size(state.chosen_stories), size(state.stories)
    if after > before * (1 + settings.unattended_growth):
        yield f"the sprint grows from {before} to {after} {unit}, by more than {settings.unattended_growth:.0%}"
    yield from (f"{op.story} would be dropped" for op in state.refinement.report.ops if isinstance(op, SetStatus))


def _at_gate_2(state: State) -> Iterator[str]:
    for task in state.tasks_to_do:
        waived = [each.path for each in task.contract.waivers if each.finding.startswith("test-")]
        if tests := [*task.contract.changes_tests, *waived]:
            yield f"{task.id} means to change existing tests: {', '.join(tests)}"

"""Asking at a gate or a blocker, on a terminal. Only an explicit answer decides anything."""

import sys

from backlog.views.terminal import remark
from grammar.errors import RefusedError
from runner.sprint import events
from runner.sprint.gates import decide
from runner.sprint.sprint import Sprint, person
from runner.store import printable

_SHAPES = {"replan": "writeback", "fix": "fix", "park": "park", "fork": "fork"}


def ask(sprint: Sprint) -> bool:
    """True if something was decided, so that the run can go on."""
    state = sprint.state
    try:
        if state.waiting_for == "blocker":
            return _ask_blockers(sprint)
        return state.gate is not None and state.waiting_for == state.gate.gate and _ask_gate(sprint, state.gate.gate)
    except EOFError:
        remark()
        return False


def _ask_gate(sprint: Sprint, gate: events.Gate) -> bool:
    answers = ["approve", "reject", *(_SHAPES if gate == "G3" else ())]
    while answer := _typed(f"\n{gate}: type {', '.join(answers)}; or Enter to decide later: ").strip().lower():
        if answer in answers:
            words = _typed("Your words, kept verbatim (Enter for none): ")
            try:
                decide(
                    sprint,
                    gate,
                    "replan" if answer in _SHAPES else answer,
                    person(sprint.git),
                    words,
                    _SHAPES.get(answer, "writeback"),
                )
            except RefusedError as refusal:
                remark(f"refused: {refusal}\n  help: {refusal.hint}")
            else:
                return True
    return False


def _ask_blockers(sprint: Sprint) -> bool:
    answered = False
    for blocker in [each for each in sprint.state.open_blockers.values() if each.cause != "budget"]:
        if answer := _typed(f"\n{blocker.id}: your answer; or Enter to decide later: ").strip():
            sprint.record(events.Resolved(blocker=blocker.id, by=person(sprint.git), answer=blocker.spelt_out(answer)))
            answered = True
    return answered


def _typed(prompt: str) -> str:
    sys.stdout.flush()
    print(prompt, end="", file=sys.stderr, flush=True)
    return printable(input())

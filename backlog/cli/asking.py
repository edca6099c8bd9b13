"""Asking at a gate or a blocker, on a terminal. Only an explicit answer decides anything."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from backlog.operations.deciding import Words, record_answer, record_decision
from backlog.views.sprints import warn_those_above
from backlog.views.terminal import remark
from grammar.errors import RefusedError
from runner.sprint.machine import events
from runner.sprint.machine.state import Blocker
from runner.sprint.session.sprint import Sprint
from runner.sprint.stages.gates import Ruling

_ANSWERS: dict[str, Ruling] = {"approve": "approve", "reject": "reject"}
_ANSWERS_AT_G3: dict[str, Ruling] = {**_ANSWERS, "replan": "writeback", "fix": "fix", "park": "park", "fork": "fork"}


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
    answers = _ANSWERS_AT_G3 if gate == "G3" else _ANSWERS
    while typed := _typed(f"\n{gate}: type {', '.join(answers)}; or Enter to decide later: ").strip().lower():
        if typed in answers:
            words = _typed("Your words, kept verbatim (Enter for none): ")
            with _showing_refusal():
                record_decision(sprint, gate, answers[typed], Words(words))
                warn_those_above(sprint)
                return True
    return False


def _ask_blockers(sprint: Sprint) -> bool:
    blockers = [each for each in sprint.state.open_blockers.values() if each.cause != "budget"]
    answered = [blocker for blocker in blockers if _ask_blocker(sprint, blocker)]
    return bool(answered)


def _ask_blocker(sprint: Sprint, blocker: Blocker) -> bool:
    while answer := _typed(f"\n{blocker.id}: your answer; or Enter to decide later: ").strip():
        with _showing_refusal():
            record_answer(sprint, blocker.id, Words(answer))
            return True
    return False


@contextmanager
def _showing_refusal() -> Iterator[None]:
    """The person is there, and can be asked again."""
    try:
        yield
    except RefusedError as refusal:
        remark(f"refused: {refusal}\n  help: {refusal.hint}")


def _typed(prompt: str) -> str:
    sys.stdout.flush()
    print(prompt, end="", file=sys.stderr, flush=True)
    return input()

"""What a project and its person have laid down, for every prompt."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from runner.evidence.trees import BrokenLinkError, Tree
from runner.sprint.machine import events
from runner.sprint.machine.state import State
from runner.sprint.session.sprint import Sprint

_AGENTS_FILE = "AGENTS.md"
_LONGEST_GUIDE = 32_000


def guides(sprint: Sprint, paths: Sequence[str]) -> dict[str, str]:
    """The project's AGENTS.md, and those in or above these paths. They are the base's, which no agent can edit."""
    tree, texts = Tree(sprint.git, sprint.state.start.base), {}
    folders = {folder for path in (".", *paths) for folder in PurePosixPath(path, _AGENTS_FILE).parents}
    for name in (str(folder / _AGENTS_FILE) for folder in sorted(folders)):
        with suppress(BrokenLinkError):
            if name in tree.files and (file := tree.resolve(name)) in tree.files:
                texts[name] = capped(tree.content(file).decode(errors="replace"), name)
    return texts


def capped(text: str, file: str) -> str:
    return text if len(text) <= _LONGEST_GUIDE else f"{text[:_LONGEST_GUIDE]}\n[Read the rest in {file}]"


def persons_words(state: State, work: str) -> Iterator[dict[str, str]]:
    for decision in _standing_decisions(state):
        verb = "approving" if isinstance(decision, events.Approved) else "sending the work back"
        yield {"about": f"At Gate {decision.gate[1]}, {verb}", "text": decision.response}
    for blocker in state.blockers.values():
        is_advice = work in (blocker.work, "plan" if state.is_replanning else None) and blocker.cause != "budget"
        if blocker.answer and (blocker.cause == "question" or is_advice):
            yield {"about": f"Asked “{blocker.question.question}”", "text": blocker.answer}
    for advice in state.advice:
        if advice.work in (None, work):
            yield {"about": "To you, while the sprint was running", "text": advice.words}


def _standing_decisions(state: State) -> Iterator[events.Decision]:
    """The words of a rejection have done their job once that gate is approved."""
    for place, decision in enumerate(state.decisions):
        approved = (each.gate for each in state.decisions[place + 1 :] if isinstance(each, events.Approved))
        stands = decision.remember or isinstance(decision, events.Approved) or decision.gate not in approved
        if stands and decision.response.strip():
            yield decision

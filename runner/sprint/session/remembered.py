"""The words that a person wants every later sprint to know, in a committed file."""

from runner.prompts import fenced
from runner.sprint.machine import events
from runner.sprint.session.sprint import Sprint

_OPENING = (
    "# Remembered\n\n<!-- backlogc: format 1 -->\n\n"
    "Every stage of a sprint is given this file. Edit it freely, and delete what no longer holds.\n"
)


def remembered_text(sprint: Sprint) -> str:
    """As the sprint's base has it."""
    files = (sprint.git.file_at(sprint.state.start.base, name) or b"" for name in sprint.memory_files)
    return "".join(data.decode(errors="replace").removeprefix(_OPENING) for data in files).strip()


def to_remember(sprint: Sprint) -> list[tuple[str, str]]:
    """The occasion and the words of each."""
    found = []
    for event in sprint.journal.events:
        if isinstance(event, events.Decision) and event.remember:
            found.append((f"At Gate {event.gate[1]}", event.response))
        elif isinstance(event, events.Resolved) and event.remember:
            blocker = sprint.state.blockers[event.blocker]
            found.append((f"Asked: {blocker.question.question}" if blocker.cause == "question" else "", event.answer))
    return found


def memory_file(sprint: Sprint) -> str:
    """The usual place, unless git ignores that."""
    usual, other = sprint.memory_files
    return other if sprint.ignores(usual) else usual


def with_remembered(sprint: Sprint, commit: str) -> dict[str, bytes]:
    """The file as `commit` has it, with this sprint's words added; nothing if there are none."""
    if not (words := to_remember(sprint)):
        return {}
    name = memory_file(sprint)
    entries = "".join("\n" + fenced(f"{occasion}\n{text}".strip()) + "\n" for occasion, text in words)
    before = sprint.git.file_at(commit, name) or _OPENING.encode()
    return {name: before + f"\n## Sprint {sprint.name}\n{entries}".encode()}

"""The sprints of a repository, and which of them a command means."""

from collections.abc import Callable, Iterator
from pathlib import Path

from grammar.errors import BacklogError, RefusedError, did_you_mean
from runner.sprint.machine.state import State
from runner.sprint.session.sprint import Sprint
from runner.system.git import Git
from runner.system.store import store_path

Wanted = Callable[[State], bool]


def sprint_names(git: Git) -> list[str]:
    """The one that was last written to comes last."""
    journals = [path for path in store_path(git, "sprints").glob("*/journal.jsonl") if _has_a_record(path)]
    return [path.parent.name for path in sorted(journals, key=lambda path: path.stat().st_mtime_ns)]


def find_sprint(git: Git, name: str | None) -> Sprint:
    """The named sprint; else the latest that is not over, or the latest of all."""
    latest = None
    for sprint in _latest_first(git, name):
        if not sprint.state.is_over:
            return sprint
        latest = latest or sprint
    assert latest
    return latest


def find_only_sprint(git: Git, name: str | None, wanted: Wanted) -> Sprint:
    """The named sprint; else the one that is `wanted`, or the latest of all. Two wanted are an error."""
    sprints = list(_latest_first(git, name))
    fitting = [sprint for sprint in sprints if wanted(sprint.state)]
    if len(fitting) > 1:
        names = [sprint.name for sprint in reversed(fitting)]
        raise RefusedError(f"which sprint: {' or '.join(names)}?", hint=f"add --sprint {names[-1]}")
    return (fitting or sprints)[0]


def _latest_first(git: Git, name: str | None) -> Iterator[Sprint]:
    """At least one. A journal is read only when its turn comes."""
    names = sprint_names(git)
    if name and name not in names:
        hint = did_you_mean(name, names, "see them with: backlogc sprint list")
        raise BacklogError(f"there is no sprint {name}", hint=hint)
    if not names:
        raise RefusedError("there is no sprint here", hint="start one with: backlogc run NAME")
    return (Sprint(git, each) for each in ([name] if name else reversed(names)))


def _has_a_record(journal: Path) -> bool:
    with journal.open("rb") as file:
        return file.readline().endswith(b"\n")

"""Taking in what a person has told a sprint meanwhile: words for the next dispatch, and stories to drop."""

from collections.abc import Sequence
from pathlib import Path

from grammar.errors import RefusedError
from runner.sprint.dispatch.lifecycle import call_off
from runner.sprint.machine import events
from runner.sprint.machine.dropping import tasks_only_for
from runner.sprint.machine.state import State
from runner.sprint.session.git_objects import make_commit, replayed_tree
from runner.sprint.session.inbox import Note
from runner.sprint.session.plan_checks import plan_text
from runner.sprint.session.sprint import Sprint
from runner.sprint.stages.outside_changes import outside_change, refuse_uncommitted
from writer import disk


def take_in(sprint: Sprint) -> None:
    for file, note in sprint.inbox.notes().items():
        if not note.drop:
            _tell(sprint, file, note)
        elif not sprint.state.is_between_dispatches:
            continue
        elif not set(note.drop) <= set(sprint.state.dropped):
            try:
                drop(sprint, note)
            except RefusedError as refusal:
                sprint.warn(f"{', '.join(note.drop)} stays in the sprint: {refusal.message}")
        file.unlink()


def dropping(sprint: Sprint, note: Note) -> events.Dropped:
    """The event, with a commit that no branch points at yet. Refuses what cannot be taken out cleanly."""
    _check_ties(sprint.state, note.drop)
    return events.Dropped(stories=note.drop, by=note.by, reason=note.words, commit=_reverting_commit(sprint, note.drop))


def _tell(sprint: Sprint, file: Path, note: Note) -> None:
    told = events.Told(id=file.stem, by=note.by, words=note.words)
    if told not in sprint.journal.events:
        sprint.record(told)


def drop(sprint: Sprint, note: Note) -> None:
    if dispatch := sprint.state.awaited_dispatch:
        call_off(sprint, dispatch, f"{', '.join(note.drop)} is being dropped")
    sprint.follow_head()
    while change := outside_change(sprint):
        sprint.record(change)
    refuse_uncommitted(sprint)
    event, was_shown = dropping(sprint, note), sprint.plan_file.exists()
    disk.save({sprint.plan_file: None} if was_shown else {})  # Or the old plan would be taken for a person's edit.
    sprint.record(event)
    if was_shown and (plan := sprint.state.plan) and plan.tasks:
        disk.save({sprint.plan_file: plan_text(plan).encode()})
    sprint.follow_head()


def _check_ties(state: State, names: Sequence[str]) -> None:
    staying = [story for story in state.stories if story.name not in names]
    if not staying:
        raise RefusedError("the sprint would have no story left", hint=f"backlogc sprint abandon {state.start.name}")
    gone = {task.id for task in tasks_only_for(state.tasks, names)}
    ties = {story.name: "waits for it" for story in staying if set(story.depends_on) & set(names)}
    for task in (task for task in state.planned_tasks if task.id in state.done and task.id not in gone):
        if set(task.stories) & set(names) or gone.intersection(task.after):
            ties |= {name: f"was built on it, by {task.id}" for name in task.stories if name not in names}
    if ties:
        name, tie = next(iter(ties.items()))
        hint = f"drop them together: backlogc sprint drop {' '.join([*names, *ties])}"
        raise RefusedError(f"{', '.join(names)} cannot go alone: {name} {tie}", hint=hint)


def _reverting_commit(sprint: Sprint, names: Sequence[str]) -> str | None:
    """A commit that takes back the tasks that were done for these stories; `None` if there are none."""
    state, git = sprint.state, sprint.git
    gone = {task.id for task in tasks_only_for(state.tasks, names)}
    if not (commits := [done.commit for work, done in state.done.items() if work in gone and done.commit]):
        return None
    tree = state.head
    for commit in reversed(commits):
        reverted, conflicts = replayed_tree(git, tree, commit, f"{commit}^")
        if not reverted:
            hint = 'have it taken out at Gate 3: backlogc gate G3 replan --shape fix --response "..."'
            raise RefusedError(f"later work builds on what it changed in {', '.join(conflicts)}", hint=hint)
        tree = reverted
    subject = sprint.subject(f"Take {', '.join(names)} out of sprint {sprint.name}", "revert")
    return make_commit(git, tree, [state.head], f"{subject}\n\nReverts: {', '.join(commits)}\n")

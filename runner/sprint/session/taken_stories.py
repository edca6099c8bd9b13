"""The stories that other sprints hold, and that a new one may not take."""

from compiler.compilation import Compilation
from compiler.next_work import is_open
from compiler.resolve.resolved import ResolvedStory
from runner.sprint.machine.events import Started
from runner.sprint.machine.state import Stage, State
from runner.sprint.session.find_sprint import sprint_names
from runner.sprint.session.sprint import Sprint
from runner.system.git import Git


def taken_stories(git: Git, backlog: Compilation, base: str, whole_epics: bool) -> dict[str, str]:
    """The stories that sit on a sprint branch which `base` does not hold, or all of their epics."""
    taken: dict[str, str] = {}
    for sprint in (Sprint(git, name) for name in sprint_names(git)):
        if _is_unmerged(sprint, base) and not _is_of_another_plan(sprint.state.start, backlog):
            for story in filter(is_open, _held_by(sprint.state, backlog)):
                held = story.epic.stories if story.epic and whole_epics else [story]
                taken |= {each.name: sprint.name for each in held}
    return taken


def _is_of_another_plan(start: Started, backlog: Compilation) -> bool:
    """Its ids mean other stories."""
    return any(story.plan for story in start.stories) and backlog.documents.keys().isdisjoint(start.backlog_files)


def _held_by(state: State, backlog: Compilation) -> list[ResolvedStory]:
    """A story that the sprint itself adds has an id that the backlog may give to another."""
    if state.start.addition:
        return backlog.stories.with_title(state.start.stories[0].title)
    return [story for each in state.chosen_stories for story in backlog.stories.meant_by(each.name)]


def _is_unmerged(sprint: Sprint, base: str) -> bool:
    if sprint.state.stage is Stage.FINISHED and (tip := sprint.worktree.tip):
        return not sprint.git.is_ancestor(tip, base)
    return not sprint.state.is_over

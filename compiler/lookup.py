"""The one story or epic that a person's name for it means."""

import shlex
from collections.abc import Iterable, Sequence

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory
from compiler.to_model import story_model
from grammar.errors import RefusedError, did_you_mean
from grammar.ids import id_key
from grammar.model import Story

_MOST_SUGGESTED = 5000


def story_named(backlog: Compilation, name: str) -> ResolvedStory:
    """By id, else by title. Refuses a name that means none, or several."""
    found = backlog.stories.with_id(name) or backlog.stories.with_title(name)
    if len(found) > 1:
        raise ambiguous(name, list(map(story_model, found)))
    if not found:
        raise no_story(name, backlog, is_retired=id_key(name) in map(id_key, backlog.retired))
    return found[0]


def epic_named(backlog: Compilation, name: str) -> ResolvedEpic:
    titled = (epic for epic in backlog.epics.all if id_key(epic.title) == id_key(name))
    if found := backlog.epics.with_id(name) or next(titled, None):
        return found
    raise no_epic(name, (epic.id for epic in backlog.epics.all))


def no_story(name: str, backlog: Compilation, is_retired: bool, line: int | None = None) -> RefusedError:
    hint = "see the stories with: backlogc list"
    if is_retired:
        return RefusedError(f"{name} was removed, split or renumbered", hint=hint)
    if line:
        return RefusedError(f"there is no story {name} on line {line}", hint=hint)
    names = (story.name for story in backlog.stories.all[:_MOST_SUGGESTED])
    return RefusedError(f"there is no story {name}", hint=did_you_mean(name, names, hint))


def no_epic(name: str, ids: Iterable[str]) -> RefusedError:
    return RefusedError(f"there is no epic {name}", hint=did_you_mean(name, ids, "see the epics with: backlogc status"))


def ambiguous(name: str, stories: Sequence[Story]) -> RefusedError:
    places = " and ".join(f'"{story.title}" ({story.file}:{story.line})' for story in stories[:3])
    hint = f"give one a new id: backlogc renumber {shlex.quote(name)} --line {stories[-1].line}"
    return RefusedError(f"{name} is ambiguous: it is {places}", hint=hint)

"""The one story or epic that a person's name for it means."""

import re
import shlex
from collections.abc import Iterable, Sequence

from compiler.compilation import Compilation
from compiler.resolve.epics import rival_headings
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory
from compiler.resolve.story_index import Stories
from compiler.resolve.title_parts import with_part
from compiler.to_model import story_model
from grammar.errors import RefusedError, did_you_mean
from grammar.ids import id_key, is_id, natural_key
from grammar.model import Story

_MOST_SUGGESTED = 5000
_MOST_NAMED = 10
_RANGE = re.compile(r"(\S+?)(?:\.\.|–)(\S+)")


def story_named(backlog: Compilation, name: str) -> ResolvedStory:
    """Refuses a name that means none, or several."""
    is_retired = id_key(name) in backlog.retired_keys
    found = backlog.stories.meant_by(name) or ([] if is_retired else with_part(name, backlog.stories.all))
    if len(found) > 1:
        raise ambiguous(name, [(story_model(story), backlog.stories.sole_name(story)) for story in found])
    if not found:
        raise no_story(name, backlog, is_retired)
    return found[0]


def spelt_out(names: Iterable[str], backlog: Compilation) -> list[str]:
    """With each range, such as `US-3..US-7` or `US-3..7`, as the ids in it. It goes by number, and not by place."""
    spelt = []
    for name in names:
        ends = _RANGE.fullmatch(name) if not backlog.stories.meant_by(name) else None
        if not (ends and is_id(ends[1].rpartition("/")[2])):
            spelt.append(name)
            continue
        first = story_named(backlog, ends[1])
        own = Stories([story for story in backlog.stories.all if story.plan == first.plan and story.id])
        short = own.named(re.sub(r"\d+[a-z]?$", ends[2], first.name)) if ends[2].isdigit() else None
        last = short or own.named(ends[2]) or story_named(backlog, ends[2])
        low, high = natural_key(first.name), natural_key(last.name)
        if (last.family, last.plan) != (first.family, first.plan) or high < low:
            raise RefusedError(f"{name} is no range", hint="give two ids of one series, the lower first")
        inside = [story for story in own.all if story.family == first.family and low <= natural_key(story.name) <= high]
        for story in sorted(inside, key=lambda story: natural_key(story.name)):
            prefix = f"{story.plan}/" if story.plan and backlog.stories.sole_name(story) != story.name else ""
            spelt.append(prefix + story.name)
    return list(dict.fromkeys(spelt))


def epic_named(backlog: Compilation, name: str) -> ResolvedEpic:
    """`PLAN/ID` is understood within that plan too, and a bare id where only one plan has it."""
    if len(parts := backlog.parts) == 1:
        name = name.removeprefix(f"{next(iter(parts))}/")
    elif len(plans := [plan for plan, part in backlog.live_parts.items() if part.epics.with_id(name)]) == 1:
        name = f"{plans[0]}/{name}"
    elif plans:
        choices = " or ".join(shlex.quote(f"{plan}/{name}") for plan in plans[:_MOST_NAMED])
        raise RefusedError(f"epic {name} is ambiguous", hint=f"name the one that you mean: {choices}")
    refuse_ambiguous_epic(name, backlog)
    titled = (epic for epic in backlog.epics.all if id_key(epic.title) == id_key(name))
    if found := backlog.epics.with_id(name) or next(titled, None):
        return found
    raise no_epic(name, (epic.id for epic in backlog.epics.all))


def refuse_ambiguous_epic(name: str, backlog: Compilation) -> None:
    if epic := backlog.epics.with_id(name):
        for rival in rival_headings(epic, backlog.stories):
            problem = f'epic {name} is ambiguous: it is "{epic.title}" and "{rival.headline.title}"'
            raise RefusedError(problem, file=rival.source.name, line=rival.line, hint="give one of the two another id")
    elif len(titled := [epic.id for epic in backlog.epics.all if id_key(epic.title) == id_key(name)]) > 1:
        raise RefusedError(f"epic {name} is ambiguous", hint=f"name the one that you mean: {' or '.join(titled)}")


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


def ambiguous(name: str, stories: Sequence[tuple[Story, str]]) -> RefusedError:
    """Each story comes with a name that means it alone."""
    shown = stories[:_MOST_NAMED]
    places = " and ".join(f'"{story.title}" ({story.file}:{story.line})' for story, _ in shown)
    places += f" and {len(stories) - len(shown)} more" if len(stories) > len(shown) else ""
    hint = "name the one that you mean: " + " or ".join(shlex.quote(own) for _, own in shown)
    (first, _), (last, _) = shown[0], shown[-1]
    if first.file == last.file and first.id and first.id == last.id:
        hint += f"; or give one a new id: backlogc renumber {shlex.quote(name)} --line {last.line}"
    return RefusedError(f"{name} is ambiguous: it is {places}", hint=hint)

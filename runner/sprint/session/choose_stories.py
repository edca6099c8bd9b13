"""Which stories a new sprint takes."""

from collections.abc import Sequence
from dataclasses import dataclass

from compiler.compilation import Compilation
from compiler.lookup import epic_named, story_named
from compiler.next_work import Schedule, is_live, is_open, within
from compiler.resolve.resolved import ResolvedStory
from compiler.to_model import story_model
from grammar.errors import RefusedError
from grammar.model import Story

# Every prompt up to PLAN holds the sprint's stories, so a huge epic, or a backlog without epics, is taken in parts.
MOST_STORIES = 50


@dataclass(frozen=True)
class Choice:
    """What the person asked for. With nothing, the next epic is taken: capacity is never invented."""

    epics: tuple[str, ...] = ()
    stories: tuple[str, ...] = ()
    points: float | None = None

    @property
    def sets_size(self) -> bool:
        return bool(self.stories) or self.points is not None


def plan_for(choice: Choice, backlog: Compilation) -> str | None:
    """A sprint keeps to one plan: that of what was asked for, or else that of the next work."""
    if choice.stories and choice.stories != ("next",):
        plans = {story_named(backlog, name).plan for name in choice.stories}
    elif choice.epics:
        plans = {story.plan for name in choice.epics for story in epic_named(backlog, name).stories}
    else:
        return Schedule(backlog).next_work().plan
    if len(plans) > 1:
        raise RefusedError("a sprint keeps to one plan", hint="name stories of one plan")
    return next(iter(plans), None)


def select(backlog: Compilation, choice: Choice, taken: dict[str, str]) -> list[ResolvedStory]:
    """`taken` maps each story that is spoken for to the sprint that holds it."""
    is_named = bool(choice.stories) and choice.stories != ("next",)
    schedule = Schedule(backlog, frozenset(taken), in_order=not (is_named or choice.epics))
    if is_named:
        named = (story_named(backlog, name) for name in choice.stories)
        wanted = [each for story in named for each in (*filter(is_live, story.descendants()), story)]
        ready = schedule.ready(list(dict.fromkeys(wanted)))
        if missing := [story for story in wanted if story not in ready]:
            raise _nothing_ready(schedule, missing, taken)
    else:
        names = choice.epics or [schedule.next_work().epic]
        epics = dict.fromkeys(epic_named(backlog, name) if name else None for name in names)
        candidates = [story for epic in epics for story in schedule.stories_of(epic)]
        if not (ready := schedule.ready(candidates)):
            raise _nothing_ready(schedule, candidates if choice.epics else backlog.stories.all, taken)
    if choice.stories == ("next",):
        ready = ready[:1]
    # A story has the sub-tasks that stand under it among its criteria.
    ready = [story for story in ready if not (story.is_nested and story.parent in ready)]
    if choice.points is not None:
        ready = within(ready, choice.points, "choose with --story instead")
    return ready if choice.sets_size else ready[:MOST_STORIES]


def snapshot_of(story: ResolvedStory) -> Story:
    """A story as the journal keeps it."""
    return story_model(story).model_copy(update={"spans": {}})


def _nothing_ready(schedule: Schedule, stories: Sequence[ResolvedStory], taken: dict[str, str]) -> RefusedError:
    if not any(map(is_open, stories)):
        subject = f"{stories[0].name} is {stories[0].status}" if len(stories) == 1 else "no story is open"
        return RefusedError(f"there is nothing to build: {subject}", hint="see: backlogc status")
    reasons = [f"{each.story} {each.reason}" for each in schedule.blocked(stories, [])[:5]]
    hint = "see: backlogc next"
    if holder := next((taken[story.name] for story in stories if story.name in taken), None):
        hint = f"finish it with `backlogc run {holder}`, or `backlogc sprint abandon {holder}`"
    return RefusedError("nothing is ready: " + "; ".join(reasons), hint=hint)

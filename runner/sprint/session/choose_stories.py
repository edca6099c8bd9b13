"""Which stories a new sprint takes."""

from dataclasses import dataclass

from compiler.compilation import Compilation
from compiler.forms.candidate import Entry
from compiler.next_work import Planner, is_open
from compiler.to_model import emit_story
from grammar.errors import RefusedError
from grammar.model import Story
from writer.apply.draft import Draft

# Every prompt up to PLAN holds the sprint's stories, so a huge epic, or a backlog without epics, is taken in parts.
MOST_STORIES = 50


@dataclass(frozen=True)
class Choice:
    """What the person asked for. With nothing, the next epic is taken: capacity is never invented."""

    epic: str | None = None
    stories: tuple[str, ...] = ()
    points: float | None = None

    @property
    def sets_size(self) -> bool:
        return bool(self.stories) or self.points is not None


def select(backlog: Compilation, choice: Choice, taken: dict[str, str]) -> list[Entry]:
    """`taken` maps each story that is spoken for to the sprint that holds it."""
    planner, finder = Planner(backlog, frozenset(taken)), Draft(backlog)
    if choice.stories and choice.stories != ("next",):
        wanted = [entry for name in choice.stories if (entry := finder.story(name).origin)]
        ready = planner.ready(list(dict.fromkeys(wanted)))
        if missing := [entry for entry in wanted if entry not in ready]:
            raise _nothing_ready(planner, missing, taken)
    else:
        epic = choice.epic or planner.plan().epic
        candidates = planner.stories_of(finder.epic(epic).origin if epic else None)
        if not (ready := planner.ready(candidates)):
            raise _nothing_ready(planner, candidates if choice.epic else backlog.stories.all, taken)
    if choice.stories == ("next",):
        ready = ready[:1]
    if choice.points is not None:
        ready = _within(ready, choice.points)
    return ready if choice.sets_size else ready[:MOST_STORIES]


def snapshot_of(entry: Entry) -> Story:
    """A story as the journal keeps it."""
    return emit_story(entry).model_copy(update={"spans": {}})


def _within(ready: list[Entry], points: float) -> list[Entry]:
    chosen: list[Entry] = []
    for entry in ready:
        if entry.points is None:
            problem = f"{entry.name} has no estimate, so --points cannot count it"
            raise RefusedError(problem, hint="choose with --story instead")
        if entry.points > points:
            break
        chosen.append(entry)
        points -= entry.points
    if not chosen:
        hint = f"give --points {ready[0].points}, or split it"
        raise RefusedError(f"the next story, {ready[0].name}, is {ready[0].points} points", hint=hint)
    return chosen


def _nothing_ready(planner: Planner, stories: list[Entry], taken: dict[str, str]) -> RefusedError:
    if not any(map(is_open, stories)):
        subject = f"{stories[0].name} is {stories[0].status}" if len(stories) == 1 else "no story is open"
        return RefusedError(f"there is nothing to build: {subject}", hint="see: backlogc status")
    reasons = [f"{each.story} {each.reason}" for each in planner.blocked(stories, [])[:5]]
    hint = "see: backlogc next"
    if holder := next((taken[story.name] for story in stories if story.name in taken), None):
        hint = f"finish it with `backlogc run {holder}`, or `backlogc sprint abandon {holder}`"
    return RefusedError("nothing is ready: " + "; ".join(reasons), hint=hint)

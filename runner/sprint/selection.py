"""Which stories a new sprint takes."""

from dataclasses import dataclass

from compiler.compilation import Compilation
from compiler.entries import Entry
from compiler.plan import Planner, is_open
from grammar.errors import RefusedError
from writer.draft import Draft


@dataclass(frozen=True)
class Choice:
    """What the person asked for. With nothing, the next epic is taken whole: capacity is never invented."""

    epic: str | None = None
    stories: tuple[str, ...] = ()
    points: float | None = None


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
    ready = ready[:1] if choice.stories == ("next",) else ready
    return ready if choice.points is None else _within(ready, choice.points)


def _within(ready: list[Entry], points: float) -> list[Entry]:
    chosen: list[Entry] = []
    for entry in ready:
        if entry.points is None:
            raise RefusedError(
                f"{entry.name} has no estimate, so --points cannot count it", hint="choose with --story instead"
            )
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
    holder = next((taken[story.name] for story in stories if story.name in taken), None)
    hint = (
        f"finish it with `backlogc run {holder}`, or `backlogc sprint abandon {holder}`"
        if holder
        else "see: backlogc next"
    )
    return RefusedError("nothing is ready: " + "; ".join(reasons), hint=hint)

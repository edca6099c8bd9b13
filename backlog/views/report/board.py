"""The board's cards and filters. They travel as JSON, so that the browser draws only those that are looked at."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from backlog.operations.reading import USUAL_COLUMNS
from backlog.views.report.graph import epic_status
from backlog.views.report.markup import line_html, story_html
from compiler.compilation import Compilation
from compiler.next_work import Schedule
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory, Work
from compiler.story_text import whole_text
from grammar.model import Status, Story

Card = dict[str, Any]
STATUS_NAMES = {status: status.capitalize() for status in Status} | {Status.TODO: "To do", Status.WIP: "In progress"}


class Tie(NamedTuple):
    """The other end of a dependency. `kind` is `story`, `epic`, or `missing` if nothing has that name."""

    kind: str
    name: str


def board_of(backlog: Compilation, always_shown: Iterable[Status] = USUAL_COLUMNS) -> dict[str, Any]:
    """Cards are in build order. Each filter has its choices, as pairs of a value and its label."""
    model, cards = backlog.model, _cards(backlog)
    place = {epic: number for number, epic in enumerate(model.build_order)}
    shown = {*always_shown, *(card["status"] for card in cards)}
    titles = {epic.id: epic.title for epic in model.epics}
    epics = [(epic, epic if epic == titles[epic] else f"{epic} {titles[epic]}") for epic in model.build_order]
    priorities = dict.fromkeys(story.priority for story in model.stories if story.priority)
    return {
        "columns": [(status, name) for status, name in STATUS_NAMES.items() if status in shown],
        "choices": {
            "plan": _choices(dict.fromkeys(story.plan for story in model.stories if story.plan)),
            "epic": epics,
            "priority": _choices(sorted(priorities, key=backlog.lexicon.priority_rank)),
            "owners": _choices(sorted({each for card in cards for each in card.get("owners", ())}, key=str.casefold)),
            "labels": _choices(sorted({each for card in cards for each in card.get("labels", ())}, key=str.casefold)),
        },
        "epics": {epic.id: epic_status(epic) for epic in backlog.epics.all},
        "cards": sorted(cards, key=lambda card: place.get(card.get("epic", ""), len(place))),
    }


def _cards(backlog: Compilation) -> list[Card]:
    """In the order of the file. A card leaves out what its story does not have."""
    ready, blocks = ready_to_start(backlog), defaultdict(list)
    for link in backlog.links:
        blocks[link.target].append(_tie(backlog, link.waiter))
    cards = []
    for public, story in zip(backlog.model.stories, backlog.stories.all, strict=True):
        with_epic: list[Work] = [story, story.epic] if story.epic else [story]
        links = [link for each in with_epic for link in backlog.links_of.get(each, ())]
        card = _values(public) | {
            "name": backlog.stories.sole_name(story),
            "text": story_html(whole_text(story), story.header, story.id, story.title),
            "ready": story in ready or None,
            "needs": tuple(dict.fromkeys(_tie(backlog, link.target or link.name) for link in links)),
            "blocks": tuple(dict.fromkeys(tie for each in with_epic for tie in blocks[each])),
            "parent": (_tie(backlog, story.parent),) if story.parent else (),
            "parts": tuple(_tie(backlog, child) for child in story.children),
        }
        cards.append({name: value for name, value in card.items() if value not in (None, (), "")})
    return cards


def ready_to_start(backlog: Compilation) -> set[ResolvedStory]:
    """What "ready" means all over the page: not begun, and waiting for nothing."""
    schedule = Schedule(backlog)
    buildable = schedule.ready(backlog.stories.all)
    return {story for story in buildable if story.status is not Status.WIP and not schedule.unmet(story)}


def _values(story: Story) -> Card:
    return {
        "id": story.id,
        "title": line_html(story.title),
        "status": story.status or Status.TODO,
        "plan": story.plan,
        "epic": story.epic,
        "points": story.points,
        "priority": story.priority,
        "owners": story.owners,
        "labels": story.labels,
        "due": story.due,
        "at": f"{story.file}:{story.line}",
    }


def _tie(backlog: Compilation, other: Work | str) -> Tie:
    if isinstance(other, ResolvedStory):
        return Tie("story", backlog.stories.sole_name(other))
    return Tie("epic", other.id) if isinstance(other, ResolvedEpic) else Tie("missing", other)


def _choices(values: Iterable[str]) -> list[tuple[str, str]]:
    return [(value, value) for value in values]

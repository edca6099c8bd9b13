"""The board's cards. They travel as JSON, so that the browser draws only those that are looked at."""

from dataclasses import dataclass
from typing import Any

from compiler.compilation import Compilation
from compiler.next_work import Schedule
from grammar.model import Status, Story

_ALWAYS_SHOWN = (Status.TODO, Status.WIP, Status.DONE)


@dataclass(frozen=True)
class Board:
    columns: list[Status]
    priorities: list[str]
    cards: list[dict[str, Any]]


def board_of(backlog: Compilation) -> Board:
    """Cards are in build order."""
    model, schedule = backlog.model, Schedule(backlog)
    buildable = schedule.ready(backlog.stories.all)
    ready = {story for story in buildable if story.status is not Status.WIP and not schedule.unmet(story)}
    place = {epic: number for number, epic in enumerate(model.build_order)}
    cards = [_card(public, story in ready) for public, story in zip(model.stories, backlog.stories.all, strict=True)]
    used = {card["status"] for card in cards}
    priorities = dict.fromkeys(story.priority for story in model.stories if story.priority)
    return Board(
        columns=[status for status in Status if status in used or status in _ALWAYS_SHOWN],
        priorities=sorted(priorities, key=backlog.lexicon.priority_rank),
        cards=sorted(cards, key=lambda card: place.get(card.get("epic", ""), len(place))),
    )


def _card(story: Story, is_ready: bool) -> dict[str, Any]:
    card = {
        "id": story.id,
        "title": story.title,
        "status": story.status or Status.TODO,
        "epic": story.epic,
        "points": story.points,
        "priority": story.priority,
        "ready": is_ready or None,
        "needs": story.depends_on,
        "description": story.description,
        "criteria": story.criteria,
        "notes": story.notes,
        "fields": story.fields,
        "at": f"{story.file}:{story.line}",
    }
    return {name: value for name, value in card.items() if value not in (None, (), {})}

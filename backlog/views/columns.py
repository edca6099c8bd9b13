"""A board in the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from wcwidth import wrap

from backlog.views.terminal import STATUS_COLOURS, can_show, paint, table
from grammar.model import Status, Story
from grammar.text.wording import count

_NARROWEST, _WIDEST, _GAP = 20, 44, 2
_TITLE_LINES = 3


def show_columns(columns: Mapping[Status, Sequence[Story]], room: int, limit: int) -> str:
    """Columns that do not fit side by side go below."""
    across = max(1, min(len(columns), (room + _GAP) // (_NARROWEST + _GAP)))
    width = max(1, min(_WIDEST, (room + _GAP) // across - _GAP))
    drawn = [list(_column(status, stories, width, limit)) for status, stories in columns.items()]
    bands = (drawn[start : start + across] for start in range(0, len(drawn), across))
    return "\n\n".join(table(list(zip_longest(*band, fillvalue=""))).rstrip() for band in bands)


def _column(status: Status, stories: Sequence[Story], width: int, limit: int) -> Iterator[str]:
    yield paint(f"{status} ({len(stories)})", "bold", STATUS_COLOURS.get(status, ""))
    yield paint(("─" if can_show("─") else "-") * width, "dim")
    for story in stories[-limit:] if status is Status.DONE else stories[:limit]:
        yield from wrap(f"{story.id or ''} {story.title}".strip(), width, max_lines=_TITLE_LINES, placeholder="...")
        yield from (paint(line, "dim") for line in wrap(_facts(story), width))
        yield ""
    if len(stories) > limit:
        yield f"and {len(stories) - limit} more"


def _facts(story: Story) -> str:
    points = None if story.points is None else count(story.points, "pt")
    return " ".join(filter(None, (points, *(f"@{name}" for name in story.owners), story.due and f"due {story.due}")))

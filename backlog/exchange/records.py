"""The stories as flat records, in JSON or CSV."""

import csv
import io

from backlog.exchange.formulas import guarded
from compiler.words.lexicon import Lexicon
from grammar.fields import FIELDS, TEAM_FIELDS, TEAM_ROLES
from grammar.model import Backlog, Story

_FIRST = ("id", "title", "epic", "epic_title", "points", "priority", "status")
COLUMNS = tuple(dict.fromkeys([*_FIRST, *(field.name for field in FIELDS if field not in TEAM_FIELDS)]))
# These follow the file's own columns, whose places are released.
_LAST_COLUMNS = ("plan", "parent", *TEAM_ROLES)


def as_records(backlog: Backlog) -> dict[str, object]:
    """Unlike the compiled model, it says nothing of where a value stands in the file."""
    epics = [epic.model_dump(exclude={"file", "line", "spans", "kind"}) for epic in backlog.epics]
    records = zip(_records(backlog), backlog.stories, strict=True)
    stories = [record | story.model_dump(include={"fields", *_LAST_COLUMNS}) for record, story in records]
    return {"version": 1, "stories": stories, "epics": epics, "build_order": backlog.build_order}


def as_csv(backlog: Backlog, lexicon: Lexicon) -> str:
    """The file's own fields follow the fixed ones. The last ones are there only for a value that those do not hold."""
    own = list(dict.fromkeys(name for story in backlog.stories for name in story.fields))
    last = [
        name
        for name in _LAST_COLUMNS
        if name not in own and any(_needs_column(story, name, lexicon) for story in backlog.stories)
    ]
    rows: list[list[object]] = [[*COLUMNS, *own, *last]]
    rows += [
        [*record.values(), *map(story.fields.get, own), *(getattr(story, name) for name in last)]
        for record, story in zip(_records(backlog), backlog.stories, strict=True)
    ]
    text = io.StringIO()
    csv.writer(text).writerows([guarded(cell_of(value)) for value in row] for row in rows)
    return text.getvalue()


def is_export(header: list[str]) -> bool:
    return tuple(header[: len(COLUMNS)]) == COLUMNS


def cell_of(value: object) -> str:
    """A list has one item to a line, since an item may hold any other separator."""
    if isinstance(value, list | tuple):
        return "\n".join(map(cell_of, value))
    return "" if value is None else str(value)


def _needs_column(story: Story, name: str, lexicon: Lexicon) -> bool:
    return bool(getattr(story, name)) and name not in map(lexicon.team_role, story.fields)


def _records(backlog: Backlog) -> list[dict[str, object]]:
    titles: dict[str | None, str] = {epic.id: epic.title for epic in backlog.epics}
    return [
        {name: titles.get(story.epic) if name == "epic_title" else getattr(story, name) for name in COLUMNS}
        for story in backlog.stories
    ]

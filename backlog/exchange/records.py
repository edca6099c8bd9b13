"""The stories as flat records, in JSON or CSV."""

import csv
import io

from backlog.exchange.formulas import guarded
from grammar.fields import FIELDS
from grammar.model import Backlog

_FIRST = ("id", "title", "epic", "epic_title", "points", "priority", "status")
COLUMNS = tuple(dict.fromkeys([*_FIRST, *(field.name for field in FIELDS)]))


def as_records(backlog: Backlog) -> dict[str, object]:
    """Unlike the compiled model, it says nothing of where a value stands in the file."""
    epics = [epic.model_dump(exclude={"file", "line", "spans", "kind"}) for epic in backlog.epics]
    records = zip(_records(backlog), backlog.stories, strict=True)
    stories = [
        record | {"fields": story.fields, "plan": story.plan, "parent": story.parent} for record, story in records
    ]
    return {"version": 1, "stories": stories, "epics": epics, "build_order": backlog.build_order}


def as_csv(backlog: Backlog) -> str:
    """The file's own fields follow the fixed ones. `plan` and `parent` come last, if any story has one."""
    own = list(dict.fromkeys(name for story in backlog.stories for name in story.fields))
    ties = [name for name in ("plan", "parent") if name not in own and any(getattr(s, name) for s in backlog.stories)]
    rows: list[list[object]] = [[*COLUMNS, *own, *ties]]
    rows += [
        [*record.values(), *map(story.fields.get, own), *(getattr(story, name) for name in ties)]
        for record, story in zip(_records(backlog), backlog.stories, strict=True)
    ]
    text = io.StringIO()
    csv.writer(text).writerows([guarded(cell_of(value)) for value in row] for row in rows)
    return text.getvalue()


def cell_of(value: object) -> str:
    """A list has one item to a line, since an item may hold any other separator."""
    if isinstance(value, list | tuple):
        return "\n".join(map(cell_of, value))
    return "" if value is None else str(value)


def _records(backlog: Backlog) -> list[dict[str, object]]:
    titles: dict[str | None, str] = {epic.id: epic.title for epic in backlog.epics}
    return [
        {name: titles.get(story.epic) if name == "epic_title" else getattr(story, name) for name in COLUMNS}
        for story in backlog.stories
    ]

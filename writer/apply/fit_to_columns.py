"""New stories from elsewhere, cut down to the values that this file has a place for."""

from collections.abc import Sequence

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory
from grammar.fields import TEAM_ROLES
from grammar.patch import AddStory, AnyOperation

_OPTIONAL = ("points", "priority", "description", "depends_on", *TEAM_ROLES)
_BLANKS = {name: AddStory.model_fields[name].default for name in _OPTIONAL}


def fitted(backlog: Compilation, ops: Sequence[AnyOperation]) -> tuple[tuple[AnyOperation, ...], list[str]]:
    """The operations, and the fields that were left out of some because a table has no column for them."""
    kept: list[AnyOperation] = []
    left_out: dict[str, None] = {}
    for op in ops:
        lacking = _lacking(backlog, op) if isinstance(op, AddStory) else []
        left_out |= dict.fromkeys(lacking)
        kept.append(op.model_copy(update={name: _BLANKS[name] for name in lacking}))
    return tuple(kept), list(left_out)


def with_source(op: AddStory, source: str, backlog: Compilation) -> AddStory:
    """Records where a story came from: in its table's Source column, or else after its title."""
    column = next((name for name in _headers(backlog, op) if name.casefold() == "source"), None)
    if column:
        return op.model_copy(update={"fields": op.fields | {column: source}})
    return op.model_copy(update={"title": f"{op.title} (from {source})"})


def _lacking(backlog: Compilation, op: AddStory) -> list[str]:
    neighbours = _neighbours(backlog, op)
    return [
        name
        for name, blank in _BLANKS.items()
        if getattr(op, name) != blank and any(_has_no_room(each, name) for each in neighbours)
    ]


def _has_no_room(story: ResolvedStory, field: str) -> bool:
    return not story.has_place_for(field) if field in TEAM_ROLES else story.lacks_column_for(field)


def _headers(backlog: Compilation, op: AddStory) -> set[str]:
    neighbours = _neighbours(backlog, op)
    headers = [set(each.header) for each in neighbours if each.header]
    return set.intersection(*headers) if headers else set()


def _neighbours(backlog: Compilation, op: AddStory) -> list[ResolvedStory]:
    """The stories that the new one may land beside or copy: its epic's last, else that of the last epic or the file."""
    own = backlog.epics.named(op.epic) if op.epic else None
    epics = [own] if own and own.stories else backlog.epics.all[-20:]
    return [epic.stories[-1] for epic in epics if epic.stories] or backlog.stories.all[-1:]

"""The ids that the shell offers for a story or an epic."""

from collections.abc import Iterable
from typing import Annotated

import typer

from backlog.shell import here
from grammar.errors import BacklogError
from grammar.ids import is_id
from grammar.model import Backlog, Epic, Story


def story_ids(context: typer.Context) -> list[str]:
    backlog = _backlog(context)
    return _ids_of(backlog.stories) if backlog else []


def epic_ids(context: typer.Context) -> list[str]:
    backlog = _backlog(context)
    return _ids_of(backlog.epics) if backlog else []


def _ids_of(items: Iterable[Story | Epic]) -> list[str]:
    """The shell splits and expands what it is offered, so no other text of the file may reach it."""
    return [item.id for item in items if item.id and is_id(item.id)]


def _backlog(context: typer.Context) -> Backlog | None:
    try:
        return here(context.params.get("file"), context.params.get("plan")).compile().model
    except BacklogError:
        return None


StoryName = Annotated[str, typer.Argument(metavar="ID", help="The story's id, or its title.", autocompletion=story_ids)]
OfEpic = Annotated[str | None, typer.Option(help="Only of this epic.", autocompletion=epic_ids)]

"""How a command declares itself, and how it is found without importing what others need."""

from collections.abc import Callable
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

# Modules whose commands need the same imports. They are searched in this order, so the quickest to import is first.
_FAMILIES = ("bulk_edits", "edits", "decisions")


class Panel(StrEnum):
    """The parts of `--help`, in order."""

    CHECK = "Check and plan"
    EDIT = "Edit"
    SPRINTS = "Verify and run sprints"
    TEAM = "Work in a team"
    SET_UP = "Set up and look up"


class Command(NamedTuple):
    """`run` is a function, or a `Typer` of subcommands. A long-running one needs the garbage collector."""

    run: Callable[..., None]
    panel: Panel
    place: int
    is_long_running: bool


def command(panel: Panel, place: int, is_long_running: bool = False) -> Callable[[Callable[..., None]], Command]:
    """`place` orders a panel's commands: the everyday ones come first. Several may share one."""
    return lambda run: Command(run, panel, place, is_long_running)


def load_commands(only: str | None) -> dict[str, Command]:
    """The command of this name; if there is none, all of them, in the order of `--help`."""
    modules = sorted(path.stem for path in Path(__file__).with_name("commands").glob("[!_.]*.py"))
    namesakes = [module for module in modules if _as_typed(module) == only]
    found: dict[str, Command] = {}
    for module in (*namesakes, *_FAMILIES, *modules):
        members = vars(import_module(f"{__package__}.commands.{module}"))
        found |= {_as_typed(name): each for name, each in members.items() if isinstance(each, Command)}
        if only in found:
            return {only: found[only]}
    return dict(sorted(found.items(), key=lambda each: (list(Panel).index(each[1].panel), each[1].place)))


def _as_typed(name: str) -> str:
    return name.rstrip("_").replace("_", "-")

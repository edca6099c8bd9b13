"""How a command declares itself, and how it is found without importing any other."""

import pkgutil
from collections.abc import Callable
from enum import StrEnum
from importlib import import_module
from typing import NamedTuple

from backlog.cli import commands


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
    """`place` orders a panel's commands; those that share one go by name."""
    return lambda run: Command(run, panel, place, is_long_running)


def load_commands(only: str | None) -> dict[str, Command]:
    """The command of this name; if there is none, all of them, in the order of `--help`."""
    stems = {each.name.rstrip("_").replace("_", "-"): each.name for each in pkgutil.iter_modules(commands.__path__)}
    wanted = {only: stems[only]} if only in stems else stems
    loaded = {name: getattr(import_module(f"{commands.__name__}.{stem}"), stem) for name, stem in wanted.items()}
    return dict(sorted(loaded.items(), key=lambda each: (list(Panel).index(each[1].panel), each[1].place)))

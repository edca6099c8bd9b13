"""Compile, lint and patch a Markdown backlog.

The names in `__all__` and the `backlogc` command are the public interface. All else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from backlog.api import Plan, apply, lint, load, plan, preview
    from backlog.operations.editing import Change
    from grammar.diagnostics import Diagnostic
    from grammar.errors import BacklogError, RefusedError
    from grammar.model import Backlog

__all__ = [
    "Backlog",
    "BacklogError",
    "Change",
    "Diagnostic",
    "Plan",
    "RefusedError",
    "apply",
    "lint",
    "load",
    "plan",
    "preview",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line imports only what one command needs.
    if name in __all__:
        return getattr(import_module("grammar.errors" if name.endswith("Error") else "backlog.api"), name)
    raise AttributeError(f"module 'backlog' has no attribute {name!r}")

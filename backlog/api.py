"""The Python API. In every function, `path` is a backlog file, or `None` for the project's backlog."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from backlog.operations.editing import Change, change, load_patch, patching
from backlog.project import Project
from compiler.lint import lint as run_rules
from compiler.next_work import NextWork, Schedule
from grammar.diagnostics import Diagnostic
from grammar.errors import BacklogError, RefusedError
from grammar.model import Backlog
from grammar.patch import Patch, Policy
from grammar.yaml import loading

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

Plan = NextWork
PathLike = str | os.PathLike[str]


def load(path: PathLike | None = None) -> Backlog:
    """The compiled model, whatever lint would say of it."""
    return Project.find(path).compile().model


def lint(path: PathLike | None = None) -> list[Diagnostic]:
    """Where the backlog disagrees with itself, in the order of the file."""
    return run_rules(Project.find(path).compile())


def plan(path: PathLike | None = None) -> Plan:
    """The work that is ready, or what blocks each story."""
    return Schedule(Project.find(path).compile()).next_work()


def preview(
    patch: PathLike | Mapping[str, object], path: PathLike | None = None, *, policy: str = "writeback"
) -> Change:
    """What a patch, given as a file or as a mapping, would change. Nothing is saved."""
    return _patched(patch, path, policy, save=False)


def apply(patch: PathLike | Mapping[str, object], path: PathLike | None = None, *, policy: str = "writeback") -> Change:
    """Apply a patch whole and save the result, or raise `RefusedError` and change nothing."""
    return _patched(patch, path, policy, save=True)


def _patched(patch: PathLike | Mapping[str, object], path: PathLike | None, policy: str, save: bool) -> Change:
    if policy not in list(Policy):
        raise BacklogError(f"unknown policy `{policy}`", hint="use one of: " + ", ".join(Policy))
    if isinstance(patch, Mapping):
        loaded = loading.load(Patch, json.dumps(dict(patch), default=str).encode(), "patch")
    else:
        loaded = load_patch(Path(patch))
    return Change.of(change(Project.find(path), patching(loaded, Policy(policy)), save), save)

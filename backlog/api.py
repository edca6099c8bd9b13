"""The Python API. In every function, `path` is a backlog file, or `None` for the project's backlog."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from backlog.operations import editing, linting, progress
from backlog.operations.editing import Change
from backlog.shell import here, read_input
from compiler.next_work import NextWork
from grammar import limits
from grammar.diagnostics import Diagnostic
from grammar.errors import BacklogError
from grammar.model import Backlog
from grammar.patch import Patch, Policy
from grammar.yaml import loading

Plan = NextWork
PathLike = str | os.PathLike[str]


def load(path: PathLike | None = None) -> Backlog:
    """The compiled model, whatever lint would say of it."""
    return here(path).compile().model


def lint(path: PathLike | None = None) -> list[Diagnostic]:
    """Where the backlog disagrees with itself, in the order of the file."""
    (linted,) = linting.lint(here(path), use=linting.BaselineUse.IGNORE)
    return linted.diagnostics


def plan(path: PathLike | None = None) -> Plan:
    """The work that is ready, or what blocks each story."""
    return progress.outlook(here(path)).next_work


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
    project = here(path)
    if isinstance(patch, Mapping):
        data, name = json.dumps(dict(patch), default=str).encode(), "patch"
    else:
        data, name = read_input(project, Path(patch), limits.YAML_BYTES)
    return Change.of(editing.apply_patch(project, loading.load(Patch, data, name), Policy(policy), save), save)

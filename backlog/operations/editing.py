"""Changing a project's backlog: read, rewrite and save under one lock."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from backlog.project import Project, shown
from compiler.compilation import Compilation
from grammar import limits
from grammar.model import Frozen
from grammar.patch import Patch, Policy
from grammar.yaml import loading
from grammar.yaml.loading import Loaded
from writer import disk
from writer.apply.operations import Outcome
from writer.write import Rewrite, write

Rewriter = Callable[[Compilation], Rewrite]


class Change(Frozen):
    """What a patch comes to. `outcomes` has one entry for each operation."""

    changed: bool
    saved: bool
    diff: str
    outcomes: tuple[Outcome, ...]

    @classmethod
    def of(cls, rewrite: Rewrite, saving: bool) -> "Change":
        changed = bool(rewrite.changed_files)
        return cls(changed=changed, saved=changed and saving, diff=rewrite.readable_diff, outcomes=rewrite.outcomes)


def change(project: Project, rewriter: Rewriter, save: bool) -> Rewrite:
    def by_path(files: dict[str, bytes]) -> dict[Path, bytes]:
        return {project.files[name]: data for name, data in files.items()}

    with disk.locked(project.files.values()) if save else nullcontext():
        rewrite = rewriter(project.compile())
        if save and rewrite.changed_files:
            disk.save(by_path(rewrite.changed_files), expected=by_path(rewrite.before.files))
    return rewrite


def load_patch(path: Path) -> Loaded[Patch]:
    if str(path) == "-":
        return loading.load(Patch, sys.stdin.buffer.read(limits.YAML_BYTES + 1), "<stdin>")
    return loading.load(Patch, disk.read(path, shown(path)), shown(path))


def patching(patch: Loaded[Patch], policy: Policy) -> Rewriter:
    return lambda backlog: write(backlog, patch.value, policy, lambda op: (patch.file, patch.line_of("ops", op)))

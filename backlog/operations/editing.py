"""Changing a backlog: read, rewrite and save under one lock."""

from collections.abc import Callable, Collection
from contextlib import nullcontext
from pathlib import Path

from pydantic import ValidationError

from backlog.project import Project
from backlog.project.discovery import is_among
from compiler.compilation import Compilation
from compiler.lookup import spelt_out
from grammar.errors import BacklogError, RefusedError
from grammar.fields import TEAM_ROLES
from grammar.model import Frozen
from grammar.patch import Patch, Policy, patch_text
from grammar.yaml import loading
from writer import disk
from writer.apply.operations import Outcome
from writer.style.context import NoPlaceError
from writer.write import Rewrite, write

Op = dict[str, object]


class Change(Frozen):
    """What a patch comes to. `outcomes` has one entry for each operation; `notices` say what it leaves in doubt."""

    changed: bool
    saved: bool
    diff: str
    outcomes: tuple[Outcome, ...]
    notices: tuple[str, ...] = ()

    @classmethod
    def of(cls, rewrite: Rewrite, saving: bool) -> "Change":
        changed = bool(rewrite.changed_files)
        return cls(
            changed=changed,
            saved=changed and saving,
            diff=rewrite.readable_diff,
            outcomes=rewrite.outcomes,
            notices=rewrite.notices,
        )


def edit(project: Project, ops: list[Op], save: bool) -> Rewrite:
    """An everyday edit: one patch, under the operator policy."""
    return change(project, lambda backlog: edited(backlog, ops), save)


def edit_each(project: Project, names: list[str], ops_for: Callable[[list[str]], list[Op]], save: bool) -> Rewrite:
    """One patch for several stories, some of which may be named as a range."""
    return change(project, lambda backlog: edited(backlog, ops_for(spelt_out(names, backlog))), save)


def edited(backlog: Compilation, ops: list[Op], may_add: Collection[str] = TEAM_ROLES) -> Rewrite:
    """A table that lacks the column for one of the roles in `may_add` is given it."""
    try:
        return write(backlog, Patch.of(ops), Policy.OPERATOR)
    except ValidationError as error:
        raise bad_value(error) from None
    except NoPlaceError as refusal:
        if refusal.role not in may_add:
            raise
        return edited(backlog, [{"op": "add_field", "field": refusal.role}, *ops], set(may_add) - {refusal.role})


def bad_value(error: ValidationError) -> BacklogError:
    """For a value that came from no file, so its hint does not point to a schema."""
    _, problem, hint = loading.explain(error)
    return BacklogError(problem, hint=hint.partition(";")[0])


def apply_patch(
    project: Project, patch: loading.Loaded[Patch], policy: Policy, save: bool, pinned: Path | None = None
) -> Rewrite:
    """`pinned` is where to keep the patch, pinned to this result."""
    if pinned and is_among(project.path_of(pinned), project.files.values()):
        raise RefusedError("--save would overwrite the backlog", hint="name a new file, such as --save pinned.yaml")

    def locate(op: int) -> tuple[str, int]:
        return patch.file, patch.line_of("ops", op)

    rewrite = change(project, lambda backlog: write(backlog, patch.value, policy, locate), save)
    if pinned:
        project.save(pinned, patch_text(patch.value.model_copy(update={"pin": rewrite.pin})).encode())
    return rewrite


def change(project: Project, rewriter: Callable[[Compilation], Rewrite], save: bool) -> Rewrite:
    with disk.locked(project.files.values()) if save else nullcontext():
        rewrite = rewriter(project.compile())
        if save and rewrite.changed_files:
            save_rewrite(project, rewrite)
    return rewrite


def save_rewrite(project: Project, rewrite: Rewrite) -> None:
    """The caller holds the lock. A file that is yet to be created was read as empty."""
    before = rewrite.before.files
    paths = {name: project.files.get(name, project.path_of(name)) for name in (*before, *rewrite.changed_files)}
    expected = {path: before.get(name) for name, path in paths.items() if before.get(name) != b"" or path.exists()}
    for name in rewrite.changed_files.keys() - before.keys():
        project.make_folder_for(Path(name))
    with project.naming_as_given(project.backlog):
        disk.save({paths[name]: data for name, data in rewrite.changed_files.items()}, expected)

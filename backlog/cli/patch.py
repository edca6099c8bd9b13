"""`patch` and `fmt`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import BacklogFile, File, Json
from backlog.operations.editing import Change, change, load_patch, patching
from backlog.project import Project
from backlog.views.change import print_diff, report_change
from backlog.views.terminal import remark, say_json
from grammar.errors import RefusedError
from grammar.patch import Policy
from grammar.yaml.dumping import patch_text
from writer import disk
from writer.format import tidy


def patch(
    patch: Annotated[
        Path, typer.Argument(help="A patch in YAML or JSON; `-` for standard input.", allow_dash=True, readable=False)
    ],
    file: BacklogFile = None,
    write: Annotated[bool, typer.Option("--write", help="Save the result.")] = False,
    policy: Annotated[Policy, typer.Option(case_sensitive=False, help="What the patch may do.")] = Policy.WRITEBACK,
    pinned: Annotated[
        Path | None, typer.Option("--save", metavar="PINNED", help="Save the patch, pinned to this preview.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Preview a patch as a diff, or apply it with --write.

    A pinned patch either writes exactly what its preview showed, or is refused.

    Example: `backlogc patch gate3.yaml -b docs/backlog.md --write`
    """
    loaded, project = load_patch(patch), Project.find(file)
    if pinned and pinned.resolve() in [path.resolve() for path in project.files.values()]:
        raise RefusedError("--save would overwrite the backlog", hint="name a new file, such as --save pinned.yaml")
    rewrite = change(project, patching(loaded, policy), save=write)
    if pinned:
        disk.save({pinned: patch_text(loaded.value.model_copy(update={"pin": rewrite.pin})).encode()})
    report_change(rewrite, write, as_json, _how_to_save(pinned, file, policy))


def _how_to_save(pinned: Path | None, file: Path | None, policy: Policy) -> str:
    if not pinned:
        return "Add --write to save."
    command = ["backlogc", "patch", str(pinned)]
    command += ["-b", str(file)] if file else []
    command += ["--policy", policy] if policy is not Policy.WRITEBACK else []
    return f"To save exactly this: {shlex.join(command)} --write"


def fmt(
    file: File = None,
    check: Annotated[bool, typer.Option("--check", help="Save nothing, and exit 1 if the file would change.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="As --check, and show the change.")] = False,
    as_json: Json = False,
) -> None:
    """Format the backlog with mdformat. Refused if any story or text would be lost.

    Example: `backlogc fmt docs/backlog.md --diff`
    """
    saving = not (check or diff)
    rewrite = change(Project.find(file), tidy, save=saving)
    files = ", ".join(rewrite.changed_files)
    if as_json:
        say_json(Change.of(rewrite, saving))
    else:
        if diff:
            print_diff(rewrite)
        remark("Already formatted." if not files else f"Formatted {files}." if saving else f"Would format {files}.")
    raise typer.Exit(bool(files) and not saving)

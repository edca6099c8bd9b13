import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import BacklogFile, Json
from backlog.cli.registry import Panel, command
from backlog.operations import drafting
from backlog.operations.editing import Change
from backlog.project import Project
from backlog.shell import PIPED, here, read_input
from backlog.views.change import print_diff
from backlog.views.terminal import can_ask, paint, remark, say_json
from grammar import limits
from grammar.patch import Patch
from grammar.text.encoding import decode
from grammar.yaml import loading


@command(Panel.EDIT, 14, is_long_running=True)
def draft(
    briefs: Annotated[
        list[Path] | None,
        typer.Argument(help="The brief or notes; `-` for standard input.", allow_dash=True, readable=False),
    ] = None,
    file: BacklogFile = None,
    write: Annotated[bool, typer.Option("--write", help="Save the result, without asking.")] = False,
    kept: Annotated[
        Path | None, typer.Option("--patch", help="Use the patch of an earlier draft, and call no agent.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Have the agent turn a brief into a first backlog, or into more epics. You see the diff before it is saved.

    Example: `backlogc draft brief.md`
    """
    project = drafting.with_blank_backlog(here(file))
    if kept:
        patch = loading.load(Patch, *read_input(project, kept, limits.YAML_BYTES)).value
        rewrite = drafting.draft_from_patch(project, patch)
    else:
        texts = {"brief" if path == PIPED else project.name_of(path): _text(project, path) for path in briefs or ()}
        rewrite, kept = drafting.draft_from_briefs(project, texts, lambda step: remark(paint(step, "dim")))
    if not as_json:
        print_diff(rewrite)
    write = write or (can_ask() and not as_json and typer.confirm("Save this?", default=False, err=True))
    if write:
        drafting.save_draft(project, rewrite)
    if as_json:
        say_json({**dict(Change.of(rewrite, write)), "patch": project.name_of(kept)})
    elif write:
        remark(paint(f"Saved {', '.join(rewrite.changed_files) or 'nothing: it is already so'}.", "green"))
    else:
        options = ["--patch", project.name_of(kept), *(["-b", str(file)] if file else []), "--write"]
        remark(f"Not saved. To save it: backlogc draft {shlex.join(options)}")


def _text(project: Project, path: Path) -> str:
    return decode(sys.stdin.buffer.read() if path == PIPED else project.read(path, str(path)), str(path))[0]

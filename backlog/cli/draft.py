"""`draft`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import BacklogFile, Json
from backlog.operations.editing import Change, load_patch
from backlog.project import Project, configured_paths, find_settings, shown, usual_files
from backlog.views.change import print_diff
from backlog.views.terminal import can_ask, paint, remark, say_json
from compiler.compilation import Compilation, compile_files
from grammar.errors import BacklogError
from grammar.patch import Patch
from grammar.text.encoding import decode
from grammar.yaml.dumping import patch_text
from runner.agents.installation import agent_lacks
from runner.draft_backlog import Drafter, drafted
from runner.system.git import Git
from runner.system.store import fresh_folder, store_folder
from writer import disk
from writer.write import Rewrite


def draft(
    briefs: Annotated[
        list[Path] | None,
        typer.Argument(help="The brief or notes; `-` for standard input.", allow_dash=True, readable=False),
    ] = None,
    file: BacklogFile = None,
    write: Annotated[bool, typer.Option("--write", help="Save without asking.")] = False,
    kept: Annotated[
        Path | None, typer.Option("--patch", help="Use the patch of an earlier draft, and call no agent.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Have the agent turn a brief into a first backlog, or into more epics. You see the diff before it is saved.

    Example: `backlogc draft brief.md`
    """
    project = _project(file)
    files = {name: disk.read(path) if path.exists() else b"" for name, path in project.files.items()}
    backlog = compile_files(files, project.settings)
    if kept:
        patch = load_patch(kept).value
    else:
        patch, kept = _drafted_patch(project, backlog, briefs or [])
    rewrite = drafted(backlog, patch)
    if not as_json:
        print_diff(rewrite)
    write = write or (can_ask() and not as_json and typer.confirm("Save this?", default=False, err=True))
    if write:
        _save(project, rewrite)
    if as_json:
        say_json({**dict(Change.of(rewrite, write)), "patch": shown(kept)})
    elif write:
        remark(paint(f"Saved {', '.join(rewrite.changed_files) or 'nothing: it is already so'}.", "green"))
    else:
        which = ["-b", str(file)] if file else []
        remark(f"Not saved. To save it: backlogc draft {shlex.join(['--patch', shown(kept), *which, '--write'])}")


def _project(file: Path | None) -> Project:
    root, settings = find_settings(Path.cwd())
    has_one = file or configured_paths(root, settings) or usual_files(Path.cwd())
    return Project.find(file if has_one else root / "backlog.md")


def _drafted_patch(project: Project, backlog: Compilation, briefs: list[Path]) -> tuple[Patch, Path]:
    texts = {"brief" if str(path) == "-" else shown(path): _text(path) for path in briefs}
    if not any(text.strip() for text in texts.values()):
        hint = "write what you want in a file; then: backlogc draft brief.md"
        raise BacklogError("there is no brief to draft from", hint=hint)
    agent = project.settings.agent_for("plan")
    if agent.kind == "manual":
        raise BacklogError("drafting needs an agent program", hint="write a patch yourself; see: backlogc schema patch")
    if lack := next(agent_lacks(agent, project.root, committed=False), None):
        raise lack
    git = Git.if_at(project.root)
    folder = fresh_folder(store_folder(git.main_top if git else project.root, "drafts"), "draft")
    patch = Drafter(backlog, texts, git, folder, lambda step: remark(paint(step, "dim"))).draft()
    disk.save({folder / "patch.yaml": patch_text(patch).encode()})
    return patch, folder / "patch.yaml"


def _text(path: Path) -> str:
    return decode(sys.stdin.buffer.read() if str(path) == "-" else disk.read(path), str(path))[0]


def _save(project: Project, rewrite: Rewrite) -> None:
    paths = project.files
    for path in paths.values():
        path.parent.mkdir(parents=True, exist_ok=True)
    with disk.locked(paths.values()):
        expected = {paths[name]: data for name, data in rewrite.before.files.items() if paths[name].exists()}
        disk.save({paths[name]: data for name, data in rewrite.changed_files.items()}, expected)

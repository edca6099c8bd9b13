"""`git-setup`, and the merge driver that it registers."""

import re
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import BacklogFile, Json
from backlog.project import Project
from backlog.views.terminal import remark, say, say_json
from compiler.compilation import compile_files
from grammar.errors import BacklogError
from runner.git import Git
from writer import disk
from writer.merge.merge import Merged, merge


def git_setup(file: BacklogFile = None, as_json: Json = False) -> None:
    """Have git merge the backlog by story and field in this clone: in merges, rebases and cherry-picks.

    Example: `backlogc git-setup`
    """
    git, project = Git.at(Path.cwd()), Project.find(file)
    project.compile()
    if outside := [name for name, path in project.files.items() if not path.resolve().is_relative_to(git.top)]:
        raise BacklogError("this file is outside the repository", file=outside[0], hint="run git-setup in its own")
    paths = [path.resolve().relative_to(git.top).as_posix() for path in project.files.values()]
    # -P keeps a `backlog` folder of the user's from being taken for this package.
    driver = f"{shlex.quote(sys.executable).replace('%', '%%')} -P -m backlog merge-driver %O %A %B %L %P"
    git("config", "merge.backlogc.name", "Merge a backlog by story and field")
    git("config", "merge.backlogc.driver", driver)
    attributes = git.git_path("info/attributes")
    attributes.parent.mkdir(exist_ok=True)
    lines = disk.read(attributes).splitlines() if attributes.exists() else []
    lines += [line for path in paths if (line := f"{_pattern(path)} merge=backlogc".encode()) not in lines]
    disk.save({attributes: b"\n".join(lines) + b"\n"})
    if as_json:
        say_json({"files": paths, "driver": driver})
    else:
        say(f"git now merges {', '.join(paths)} by story and field. Run this once in every clone.")


def merge_driver(
    base: Path, ours: Path, theirs: Path, marker_size: int, path: Annotated[Path, typer.Argument(readable=False)]
) -> None:
    """What git calls after `git-setup`. The result replaces OURS; exits 1 on a conflict.

    Example: `backlogc merge-driver %O %A %B %L %P`
    """
    try:
        merged = _merged(base, ours, theirs, marker_size, path)
    except Exception as error:  # Whatever goes wrong, git's own merge must still happen.
        remark(f"backlogc: {path}: merged by lines, because {getattr(error, 'message', None) or repr(error)}")
        labels = ("-L", "ours", "-L", "base", "-L", "theirs")
        done = Git(Path.cwd()).attempt(
            "merge-file", f"--marker-size={marker_size}", *labels, str(ours), str(base), str(theirs)
        )
        raise typer.Exit(bool(done.returncode)) from None
    disk.save({ours: merged.data})
    for line in (*merged.notes, *(f"conflict: {each}" for each in merged.conflicts)):
        remark(f"backlogc: {path}: {line}")
    if merged.conflicts:
        remark(f"backlogc: the figures assume our side; once resolved, run: backlogc lint --fix {path}")
    raise typer.Exit(bool(merged.conflicts))


def _merged(base: Path, ours: Path, theirs: Path, marker_size: int, path: Path) -> Merged:
    project = Project.find(path)
    others = {name: disk.read(each) for name, each in project.files.items() if each.resolve() != path.resolve()}
    other_ids = (
        [story.id for story in compile_files(others, project.settings).stories.all if story.id] if others else None
    )
    versions = [compile_files({str(path): disk.read(each)}, project.settings) for each in (base, ours, theirs)]
    return merge(versions[0], versions[1], versions[2], other_ids, marker_size)


def _pattern(path: str) -> str:
    """A pattern of git's attributes that matches this one path."""
    return "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", path).replace(" ", "[[:space:]]")

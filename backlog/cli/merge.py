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
from compiler.compilation import Compilation, compile_files
from grammar.errors import BacklogError
from runner.system.git import Git
from runner.system.store import make_folder
from runner.text import to_system
from writer import disk
from writer.merge.three_way import Merged, merge


def git_setup(file: BacklogFile = None, as_json: Json = False) -> None:
    """Have git merge the backlog by story and field in this clone: in merges, rebases and cherry-picks.

    Example: `backlogc git-setup`
    """
    git, project = Git.at(Path.cwd()), Project.find(file)
    project.compile()
    if outside := [name for name, path in project.files.items() if not git.name_of(path)]:
        raise BacklogError("this file is outside the repository", file=outside[0], hint="run git-setup in its own")
    paths = list(filter(None, map(git.name_of, project.files.values())))
    # -P keeps a `backlog` folder of the user's from being taken for this package.
    driver = f"{shlex.quote(sys.executable).replace('%', '%%')} -P -m backlog merge-driver %O %A %B %L %P"
    git("config", "merge.backlogc.name", "Merge a backlog by story and field")
    git("config", "merge.backlogc.driver", driver)
    _add_attributes(git, [f"{_pattern(path)} merge=backlogc" for path in paths])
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
        files = map(str, (ours, base, theirs))
        done = Git(Path.cwd()).attempt("merge-file", f"--marker-size={marker_size}", *labels, *files)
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
    other_ids = None
    if others:
        other_ids = [story.id for story in compile_files(others, project.settings).stories.all if story.id]

    def version(file: Path) -> Compilation:
        return compile_files({str(path): disk.read(file)}, project.settings)

    return merge(version(base), version(ours), version(theirs), other_ids, marker_size)


def _add_attributes(git: Git, wanted: list[str]) -> None:
    """To the clone's own attributes, which are not committed."""
    file = git.git_path("info/attributes")
    make_folder(file.parent)
    lines = disk.read(file).splitlines() if file.exists() else []
    lines += [line for line in map(to_system, wanted) if line not in lines]
    disk.save({file: b"\n".join(lines) + b"\n"})


def _pattern(path: str) -> str:
    """A pattern of git's attributes that matches this one path."""
    return "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", path).replace(" ", "[[:space:]]")

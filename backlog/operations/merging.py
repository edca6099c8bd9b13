"""Having git merge a backlog by story and field."""

import os
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from backlog.operations.repository import paths_in
from backlog.project import Project
from backlog.project.discovery import is_among
from compiler.compilation import compile_files
from grammar.errors import BacklogError
from runner.system.git import Git
from runner.system.store import make_folder
from writer import disk
from writer.merge.three_way import Merged, merge


class Versions(NamedTuple):
    """The three files that git hands to a merge driver."""

    base: Path
    ours: Path
    theirs: Path


def register_driver(project: Project) -> tuple[list[str], str]:
    """The backlog's paths from the top of the repository, and the command that git will merge them with."""
    git = Git.at(project.folder)
    project.compile()
    if outside := [name for name, path in project.files.items() if not git.name_of(path)]:
        raise BacklogError("this file is outside the repository", file=outside[0], hint="run git-setup in its own")
    paths = paths_in(git, project)
    # -P keeps a `backlog` folder of the user's from being taken for this package.
    driver = f"{shlex.quote(sys.executable).replace('%', '%%')} -P -m backlog merge-driver %O %A %B %L %P"
    git("config", "merge.backlogc.name", "Merge a backlog by story and field")
    git("config", "merge.backlogc.driver", driver)
    _add_attributes(git, [f"{_pattern(path)} merge=backlogc" for path in paths])
    return paths, driver


def merge_file(project: Project, path: Path, versions: Versions, marker_size: int, tell: Callable[[str], None]) -> bool:
    """Replace our version of the file at `path` with the result. True if it is free of conflicts."""
    try:
        merged = _merged(project.with_backlog(path), path, versions, marker_size)
    except Exception as error:  # Whatever goes wrong, git's own merge must still happen.
        tell(f"{path}: merged by lines, because {getattr(error, 'message', None) or repr(error)}")
        labels = ("-L", "ours", "-L", "base", "-L", "theirs")
        files = map(str, (versions.ours, versions.base, versions.theirs))
        return not Git(project.folder).attempt("merge-file", f"--marker-size={marker_size}", *labels, *files).returncode
    project.save(versions.ours, merged.data)
    for line in (*merged.notes, *(f"conflict: {each}" for each in merged.conflicts)):
        tell(f"{path}: {line}")
    if merged.conflicts:
        tell(f"the figures assume our side; once resolved, run: backlogc lint --fix {shlex.quote(str(path))}")
    return not merged.conflicts


def _merged(project: Project, path: Path, versions: Versions, marker_size: int) -> Merged:
    own = [project.path_of(path)]
    others = {name: project.read(each) for name, each in project.files.items() if not is_among(each, own)}
    base, ours, theirs = (compile_files({str(path): project.read(file)}, project.settings) for file in versions)
    other_ids = None
    if others:
        # A file that has one of this file's ids already numbers its stories apart.
        files = compile_files(others, project.settings).stories.of_file.values()
        shared = (stories for stories in files if not any(base.stories.with_id(story.name) for story in stories))
        other_ids = [story.id for stories in shared for story in stories if story.id]
    return merge(base, ours, theirs, other_ids, marker_size)


def _add_attributes(git: Git, wanted: list[str]) -> None:
    """To the clone's own attributes, which are not committed."""
    file = git.git_path("info/attributes")
    make_folder(file.parent)
    lines = disk.read(file).splitlines() if file.exists() else []
    lines += [line for line in map(os.fsencode, wanted) if line not in lines]
    disk.save({file: b"\n".join(lines) + b"\n"})


def _pattern(path: str) -> str:
    """A pattern of git's attributes that matches this one path."""
    return "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", path).replace(" ", "[[:space:]]")

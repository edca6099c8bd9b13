"""Finding a project's settings and the files of its backlog."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from compiler.compilation import Compilation, compile_files
from grammar.errors import BacklogError, did_you_mean
from grammar.settings import DEFAULTS, FILE_NAME, Settings
from grammar.yaml import loading
from writer import disk

_USUAL_NAMES = (
    r"(product[-_ ]?)?backlog",
    r".*backlog.*",
    r"(user[-_ ]?)?stories|epics",
    r"todo|tasks",
    r"roadmap|plan",
)
_USUAL_FOLDERS = (
    ".",
    "docs",
    "doc",
    "planning",
    ".planning",
    "plans",
    "specs",
    "docs/planning",
    "docs/agile",
    ".github",
)


class Project(NamedTuple):
    """`files` maps the name that messages and diffs show to the path of each file of the backlog."""

    root: Path
    settings: Settings
    files: dict[str, Path]

    @classmethod
    def find(cls, backlog: str | os.PathLike[str] | None = None) -> "Project":
        """A file that is one of several in the settings stands for all of them."""
        named = None if backlog is None else Path(backlog)
        root, settings = find_settings(named.absolute().parent if named else Path.cwd())
        if named is None:
            paths = configured_paths(root, settings, strict=True) or [_by_usual_name()]
        else:
            paths = configured_paths(root, settings)
            paths = paths if len(paths) > 1 and named.resolve() in [path.resolve() for path in paths] else [named]
        return cls(root, settings, {shown(path): path for path in paths})

    def compile(self) -> Compilation:
        return compile_files({name: disk.read(path, name) for name, path in self.files.items()}, self.settings)


def shown(path: Path) -> str:
    """A path as short as it can be from the current folder."""
    relative = os.path.relpath(path)
    return (str(path) if path.is_absolute() and relative.startswith("../../../") else relative).replace(os.sep, "/")


def find_settings(start: Path) -> tuple[Path, Settings]:
    """The nearest `backlogc.yaml` at or above `start`, within its repository, and its folder."""
    for folder in upwards(start):
        if (path := folder / FILE_NAME).exists():
            return folder, read_settings(disk.read(path, shown(path)), shown(path))
    return start, DEFAULTS


def read_settings(data: bytes, name: str) -> Settings:
    loaded = loading.load(Settings, data, name)
    if loaded.value.rules:
        from compiler.rules import RULES

        for rule in sorted(loaded.value.rules.keys() - RULES.keys()):
            hint = did_you_mean(rule, RULES, "see them with: backlogc rules")
            raise BacklogError(f"there is no rule `{rule}`", file=name, line=loaded.line_of("rules", rule), hint=hint)
    return loaded.value


def upwards(start: Path) -> Iterator[Path]:
    for folder in (start := Path(os.path.normpath(start)), *start.parents):
        yield folder
        if (folder / ".git").exists():
            return


def configured_paths(root: Path, settings: Settings, strict: bool = False) -> list[Path]:
    paths: list[Path] = []
    for pattern in settings.backlog:
        is_plain = (root / pattern).exists() or not re.search(r"[*?[]", pattern)
        found = [root / pattern] if is_plain else _matches(pattern, root)
        if strict and not found:
            raise BacklogError(f"no file matches `{pattern}`", file=shown(root / FILE_NAME), hint="correct `backlog:`")
        paths += found
    return list({path.resolve(): path for path in paths}.values())


def usual_files(start: Path) -> list[Path]:
    """The files with the likeliest of the usual names, in the nearest folder that has any."""
    in_repository = any((folder / ".git").exists() for folder in upwards(start))
    for top in upwards(start) if in_repository else [start]:
        files = [path for folder in _USUAL_FOLDERS for path in sorted((top / folder).glob("*.[mM][dD]"))]
        for name in _USUAL_NAMES:
            if found := [path for path in files if re.fullmatch(name, path.stem.lower()) and path.is_file()]:
                return found
    return []


def _by_usual_name() -> Path:
    found = usual_files(Path.cwd())
    if not found:
        raise BacklogError("no backlog was found here", hint="name its file, or start one with: backlogc init")
    if len(found) > 1:
        names = [shown(path) for path in found]
        raise BacklogError(f"which is the backlog: {' or '.join(names)}?", hint=f"backlogc init {names[0]}")
    return found[0]


def _matches(pattern: str, root: Path) -> list[Path]:
    anchor = Path(pattern).anchor
    # pathlib takes `**` only as a whole folder name.
    found = (root / anchor).glob(re.sub(r"\*\*+(?!/)|(?<=[^/])\*\*+", "*", pattern.removeprefix(anchor)))
    return sorted(filter(Path.is_file, found), key=_natural)


def _natural(path: Path) -> list[str]:
    """Sorts `epic-2.md` before `epic-10.md`."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", str(path))]

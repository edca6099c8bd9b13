"""Where a project's settings and the files of its backlog are. Every path here is absolute."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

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


def nearest(name: str, start: Path) -> Path | None:
    """The file of this name at or above `start`, within its repository."""
    return next((path for folder in _upwards(start) if (path := folder / name).exists()), None)


def usual_files(start: Path) -> list[Path]:
    """The files with the likeliest of the usual names, in the nearest folder that has any."""
    for top in tops(start):
        files = [path for folder in _USUAL_FOLDERS for path in sorted((top / folder).glob("*.[mM][dD]"))]
        for name in _USUAL_NAMES:
            if found := [path for path in files if re.fullmatch(name, path.stem.lower()) and path.is_file()]:
                return found
    return []


def tops(start: Path) -> Iterable[Path]:
    """Where a project may start: here, or further up in its repository."""
    return _upwards(start) if nearest(".git", start) else [start]


def matching(pattern: str, root: Path) -> list[Path]:
    """A plain path matches itself, even if there is no such file yet."""
    if (root / pattern).exists() or not re.search(r"[*?[]", pattern):
        return [root / pattern]
    anchor = Path(pattern).anchor
    # pathlib takes `**` only as a whole folder name.
    found = (root / anchor).glob(re.sub(r"\*\*+(?!/)|(?<=[^/])\*\*+", "*", pattern.removeprefix(anchor)))
    return sorted(filter(Path.is_file, found), key=natural)


def is_among(path: Path, others: Iterable[Path]) -> bool:
    return path.resolve() in {other.resolve() for other in others}


def _upwards(start: Path) -> Iterator[Path]:
    for folder in (start := Path(os.path.normpath(start)), *start.parents):
        yield folder
        if (folder / ".git").exists():
            return


def natural(path: Path) -> list[str]:
    """Sorts `epic-2.md` before `epic-10.md`."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", str(path))]

"""Where a project's settings and the files of its backlog are. Every path here is absolute."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from compiler.tools.archives import MARK, archive_name, is_archive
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


def nearest(name: str, start: Path) -> Path | None:
    """The file of this name at or above `start`, within its repository."""
    return next((path for folder in _upwards(start) if (path := folder / name).exists()), None)


def usual_files(start: Path) -> list[Path]:
    """The files with the likeliest of the usual names, in the nearest folder that has any."""
    for top in tops(start):
        files = [path for folder in _USUAL_FOLDERS for path in sorted((top / folder).glob("*.[mM][dD]"))]
        for name in _USUAL_NAMES:
            if found := [path for path in files if re.fullmatch(name, path.stem.lower()) and _is_own_file(path)]:
                return found
    return []


def has_usual_name(path: Path) -> bool:
    return path.suffix.lower() == ".md" and any(re.fullmatch(name, path.stem.lower()) for name in _USUAL_NAMES)


def tops(start: Path) -> Iterable[Path]:
    """Where a project may start: here, or further up in its repository."""
    return _upwards(start) if nearest(".git", start) else [start]


def _is_own_file(path: Path) -> bool:
    return path.is_file() and not _is_archive(path)


def archives_of(paths: list[Path]) -> list[Path]:
    """The archives that backlogc has made of these files."""
    archives = (Path(archive_name(str(path))) for path in paths)
    return list(filter(_is_archive, archives))


def _is_archive(path: Path) -> bool:
    # Without the zero bytes of UTF-16, the mark is the same in every encoding.
    is_named_so = is_archive(path.name, MARK) and path.is_file()
    return is_named_so and is_archive(path.name, disk.read(path).replace(b"\0", b"").decode("latin-1"))


def matching(pattern: str, root: Path) -> list[Path]:
    """A plain path matches itself, even if there is no such file yet."""
    if (root / pattern).exists() or not re.search(r"[*?[]", pattern):
        return [root / pattern]
    anchor = Path(pattern).anchor
    # pathlib takes `**` only as a whole folder name.
    found = (root / anchor).glob(re.sub(r"\*\*+(?!/)|(?<=[^/])\*\*+", "*", pattern.removeprefix(anchor)))
    return sorted(filter(Path.is_file, found), key=natural_order)


def is_among(path: Path, others: Iterable[Path]) -> bool:
    return path.resolve() in {other.resolve() for other in others}


def _upwards(start: Path) -> Iterator[Path]:
    for folder in (start := Path(os.path.normpath(start)), *start.parents):
        yield folder
        if (folder / ".git").exists():
            return


def natural_order(path: Path) -> list[str]:
    """Sorts `epic-2.md` before `epic-10.md`."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", str(path))]

"""Finding the files in which other tools keep their plans. Every path here is absolute."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from backlog.project.discovery import natural_order
from compiler.tools.globs import pattern_of, top_of
from compiler.tools.layout import by_path
from compiler.tools.tool import TOOLS, Tool
from grammar.errors import BacklogError
from grammar.text.encoding import decode
from writer import disk

_DEEPEST = 6
_NOT_OWN = {"node_modules", "vendor", "venv", "dist", "build", "target", "templates", "fixtures", "examples"}


class FoundPlans(NamedTuple):
    """The files at or under `top`, by the name of their tool. A plain backlog's tool has an empty name."""

    top: Path
    tools: dict[str, list[Path]]

    @property
    def files(self) -> list[Path]:
        return [path for paths in self.tools.values() for path in paths]


def files_of(tool: Tool, top: Path, codec: str | None = None) -> list[Path]:
    """In the order of the tool's kinds of file, but for archives, which come last."""
    kinds = sorted(tool.files, key=lambda files: files.status is not None)
    globs = (files.glob.split("/") for files in kinds)
    paths = dict.fromkeys(path for parts in globs for path in sorted(_glob(top, parts), key=natural_order))
    layouts = {path: layout for path in paths if (layout := by_path(path.as_posix(), _text(path, codec), [tool]))}
    return list(layouts) if any(layout.files.is_telling for layout in layouts.values()) else []


def tools_at(top: Path, as_last_resort: bool = False) -> FoundPlans:
    """Every tool that has a file for each plan, and the first of the others, since their files are one backlog."""
    found: dict[str, list[Path]] = {}
    has_single = False
    for tool in (tool for tool in TOOLS if tool.is_last_resort == as_last_resort):
        if (tool.plan or not has_single) and (paths := files_of(tool, top)):
            found[tool.name], has_single = paths, has_single or not tool.plan
    return FoundPlans(top, found)


def tool_around(path: Path, codec: str | None = None) -> FoundPlans | None:
    """All the files of a tool whose files are one backlog, if this is one of them."""
    name = Path(os.path.normpath(path)).as_posix()
    for tool in (tool for tool in TOOLS if not (tool.plan or tool.is_last_resort)):
        for top in dict.fromkeys(filter(None, (top_of(files.glob, name) for files in tool.files))):
            if Path(name) in (paths := files_of(tool, Path(top), codec)):
                return FoundPlans(Path(top), {tool.name: paths})
    return None


def is_of_a_tool(path: Path) -> bool:
    layout = by_path(path.as_posix(), _text(path, None), [tool for tool in TOOLS if not tool.is_last_resort])
    return layout is not None and layout.files.is_telling


def _glob(folder: Path, parts: Sequence[str], depth: int = _DEEPEST) -> Iterator[Path]:
    part, *rest = parts
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    if part == "**":
        yield from _glob(folder, rest, depth)
        for entry in entries if depth else ():
            if entry.is_dir(follow_symlinks=False) and entry.name[0] not in "._" and entry.name not in _NOT_OWN:
                yield from _glob(folder / entry.name, parts, depth - 1)
        return
    for entry in (entry for entry in entries if pattern_of(part).fullmatch(entry.name)):
        if rest:
            yield from _glob(folder / entry.name, rest, depth)
        elif entry.is_file():
            yield folder / entry.name


def _text(path: Path, codec: str | None) -> str:
    """Empty for a file that cannot be read, which then has no tool's sign."""
    try:
        return "\n".join(decode(disk.read(path), path.name, codec)[0].splitlines())
    except BacklogError:
        return ""

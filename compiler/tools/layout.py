"""Which tool keeps each file of a backlog, and of which plan the file is."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from compiler.tools.archives import archive_name, is_archive
from compiler.tools.globs import top_of
from compiler.tools.tool import NO_TOOL, TOOLS, Files, Tool
from grammar.errors import BacklogError, did_you_mean
from grammar.ids import id_key
from grammar.model import Status
from grammar.settings import FILE_NAME

_TELLTALE_REACH = 20_000


class Layout(NamedTuple):
    """`files` are those of the tool's that it is among; they are blank for a file that only has the tool's marks.

    `archive_of` is the file whose finished stories this one holds.
    """

    tool: Tool = NO_TOOL
    files: Files = Files()
    plan: str | None = None
    archive_of: str | None = None

    def is_task(self, line: str) -> bool:
        """Whether the tool takes this heading or item for a task."""
        return bool(self.files.glob and self.tool.task and re.match(self.tool.task, line))


def tool_named(name: str) -> Tool:
    for tool in TOOLS:
        if id_key(tool.name).replace(".", "") == id_key(name).replace(".", ""):
            return tool
    names = [tool.name for tool in TOOLS]
    hint = did_you_mean(name, names, f"use one of: {', '.join(names)}")
    raise BacklogError(f"there is no tool `{name}`", file=FILE_NAME, hint=hint)


def recognise(texts: Mapping[str, str], folder: str, asked_for: Collection[str]) -> dict[str, Layout]:
    """The files are named from `folder`. A tool of last resort is known by its paths only if it is `asked_for`."""
    tools = [*map(tool_named, asked_for), *(tool for tool in TOOLS if not tool.is_last_resort)]
    paths = {name: posixpath.normpath(posixpath.join(folder, name)) for name in texts}
    placed = {name: by_path(paths[name], text, tools) for name, text in texts.items()}
    told = {each.tool.name for each in placed.values() if each and each.files.is_telling}
    layouts = {
        name: each if each and each.tool.name in told else _by_telltale(texts[name]) for name, each in placed.items()
    }
    plans = _plan_names({name: PurePosixPath(paths[name]) for name in texts if layouts[name].files.glob}, layouts)
    layouts |= {name: layouts[name]._replace(plan=plan) for name, plan in plans.items()}
    for name, own in list(layouts.items()):
        if own.files.is_prose and is_archive(archive := archive_name(name), texts.get(archive, "")):
            layouts[archive] = own._replace(files=own.files._replace(status=Status.DONE), archive_of=name)
    return layouts


def by_path(path: str, text: str, tools: Collection[Tool]) -> Layout | None:
    for tool in tools:
        for files in tool.files:
            if top_of(files.glob, path) is not None and files.is_signed(text):
                return Layout(tool, files)
    return None


def _by_telltale(text: str) -> Layout:
    for tool in TOOLS:
        if tool.telltale and re.search(tool.telltale, text[:_TELLTALE_REACH], re.MULTILINE):
            return Layout(tool, Files() if tool.files[0].is_prose else Files(holds=tool.files[0].holds))
    return Layout()


def _plan_names(paths: Mapping[str, PurePosixPath], layouts: Mapping[str, Layout]) -> dict[str, str]:
    """Two plans of one name each go by the folders above them too."""
    parts = {
        name: (path.parent if layouts[name].tool.plan == "folder" else path.with_suffix("")).parts
        for name, path in paths.items()
        if layouts[name].tool.plan
    }
    names: dict[str, str] = {}
    for length in range(max(map(len, parts.values()), default=0), 0, -1):
        uses = Counter(each[-length:] for each in parts.values())
        names |= {name: "/".join(each[-length:]) for name, each in parts.items() if uses[each[-length:]] == 1}
    return names

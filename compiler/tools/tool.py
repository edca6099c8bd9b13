"""What can be said of a tool: where its files are, what they hold, and what its marks mean."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from grammar.model import Status

BOX = r"\[.?\]\*? +"
A_BOX = rf"^\s*(?:[-*+]|\d+[.)]) +{BOX}"
STORY_FILES, KEYS, SETTINGS, INDEX = "files", "keys", "settings", "index"


class Files(NamedTuple):
    """Some of a tool's files. Their `glob` starts at the project's top, and each has the `sign` in its text.

    `holds` is the form of their stories, or `SETTINGS`, or `INDEX` where they only mention stories. A folder may give
    its stories a `status`. With `is_telling` off, the path could be anyone's, and counts only beside a telling one.
    """

    glob: str = ""
    holds: str = ""
    sign: str = ""
    status: Status | None = None
    is_telling: bool = True

    @property
    def is_prose(self) -> bool:
        """Whether such a file is read as a Markdown document, with sections and figures."""
        return self.holds not in (STORY_FILES, KEYS, SETTINGS)

    def is_signed(self, text: str) -> bool:
        return not self.sign or re.search(self.sign, text, re.MULTILINE) is not None


class Tool(NamedTuple):
    """The first of its `files` that fits a path counts. A file with the `telltale` is the tool's wherever it is.

    plan             Whether a file is a plan of its own, named after its "folder" or its "stem".
    task             What the line of a task starts with. A group in it is the id, where that is no ordinary one.
    marks            What its boxes mean.
    statuses         The only statuses that it knows. Of several words for one, the first is written.
    keys             Its keys of front matter, by role.
    is_ordered       Whether a task comes after those above it.
    is_strict        Whether a task that waits is not even listed after what it waits for.
    has_plain_boxes  Whether only `[ ]` and `[x]` are boxes to it.
    has_steps        Whether the boxes under a task's heading are its status.
    has_lanes        Whether the heading above a box gives its status, ticked or not.
    has_one_series   Whether an id means one story, under whatever title.
    has_number_ids   Whether an id cannot end in a letter.
    marks_sections   Whether comments mark where the sections of a story's file begin and end.
    echoes           Lines that restate a group's progress, in the groups `box`, `done`, `total` and `status`.
    guides           What a builder should read, from the task's folder. `<id>`, `<name>` and `<date>` are filled in.
    archive          Where finished work goes: a "file" of ours, a "lane", or a folder, from that of a story's file.
    is_last_resort   Whether its paths could be anyone's, and count only where no other backlog is found.
    """

    name: str = ""
    files: tuple[Files, ...] = ()
    telltale: str = ""
    plan: Literal["folder", "stem", ""] = ""
    task: str = ""
    marks: Mapping[str, Status] = {}
    statuses: Mapping[str, Status] = {}
    keys: Mapping[str, str] = {}
    is_ordered: bool = False
    is_strict: bool = False
    has_plain_boxes: bool = False
    has_steps: bool = False
    has_lanes: bool = False
    has_one_series: bool = False
    has_number_ids: bool = False
    marks_sections: bool = False
    echoes: tuple[str, ...] = ()
    guides: tuple[str, ...] = ()
    archive: str = ""
    is_last_resort: bool = False


NO_TOOL = Tool(archive="file")
TOOLS: list[Tool] = []


def register(tool: Tool) -> None:
    TOOLS.append(tool)
    TOOLS.sort(key=lambda each: each.is_last_resort)

"""The second file that holds the finished stories of a backlog's file."""

import re

_SUFFIX = ".archive.md"
MARK = "<!-- backlogc: archive, version 1 -->"
_ANY_MARK = re.compile(r"<!-- backlogc: archive\b")


def archive_name(file: str) -> str:
    return re.sub(r"\.\w+$", "", file) + _SUFFIX


def is_archive(name: str, text: str) -> bool:
    """A file of that name which a person wrote is none."""
    return name.endswith(_SUFFIX) and _ANY_MARK.search(text) is not None

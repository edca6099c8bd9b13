"""Globs over repository paths. Brackets are literal, because `src/[id].tsx` is a file's name."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import PurePosixPath

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def is_glob(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern


def matches(path: str, patterns: Iterable[str]) -> bool:
    """A pattern without wildcards, or ending in a slash, also matches all that is under it."""
    return any(compiled(pattern).fullmatch(path) for pattern in patterns)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    # Wildcards that repeat mean no more than one, and would make a match slow.
    plain = re.sub(r"\*{3,}", "**", pattern.rstrip("/"))
    plain = re.sub(r"(\*\*/)+", "**/", plain)
    expression = "".join(_WILDCARDS.get(part) or re.escape(part) for part in re.split(r"(\*\*/|\*\*|\*|\?)", plain))
    if pattern.endswith("/"):
        expression += "/.*"
    elif not is_glob(pattern):
        expression += "(?:/.*)?"
    return re.compile(expression, re.DOTALL)


def may_meet(one: str, other: str) -> bool:
    """Whether a path is likely to match both. A name with an extension is taken for a file's."""
    if any(not is_glob(each) and PurePosixPath(each).suffix for each in (one, other)):
        return matches(one, [other]) or matches(other, [one])
    starts, ends = (sorted(pair, key=len) for pair in zip(_fixed_ends(one), _fixed_ends(other), strict=True))
    return starts[1].startswith(starts[0]) and ends[1].endswith(ends[0])


def _fixed_ends(pattern: str) -> tuple[str, str]:
    """How the files that it matches begin and end."""
    parts = re.split(r"\*\*/|[*?]", pattern if is_glob(pattern) else f"{pattern.rstrip('/')}/*")
    return parts[0], "" if pattern.endswith("/") else parts[-1]

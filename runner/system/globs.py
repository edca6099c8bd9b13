"""Globs over repository paths. Brackets are literal, because `src/[id].tsx` is a file's name."""

import re
from collections.abc import Iterable
from functools import cache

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

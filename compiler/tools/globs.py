"""The globs of tools' files. Beside `*`, `**/` and `[0-9]`, they have `{this,that}`."""

import re
from functools import cache

_WILDCARDS = {"**/": "(?:.*/)?", "*": "[^/]*", "{": "(?:", ",": "|", "}": ")"}


@cache
def pattern_of(glob: str, start: str = "") -> re.Pattern[str]:
    return re.compile(
        start + re.sub(r"\*\*/|[*{,}]|[.()+?^$|\\]", lambda found: _WILDCARDS.get(found[0], rf"\{found[0]}"), glob)
    )


def top_of(glob: str, path: str) -> str | None:
    """The folder from which the glob leads to this path."""
    may_fit = _longest_literal(glob) in path  # Spares compiling the patterns of tools that a project does not use.
    found = pattern_of(glob, "((?:.*/)??)").fullmatch(path) if may_fit else None
    return found and found[1]


@cache
def _longest_literal(glob: str) -> str:
    return max(re.split(r"\*\*/|\*|\{.*?\}|\[.*?\]", glob), key=len)

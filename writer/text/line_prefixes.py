"""What a line starts with: indent, quote marks, and a list's bullet or number."""

import re

from compiler.resolve.resolved import ResolvedStory

_NUMBER = re.compile(r"^([\s>]*)(\d{1,8})(?=[.)] )")


def line_prefix(line: str) -> str:
    found = re.match(r"[\s>]*(?:(?:[-*+]|\d+[.)]) +)?", line)
    return found[0] if found else ""


def blanked(prefix: str) -> str:
    """What the lines under this prefix start with."""
    return re.sub(r"[^>\t]", " ", prefix)


def first_line(story: ResolvedStory) -> str:
    return story.section.source.spaced[story.span.line - 1]


def counted_on(line: str, steps: int) -> str:
    return _NUMBER.sub(lambda found: f"{found[1]}{int(found[2]) + steps}", line)


def restarted(line: str) -> str:
    return _NUMBER.sub(r"\g<1>1", line)


def unticked(prefix: str) -> str:
    return re.sub(r"\[.\]", "[ ]", prefix)

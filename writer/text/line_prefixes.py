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


def child_indent(entry: ResolvedStory) -> str:
    return blanked(first_line(entry)[: entry.span.start]) if entry.form == "checklist" else ""


def child_bullet(entry: ResolvedStory) -> str:
    """The item's own bullet serves its children too."""
    own = re.search(r"[-*+] ", line_prefix(first_line(entry)))
    return child_indent(entry) + (own[0] if own else "- ")


def first_line(entry: ResolvedStory) -> str:
    return entry.section.source.spaced[entry.span.line - 1]


def counted_on(line: str, steps: int) -> str:
    return _NUMBER.sub(lambda found: f"{found[1]}{int(found[2]) + steps}", line)


def restarted(line: str) -> str:
    return _NUMBER.sub(r"\g<1>1", line)


def unticked(prefix: str) -> str:
    return re.sub(r"\[.\]", "[ ]", prefix)


def underline(entry: ResolvedStory) -> str | None:
    """The `===` or `---` that makes the story's line a heading."""
    if entry.form != "heading" or entry.end == entry.span.line or first_line(entry).startswith("#"):
        return None
    below = entry.section.source.lines[entry.span.line]
    return below if re.fullmatch(r"=+|-+", below.strip()) else None

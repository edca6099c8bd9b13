"""The sections of a file that is one story."""

import re
from collections.abc import Sequence

from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.story_sections import Body, read_sections
from writer.style.context import RenderContext
from writer.text.edit_buffer import GAP, Line
from writer.text.line_prefixes import counted_on, unticked

# Backlog.md finds a section by these headings and markers.
_SECTIONS = {
    "description": ("Description", "SECTION:DESCRIPTION"),
    "criteria": ("Acceptance Criteria", "AC"),
    "note": ("Implementation Notes", "SECTION:NOTES"),
}


def body_of(story: ResolvedStory, context: RenderContext) -> Body:
    return read_sections(story.section.source, context.backlog.lexicon)


def new_section(role: str, texts: Sequence[str], like: ResolvedStory, context: RenderContext) -> list[Line]:
    if not texts:
        return []
    heading, marker = _SECTIONS[role]
    lines = section_lines(role, texts, None, context)
    if _has_markers(context):
        lines = [Line(f"<!-- {marker}:BEGIN -->"), *lines, Line(f"<!-- {marker}:END -->")]
    else:
        part = body_of(like, context).part(role)
        own = like.section.source.lines[part.heading - 1] if part and part.role else ""
        heading = own.lstrip("# ") or context.style.word(f"field.{role}")
    return [GAP, Line(f"## {heading}"), GAP, *lines, GAP]


def section_lines(role: str, texts: Sequence[str], origin: ResolvedStory | None, context: RenderContext) -> list[Line]:
    """What goes after the text that the story's section has."""
    if role == "description":
        return [Line(line) for text in texts for line in context.prose(text, "")]
    if role == "note":
        lines = [line for text in texts for line in (GAP, Line(context.line(text)))]
        return lines if origin and origin.notes else lines[1:]
    last = origin.criteria[-1].span if origin and origin.criteria else None
    first = "- [ ] #0 " if _has_markers(context) else "- [ ] "
    marker = unticked(context.line_at(last)[: last.start]) if last else first
    return [Line(_numbered_on(marker, steps) + context.line(text)) for steps, text in enumerate(texts, 1)]


def _numbered_on(marker: str, steps: int) -> str:
    return re.sub(r"(?<=#)\d+", lambda number: str(int(number[0]) + steps), counted_on(marker, steps))


def _has_markers(context: RenderContext) -> bool:
    return context.backlog.lexicon.tool.marks_sections

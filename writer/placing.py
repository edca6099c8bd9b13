"""The lines of new and moved stories, in the form of the site that they go to."""

import re

from compiler.entries import Entry
from grammar.errors import RefusedError
from grammar.model import Status, Story
from writer import escape
from writer.draft import StoryDraft
from writer.headlines import line_prefix, new_headed_story
from writer.passages import annex_lines
from writer.pen import Pen, no_place
from writer.rows import new_row
from writer.sheet import GAP, Line
from writer.sites import Site

_DEFAULT_COLUMNS = ("id", "story", "points", "priority", "status", "depends_on")


def lift(entry: Entry, pen: Pen) -> list[Line]:
    """Take a story out of the file, with the rule that sets it off from the one before."""
    if rule := separator(entry, pen):
        before = next(
            line for line in range(entry.span.line - 1, -1, -1) if line < 1 or not entry.section.source.is_blank(line)
        )
        after = next(
            (line for line in range(entry.end + 1, entry.end + 4) if not entry.section.source.is_blank(line)), 0
        )
        for line in [line for line in (before, after) if line and pen.sheet.raw(entry.span.file, line) == rule][:1]:
            pen.sheet.delete(entry.span.file, line)
    return pen.sheet.take(entry.span.file, entry.span.line, entry.end)


def separator(entry: Entry, pen: Pen) -> str | None:
    """The `---` between heading stories, if this section has them."""
    siblings = (
        [story for story in entry.section.stories[:3] if story.form == "heading"] if entry.form == "heading" else []
    )
    if len(siblings) < 2:
        return None
    between = entry.section.source.lines[siblings[0].end : siblings[1].span.line - 1]
    return next((line for line in between if re.fullmatch(r"\s*([-*_])(\s*\1){2,}\s*", line)), None)


def container(site: Site, pen: Pen) -> list[Line]:
    """What has to stand before the first story of a new site."""
    if site.columns:
        table = site.columns.table
        return [GAP, *(Line(pen.sheet.raw(table.source.name, row.line)) for row in (table.header, table.ruler))]
    if site.template:
        return [GAP]
    names = [pen.style.word(f"field.{role}") for role in _DEFAULT_COLUMNS]
    return [GAP, Line(f"| {' | '.join(names)} |"), Line("|---" * len(names) + "|")]


def story_lines(
    draft: StoryDraft, lifted: list[Line] | None, site: Site, number: int, pen: Pen
) -> tuple[list[Line], list[Line]]:
    """The story's own lines, and those that go below its table."""
    story, origin, template = draft.story, draft.origin, site.template
    if lifted and origin and _keeps_its_text(origin, site):
        lines = _refitted(lifted, origin, site, pen)
    elif origin and origin.end > origin.span.line:
        problem = f"{story.name} is a {origin.form} with text under it, and would go among stories of another form"
        raise RefusedError(problem, hint="move it by hand")
    elif site.columns:
        _check_room(story, site, pen)
        lines = [Line(new_row(story, site.columns, template, pen))]
    elif template:
        lines = _refitted(new_headed_story(story, template, number, pen), template, site, pen)
    else:
        values = [pen.value("title" if role == "story" else role, story) or "" for role in _DEFAULT_COLUMNS]
        lines = [Line(f"| {' | '.join(map(escape.cell, values))} |")]
    lines[0] = Line(lines[0].text, draft)
    if template and not site.columns and template.form == "heading":
        rule = separator(template, pen) if number > 1 or not site.is_new else None
        return [GAP, *([Line(rule), GAP] if rule else []), *lines, GAP], []
    if template and not site.columns:
        return [*[GAP] * _is_loose(template), *lines], []
    return lines, _annexes(draft, site, pen)


def _annexes(draft: StoryDraft, site: Site, pen: Pen) -> list[Line]:
    """A moved row keeps the annexes that it has, wherever they are."""
    story, has = draft.story, site.columns.of if site.columns else {}
    texts = {"criteria": story.criteria, "note": story.notes}
    wanted = [role for role in texts if role not in has and (not draft.origin or role in draft.origin.slots)]
    return [line for role in wanted for line in annex_lines(role, story, list(texts[role]), site.file, pen)]


def _check_room(story: Story, site: Site, pen: Pen) -> None:
    has = site.columns.of if site.columns else {}
    above = list(site.section.lineage()) if site.section else []
    implied = next((section.status for section in above if section.status), Status.TODO)
    if story.status not in (None, implied, Status.PARKED) and not {"status", "tick"} & has.keys():
        raise no_place(story.name, "status", site.file)
    if story.priority and "priority" not in has and story.priority not in [section.priority for section in above]:
        raise no_place(story.name, "priority", site.file)


def _keeps_its_text(origin: Entry, site: Site) -> bool:
    if origin.columns and site.columns:
        return origin.columns.table is site.columns.table or (
            origin.columns.names == site.columns.names and not _is_padded(site)
        )
    return not site.columns and site.template is not None and site.template.form == origin.form


def _is_padded(site: Site) -> bool:
    return (
        site.columns is not None and "  " in site.columns.table.source.lines[site.columns.table.header.line - 1].strip()
    )


def _refitted(lines: list[Line], origin: Entry, site: Site, pen: Pen) -> list[Line]:
    """Headings at the level of the site, and items with its indent and bullet."""
    if origin.form == "table" or not site.template:
        return lines
    theirs, ours = (pen.sheet.raw(entry.span.file, entry.span.line) for entry in (origin, site.template))
    if origin.form == "heading":
        level = len(theirs) - len(theirs.lstrip("#"))
        shift = (
            max(len(ours) - len(ours.lstrip("#")), min(site.level, 6)) - level if level and ours.startswith("#") else 0
        )
        return (
            [
                _with_text(line, "#" * shift + line.text[max(-shift, 0) :])
                if line.text.startswith("#" * level + " ") or line.text.startswith("#" * (level + 1))
                else line
                for line in lines
            ]
            if shift
            else lines
        )
    old, new = line_prefix(theirs), line_prefix(ours)
    if old == new:
        return lines
    children = [
        _with_text(line, " " * len(new) + line.text[len(old) :]) if line.text.startswith(" " * len(old)) else line
        for line in lines[1:]
    ]
    return [_with_text(lines[0], new + lines[0].text[len(old) :]), *children]


def _with_text(line: Line, text: str) -> Line:
    return Line(text, line.origin, line.end)


def _is_loose(template: Entry) -> bool:
    """Whether blank lines part the items of the template's list."""
    siblings = [story for story in template.section.stories[:3] if story.batch is template.batch]
    return len(siblings) > 1 and siblings[1].span.line > siblings[0].end + 1

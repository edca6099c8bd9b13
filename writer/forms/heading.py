"""Stories as headings, with their fields below."""

import re
from collections.abc import Sequence
from typing import ClassVar

from compiler.forms.candidate import Candidate
from compiler.markdown.tables import Table
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.directives import STORY_MARK
from grammar.model import FormName, Story
from writer.forms.field_tables import field_cells, field_row, has_one_to_a_row
from writer.forms.form_writer import Arrival, own_lines, writer
from writer.forms.headlined import HeadlinedWriter
from writer.forms.new_story import story_lines
from writer.forms.tags_and_fields import labelled, own_fields, prefix_of_fields
from writer.style.context import RenderContext
from writer.style.insertion_points import InsertionPoint
from writer.text.edit_buffer import GAP, Line, Rank
from writer.text.line_prefixes import counted_on, first_line, restarted, unticked


@writer
class HeadingWriter(HeadlinedWriter):
    name: ClassVar[FormName] = "heading"
    uses_tags = False
    field_rank = Rank.FIRST

    def title(self, title: str, place: Candidate, context: RenderContext) -> str:
        """Without an id, a title such as "Testing" would make the heading a group."""
        needs_mark = context.caution and not place.id and place.form.owns_section
        return f"{context.inline(title)} {STORY_MARK}" if needs_mark else context.inline(title)

    def indent(self, origin: ResolvedStory) -> str:
        return ""

    def field_prefix(self, origin: ResolvedStory, context: RenderContext) -> str:
        return prefix_of_fields(origin, context) or ""

    def end_of_headline(self, origin: ResolvedStory) -> int:
        return origin.span.line + len(_underline(origin))

    def set_off(self, lines: list[Line]) -> list[Line]:
        return [GAP, *lines, GAP]

    def place_of_first(self, role: str, origin: ResolvedStory) -> int:
        """Criteria close the story. A description follows the fields that stand right under the heading."""
        if role == "criteria":
            return origin.end
        source, line = origin.section.source, self.end_of_headline(origin)
        for field in own_fields(origin):
            if all(source.is_blank(between) for between in range(line + 1, field.span.line)):
                line = field.span.line
        return line

    def criteria(
        self, texts: Sequence[str], origin: ResolvedStory, has_label: bool, context: RenderContext
    ) -> list[Line]:
        """With the label and the markers that the other stories use."""
        marker, label, gap = "- [ ] ", "", [GAP]
        if sample := context.style.sample_with_criteria(origin.form):
            first = sample.criteria[0].span
            marker = restarted(unticked(context.line_at(first)[: first.start].lstrip()))
            if slot := sample.slots.get("criteria"):
                label, gap = context.line_at(slot.span), gap if context.is_blank_below(slot.span) else []
        items = [*gap, *(Line(counted_on(marker, steps) + context.line(text)) for steps, text in enumerate(texts))]
        if has_label:
            return [*items, GAP]
        if not re.fullmatch(r"[#*]\D*|[^\W\d]\D*:\s*", label):
            label = labelled(context.style.word("field.criteria"), "", origin, context).rstrip()
        return [GAP, Line(label), *items]

    def note(self, field: str, origin: ResolvedStory) -> list[Line]:
        return [GAP, Line(field)]

    def field_table(self, origin: ResolvedStory, context: RenderContext) -> Table | None:
        return next((context.buffer.table_at(slot.span) for slot in field_cells(origin).values()), None)

    def add_value(self, origin: ResolvedStory, role: str, now: Story, context: RenderContext) -> None:
        if (table := self.field_table(origin, context)) and has_one_to_a_row(table):
            row = field_row(table, role, now, context)
            context.buffer.insert(origin.span.file, table.rows[-1].line, [row], Rank.FIRST)
        else:
            super().add_value(origin, role, now, context)

    def lift(self, origin: ResolvedStory, context: RenderContext) -> list[Line]:
        """With the rule that sets it off from its neighbour."""
        source, siblings = origin.section.source, context.backlog.stories.under(origin.section)
        if len(siblings) > 1 and (rule := context.style.rule_between(origin)):
            is_first = origin is siblings[0]
            beside = range(origin.end + 1, len(source.lines) + 1) if is_first else range(origin.span.line - 1, 0, -1)
            nearest = next((line for line in beside if not source.is_blank(line)), None)
            if nearest and source.lines[nearest - 1] == rule:
                context.buffer.delete(source.name, nearest)
        return super().lift(origin, context)

    def place(self, arrivals: list[Arrival], point: InsertionPoint, rank: Rank, context: RenderContext) -> None:
        assert point.template
        level, rule = _level(first_line(point.template)), context.style.rule_between(point.template)
        lines: list[Line] = []
        for arrival in arrivals:
            with context.writing(arrival.draft):
                own = own_lines(arrival, self) or self._new(arrival.story, point.template, context)
            first, *rest = _at_level(own, max(level, min(point.level, 6))) if level else own
            if rule and (lines or not point.is_new):
                lines += [GAP, Line(rule)]
            lines += [GAP, first._replace(origin=arrival.draft), *rest, GAP]
        context.buffer.insert(point.file, point.after, lines, rank)

    def _new(self, story: Story, template: ResolvedStory, context: RenderContext) -> list[Line]:
        new, own = story_lines(story, template, self, context), own_fields(template)
        is_told_first = bool(own and template.description and template.description[0].span < own[0].span)
        first, second = (new.description, new.fields) if is_told_first else (new.fields, new.description)
        is_tight = template.end > template.span.line and not context.is_blank_below(template.span)
        return [new.headline, *_underline(template), *([] if is_tight else [GAP]), *first, GAP, *second, *new.lists]


def _underline(origin: ResolvedStory) -> list[Line]:
    """The `===` or `---` that makes the story's line a heading, if one does."""
    if origin.end == origin.span.line or first_line(origin).startswith("#"):
        return []
    below = origin.section.source.lines[origin.span.line]
    return [Line(below)] if re.fullmatch(r"=+|-+", below.strip()) else []


def _level(line: str) -> int:
    found = re.match(r"#{1,6}(?= )", line)
    return len(found[0]) if found else 0


def _at_level(lines: list[Line], level: int) -> list[Line]:
    """A story's heading at this level, and its subheadings as far below it as they were."""
    own = _level(lines[0].text)
    if own in (0, level):
        return lines
    shifted, is_fenced = [], False
    for line in lines:
        is_fenced ^= line.text.lstrip().startswith(("```", "~~~"))
        old = 0 if is_fenced else _level(line.text)
        shifted.append(line._replace(text="#" * min(old + level - own, 6) + line.text[old:]) if old else line)
    return shifted

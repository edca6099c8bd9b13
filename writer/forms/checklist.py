"""Stories as the items of a list."""

import re
from collections.abc import Sequence

from compiler.forms.candidate import Candidate
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.signs import signed
from grammar.model import Status, Story
from writer.forms.form_writer import Arrival, own_lines, writer
from writer.forms.headlined import HeadlinedWriter
from writer.forms.new_story import story_lines
from writer.forms.tags_and_fields import end_of_title, own_fields, prefix_of_fields
from writer.style.context import RenderContext
from writer.style.insertion_points import InsertionPoint
from writer.text.edit_buffer import GAP, Line, Rank
from writer.text.line_prefixes import blanked, counted_on, first_line, line_prefix, restarted


@writer
class ChecklistWriter(HeadlinedWriter):
    name = "checklist"
    uses_tags = True
    field_rank = Rank.INSIDE

    def title(self, title: str, place: Candidate, context: RenderContext) -> str:
        return context.inline(title) if place.id else context.line(title)

    def set_id(self, place: Candidate, identifier: str, context: RenderContext) -> None:
        if "id" not in place.slots and context.style.uses_signs and (sign := signed("id", identifier)):
            context.buffer.replace(end_of_title(place), sign)
        else:
            super().set_id(place, identifier, context)

    def sets_references(self, origin: ResolvedStory, now: Story, context: RenderContext) -> bool:
        outers = dict.fromkeys(slot.outer for slot in origin.waits if slot.kind == "sign" and slot.outer)
        if not outers:
            return False
        for outer in outers:
            context.buffer.replace(outer, "")
        context.buffer.replace(next(iter(outers)), signed("depends_on", ",".join(now.depends_on)) or "")
        return True

    def indent(self, origin: ResolvedStory) -> str:
        return blanked(first_line(origin)[: origin.span.start])

    def field_prefix(self, origin: ResolvedStory, context: RenderContext) -> str:
        prefix = prefix_of_fields(origin, context)
        return self._bullet(origin) if prefix is None else self.indent(origin) + prefix.lstrip(" \t>")

    def end_of_headline(self, origin: ResolvedStory) -> int:
        """The last line of the item's wrapped text."""
        line = origin.span.line
        wrapped = {each.span.line for each in origin.description if not (each.is_item or each.is_code)}
        while line + 1 in wrapped:
            line += 1
        return line

    def set_off(self, lines: list[Line]) -> list[Line]:
        return lines

    def place_of_first(self, role: str, origin: ResolvedStory) -> int:
        """Criteria follow the description and the fields, and come before notes and sub-tasks."""
        told = [*(passage.end for passage in origin.description), *(slot.span.line for slot in own_fields(origin))]
        return max([origin.span.line, *told]) if role == "criteria" else origin.span.line

    def criteria(
        self, texts: Sequence[str], origin: ResolvedStory, has_label: bool, context: RenderContext
    ) -> list[Line]:
        """Only a box or a label makes an item a criterion, and boxes would make a bare item their group."""
        bullet = self._bullet(origin)
        is_box_a_task = context.backlog.documents[origin.span.file].layout.is_task("[ ] Any")
        if (origin.id or "box" in origin.slots) and not is_box_a_task:
            return [Line(f"{bullet}[ ] {context.line(text)}") for text in texts]
        label = [] if has_label else [Line(f"{bullet}**{context.style.word('field.criteria')}:**")]
        return [*label, *(Line(f"{blanked(bullet)}{bullet.lstrip()}{context.line(text)}") for text in texts)]

    def note(self, field: str, origin: ResolvedStory) -> list[Line]:
        return [Line(self._bullet(origin) + field)]

    def add_value(self, origin: ResolvedStory, role: str, now: Story, context: RenderContext) -> None:
        status = now.status or Status.TODO
        if role == "status" and "box" not in origin.slots and not context.style.sample(origin.form, role):
            context.buffer.replace(origin.span.part(0, 0), context.statuses.box(status) + " ")
            if context.statuses.has_box_for(status):
                return
        super().add_value(origin, role, now, context)

    def place(self, arrivals: list[Arrival], point: InsertionPoint, rank: Rank, context: RenderContext) -> None:
        template = point.template
        assert template
        items = [each for each in context.backlog.stories.under(template.section)[:3] if each.batch is template.batch]
        is_loose = len(items) > 1 and items[1].span.line > items[0].end + 1
        numbers_all_alike = len(items) > 1 and line_prefix(first_line(items[0])) == line_prefix(first_line(items[1]))
        prefix, lines = line_prefix(first_line(template)), []
        for steps, arrival in enumerate(arrivals):
            with context.writing(arrival.draft):
                own = own_lines(arrival, self) or self._new(arrival.story, template, context)
            if point.is_new:
                first, *rest = _with_prefix(own, counted_on(restarted(prefix), steps))
            else:
                first, *rest = _with_prefix(own, counted_on(prefix, 0 if numbers_all_alike else steps + 1))
            lines += [*([GAP] if is_loose else []), first._replace(origin=arrival.draft), *rest]
        context.buffer.insert(point.file, point.after, [GAP, *lines, GAP] if point.is_new else lines, rank)

    def _new(self, story: Story, template: ResolvedStory, context: RenderContext) -> list[Line]:
        new = story_lines(story, template, self, context)
        return [new.headline, *new.description, *new.fields, *new.lists]

    def _bullet(self, origin: ResolvedStory) -> str:
        """The item's own bullet serves its children too."""
        own = re.search(r"[-*+] ", line_prefix(first_line(origin)))
        return self.indent(origin) + (own[0] if own else "- ")


def _with_prefix(lines: list[Line], prefix: str) -> list[Line]:
    """An item with another indent and bullet, and its children indented to match."""
    old = line_prefix(lines[0].text)
    indent = blanked(old)
    children = (
        line._replace(text=blanked(prefix) + line.text[len(indent) :]) if line.text.startswith(indent) else line
        for line in lines[1:]
    )
    return [lines[0]._replace(text=prefix + lines[0].text[len(old) :]), *children]

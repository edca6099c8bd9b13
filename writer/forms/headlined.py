"""What headings and list items share: a line with the title and tags, and fields and texts under it."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from compiler.markdown.tables import Table
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.slots import Passage
from grammar.fields import FIELD_OF, SHORT_ROLES, Kind
from grammar.model import Story
from grammar.text.code_blocks import code_lines
from writer.forms.clone_headline import start_of_remark
from writer.forms.form_writer import FormWriter
from writer.forms.item_lists import continue_list
from writer.forms.tags_and_fields import add_tag, as_sign, hard_break, labelled, new_field, own_fields
from writer.style.context import RenderContext
from writer.text.edit_buffer import GAP, Line, Rank
from writer.text.line_prefixes import blanked, line_prefix


class HeadlinedWriter(FormWriter):
    """With no example to follow, a short value is a tag if it `uses_tags`. `field_rank` orders new fields and prose."""

    uses_tags: ClassVar[bool]
    field_rank: ClassVar[Rank]

    @abstractmethod
    def indent(self, origin: ResolvedStory) -> str:
        """What a line of prose under the headline starts with."""

    @abstractmethod
    def field_prefix(self, origin: ResolvedStory, context: RenderContext) -> str:
        """What a line of fields starts with."""

    @abstractmethod
    def end_of_headline(self, origin: ResolvedStory) -> int: ...

    @abstractmethod
    def set_off(self, lines: list[Line]) -> list[Line]:
        """With the blank lines that a block under the headline needs."""

    @abstractmethod
    def place_of_first(self, role: str, origin: ResolvedStory) -> int:
        """The line after which a first description, or a first list of criteria, goes."""

    @abstractmethod
    def criteria(
        self, texts: Sequence[str], origin: ResolvedStory, has_label: bool, context: RenderContext
    ) -> list[Line]:
        """A first list of criteria."""

    @abstractmethod
    def note(self, field: str, origin: ResolvedStory) -> list[Line]: ...

    def field_table(self, origin: ResolvedStory, context: RenderContext) -> Table | None:
        return None

    def prefers_tag(self, role: str, now: Story, origin: ResolvedStory, context: RenderContext) -> bool:
        """A text that holds what parts or closes a tag needs a line of its own."""
        if as_sign(role, now, context):
            return True
        if FIELD_OF[role].kind is Kind.TEXT and re.search(r"[,;|·—–()\[\]\\]| - ", context.value(role, now) or ""):
            return False
        sample = context.style.sample(origin.form, role)
        return sample.slots[role].kind == "tag" if sample else self.uses_tags

    def notes(self, texts: Sequence[str], origin: ResolvedStory, context: RenderContext) -> list[Line]:
        fields = (labelled(context.style.word("field.note"), context.inline(text), origin, context) for text in texts)
        return [line for field in fields for line in self.note(field, origin)]

    def add_value(self, origin: ResolvedStory, role: str, now: Story, context: RenderContext) -> None:
        if self.prefers_tag(role, now, origin, context):
            add_tag(origin, role, now, context)
        else:
            self._add_field_line(origin, new_field(role, now, origin, context), context)

    def add_other(self, origin: ResolvedStory, name: str, text: str, context: RenderContext) -> None:
        self._add_field_line(origin, labelled(context.inline(name), context.inline(text), origin, context), context)

    def add_field(self, stories: dict[ResolvedStory, Story], role: str, context: RenderContext) -> bool:
        if role == "id":
            return False
        for origin, now in stories.items():
            self.add_value(origin, role, now, context)
        return True

    def set_description(self, origin: ResolvedStory, text: str, context: RenderContext) -> None:
        """The new text starts where the old did. Code needs lines of its own, and paragraphs cannot follow a title."""
        file, old = origin.span.file, origin.description
        is_remark = bool(old) and old[0].span.line == origin.span.line
        needs_own_lines = 0 in code_lines(text.splitlines()) or (is_remark and "\n\n" in text)
        is_in_place = bool(text and old) and not (old[0].is_code or needs_own_lines)
        for passage in old[1:] if is_in_place else old:
            _delete(passage, origin, context)
        if is_in_place:
            span = old[0].span
            indent = self.indent(origin) if is_remark else blanked(line_prefix(context.line_at(span)))
            first, *rest = context.prose(text, indent)
            context.buffer.replace(span, first[len(indent) :])
            context.buffer.insert(file, span.line, rest, Rank.FIRST)
        elif text:
            paragraph = self.set_off(list(map(Line, context.prose(text, self.indent(origin)))))
            context.buffer.insert(file, self.place_of_first("description", origin), paragraph, Rank.FIRST)

    def add_items(
        self, origin: ResolvedStory, role: str, now: Story, items: Sequence[str], context: RenderContext
    ) -> None:
        file, label, last = origin.span.file, origin.slots.get("criteria"), next(reversed(origin.criteria), None)
        if role == "note":
            context.buffer.insert(file, origin.end, self.notes(items, origin, context), Rank.LAST)
        elif last and (last.is_item or (label and last.span.line > label.span.line)):
            continue_list(last, items, context)
        elif label:
            after = last.end if last else label.span.line
            context.buffer.insert(file, after, self.criteria(items, origin, True, context))
        else:
            context.buffer.insert(file, self.place_of_first(role, origin), self.criteria(items, origin, False, context))

    def _add_field_line(self, origin: ResolvedStory, field: str, context: RenderContext) -> None:
        """After the story's other fields, parted from them as they are from each other."""
        fields, rank = own_fields(origin, SHORT_ROLES), self.field_rank
        line = Line(self.field_prefix(origin, context) + field)
        if not fields:
            context.buffer.insert(origin.span.file, self.end_of_headline(origin), self.set_off([line]), rank)
            return
        first, last = (slot.outer or slot.span for slot in (fields[0], fields[-1]))
        on_last_line = [slot.outer or slot.span for slot in fields if slot.span.line == last.line]
        if len(on_last_line) > 1:
            context.buffer.replace(last.end_point, context.line_at(last)[on_last_line[-2].end : last.start] + field)
        elif first != last and context.is_blank_below(first):
            context.buffer.insert(last.file, last.line, [GAP, line], rank)
        elif ending := hard_break(context.line_at(last)):
            context.buffer.insert(last.file, last.line, [line.text + ending], rank)
        elif ending := hard_break(context.line_at(first)):
            context.buffer.insert(last.file, last.line - 1, [line.text + ending], rank)
        else:
            context.buffer.insert(last.file, last.line, [line], rank)


def _delete(passage: Passage, origin: ResolvedStory, context: RenderContext) -> None:
    span = passage.span
    if span.line == origin.span.line:
        context.buffer.replace(span._replace(start=start_of_remark(context.line_at(span), span)), "")
    else:
        context.buffer.delete(span.file, span.line - passage.blanks_above, passage.end)

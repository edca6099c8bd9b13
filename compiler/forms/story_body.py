"""What stands under a story's heading or list item: fields, description, criteria and notes."""

import re
from collections.abc import Iterable

from compiler.forms.values import Gathered, passage_of
from compiler.markdown.blocks import Block
from compiler.markdown.inline import plain, unescape
from compiler.markdown.source import Source
from compiler.markdown.tables import Row, Table
from compiler.syntax.labelled_lines import Labelled, read_labelled
from compiler.syntax.slots import Passage, Slot
from compiler.words.lexicon import Lexicon
from grammar.fields import SHORT_ROLES
from grammar.ids import ANY_ID
from grammar.words.vocabulary import fold

BOX = re.compile(r"\[[^\]\d]?\]\s+")
_VALUES = ("id", "estimate", *SHORT_ROLES)


def read_body(story: Gathered, blocks: Iterable[Block], depth: int, source: Source, lexicon: Lexicon) -> None:
    """`depth` is the number of lists that the story itself is in."""
    body = _Body(story, depth, source, lexicon)
    for block in blocks:
        body.read(block)


class _Body:
    """Reads block by block. `part` is what the last label or subheading announced."""

    def __init__(self, story: Gathered, depth: int, source: Source, lexicon: Lexicon) -> None:
        self.story, self.depth, self.source, self.lexicon = story, depth, source, lexicon
        self.part, self.level_of_part = "description", depth

    def read(self, block: Block) -> None:
        if block.table:
            self._table(block.table)
        elif block.kind == "heading":
            self._announce(self.lexicon.role(plain(block.text).rstrip(":")), block)
        elif block.kind in ("text", "item") and block.text and not self._fields(block):
            self._prose(block)
        elif block.kind in ("fence", "indented") and self.part == "description" and not self._is_in_criterion(block):
            self._describe(self._code(block))

    def _announce(self, role: str | None, block: Block) -> None:
        self.part = "description" if role == "story" else role or "other"
        self.level_of_part = self.depth if block.kind == "heading" else block.level
        if role == "criteria":
            self.story.slots.setdefault("criteria", Slot("field", block.span._replace(line=block.end), ""))

    def _fields(self, block: Block) -> bool:
        own_level = self.depth + 1 if block.kind == "item" else self.depth
        if block.level > own_level and self.part != "description":
            return False
        fields = read_labelled(block, self.lexicon)
        if not fields or not self._is_field(fields[0], block) or self._labels_a_need(fields[0], block):
            return False
        for field in fields:
            self._take(field, block)
        return True

    def _is_field(self, field: Labelled, block: Block) -> bool:
        if self.part == "criteria" and not (field.role and field.is_bold):
            return self._ends_criteria(field, block)
        if self.lexicon.is_term(field.name, "persona") or self.lexicon.is_term(field.name, "wish"):
            return False
        return bool(field.role) or field.is_bold or bool(field.slot.text and self.part == "description")

    def _lists_needs(self, block: Block) -> bool:
        """Whether it is an item under the heading or label of the dependencies, and not a field beside that label."""
        return self.part == "depends_on" and block.kind == "item" and block.level > self.level_of_part

    def _labels_a_need(self, field: Labelled, block: Block) -> bool:
        """In a list of dependencies, "Story: S-2" and "S-2: Dig" are one each, and no field."""
        if not self._lists_needs(block):
            return False
        is_kind_of_work = any(self.lexicon.is_term(field.name, kind) for kind in ("story", "stories", "items", "epic"))
        return is_kind_of_work or ANY_ID.search(field.name) is not None

    def _ends_criteria(self, field: Labelled, block: Block) -> bool:
        """Among criteria, "Given:" and "AC1:" are part of the text. A new paragraph's other label is a field."""
        if block.kind != "text" or not block.opens or re.search(r"\d", field.name):
            return False
        is_new_part = field.is_bold and bool(self.story.criteria) and not self.lexicon.is_term(field.name, "scenario")
        return bool(field.role) or is_new_part

    def _take(self, field: Labelled, block: Block) -> None:
        role, slot = field.role, field.slot
        if role == "id" and self.story.id and not self._restates_id(field):
            role = None
        if not slot.text:
            self._announce(role, block)
            if role in _VALUES:
                self._value(role, slot)
        elif role in _VALUES:
            self._value(role, slot)
            goes_on = self.part == "description" or (role == "depends_on" and self._lists_needs(block))
            self.part = self.part if goes_on else "other"
        elif role == "title" and not self.story.title:
            self._value(role, slot)
        elif role in ("description", "story"):
            self._describe(passage_of(slot))
            self.part = "description"
        elif role == "criteria":
            self.story.criteria.append(passage_of(slot))
            self._announce(role, block)
        elif role == "note":
            self.story.notes.append(passage_of(slot))
        else:
            self.story.others.setdefault(field.name, slot._replace(kind="need") if self._lists_needs(block) else slot)
            self.part = "other" if self.part == "criteria" else self.part

    def _restates_id(self, field: Labelled) -> bool:
        """Under "Task 1", a reference is to something else."""
        is_called = self.story.headline is not None and self.story.headline.word is not None
        return not is_called or "id" in fold(field.name) or self.lexicon.overridden(field.name) is not None

    def _value(self, role: str, slot: Slot) -> None:
        if role == "estimate":
            estimate = self.lexicon.estimate(slot.text)
            if estimate.other_scale or estimate.unreadable or "points" in self.story.slots:
                self.story.others.setdefault("Estimate", slot)
                return
            role = "points"
        held = self.story.slots.get(role)
        if role == "depends_on" and slot.text:
            self.story.waits.append(slot)
        if not held or not held.text or _gives_way(held, role):
            self.story.slots[role] = slot

    def _prose(self, block: Block) -> None:
        box = BOX.match(block.text) if block.kind == "item" else None
        span = block.span.part(box.end(), len(block.text)) if box else block.span
        text = block.text[box.end() :] if box else block.text
        passage = Passage(unescape(text), span, block.end, block.kind == "item")
        if self.part in _VALUES:
            self._value(self.part, Slot("text", span, text))
            self.part = self.part if self.part == "depends_on" and block.kind == "item" else "other"
        elif self.part == "criteria" or (box and self.part == "description"):
            self._criterion(passage, block)
        elif self.part == "description":
            if self._is_in_criterion(block):
                self._criterion(passage, block)
            else:
                self._describe(Passage(passage.text, span, block.line, passage.is_item))
        elif self.part == "note":
            self.story.notes.append(passage)

    def _is_in_criterion(self, block: Block) -> bool:
        return bool(self.story.criteria) and block.line <= self.story.criteria[-1].end

    def _describe(self, passage: Passage) -> None:
        """With the blank lines above it, unless it is the first below the headline."""
        told, line = self.story.description, passage.span.line
        if told and told[-1].span.line > self.story.span.line:
            while not self.source.spaced[line - 2].strip(" \t>"):
                line -= 1
        blanks = passage.span.line - line
        told.append(passage._replace(text="\n" * blanks + passage.text) if blanks else passage)

    def _code(self, block: Block) -> Passage:
        """As it stands, less the indent of what it stands in."""
        first, *rest = self.source.lines[block.line - 1 : block.end]
        fence = re.search("[`~]", first) if block.kind == "fence" else None
        indent = fence.start() if fence else min(self.story.span.start, block.span.start) if self.depth else 0
        lines = [first[indent:], *(line[:indent].lstrip(" \t>") + line[indent:] for line in rest)]
        return Passage("\n".join(lines), block.span._replace(start=indent), block.end, is_code=True)

    def _criterion(self, passage: Passage, block: Block) -> None:
        last = self.story.criteria[-1] if self.story.criteria else None
        if last and (block.line <= last.end or (not block.opens and block.line == last.end + 1)):
            self.story.criteria[-1] = last._replace(text=f"{last.text} {passage.text}", end=max(last.end, block.end))
        elif last and last.is_item and not passage.is_item:
            self.part = "other"
        else:
            self.story.criteria.append(passage)

    def _table(self, table: Table) -> None:
        for name, row, column in self._labelled_cells(table):
            role = self.lexicon.role(plain(name).rstrip(":"))
            if role in _VALUES and not (row is table.header and self.lexicon.role(row.cells[column])):
                self._value(role, Slot("cell", table.span(row, column), row.cells[column]))
            elif self.lexicon.team_role(plain(name)) and row is not table.header:
                self.story.others.setdefault(plain(name), Slot("cell", table.span(row, column), row.cells[column]))
            elif role in ("description", "story") and row is not table.header:
                self.story.description.append(Passage(unescape(row.cells[column]), table.span(row, column), row.line))

    def _labelled_cells(self, table: Table) -> list[tuple[str, Row, int]]:
        """Fields as a small table: one to a row, or one to a column. A table of tasks has none."""
        roles = [self.lexicon.role(plain(cell)) for cell in table.header.cells]
        has_header_of_fields = any(role in _VALUES for role in roles[1:])
        if not has_header_of_fields or (table.width == 2 and len(table.rows) != 1):
            return [(row.cells[0], row, 1) for row in (table.header, *table.rows) if len(row.cells) == 2]
        lists_epics = "epic" in roles[:2] and not self.story.id
        if len(table.rows) != 1 or (roles[0] == "title" and self.story.id) or lists_epics:
            return []
        row = table.rows[0]
        return [(name, row, column) for column, name in enumerate(table.header.cells[: len(row.cells)])]


def _gives_way(held: Slot, role: str) -> bool:
    """A field outranks a tag in the headline, and an id field the headline's ordinal."""
    return held.text.isdigit() and held.kind == "text" if role == "id" else held.kind == "tag" and role != "depends_on"


def closes_a_group(block: Block, lexicon: Lexicon) -> bool:
    """Whether it is a rule, or a line such as "Total: 8 points"."""
    label, _, value = block.text.partition(":")
    states_a_number = block.kind == "text" and not block.level and re.search(r"\d", value) is not None
    return block.kind == "rule" or (states_a_number and lexicon.has_term(label[:60], "total"))

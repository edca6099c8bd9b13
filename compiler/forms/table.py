"""Stories as the rows of a table."""

import re
from collections.abc import Iterator

from compiler.forms.candidate import Grade, ResolvedStory
from compiler.markdown.blocks import Block
from compiler.markdown.inline import mask, plain, unescape, unwrap
from compiler.markdown.tables import Row
from compiler.syntax.columns import Columns
from compiler.syntax.headline import read_headline
from compiler.syntax.outline import Section
from compiler.syntax.slots import Passage, Slot
from compiler.words.lexicon import Lexicon, without_asides
from grammar.ids import ANY_ID
from grammar.model import Span

BREAK = re.compile(r"(?<!\\)<br ?/?>", re.IGNORECASE)
_WORDS_BEFORE_ID = re.compile(r"([^\W\d]{2,12}(?: [^\W\d]{1,12})?):? (?=[A-Za-z#_.-]{0,12}\d)")
_BULLET = re.compile(r"(?:^|\s)[•◦]\s*|^\s*(?:[-*]|\d+[.)])\s+(?:\[.\]\s+)?")


def read_rows(columns: Columns, section: Section, lexicon: Lexicon) -> Iterator[ResolvedStory]:
    """An entry for each row that is not a total, a repeated header or the name of a group."""
    if not {"id", "title"} & columns.of.keys():
        return
    grade, why = _grade(columns, lexicon)
    group = section
    for row in columns.table.rows:
        if opener := _group_opener(columns, row, lexicon):
            group = section.open_child(opener, lexicon)
        elif _may_be_story(columns, row, lexicon):
            entry = _read_row(columns, row, group, lexicon)
            entry.grade, entry.why = grade, why
            yield entry
        if group is not section:
            group.end = row.line


def cell_text(text: str) -> str:
    return unescape(text.replace("\\|", "|"))


def is_total_row(columns: Columns, row: Row, lexicon: Lexicon) -> bool:
    first = next((cell for cell in row.cells if cell), "")
    if len(first) > 60 or ("id" in columns.of and ANY_ID.fullmatch(first)) or not lexicon.has_term(first, "total"):
        return False
    if "id" in columns.of:
        return not ANY_ID.fullmatch(plain(first))
    return first.startswith("**") or lexicon.is_term(without_asides(first), "total")


def _grade(columns: Columns, lexicon: Lexicon) -> tuple[Grade, str]:
    of = columns.of
    facts = [role for role in ("id", "points", "status", "tick", "priority") if role in of]
    why = "a row of a table with " + ", ".join(["a title", *facts]).replace("tick", "status")
    subject = next((role for column, role in enumerate(columns.roles) if column != of.get("id")), None)
    if columns.lists_epics:
        return Grade.NONE, "a row of a table of epics"
    if "title" not in of:
        return Grade.NONE, "its table has no column for a title"
    if subject == "aside" or ("id" not in of and _is_scale(columns)):
        return Grade.NONE, f"its table is about something else ({', '.join(columns.names[:2])})"
    if "id" in of and columns.mostly(of["title"], _is_only_ids):
        return Grade.NONE, "its table links ids to other ids"
    if "id" not in of and _is_roll_up(columns, lexicon):
        return Grade.NONE, "its table sums up groups of stories"
    has_values = bool(set(facts) - {"id"}) or "estimate" in columns.roles or columns.says_story or "criteria" in of
    if _has_real_ids(columns):
        return (Grade.SURE if has_values else Grade.FAINT), why
    if columns.says_story and "points" in of:
        return Grade.SURE, why
    return (Grade.LIKELY if has_values else Grade.BARE), why


def _is_only_ids(cell: str) -> bool:
    return bool(ANY_ID.match(cell.lstrip("*_`["))) and not re.search(r"\w", ANY_ID.sub("", plain(cell)))


def _has_real_ids(columns: Columns) -> bool:
    """Any table may number its rows, so bare numbers are ids only beside what stories have."""
    if "id" not in columns.of:
        return False
    has_story_values = columns.says_story or "points" in columns.of or "status" in columns.of
    return has_story_values or not columns.mostly(columns.of["id"], str.isdigit)


def _is_scale(columns: Columns) -> bool:
    """A table that says what each estimate or status means."""
    return columns.roles[0] in ("points", "estimate", "status") and columns.roles[columns.of["title"]] == "description"


def _is_roll_up(columns: Columns, lexicon: Lexicon) -> bool:
    """Sprints, priorities and statuses each have one row in a roll-up, and many in a table of stories."""
    first, title = columns.table.column(0), columns.of["title"]
    if columns.mostly(title, lambda cell: plain(cell).isdigit()):
        return True
    leads_with_group = columns.roles[0] in ("priority", "status") or lexicon.has_term(columns.names[0], "phase")
    is_plural = columns.names[title].lower().endswith("s") or columns.roles[title] == "description"
    return leads_with_group and is_plural and len(set(first)) == len(first)


def _group_opener(columns: Columns, row: Row, lexicon: Lexicon) -> Block | None:
    """A row that names an epic: one bold cell, or an epic's id where a story's would be."""
    first = next((column for column, cell in enumerate(row.cells) if cell), None)
    if first is None or columns.lists_epics:
        return None
    text = row.cells[first]
    if not (text[0] in "*_Ee" or len(row.cells) == 1 or not text.isascii()) or is_total_row(columns, row, lexicon):
        return None
    span = columns.table.span(row, first)
    filled = [column for column, cell in enumerate(row.cells) if not lexicon.is_nothing(cell)]
    headline = read_headline(text, span, lexicon)
    names_epic = first != columns.of.get("epic") and (headline.word == "epic" or lexicon.is_epic_id(headline.id or ""))
    alone = len(filled) == 1 and (text.startswith(("**", "__")) or len(row.cells) == 1 < columns.table.width - 1)
    if names_epic and not headline.title and len(filled) > 1:
        if columns.mostly(first, lambda cell: lexicon.is_epic_id(plain(cell))):
            return None
        span = span._replace(end=columns.table.span(row, filled[1]).end)
    elif not names_epic and (not alone or (headline.is_prefixed and not headline.word)):
        return None
    return Block("text", span, columns.table.source.text(span), row.line, table=columns.table)


def _may_be_story(columns: Columns, row: Row, lexicon: Lexicon) -> bool:
    named = [row.cells[c] for role in ("id", "title") if (c := columns.of.get(role, len(row.cells))) < len(row.cells)]
    if not any(cell.strip("-: .…") for cell in named) or row.cells == columns.table.header.cells:
        return False
    return not is_total_row(columns, row, lexicon)


def _read_row(columns: Columns, row: Row, section: Section, lexicon: Lexicon) -> ResolvedStory:
    table = columns.table
    whole = Span(table.source.name, row.line, max(row.edges[0], 0), row.edges[-1] + 1)
    entry = ResolvedStory("table", whole, row.line, section, table, columns=columns, row=row)
    cells = row.cells + [""] * (table.width - len(row.cells))
    slots = [_slot(text, table.span(row, column)) for column, text in enumerate(cells)]
    entry.slots = {role: slots[column] for role, column in columns.of.items()}
    if table.width > len(columns.of):
        used = columns.of.values()
        entry.fields = {name: slots[column] for column, name in enumerate(columns.names) if column not in used}
    if "~~" in table.source.readable[row.line - 1] and _is_struck(entry.slots, cells, columns):
        entry.slots["strike"] = Slot("text", whole, "")
    _read_name(entry, lexicon)
    for role, passages in (("description", entry.description), ("criteria", entry.criteria), ("note", entry.notes)):
        if slot := entry.slots.get(role):
            passages += _passages(slot, split_bullets=role == "criteria")
    entry.waits += [slot for slot in entry.fields.values() if _says_it_waits(slot.text, lexicon)]
    if "depends_on" in entry.slots:
        entry.waits.append(entry.slots["depends_on"])
    return entry


def _says_it_waits(cell: str, lexicon: Lexicon) -> bool:
    """Whether a column of free text says "Blocked by US-3", unlike "Needs 3 reviewers"."""
    opening = _WORDS_BEFORE_ID.match(cell)
    if opening is None or lexicon.role(opening[1]) != "depends_on":
        return False
    return not any(name.isdigit() for name in ANY_ID.findall(cell))


def _is_struck(slots: dict[str, Slot], cells: list[str], columns: Columns) -> bool:
    """Whether the whole of the id or the title is struck through."""
    names = [role for role in ("id", "title") if role in columns.of]
    return any(cells[columns.of[role]].startswith(("~~", "**~~")) and "~~" not in slots[role].text for role in names)


def _slot(text: str, span: Span) -> Slot:
    if text[:1] in ("*", "_", "~", "[") and (inner := unwrap(text)) != (0, len(text)):
        return Slot("cell", span.part(*inner), text[inner[0] : inner[1]], span)
    return Slot("cell", span, text, span)


def _read_name(entry: ResolvedStory, lexicon: Lexicon) -> None:
    """The id and the title, which may share a cell."""
    slots = entry.slots
    if "title" in slots:
        entry.title = cell_text(slots["title"].text)
    if "id" in slots and ANY_ID.fullmatch(slots["id"].text):
        entry.id = slots["id"].text
        return
    slot = slots.get("id") or slots["title"]
    headline = read_headline(slot.text, slot.span, lexicon)
    if headline.id and ("id" in slots or (headline.firm and headline.word in (None, "story"))):
        entry.id = headline.id
        if "id" not in slots or not entry.title:
            start = headline.slots["title"].span.start - slot.span.start
            slots["title"] = Slot("cell", slot.span.part(start, len(slot.text)), slot.text[start:], slot.outer)
            entry.title = cell_text(slot.text[start:])
        slots["id"] = Slot("cell", headline.slots["id"].span, headline.id, slot.outer)
        if (mark := headline.slots.get("status")) and mark.span.start < slots["id"].span.start:
            slots.setdefault("status", mark)
    elif "id" in slots and not lexicon.is_nothing(slot.text):
        # One word may be an id without a number. More, or one in brackets, only hold its place.
        found = ANY_ID.search(mask(slot.text)) or re.fullmatch(r"[^\s(<]+", plain(slot.text))
        entry.id = found[0] if found else None


def _passages(slot: Slot, split_bullets: bool) -> Iterator[Passage]:
    for line in BREAK.split(slot.text):
        for text in _BULLET.split(line) if split_bullets else [line]:
            if text.strip(" -–—"):
                yield Passage(cell_text(text.strip()), slot.span, slot.span.line)

"""Stories as the rows of a table."""

import re
from collections.abc import Iterator, Mapping, Sequence

from compiler.forms.candidate import Candidate, Form, reader
from compiler.forms.values import Gathered
from compiler.markdown.inline import cell_text, mask, plain, unwrap
from compiler.markdown.tables import Row, Table
from compiler.syntax.columns import Columns, is_total_row
from compiler.syntax.headline import read_headline
from compiler.syntax.outline import Section
from compiler.syntax.slots import Passage, Slot
from compiler.words.lexicon import Lexicon
from grammar.fields import Kind, roles_of
from grammar.ids import ANY_ID
from grammar.model import Span
from grammar.words.literals import without_literals
from grammar.words.vocabulary import fold

_BREAK = re.compile(r"(?<!\\)<br ?/?>", re.IGNORECASE)
_WORDS_BEFORE_ID = re.compile(r"([^\W\d]{2,12}(?: [^\W\d]{1,12})?):? (?=[A-Za-z#_.-]{0,12}\d)")
REMARK = re.compile(r" ?<!-- ([^:<>]{1,30}): (.*?) -->")  # A value that has no column.
REMARKED_ROLES = roles_of(Kind.STATUS, Kind.POINTS, Kind.TEXT, Kind.REFERENCES, Kind.PROSE)
_BULLET = re.compile(r"(?:^|\s)[•◦]\s*|^\s*(?:[-*]|\d+[.)])\s+(?:\[.\]\s+)?")


@reader
class TableReader(Form):
    name = "table"
    plural = "rows"

    def read(self, section: Section, columns: Mapping[Table, Columns], lexicon: Lexicon) -> Iterator[Candidate]:
        """A candidate for each row that is not a total, a repeated header or the name of a group."""
        tables = [columns[block.table] for block in section.blocks if block.table]
        groups = {child.line: child for child in section.children if child.is_inside_block} if tables else {}
        for each in (each for each in tables if each.names_its_rows):
            objection, home = _objection(each, lexicon), section
            for row in each.table.rows:
                if row.line in groups:
                    home = groups[row.line]
                elif _may_be_story(each, row, lexicon):
                    yield _read_row(each, row, lexicon).candidate(self, home, each.table, objection, lexicon)

    def shape(self, candidate: Candidate) -> tuple[str, ...]:
        assert candidate.columns
        return (f"titled-{'-'.join(fold(candidate.header[candidate.columns.of.get('title', 0)]))}",)

    def goes_by(self, stem: str, stories: Sequence[Candidate]) -> bool:
        return any(stem in name.casefold() for name in stories[0].header)


def _objection(columns: Columns, lexicon: Lexicon) -> str:
    of = columns.of
    subject = next((role for column, role in enumerate(columns.roles) if column != of.get("id")), None)
    if columns.lists_epics:
        return "a row of a table of epics"
    if "title" not in of:
        return "its table has no column for a title"
    if subject == "aside" or ("id" not in of and _is_scale(columns)):
        return f"its table is about something else ({', '.join(columns.names[:2])})"
    if "id" in of and columns.mostly(of["title"], _is_only_ids):
        return "its table links ids to other ids"
    return "its table sums up groups of stories" if "id" not in of and _is_roll_up(columns, lexicon) else ""


def _is_only_ids(cell: str) -> bool:
    return bool(ANY_ID.match(cell.lstrip("*_`["))) and not re.search(r"\w", ANY_ID.sub("", plain(cell)))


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


def _may_be_story(columns: Columns, row: Row, lexicon: Lexicon) -> bool:
    named = [row.cells[c] for role in ("id", "title") if (c := columns.of.get(role, len(row.cells))) < len(row.cells)]
    if not any(cell.strip("-: .…") for cell in named) or row.cells == columns.table.header.cells:
        return False
    return not is_total_row(columns, row, lexicon)


def _read_row(columns: Columns, row: Row, lexicon: Lexicon) -> Gathered:
    table = columns.table
    whole = Span(table.source.name, row.line, max(row.edges[0], 0), row.edges[-1] + 1)
    cells = row.cells + [""] * (table.width - len(row.cells))
    by_column = [_slot(text, table.span(row, column)) for column, text in enumerate(cells)]
    slots = {role: by_column[column] for role, column in columns.of.items()}
    if "<!--" in (line := table.source.spaced[row.line - 1]):
        slots = dict(_remarks(line, whole, lexicon)) | slots
    found = Gathered(whole, row.line, slots=slots, columns=columns, row=row)
    if table.width > len(columns.of):
        used = columns.of.values()
        found.others = {name: by_column[column] for column, name in enumerate(columns.names) if column not in used}
        found.waits += [slot for slot in found.others.values() if _says_it_waits(slot.text, lexicon)]
    if "~~" in table.source.readable[row.line - 1] and _is_struck(slots, cells, columns):
        slots["strike"] = Slot("text", whole, "")
    _read_name(found, lexicon)
    for role, passages in (("description", found.description), ("criteria", found.criteria), ("note", found.notes)):
        if slot := slots.get(role):
            passages += _passages(slot, role)
    if "depends_on" in slots:
        found.waits.append(slots["depends_on"])
    return found


def _remarks(line: str, row: Span, lexicon: Lexicon) -> Iterator[tuple[str, Slot]]:
    """The values that a row brought along from a table with more columns."""
    for remark in REMARK.finditer(line):
        if (role := lexicon.role(remark[1])) in REMARKED_ROLES:
            yield role, Slot("cell", Span(row.file, row.line, *remark.span(2)), remark[2])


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


def _read_name(found: Gathered, lexicon: Lexicon) -> None:
    """The id and the title, which may share a cell."""
    slots = found.slots
    if "title" in slots:
        found.title = cell_text(slots["title"].text)
    if "id" in slots and ANY_ID.fullmatch(slots["id"].text):
        found.id = slots["id"].text
        return
    slot = slots.get("id") or slots["title"]
    headline = read_headline(slot.text, slot.span, lexicon)
    if headline.id and ("id" in slots or (headline.firm and headline.word in (None, "story"))):
        found.id = headline.id
        if "id" not in slots or not found.title:
            start = headline.slots["title"].span.start - slot.span.start
            slots["title"] = Slot("cell", slot.span.part(start, len(slot.text)), slot.text[start:], slot.outer)
            found.title = cell_text(slot.text[start:])
        slots["id"] = Slot("cell", headline.slots["id"].span, headline.id, slot.outer)
        if (mark := headline.slots.get("status")) and mark.span.start < slots["id"].span.start:
            slots.setdefault("status", mark)
    elif "id" in slots and not lexicon.is_nothing(slot.text):
        # One word may be an id without a number. More, or one in brackets, only hold its place.
        name = ANY_ID.search(without_literals(mask(slot.text))) or re.fullmatch(r"[^\s(<]+", plain(slot.text))
        found.id = name[0] if name else None


def _passages(slot: Slot, role: str) -> Iterator[Passage]:
    """A description keeps the blank lines between its paragraphs."""
    gap = None
    for line in _BREAK.split(slot.text):
        for text in _BULLET.split(line) if role == "criteria" else [line]:
            if text.strip(" -–—"):
                yield Passage((gap or "") + cell_text(text.strip()), slot.span, slot.span.line)
                gap = ""
            elif role == "description" and gap is not None and not text.strip():
                gap += "\n"

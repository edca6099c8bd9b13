"""New epics, their notes, and their order."""

from collections.abc import Iterator
from dataclasses import replace

from compiler.epics import Group
from compiler.outline import Section
from compiler.slots import Slot
from grammar.errors import RefusedError
from writer import escape
from writer.draft import EpicDraft
from writer.headlines import clone_headline
from writer.pen import Pen
from writer.sheet import GAP, Line, Rank
from writer.sites import Site, Sites, end_of_own_text


def nearest_existing(epic: EpicDraft) -> Group | None:
    while not epic.origin and epic.after:
        epic = epic.after
    return epic.origin


def open_epic(epic: EpicDraft, sites: Sites, pen: Pen) -> tuple[Site, list[Line]]:
    """Where a new epic goes, and the lines that open it. An epic that is only a column's value has none."""
    model = nearest_existing(epic)
    template = sites.neighbour(model)
    home = model.home if model else None
    if model and (not home or (not home.stories and model.stories)):
        return sites.at_end(model, None, None), []
    if not (home and home.opener):
        return _first_epic(epic, sites, pen)
    file, opener = home.source.name, home.opener
    if opener.table:
        columns = pen.backlog.documents[file].columns[opener.table]
        name = _named_like(epic, home, pen)[
            opener.span.start : opener.span.end - len(home.source.lines[opener.line - 1]) or None
        ]
        cells = [escape.cell(name), *[""] * (columns.table.width - 1)]
        if "|" in opener.text:
            cells[:2] = [epic.id, escape.cell(pen.inline(epic.title))]
        return Site(file, home.end, template, columns, home), [Line(pen.sheet.padding(opener.table).row(cells), epic)]
    site = Site.fresh(
        file, _end_of_epic(home, pen), template, home.parent, opener.level + 1 if opener.kind == "heading" else 0
    )
    first = Line(_named_like(epic, home, pen), epic)
    if opener.kind == "item":
        return replace(site, is_new=False), [first]
    rule = _rule_after(home)
    underline = [Line(home.source.lines[opener.line])] if opener.end > opener.line else []
    return site, [GAP, *([Line(rule), GAP] if rule else []), first, *underline, GAP]


def _first_epic(epic: EpicDraft, sites: Sites, pen: Pen) -> tuple[Site, list[Line]]:
    template = sites.neighbour(None)
    document = pen.backlog.documents[template.span.file] if template else next(iter(pen.backlog.documents.values()))
    holder = template.section if template else document.root
    level = holder.opener.level if holder.opener and holder.role != "title" and holder.opener.kind == "heading" else 2
    after = (
        _end_of_epic(holder, pen)
        if holder.role != "title" or not template
        else max(template.end, end_of_own_text(holder))
    )
    word = "" if pen.backlog.lexicon.is_epic_id(epic.id) else "Epic "
    heading = Line(f"{'#' * level} {word}{epic.id} — {pen.inline(epic.title)}", epic)
    site = Site.fresh(document.source.name, after or len(document.source.lines), template, None, level + 1)
    return site, [GAP, heading, GAP]


def _named_like(epic: EpicDraft, home: Section, pen: Pen) -> str:
    """The neighbour's heading with another name. Its figures stay, to be worked out anew."""
    assert home.opener
    figures = [tally.span for tally in pen.backlog.tallies if tally.span[:2] == home.opener.span[:2]]

    def tag(role: str, slot: Slot) -> str | None:
        if role == "priority":
            return epic.priority if len(epic.priority or "") > 1 else None
        return slot.text if any(slot.span.start <= figure.start < slot.span.end for figure in figures) else None

    identifier = epic.id if epic.id != epic.title else None
    if identifier and home.role == "epic" and not home.headline.word and not pen.backlog.lexicon.is_epic_id(identifier):
        identifier = f"Epic {identifier}"
    line = home.source.spaced[home.opener.line - 1]
    return clone_headline(line, home.headline, identifier, pen.inline(epic.title), tag)[0]


def _end_of_epic(section: Section, pen: Pen) -> int:
    """The epic's last line, not counting a total of the whole backlog that happens to close it."""
    blocks = [
        block for part in section.walk() for block in (part.opener, *part.blocks) if block and block.kind != "rule"
    ]
    grand = {
        tally.span.line
        for tally in pen.backlog.tallies
        if tally.span.file == section.source.name
        and tally.span.line > section.line
        and "sub" not in tally.claim.quantity.label.casefold()
        and any(
            reading.scope == "the backlog" and (value == tally.stated or reading == tally.reading)
            for reading, value in tally.values.items()
        )
    }
    return next(
        (
            max(block.end for block in blocks[:n])
            for n, block in enumerate(blocks)
            if n
            and block.line in grand
            and block.kind == "text"
            and (not section.stories or block.line > section.stories[-1].end)
        ),
        section.end,
    )


def _rule_after(section: Section) -> str | None:
    """The `---` between epics, if the file has them."""
    siblings = [child for child in section.parent.children if child.role == section.role] if section.parent else []
    blocks = [block for part in siblings[0].walk() for block in part.blocks] if len(siblings) > 1 else []
    return section.source.lines[blocks[-1].line - 1] if blocks and blocks[-1].kind == "rule" else None


def note_lines(notes: list[str], pen: Pen) -> Iterator[Line]:
    for note in notes:
        yield from (GAP, Line(f"**{pen.style.word('field.note')}:** {pen.inline(note)}"), GAP)


def add_epic_notes(group: Group, notes: list[str], pen: Pen) -> None:
    home = group.home
    if not home or not home.opener or home.opener.kind != "heading":
        raise RefusedError(
            f"epic {group.id} has no heading to put a note under", hint="add the note to one of its stories"
        )
    pen.sheet.insert(home.source.name, end_of_own_text(home), note_lines(notes, pen), Rank.BELOW)


def reorder(order: list[EpicDraft], pen: Pen) -> None:
    """Permute the rows of the summary, or without one the epics themselves."""
    groups = [epic.origin for epic in order if epic.origin]
    if summary := pen.backlog.summary:
        rows = {group: row for row, group in summary.rows.items()}
        if missing := [group.id for group in groups if group not in rows and group.stories]:
            raise RefusedError(
                f"epic {missing[0]} is missing from the summary", hint="add it first: backlogc lint --fix"
            )
        ranges = [
            (summary.columns.table.source.name, rows[group].line, rows[group].line) for group in groups if group in rows
        ]
    else:
        homes = [group.home for group in groups if group.home]
        if len(homes) < len(groups) or len({home.parent for home in homes}) > 1:
            hint = "add a table that lists the epics; its order is the build order"
            raise RefusedError("these epics are not sections side by side, so they cannot change places", hint=hint)
        ranges = [(home.source.name, home.line, _end_of_epic(home, pen)) for home in homes]
    contents = [pen.sheet.take(*each) for each in ranges]
    for (file, _, last), lines in zip(sorted(ranges), contents, strict=True):
        pen.sheet.insert(file, last, lines, Rank.EPIC)

"""Writing the longer texts of a story: its description, criteria and notes."""

import re

from compiler.entries import Entry
from compiler.slots import Passage, Slot
from grammar.model import Story
from writer.headlines import child_indent, line_prefix, new_criteria, new_note, next_marker, own_fields
from writer.pen import Pen, no_place
from writer.sheet import GAP, Line, Rank


def end_of_headline(entry: Entry) -> int:
    """The last line of a heading with its underline, or of an item's wrapped text."""
    source, line = entry.section.source, entry.span.line
    if entry.form == "heading":
        return line + (line < entry.end and bool(re.fullmatch(r"=+|-+", source.lines[line].strip())))
    wrapped = {passage.span.line for passage in entry.description if not passage.is_item}
    while line + 1 in wrapped:
        line += 1
    return line


def edit_description(entry: Entry, now: Story, pen: Pen) -> None:
    lines, file = (now.description or "").splitlines(), entry.span.file
    if entry.form == "table":
        if "description" not in entry.slots:
            raise no_place(entry.name, "description", file)
        pen.put(entry.slots["description"], "<br>".join(map(pen.inline, lines)))
        return
    kept = entry.description[0] if entry.description and lines else None
    for passage in (passage for passage in entry.description if passage is not kept):
        _delete(passage, entry, pen)
    if kept:
        pen.sheet.replace(kept.span, pen.line(lines.pop(0)))
        is_own_line = kept.span.line > entry.span.line
        prefix = (
            re.sub(r"[^>\s]", " ", line_prefix(pen.sheet.raw(file, kept.span.line)))
            if is_own_line
            else child_indent(entry)
        )
        pen.sheet.insert(file, kept.span.line, [prefix + pen.line(line) for line in lines])
    elif lines and entry.form == "heading":
        pen.sheet.insert(
            file, _end_of_leading_fields(entry), [GAP, *(Line(pen.line(line)) for line in lines), GAP], Rank.FIRST
        )
    else:
        pen.sheet.insert(file, entry.span.line, [child_indent(entry) + pen.line(line) for line in lines], Rank.FIRST)


def _delete(passage: Passage, entry: Entry, pen: Pen) -> None:
    span = passage.span
    if span.line == entry.span.line:
        start = len(pen.sheet.raw(span.file, span.line)[: span.start].rstrip(" :-–—"))
        pen.sheet.replace(span._replace(start=start), "")
    else:
        pen.sheet.delete(span.file, span.line)


def _end_of_leading_fields(entry: Entry) -> int:
    source, line = entry.section.source, end_of_headline(entry)
    for field in own_fields(entry):
        if all(source.is_blank(between) for between in range(line + 1, field.span.line)):
            line = field.span.line
    return line


def add_criteria(entry: Entry, now: Story, criteria: list[str], pen: Pen) -> None:
    if not criteria:
        return
    last, slot = entry.criteria[-1] if entry.criteria else None, entry.slots.get("criteria")
    if last and (last.is_item or (entry.form != "table" and slot and last.span.line > slot.span.line)):
        raw = pen.sheet.raw(last.span.file, last.span.line)
        marker = re.sub(r"\[.\]", "[ ]", raw[: last.span.start])
        lines = [Line(next_marker(marker + pen.line(text), n)) for n, text in enumerate(criteria, 1)]
        pen.sheet.insert(
            last.span.file, last.end, lines if last.is_item else [each for line in lines for each in (GAP, line)]
        )
    elif entry.form == "table" and slot:
        _append_to_cell(slot, [pen.line(text) for text in criteria], pen)
    elif entry.form == "table":
        add_annex(entry, "criteria", now, criteria, pen)
    elif slot:
        after = last.end if last else slot.span.line
        pen.sheet.insert(
            entry.span.file,
            after,
            [*new_criteria(criteria, entry, pen, with_label=False), *[GAP] * (entry.form == "heading")],
        )
    else:
        lines = new_criteria(criteria, entry, pen)
        if (
            entry.form == "checklist"
            and entry.end > end_of_headline(entry)
            and not (entry.description or own_fields(entry) or entry.notes)
        ):
            pen.sheet.insert(entry.span.file, end_of_headline(entry), lines)
        else:
            pen.sheet.insert(entry.span.file, entry.end, lines)


def add_notes(entry: Entry, now: Story, notes: list[str], pen: Pen) -> None:
    if not notes:
        return
    if entry.form != "table":
        pen.sheet.insert(
            entry.span.file, entry.end, [line for note in notes for line in new_note(note, entry, pen)], Rank.LAST
        )
    elif "note" in entry.slots:
        _append_to_cell(entry.slots["note"], [pen.inline(note) for note in notes], pen)
    else:
        add_annex(entry, "note", now, notes, pen)


def _append_to_cell(slot: Slot, texts: list[str], pen: Pen) -> None:
    if slot.text.strip(" -–—"):
        end = (slot.outer or slot.span).end
        bullet = "• " * slot.text.startswith("•")
        pen.put(
            Slot("cell", slot.span._replace(start=end, end=end), ""), "".join(f"<br>{bullet}{text}" for text in texts)
        )
    else:
        pen.put(slot, "<br>".join(texts))


def add_annex(entry: Entry, role: str, story: Story, texts: list[str], pen: Pen) -> None:
    """A row has no room for a list, so it goes under the table, with the story's id in its label."""
    assert entry.columns
    table = entry.columns.table
    after = max([table.rows[-1].line, *(annex.end for annex in entry.annexes if annex.span.file == entry.span.file)])
    pen.sheet.insert(entry.span.file, after, annex_lines(role, story, texts, entry.span.file, pen), Rank.BELOW)


def annex_lines(role: str, story: Story, texts: list[str], file: str, pen: Pen) -> list[Line]:
    if texts and not story.id:
        raise no_place(story.name, "id", file)
    label = f"**{pen.style.word(f'field.{role}')} ({story.id}):**"
    if role == "note":
        return [line for text in texts for line in (GAP, Line(f"{label} {pen.inline(text)}"), GAP)]
    return [GAP, Line(label), GAP, *(Line(f"- {pen.line(text)}") for text in texts), GAP] if texts else []

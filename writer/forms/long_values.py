"""Writing the longer texts of a story: its description, criteria and notes."""

import re
from collections.abc import Sequence

from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.slots import Passage, Slot
from grammar.model import Story
from writer.forms.clone_headline import start_of_remark
from writer.forms.tags_and_fields import labelled, own_fields
from writer.style.context import RenderContext, no_place
from writer.text.edit_buffer import GAP, Line, Rank
from writer.text.line_prefixes import (
    blanked,
    child_bullet,
    child_indent,
    counted_on,
    line_prefix,
    restarted,
    underline,
    unticked,
)


def end_of_headline(entry: ResolvedStory) -> int:
    """The last line of a heading with its underline, or of an item's wrapped text."""
    line = entry.span.line
    if entry.form == "heading":
        return line + 1 if underline(entry) else line
    wrapped = {passage.span.line for passage in entry.description if not passage.is_item}
    while line + 1 in wrapped:
        line += 1
    return line


def edit_description(entry: ResolvedStory, now: Story, context: RenderContext) -> None:
    lines = (now.description or "").splitlines()
    if entry.form == "table":
        if "description" not in entry.slots:
            raise no_place(entry.name, "description", entry.span.file)
        context.put(entry.slots["description"], "<br>".join(map(context.inline, lines)))
        return
    for passage in entry.description[1:] if lines else entry.description:
        _delete(passage, entry, context)
    if lines and entry.description:
        _overwrite(entry.description[0], lines, entry, context)
    elif lines and entry.form == "heading":
        paragraph = [GAP, *(Line(context.line(line)) for line in lines), GAP]
        context.buffer.insert(entry.span.file, _end_of_leading_fields(entry), paragraph, Rank.FIRST)
    else:
        wrapped = [child_indent(entry) + context.line(line) for line in lines]
        context.buffer.insert(entry.span.file, entry.span.line, wrapped, Rank.FIRST)


def _overwrite(passage: Passage, lines: list[str], entry: ResolvedStory, context: RenderContext) -> None:
    span = passage.span
    indent = child_indent(entry) if span.line == entry.span.line else blanked(line_prefix(context.line_at(span)))
    context.buffer.replace(span, context.line(lines[0]))
    context.buffer.insert(span.file, span.line, [indent + context.line(line) for line in lines[1:]], Rank.FIRST)


def _delete(passage: Passage, entry: ResolvedStory, context: RenderContext) -> None:
    span = passage.span
    if span.line == entry.span.line:
        context.buffer.replace(span._replace(start=start_of_remark(context.line_at(span), span)), "")
    else:
        context.buffer.delete(span.file, span.line)


def _end_of_leading_fields(entry: ResolvedStory) -> int:
    source, line = entry.section.source, end_of_headline(entry)
    for field in own_fields(entry):
        if all(source.is_blank(between) for between in range(line + 1, field.span.line)):
            line = field.span.line
    return line


def add_criteria(entry: ResolvedStory, now: Story, criteria: Sequence[str], context: RenderContext) -> None:
    label, last = entry.slots.get("criteria"), next(reversed(entry.criteria), None)
    if last and _stands_on_its_own_line(last, entry):
        _continue_list(last, criteria, context)
    elif entry.form == "table" and label:
        _append_to_cell(label, [context.line(text) for text in criteria], context)
    elif entry.form == "table":
        _add_annex(entry, "criteria", now, criteria, context)
    elif label:
        items = _criteria_items(criteria, entry, context)
        lines = [*items, GAP] if entry.form == "heading" else items
        context.buffer.insert(entry.span.file, last.end if last else label.span.line, lines)
    else:
        context.buffer.insert(entry.span.file, _place_of_first_criteria(entry), new_criteria(criteria, entry, context))


def _stands_on_its_own_line(criterion: Passage, entry: ResolvedStory) -> bool:
    label = entry.slots.get("criteria")
    is_below_label = entry.form != "table" and label is not None and criterion.span.line > label.span.line
    return criterion.is_item or is_below_label


def _continue_list(last: Passage, criteria: Sequence[str], context: RenderContext) -> None:
    marker = unticked(context.line_at(last.span)[: last.span.start])
    for steps, text in enumerate(criteria, 1):
        line = Line(counted_on(marker, steps) + context.line(text))
        context.buffer.insert(last.span.file, last.end, [line] if last.is_item else [GAP, line])


def _place_of_first_criteria(entry: ResolvedStory) -> int:
    """After the story's description and fields, and before its notes and sub-tasks."""
    if entry.form == "checklist":
        told = [*(passage.end for passage in entry.description), *(slot.span.line for slot in own_fields(entry))]
        return max([entry.span.line, *told])
    return entry.end


def new_criteria(criteria: Sequence[str], entry: ResolvedStory, context: RenderContext) -> list[Line]:
    """A first list of criteria. Under a heading it has the label that the other stories use."""
    items = _criteria_items(criteria, entry, context)
    if entry.form == "checklist":
        return items
    sample = context.style.sample_with_criteria(entry.form)
    label = context.line_at(sample.slots["criteria"].span) if sample and "criteria" in sample.slots else ""
    if not re.fullmatch(r"[#*]\D*|[^\W\d]\D*:\s*", label):
        label = labelled(context.style.word("field.criteria"), "", entry, context).rstrip()
    return [GAP, Line(label), *items]


def _criteria_items(criteria: Sequence[str], entry: ResolvedStory, context: RenderContext) -> list[Line]:
    sample = context.style.sample_with_criteria(entry.form)
    if entry.form == "checklist":
        # Without a label above it, only its box makes an item a criterion.
        return [Line(f"{child_bullet(entry)}[ ] {context.line(text)}") for text in criteria]
    marker, is_tight = "- [ ] ", False
    if sample:
        first = sample.criteria[0].span
        marker = restarted(unticked(context.line_at(first)[: first.start].lstrip()))
        is_tight = "criteria" in sample.slots and not context.is_blank_below(sample.slots["criteria"].span)
    items = [Line(counted_on(marker, steps) + context.line(text)) for steps, text in enumerate(criteria)]
    return items if is_tight else [GAP, *items]


def add_notes(entry: ResolvedStory, now: Story, notes: Sequence[str], context: RenderContext) -> None:
    if entry.form != "table":
        lines = [line for note in notes for line in new_note(note, entry, context)]
        context.buffer.insert(entry.span.file, entry.end, lines, Rank.LAST)
    elif "note" in entry.slots:
        _append_to_cell(entry.slots["note"], [context.inline(note) for note in notes], context)
    else:
        _add_annex(entry, "note", now, notes, context)


def new_note(note: str, entry: ResolvedStory, context: RenderContext) -> list[Line]:
    text = labelled(context.style.word("field.note"), context.inline(note), entry, context)
    return [Line(child_bullet(entry) + text)] if entry.form == "checklist" else [GAP, Line(text)]


def _append_to_cell(slot: Slot, texts: list[str], context: RenderContext) -> None:
    if not slot.text.strip(" -–—"):
        context.put(slot, "<br>".join(texts))
        return
    bullet = "• " if slot.text.startswith("•") else ""
    whole = slot.outer or slot.span
    context.put(Slot("cell", whole._replace(start=whole.end), ""), "".join(f"<br>{bullet}{text}" for text in texts))


def _add_annex(entry: ResolvedStory, role: str, story: Story, texts: Sequence[str], context: RenderContext) -> None:
    assert entry.columns
    file, end_of_table = entry.span.file, entry.columns.table.rows[-1].line
    after = max([end_of_table, *(annex.end for annex in entry.annexes if annex.span.file == file)])
    context.buffer.insert(file, after, annex_lines(role, story, texts, file, context), Rank.BELOW)


def annex_lines(role: str, story: Story, texts: Sequence[str], file: str, context: RenderContext) -> list[Line]:
    """A row has no room for a list, so it goes under the table, with the story's id in its label."""
    if not texts:
        return []
    if not story.id:
        raise no_place(story.name, "id", file)
    label = f"**{context.style.word(f'field.{role}')} ({story.id}):**"
    if role == "note":
        return [line for text in texts for line in (GAP, Line(f"{label} {context.inline(text)}"), GAP)]
    return [GAP, Line(label), GAP, *(Line(f"- {context.line(text)}") for text in texts), GAP]

"""New headings and list items, and the tags and fields that go with them."""

import re
from collections import defaultdict
from collections.abc import Callable

from compiler.entries import Entry
from compiler.headline import Headline
from compiler.slots import Slot
from grammar.model import Span, Status, Story
from writer.pen import Pen
from writer.sheet import GAP, Line, splice

SHORT_VALUES = ("status", "points", "priority", "depends_on", "epic")


def clone_headline(
    line: str, headline: Headline, identifier: str | None, title: str, tag: Callable[[str, Slot], str | None]
) -> tuple[str, set[str]]:
    """`line` with another id and title. `tag` gives each tag's new text, or `None` to drop it.

    Returns the line, and the roles of the tags that it kept.
    """
    slots = headline.slots
    kept: set[str] = set()
    edits = [(*slots["title"].span[2:], title if headline.id or not identifier else f"{identifier}: {title}")]
    if headline.id and identifier:
        edits.append((*slots["id"].span[2:], identifier))
        edits[0] = edits[0] if headline.title else (*slots["title"].span[2:], f": {title}")
    elif headline.id:
        opening = re.sub(r"[^*_]", "", line[slots["id"].span.end : slots["title"].span.start])
        start = len(line[: slots["id"].span.start].removesuffix(opening))
        edits.append((start, slots["title"].span.start, ""))
    if remark := slots.get("description"):
        edits.append((len(line[: remark.span.start].rstrip(" :-–—")), remark.span.end, ""))
    groups: dict[Span, list[tuple[str, Slot]]] = defaultdict(list)
    for role, slot in headline.tags:
        groups[slot.outer or slot.span].append((role, slot))
    for outer, tags in groups.items():
        new = [(role, slot, text) for role, slot in tags if (text := tag(role, slot)) is not None]
        is_whole = len(new) == len(tags)
        if new and (is_whole or not re.search(":", line[outer.start : outer.end])):
            kept.update(role for role, _, _ in new)
            joined = (tags[0][1].span.start, tags[-1][1].span.end, ", ".join(text for _, _, text in new))
            edits += [(*slot.span[2:], text) for _, slot, text in new] if is_whole else [joined]
        else:
            edits.append((outer.start, outer.end, ""))
    masked = splice(line, [(found.start(), found.end(), "\0" * len(found[0])) for found in _own_markup(line, headline)])
    return splice(masked, edits).replace("\0", ""), kept


def _own_markup(line: str, headline: Headline) -> list[re.Match[str]]:
    """A strike-through, a link, an anchor or a comment belongs to the old line alone."""
    struck = "|~~" if "strike" in headline.slots else ""
    return list(re.finditer(rf"\[(?=[^\[\]]*\]\()|\]\([^()]*\)|\s*<!--.*?-->{struck}", line))


def new_headed_story(story: Story, template: Entry, number: int, pen: Pen) -> list[Line]:
    """A heading or list item like `template`. `number` says how many places after it the story comes."""
    assert template.headline
    source = template.section.source

    def tag(role: str, slot: Slot) -> str | None:
        if role == "status" and (story.status in (None, Status.TODO) or "box" in template.slots):
            is_marked = template.status is Status.TODO and "box" not in template.slots
            return slot.text if is_marked else None
        is_same = role == "priority" and len(story.priority or "") == 1 and len(slot.text) > 1
        return pen.value(role, story, slot) if role in SHORT_VALUES and not is_same else None

    title = pen.line(story.title) if template.form == "checklist" and not template.id else pen.inline(story.title)
    first, written = clone_headline(source.spaced[template.span.line - 1], template.headline, story.id, title, tag)
    if box := template.slots.get("box"):
        status = (
            story.status if template.section.status is not story.status or story.status is Status.DONE else Status.TODO
        )
        first = splice(first, [(*box.span[2:], pen.style.box(status or Status.TODO))])
        written.add("status")
    fields = _cloned_fields(story, template, written, pen)
    for role in SHORT_VALUES:
        if role not in written and _needs_writing(role, story, template):
            if prefers_tag(template.form, role, pen):
                first = first.rstrip() + new_tag(role, story, template.form, pen)
            else:
                fields.append(new_field(role, pen.value(role, story) or "", template, pen))
    fields += [
        field_prefix(template) + f"**{pen.inline(name)}:** {pen.inline(text)}" for name, text in story.fields.items()
    ]
    lines = [Line(next_marker(first, number))]
    if (
        template.form == "heading"
        and template.span.line < len(source.lines)
        and re.fullmatch(r"[-=]+", source.lines[template.span.line].strip())
        and not first.startswith("#")
    ):
        lines.append(Line(source.lines[template.span.line]))
    return lines + _body(story, template, fields, pen)


def _needs_writing(role: str, story: Story, template: Entry) -> bool:
    """What the heading above says need not be said again."""
    if role == "status":
        implied = next((section.status for section in template.section.lineage() if section.status), Status.TODO)
        return story.status not in (None, implied)
    if role == "priority":
        ranked = template.section.nearest("priority")
        return story.priority is not None and story.priority != (ranked and ranked.priority)
    return role != "epic" and getattr(story, role) not in (None, ())


def _body(story: Story, template: Entry, fields: list[str], pen: Pen) -> list[Line]:
    is_heading = template.form == "heading"
    indent, gap = child_indent(template), [GAP] * is_heading
    is_tight = is_heading and not template.section.source.is_blank(template.span.line + 1)
    description = [Line(indent + pen.line(line)) for line in (story.description or "").splitlines()]
    head = [*gap * (not is_tight), *map(Line, fields)]
    lines = [*head, *gap, *description] if is_heading else [*description, *head]
    if story.criteria:
        lines += new_criteria(list(story.criteria), template, pen)
    for note in story.notes:
        lines += new_note(note, template, pen)
    return lines


def _cloned_fields(story: Story, template: Entry, written: set[str], pen: Pen) -> list[str]:
    """The template's own lines of fields, less those for which the story has no value."""
    by_line: dict[int, list[tuple[str, Slot]]] = defaultdict(list)
    for role, slot in template.slots.items():
        if (
            slot.kind == "field"
            and slot.text
            and role in (*SHORT_VALUES, "id")
            and template.span.line < slot.span.line <= template.end
        ):
            by_line[slot.span.line].append((role, slot))
    lines = []
    for number, slots in sorted(by_line.items()):
        raw = template.section.source.spaced[number - 1]
        slots.sort(key=lambda each: each[1].span)
        values = [(role, slot, pen.value(role, story, slot) or pen.style.blank(role)) for role, slot in slots]
        parts = [relabelled(slot, value, pen) for _, slot, value in values if value]
        written.update(role for role, _, value in values if value)
        between = re.search(r"\s*[|·•,;—–]\s*", raw[(slots[0][1].outer or slots[0][1].span).end :])
        if parts:
            lines.append(line_prefix(raw) + (between[0] if between else " | ").join(parts) + "  " * raw.endswith("  "))
    return lines


def relabelled(slot: Slot, value: str, pen: Pen) -> str:
    """A field's label or a tag's brackets, around another value."""
    outer, raw = slot.outer or slot.span, pen.backlog.documents[slot.span.file].source.spaced[slot.span.line - 1]
    return raw[outer.start : slot.span.start] + value + raw[slot.span.end : outer.end]


def prefers_tag(form: str, role: str, pen: Pen) -> bool:
    sample = pen.style.sample(form, role)
    return sample.slots[role].kind == "tag" if sample else form == "checklist"


def new_tag(role: str, story: Story, form: str, pen: Pen) -> str:
    sample = pen.style.sample(form, role)
    like = sample.slots[role] if sample and sample.headline else None
    value = pen.value(role, story, like) or "?"
    is_word = role != "priority" or (len(value) > 1 and pen.backlog.lexicon.words.exact(value, "priority"))
    if sample and sample.headline and like and like.outer and is_word:
        is_alone = sum(slot.outer == like.outer for _, slot in sample.headline.tags) == 1
        if is_alone and like.outer.start > sample.slots["title"].span.start:
            return relabelled(like, value, pen)
    if role == "points":
        return f" ({value})" if re.search(r"[^\W\d]", value) else f" ({value} {pen.style.word('term.points')})"
    return (
        f" ({value})" if is_word and role != "depends_on" else f" ({pen.style.word(f'field.{role}').lower()}: {value})"
    )


def new_field(role: str, value: str, entry: Entry, pen: Pen) -> str:
    sample = pen.style.sample(entry.form, role)
    if sample and (like := sample.slots[role]).kind == "field":
        is_points = role == "points" and re.fullmatch(r"[\d.,?]+", value)
        value = re.sub(r"[\d.,]+", value, pen.points(1, like)) if is_points else value
        return field_prefix(entry if own_fields(entry) else sample, entry) + relabelled(like, value, pen)
    return field_prefix(entry) + f"**{pen.style.word(f'field.{role}')}:** {value}"


def own_fields(entry: Entry) -> list[Slot]:
    slots = [slot for role, slot in entry.slots.items() if role in SHORT_VALUES] + list(entry.fields.values())
    return sorted(
        (s for s in slots if s.kind == "field" and s.text and entry.span.line < s.span.line <= entry.end),
        key=lambda s: s.span,
    )


def field_prefix(like: Entry, entry: Entry | None = None) -> str:
    """What a line of fields starts with: a bullet under a list item, and what the other fields have under a heading."""
    fields = own_fields(like)
    prefix = line_prefix(like.section.source.spaced[fields[-1].span.line - 1]) if fields else ""
    if like.form == "checklist":
        return child_indent(entry or like) + (prefix.lstrip() if fields else "- ")
    return prefix


def new_criteria(criteria: list[str], entry: Entry, pen: Pen, with_label: bool = True) -> list[Line]:
    """A first list of criteria, under the label that the other stories use."""
    sample = pen.style.sample_with_criteria(entry.form)
    raw = sample.section.source.spaced if sample else []
    marker = raw[sample.criteria[0].span.line - 1][: sample.criteria[0].span.start].lstrip() if sample else "- [ ] "
    marker = re.sub(r"\d+", "1", re.sub(r"\[.\]", "[ ]", marker))
    if entry.form == "checklist":
        marker = marker if ("[" in marker and not sample) or (sample and "criteria" not in sample.slots) else "- [ ] "
        return [Line(next_marker(child_indent(entry) + marker + pen.line(text), n)) for n, text in enumerate(criteria)]
    label = raw[sample.slots["criteria"].span.line - 1] if sample and "criteria" in sample.slots else ""
    label = (
        label
        if re.match(r"[#*]", label) and not re.search(r"\d", label)
        else f"**{pen.style.word('field.criteria')}:**"
    )
    items = [Line(next_marker(marker + pen.line(text), n)) for n, text in enumerate(criteria)]
    is_tight = (
        sample is not None
        and "criteria" in sample.slots
        and not sample.section.source.is_blank(sample.slots["criteria"].span.line + 1)
    )
    return [*[GAP, Line(label)] * with_label, *[GAP] * (not is_tight), *items]


def new_note(note: str, entry: Entry, pen: Pen) -> list[Line]:
    text = f"**{pen.style.word('field.note')}:** {pen.inline(note)}"
    return [Line(f"{child_indent(entry)}- {text}")] if entry.form == "checklist" else [GAP, Line(text)]


def child_indent(entry: Entry) -> str:
    if entry.form != "checklist":
        return ""
    return re.sub(r"[^>\t]", " ", entry.section.source.spaced[entry.span.line - 1][: entry.span.start])


def line_prefix(line: str) -> str:
    found = re.match(r"[\s>]*(?:(?:[-*+]|\d+[.)]) +)?", line)
    return found[0] if found else ""


def next_marker(line: str, steps: int) -> str:
    return re.sub(r"^([\s>]*)(\d{1,8})(?=[.)] )", lambda found: f"{found[1]}{int(found[2]) + steps}", line)

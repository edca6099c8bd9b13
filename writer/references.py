"""Changing what a story or an epic waits for, without touching the remarks around the ids."""

import re

from compiler.entries import Entry
from compiler.epics import Group
from compiler.slots import Slot
from writer.pen import Pen
from writer.sheet import splice

_SEPARATOR_AFTER = re.compile(r"[*`_]*(?:\]\([^()]*\))?\s*[,;/&+]\s*")
_SEPARATOR_BEFORE = re.compile(r"\s*[,;/&+]\s*$")


def edit_references(owner: Entry | Group, wanted: tuple[str, ...], pen: Pen) -> bool:
    """False if the owner has no slot for its dependencies."""
    slots = owner.waits or ([owner.slots["depends_on"]] if "depends_on" in owner.slots else [])
    if not slots:
        return False
    gone = [name for name in owner.depends_on if name not in wanted]
    come = [name for name in wanted if name not in owner.depends_on]
    # A new name takes the place of an old one, as after a split or a change of id.
    successors = {name: come[n : n + 1 if n + 1 < len(gone) else None] for n, name in enumerate(gone)}
    for slot in slots:
        text = _rewritten(owner, slot, successors, come if slot is slots[-1] and not gone else [], pen)
        if text == slot.text:
            continue
        if (
            not text
            and slot.kind == "tag"
            and slot.outer
            and pen.backlog.lexicon.role(
                re.sub(r"[\d\W]+$", "", pen.sheet.raw(*slot.span[:2])[slot.outer.start : slot.span.start])
            )
            and slot.outer.end - slot.span.end < 3
        ):
            pen.sheet.replace(slot.outer, "")
        else:
            pen.put(slot, text or pen.style.blank("depends_on", "" if slot.kind == "cell" else "-"))
    return True


def _rewritten(owner: Entry | Group, slot: Slot, successors: dict[str, list[str]], added: list[str], pen: Pen) -> str:
    links = [
        link
        for link in pen.backlog.links_of.get(owner, [])
        if link.span[:2] == slot.span[:2] and slot.span.start <= link.span.start <= slot.span.end
    ]
    names = [*(each for link in links for each in successors.get(link.name, [link.name])), *added]
    is_range = len({link.span for link in links}) < len(links) or any(link.span == slot.span for link in links)
    changed = [link for link in links if link.name in successors]
    if not names and not changed:
        return slot.text
    if (
        not names
        or (is_range and (changed or len(links) == 1))
        or (not links and pen.backlog.lexicon.is_nothing(slot.text))
    ):
        return pen.references(list(dict.fromkeys(names)))
    edits = []
    for link in changed:
        start, end = link.span.start - slot.span.start, link.span.end - slot.span.start
        if not successors[link.name] and (after := _SEPARATOR_AFTER.match(slot.text, end)):
            start, end = len(slot.text[:start].rstrip("*`_[")), after.end()
        edits.append((start, end, pen.references(successors[link.name])))
    text = _SEPARATOR_BEFORE.sub("", splice(slot.text, edits)).strip()
    return ", ".join([text, pen.references(added)]) if added else text

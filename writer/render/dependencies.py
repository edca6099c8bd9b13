"""Changing what a story or an epic waits for, without touching the remarks around the ids."""

import re
from collections.abc import Sequence

from compiler.markdown.edits import Splice, splice
from compiler.markdown.inline import plain
from compiler.resolve.resolved import Link, Work
from compiler.syntax.slots import Slot
from grammar.model import Span
from writer.render.ranges import Range, ranges_of
from writer.style.context import RenderContext

Successors = dict[str, list[str]]

_NO_REMARK = {"term.filler", "term.story", "term.epic", "field.depends_on"}
_SEPARATOR_AFTER = re.compile(r"[*`_]*(?:\]\([^()]*\))?\s*[,;/&+]\s*")
_SEPARATOR_BEFORE = re.compile(r"\s*[,;/&+]\s*$")


def edit_references(waiter: Work, wanted: tuple[str, ...], context: RenderContext, upset: Sequence[Range] = ()) -> bool:
    """False if the waiter has no slot for its dependencies. A range is spelled out if it changes, or is `upset`."""
    slots = waiter.waits or [slot for role, slot in waiter.slots.items() if role == "depends_on"]
    gone = [name for name in waiter.depends_on if name not in wanted]
    come = [name for name in wanted if name not in waiter.depends_on]
    successors = _successors(gone, come)
    ranges = [
        each
        for each in ranges_of(waiter, context.backlog)
        if each in upset or any(link.name in gone for link in each.links)
    ]
    for slot in slots:
        added = come if slot is slots[-1] and not gone else []
        text = _rewritten(slot, _links_in(slot, waiter, context), ranges, successors, added, context)
        if text != slot.text:
            _put(slot, text, context)
    return bool(slots)


def _successors(gone: list[str], come: list[str]) -> Successors:
    """A new name takes the place of an old one, as after a split or a change of id. The last takes the rest."""
    return {name: come[n : n + 1] if name != gone[-1] else come[n:] for n, name in enumerate(gone)}


def _links_in(slot: Slot, waiter: Work, context: RenderContext) -> list[Link]:
    links = (link for link in context.backlog.links_of.get(waiter, []) if link.span.place == slot.span.place)
    return [link for link in links if slot.span.start <= link.span.start <= slot.span.end]


def _rewritten(
    slot: Slot, links: list[Link], ranges: list[Range], successors: Successors, added: list[str], context: RenderContext
) -> str:
    ranges = [each for each in ranges if each.links[0] in links]
    changed = [link for link in links if link.name in successors and all(link not in each.links for each in ranges)]
    if not (changed or added or ranges):
        return slot.text
    names = _names(links, successors) + added
    is_by_title = any(not re.search(r"\d", name) for name in names)
    starts_afresh = (not names or is_by_title) and not _has_remarks(slot, links, context)
    if starts_afresh or context.backlog.lexicon.is_nothing(slot.text):
        return context.references(list(dict.fromkeys(names)))
    edits = [_replacement(link.span, slot, successors[link.name], context) for link in changed]
    edits += [_replacement(each.span, slot, _names(each.links, successors), context) for each in ranges]
    text = _SEPARATOR_BEFORE.sub("", splice(slot.text, edits)).strip().replace("\\|", "|")
    return f"{text}, {context.references(added)}" if added else text


def _has_remarks(slot: Slot, links: list[Link], context: RenderContext) -> bool:
    """Whether the slot holds words of the author's beside the references."""
    spans = [(link.span.start - slot.span.start, link.span.end - slot.span.start, " ") for link in links]
    rest = context.backlog.lexicon.words.split(plain(splice(slot.text, spans)))
    return any(_NO_REMARK.isdisjoint(phrase.meanings) for phrase in rest)


def _names(links: list[Link], successors: Successors) -> list[str]:
    return [name for link in links for name in successors.get(link.name, [link.name])]


def _replacement(old: Span, slot: Slot, names: list[str], context: RenderContext) -> Splice:
    start, end = old.start - slot.span.start, old.end - slot.span.start
    if names:
        return start, end, context.references(names)
    if (word := re.search(r"[^\W\d]+ $", slot.text[:start])) and context.backlog.lexicon.is_term(word[0], "story"):
        start = word.start()
    if separator := _SEPARATOR_AFTER.match(slot.text, end):
        return len(slot.text[:start].rstrip("*`_[")), separator.end(), ""
    return start, end, ""


def _put(slot: Slot, text: str, context: RenderContext) -> None:
    if not text and slot.kind == "line":
        context.buffer.delete(*slot.span.place)
    elif not text and slot.outer and _fills_its_bracket(slot, context):
        context.buffer.replace(slot.outer, "")
    else:
        context.put(slot, text or context.blank_for(slot, "depends_on"))


def _fills_its_bracket(slot: Slot, context: RenderContext) -> bool:
    if slot.kind != "tag" or not slot.outer:
        return False
    label = context.line_at(slot.span)[slot.outer.start : slot.span.start]
    return context.backlog.lexicon.role(label) == "depends_on" and slot.outer.end - slot.span.end < 3

"""Stories as the items of a list."""

from collections import Counter
from collections.abc import Iterator

from compiler.forms.candidate import Grade, ResolvedStory
from compiler.forms.story_body import adopt_headline, read_body
from compiler.markdown.blocks import Block
from compiler.markdown.inline import plain
from compiler.syntax.headline import Headline, read_headline
from compiler.syntax.outline import Section, is_aside
from compiler.syntax.tags import trailing_tags
from compiler.words.lexicon import Lexicon

_GROUPS = ("epic", "phase", "status", "priority", "generic")


def read_items(section: Section, lexicon: Lexicon) -> Iterator[ResolvedStory]:
    """An entry for each item of the section's lists. Nested items belong to the story above them."""
    return _read_level(section.blocks, 1, section, lexicon)


def _read_level(blocks: list[Block], level: int, section: Section, lexicon: Lexicon) -> Iterator[ResolvedStory]:
    for lead_in, items in _lists(blocks, level):
        entries = []
        for item, children in items:
            if not children and _is_field(item, lexicon):
                continue
            headline = read_headline(item.text, item.span, lexicon)
            if children and _is_group(headline, children, lexicon):
                group = section.open_child(item, lexicon)
                yield from _read_level(children, level + 1, group, lexicon)
            elif headline.title or headline.id:
                entries.append(ResolvedStory("checklist", item.span, item.end, section, items[0][0], headline=headline))
                _read_item(entries[-1], children, level, lexicon)
        if not entries:
            continue
        _demote_lone_ids(entries, lexicon)
        aside = _aside_announced_by(lead_in, lexicon)
        for entry in entries:
            entry.grade, entry.why = (Grade.NONE, f'listed under "{aside}"') if aside else _grade(entry, lexicon)
        yield from entries


def _aside_announced_by(lead_in: Block | None, lexicon: Lexicon) -> str:
    """The label above a list, such as "Risks:", if it says that the list is not work."""
    if lead_in is None or len(lead_in.text) >= 80 or lead_in.text.rstrip("*_").endswith("."):
        return ""
    label = plain(lead_in.text).rstrip(":")
    names_criteria = lexicon.words.opens_with(label, "field.criteria") and ":" not in label
    return label if names_criteria or is_aside(label, lexicon) else ""


def _lists(blocks: list[Block], level: int) -> Iterator[tuple[Block | None, list[tuple[Block, list[Block]]]]]:
    """Each list at this level: the line that leads into it, and its items with their children."""
    lead_in: Block | None = None
    items: list[tuple[Block, list[Block]]] = []
    for block in blocks:
        if block.kind == "item" and block.level == level:
            items.append((block, []))
        elif items and block.line <= items[-1][0].end:
            items[-1][1].append(block)
        else:
            if items:
                yield lead_in, items
            lead_in, items = block if block.kind == "text" else None, []
    if items:
        yield lead_in, items


def _is_field(item: Block, lexicon: Lexicon) -> bool:
    """An item such as "**Points:** 3" is about the heading above it."""
    label, colon, _ = item.text[:30].partition(":")
    is_label = bool(colon) and not label.rstrip("*_")[-1:].isdigit()
    return is_label and lexicon.role(label) in ("points", "estimate", "priority", "status", "depends_on")


def _is_group(headline: Headline, children: list[Block], lexicon: Lexicon) -> bool:
    """An epic's item, or a bare one, groups the boxes under it."""
    if not any(child.kind == "item" and child.text.startswith("[") for child in children):
        return False
    if headline.word in ("epic", "phase") or lexicon.is_epic_id(headline.id or ""):
        return True
    return not (headline.id or {"box", "points"} & headline.slots.keys() or lexicon.is_sentence(headline.title))


def _read_item(entry: ResolvedStory, children: list[Block], level: int, lexicon: Lexicon) -> None:
    adopt_headline(entry)
    if not children:
        return
    read_body(entry, children, level, lexicon)
    wrapped = [
        child for number, child in enumerate(children, 1) if not child.opens and child.line == entry.span.line + number
    ]
    if wrapped and "points" not in entry.slots:
        tags, _ = trailing_tags(wrapped[-1].text, -1, len(wrapped[-1].text), wrapped[-1].span, lexicon)
        entry.slots.update({role: slot for role, slot in tags if role == "points"})


def _demote_lone_ids(entries: list[ResolvedStory], lexicon: Lexicon) -> None:
    """Among items without ids, "UTF-8 support" has none either."""
    loose = [entry for entry in entries if entry.id and entry.headline and not entry.headline.firm]
    if not loose or 2 * sum(entry.id is None for entry in entries) < len(entries):
        return
    families = Counter(entry.family for entry in loose)
    for entry in [entry for entry in loose if families[entry.family] == 1]:
        entry.headline = read_headline(entry.section.source.text(entry.span), entry.span, lexicon, with_id=False)
        entry.id, entry.title = None, entry.headline.title
        entry.slots["title"] = entry.headline.slots["title"]
        del entry.slots["id"]


def _grade(entry: ResolvedStory, lexicon: Lexicon) -> tuple[Grade, str]:
    word = entry.headline.word if entry.headline else None
    if word in ("epic", "phase") or (lexicon.is_epic_id(entry.id or "") and "box" not in entry.slots):
        return (Grade.FAINT if "box" in entry.slots else Grade.NONE), "an item that names a group"
    found: list[str] = [role for role in ("box", "points", "status", "priority") if role in entry.slots]
    # Looking for the sentence is slow, and adds nothing to a box.
    if "box" not in found and lexicon.is_sentence(entry.title):
        found.append("a user-story sentence")
    why = "a list item with " + (", ".join(["an id", *found] if entry.id else found) or "only a title")
    is_told = "box" in found or "a user-story sentence" in found
    if entry.id:
        if is_told or any(slot.kind == "field" for slot in entry.slots.values()):
            return Grade.SURE, why
        return (Grade.LIKELY if word == "story" or found else Grade.FAINT), why
    if is_told:
        return Grade.LIKELY, why
    if _is_figure(entry, lexicon):
        return Grade.NONE, "a figure"
    if "points" in found or "status" in found:
        return Grade.FAINT, why
    is_grouped = entry.section.role in _GROUPS or entry.section.override == "stories"
    return (Grade.BARE if is_grouped else Grade.NONE), why


def _is_figure(entry: ResolvedStory, lexicon: Lexicon) -> bool:
    """An item such as "Must have (21 pts)"."""
    names_part = lexicon.has_term(entry.title, "total") or lexicon.priority(entry.title)
    return "points" in entry.slots and bool(names_part or lexicon.named_status(entry.title))

"""Stories as headings, with their fields below."""

import re
from collections import Counter
from collections.abc import Iterator

from compiler.blocks import Block
from compiler.entries import Entry, Grade
from compiler.inline import plain
from compiler.lexicon import Lexicon
from compiler.outline import Section
from compiler.readers.body import adopt_headline, read_body
from grammar.ids import ANY_ID, id_family

_EVIDENCE = ("points", "status", "box", "priority", "depends_on", "epic")


def read_heading(section: Section, inside: list[Entry], lexicon: Lexicon) -> Entry | None:
    """The heading as an entry, unless it only groups the entries `inside` it."""
    if not section.opener or not section.parent or not _may_be_story(section):
        return None
    if section.override != "story" and _holds_stories(section, inside, lexicon):
        return None
    entry = Entry("heading", section.opener.span, section.opener.end, section.parent, section.parent)
    entry.headline = section.headline
    adopt_headline(entry)
    blocks = list(_own_blocks(section, lexicon))
    entry.end = max([entry.end, *(block.end for block in blocks if block.kind != "rule")])
    read_body(entry, blocks, 0, lexicon)
    if (
        (slot := entry.slots.get("id"))
        and (not entry.id or slot.kind != "text")
        and (found := ANY_ID.search(slot.text))
    ):
        entry.id = found[0]
    entry.grade, entry.why = _grade(entry, section, inside, lexicon)
    return entry


def raise_siblings(entries: list[Entry]) -> None:
    """Among headings that are mostly stories, the one that says nothing about itself is one too."""
    kinds = Counter(_kind(entry) for entry in entries)
    graded = [entry for entry in entries if entry.grade >= Grade.LIKELY]
    stories = Counter(_kind(entry) for entry in graded)
    best = {_kind(entry): entry.grade for entry in sorted(graded, key=lambda entry: entry.grade)}
    for entry in entries:
        kind = _kind(entry)
        share = 3 if entry.id else 1.5
        if kind in best and entry.grade < best[kind] and share * stories[kind] >= kinds[kind]:
            entry.grade, entry.why = best[kind], "a heading like the stories beside it"


def _kind(entry: Entry) -> str:
    return id_family(entry.id) if entry.id else ""


def _may_be_story(section: Section) -> bool:
    if section.override:
        return section.override == "story"
    numbered = section.headline.id is not None and section.role not in ("title", "epic", "phase")
    return section.role == "plain" or numbered or _stands_out(section)


def _stands_out(section: Section) -> bool:
    """A title such as "Release notes" is still a story's if it has a box."""
    return section.role not in ("title", "epic") and "box" in section.headline.slots


def _is_named_story(section: Section, lexicon: Lexicon) -> bool:
    identifier = section.headline.id
    return section.headline.word == "story" or bool(identifier and lexicon.is_term(id_family(identifier), "story"))


def _holds_stories(section: Section, inside: list[Entry], lexicon: Lexicon) -> bool:
    named = _is_named_story(section, lexicon)
    for entry in inside:
        if entry.grade < Grade.LIKELY:
            continue
        says_story = entry.columns.says_story if entry.columns else entry.headline and entry.headline.word == "story"
        if named:
            # Tasks under a story are its parts, whatever ids they have.
            own_series = entry.id and section.headline.id and id_family(entry.id) == id_family(section.headline.id)
            if (entry.form == "table" and says_story) or (
                entry.form == "heading" and own_series and entry.grade is Grade.SURE
            ):
                return True
        elif (
            entry.form == "heading"
            or "points" in entry.slots
            or says_story
            or (entry.grade is Grade.SURE and not (section.headline.id and re.search(r"\D\d\d", section.headline.id)))
        ):
            return True
    return False


def _own_blocks(section: Section, lexicon: Lexicon) -> Iterator[Block]:
    """The last story of a group ends before the group's closing rule or total."""
    is_last = section.parent is not None and section.parent.children[-1] is section
    for part in section.walk():
        if part is not section and part.opener:
            yield part.opener
        for block in part.blocks:
            may_close = is_last and not part.children and block not in section.blocks[:1]
            if may_close and (block.kind == "rule" or _is_total(block, lexicon)):
                return
            yield block


def _is_total(block: Block, lexicon: Lexicon) -> bool:
    label, colon, value = block.text.partition(":")
    return (
        block.kind == "text"
        and not block.level
        and bool(colon and re.search(r"\d", value))
        and lexicon.has_term(label[:60], "total")
    )


def _grade(entry: Entry, section: Section, inside: list[Entry], lexicon: Lexicon) -> tuple[Grade, str]:
    found = [role for role in _EVIDENCE if role in entry.slots]
    has_sentence = lexicon.is_sentence(
        plain(" ".join([line.text for line in entry.description[:4]]))
    ) or lexicon.is_sentence(entry.title)
    found += (
        ["a user-story sentence"] * has_sentence
        + ["criteria"] * ("criteria" in entry.slots)
        + ["an estimate"] * ("Estimate" in entry.fields)
    )
    why = "a heading with " + ", ".join(["an id"] * bool(entry.id) + found).replace("depends_on", "dependencies")
    has_boxes = any("box" in item.slots for item in inside)
    prefixed = entry.id is not None and not entry.id[0].isdigit()
    if section.override == "story":
        return Grade.SURE, "backlogc.yaml says so"
    if section.opener and section.opener.kind != "heading" and not found:
        return Grade.BARE, "a bold line with an id and nothing else"
    if _is_named_story(section, lexicon) and entry.id:
        return Grade.SURE, why
    if prefixed:
        looks_like_group = has_boxes and not re.search(r"\d\d|-", entry.id or "")
        return (
            Grade.SURE
            if found and not looks_like_group
            else Grade.NONE
            if looks_like_group and len(found) < 2
            else Grade.LIKELY
        ), why
    counted = entry.slots.get("points")
    sums_boxes = has_boxes and counted and counted.kind == "tag" and not entry.id and len(found) == 1
    if has_sentence or (counted and not sums_boxes) or (len(found) > 1 and ("criteria" in found or not has_boxes)):
        return (Grade.SURE if entry.id else Grade.LIKELY), why
    if found and not has_boxes and (found != ["status"] or entry.slots["status"].kind != "tag" or entry.id):
        return (Grade.LIKELY if entry.id or "status" in found or "box" in found else Grade.FAINT), why
    return Grade.NONE, "a heading without an id, points, a status or a user-story sentence"

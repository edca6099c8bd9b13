"""Stories as headings, with their fields below."""

import re
from collections import Counter
from collections.abc import Iterator

from compiler.forms.candidate import Grade, ResolvedStory
from compiler.forms.story_body import adopt_headline, read_body
from compiler.markdown.blocks import Block
from compiler.markdown.inline import plain, unescape
from compiler.syntax.fields import read_fields
from compiler.syntax.outline import Section
from compiler.words.lexicon import Lexicon, without_asides
from grammar.ids import ANY_ID, id_family

_EVIDENCE = ("points", "status", "box", "priority", "depends_on", "epic", "criteria")
_SENTENCE = "a user-story sentence"
_BOLD_LABEL = re.compile(r"\*\*[^*:]{1,80}\*\*")


def read_heading(section: Section, inside: list[ResolvedStory], lexicon: Lexicon) -> ResolvedStory | None:
    """The heading as an entry, unless it only groups the entries `inside` it."""
    if not section.opener or not section.parent or not _may_be_story(section, lexicon):
        return None
    if section.override != "story" and _holds_stories(section, inside, lexicon):
        return None
    entry = ResolvedStory("heading", section.opener.span, section.opener.end, section.parent, section.parent)
    entry.headline = section.headline
    adopt_headline(entry)
    blocks = _without_lead_in(list(_own_blocks(section, lexicon)), section.parent, lexicon)
    entry.end = max([entry.end] + [block.end for block in blocks if block.kind != "rule"])
    read_body(entry, blocks, 0, lexicon)
    _adopt_named_fields(entry)
    entry.grade, entry.why = _grade(entry, section, inside, lexicon)
    return entry


def _adopt_named_fields(entry: ResolvedStory) -> None:
    """A heading that is only "Story 1" leaves the id and the title to its fields."""
    slot = entry.slots.get("id")
    if slot and (not entry.id or slot.kind != "text") and (found := ANY_ID.search(slot.text)):
        entry.id = found[0]
    if not entry.title and "title" in entry.slots:
        entry.title = unescape(entry.slots["title"].text)


def raise_siblings(entries: list[ResolvedStory]) -> None:
    """Among headings that are mostly stories, the one that says nothing about itself is one too."""
    if len({entry.grade for entry in entries}) < 2:
        return
    kinds = Counter(entry.family for entry in entries)
    graded = [entry for entry in entries if entry.grade >= Grade.LIKELY]
    stories = Counter(entry.family for entry in graded)
    best = {entry.family: entry.grade for entry in sorted(graded, key=lambda entry: entry.grade)}
    for entry in entries:
        are_enough = (3 if entry.id else 1.5) * stories[entry.family] >= kinds[entry.family]
        if are_enough and entry.grade < best[entry.family]:
            entry.grade, entry.why = best[entry.family], "a heading like the stories beside it"


def _may_be_story(section: Section, lexicon: Lexicon) -> bool:
    if section.override:
        return section.override == "story"
    if section.role in ("title", "epic") or any(child.role == "epic" for child in section.children):
        return False
    if "box" in section.headline.slots:
        return True
    if section.role == "phase" or section.headline.word == "phase":
        return False
    if section.headline.id and not section.headline.is_ordinal:
        return True
    return (section.role == "plain" or section.headline.is_ordinal) and not _is_overview(section, lexicon)


def _is_overview(section: Section, lexicon: Lexicon) -> bool:
    """A heading such as "Progress overview" has points and a status below it, but they are the backlog's."""
    phrases = lexicon.words.split(without_asides(section.headline.title))
    is_lone_word = len(phrases) == 1 and section.headline.id is not None
    is_all_known = all(phrase.meanings or phrase.text.isdigit() for phrase in phrases)
    return is_all_known and not is_lone_word and lexicon.has_term(section.headline.title, "summary")


def _is_named_story(section: Section, lexicon: Lexicon) -> bool:
    identifier = section.headline.id
    return section.headline.word == "story" or bool(identifier and lexicon.is_term(id_family(identifier), "story"))


def _holds_stories(section: Section, inside: list[ResolvedStory], lexicon: Lexicon) -> bool:
    test = _outranks_story if _is_named_story(section, lexicon) else _outranks_heading
    return any(entry.grade >= Grade.LIKELY and test(entry, section) for entry in inside)


def _outranks_story(entry: ResolvedStory, section: Section) -> bool:
    """Tasks under a story are its parts, whatever ids they have."""
    if entry.form == "table":
        return entry.is_called_story
    same_series = section.headline.id is not None and entry.family == id_family(section.headline.id)
    return entry.form == "heading" and same_series and entry.grade is Grade.SURE


def _outranks_heading(entry: ResolvedStory, section: Section) -> bool:
    if entry.form == "heading" or "points" in entry.slots or entry.is_called_story:
        return True
    has_ticket_id = re.search(r"\D\d\d", section.headline.id or "") is not None
    return entry.grade is Grade.SURE and not has_ticket_id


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


def _without_lead_in(blocks: list[Block], parent: Section, lexicon: Lexicon) -> list[Block]:
    """What follows a story's closing rule, or a bold label like that above the first story, is about the next ones."""
    has_labels = bool(parent.blocks) and _is_bold_label(parent.blocks[-1])
    if not has_labels and all(block.kind != "rule" for block in blocks):
        return blocks
    for at in range(len(blocks) - 1, 0, -1):
        block = blocks[at]
        if block.kind == "rule":
            return blocks[:at]
        if block.kind != "text" or block.level or _names_a_field(block, lexicon):
            break
        if has_labels and _is_bold_label(block):
            return blocks[:at]
    return blocks


def _is_bold_label(block: Block) -> bool:
    return block.kind == "text" and block.opens and _BOLD_LABEL.fullmatch(block.text) is not None


def _names_a_field(block: Block, lexicon: Lexicon) -> bool:
    return any(field.role for field in read_fields(block, lexicon))


def _is_total(block: Block, lexicon: Lexicon) -> bool:
    label, colon, value = block.text.partition(":")
    return (
        block.kind == "text"
        and not block.level
        and bool(colon and re.search(r"\d", value))
        and lexicon.has_term(label[:60], "total")
    )


def _evidence(entry: ResolvedStory, lexicon: Lexicon) -> list[str]:
    signs = {role: role in entry.slots for role in _EVIDENCE}
    # Looking for the sentence is slow, and adds nothing to an id with points.
    if not (entry.id and signs.get("points")):
        opening = plain(" ".join([line.text for line in entry.description[:4]]))
        signs[_SENTENCE] = lexicon.is_sentence(opening) or lexicon.is_sentence(entry.title)
    signs["an estimate"] = "Estimate" in entry.fields
    return [sign for sign, is_there in signs.items() if is_there]


def _grade(entry: ResolvedStory, section: Section, inside: list[ResolvedStory], lexicon: Lexicon) -> tuple[Grade, str]:
    found = _evidence(entry, lexicon)
    why = "a heading with " + ", ".join(["an id", *found] if entry.id else found).replace("depends_on", "dependencies")
    has_boxes = any("box" in item.slots for item in inside)
    if section.override == "story":
        return Grade.SURE, "backlogc.yaml says so"
    if section.opener and section.opener.kind != "heading" and not found:
        return Grade.BARE, "a bold line with an id and nothing else"
    if entry.id and _is_named_story(section, lexicon):
        return Grade.SURE, why
    if entry.id and not entry.id[0].isdigit():
        return _grade_prefixed(entry.id, found, has_boxes), why
    grade = _grade_unprefixed(entry, found, has_boxes)
    return grade, why if grade else "a heading without an id, points, a status or a user-story sentence"


def _grade_prefixed(identifier: str, found: list[str], has_boxes: bool) -> Grade:
    """A short id such as `M1` over boxes more likely names their group."""
    if has_boxes and not re.search(r"\d\d|-", identifier):
        return Grade.LIKELY if len(found) > 1 else Grade.NONE
    return Grade.SURE if found else Grade.LIKELY


def _grade_unprefixed(entry: ResolvedStory, found: list[str], has_boxes: bool) -> Grade:
    only_a_tag = len(found) == 1 and found[0] in entry.slots and entry.slots[found[0]].kind == "tag"
    sums_boxes = has_boxes and only_a_tag and not entry.id
    is_described = len(found) > 1 and ("criteria" in found or not has_boxes)
    if _SENTENCE in found or ("points" in found and not sums_boxes) or is_described:
        return Grade.SURE if entry.id else Grade.LIKELY
    if not found or has_boxes or (only_a_tag and found == ["status"] and not entry.id):
        return Grade.NONE
    return Grade.LIKELY if entry.id or "status" in found or "box" in found else Grade.FAINT

"""Stories as headings, with their fields below."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from compiler.forms.candidate import Candidate, Form, Grade, Grading, Likeness, Surroundings, reader
from compiler.forms.story_body import read_body
from compiler.forms.values import Gathered
from compiler.markdown.blocks import Block
from compiler.markdown.inline import plain, unescape
from compiler.syntax.labelled_lines import read_labelled
from compiler.syntax.outline import Section
from compiler.words.lexicon import Lexicon, without_asides
from grammar.fields import Kind, roles_of
from grammar.ids import ANY_ID, id_family
from grammar.words.literals import without_literals

_EVIDENCE = ("points", "status", "box", "priority", "depends_on", "epic", "criteria")
_SENTENCE = "a user-story sentence"
_BOLD_LABEL = re.compile(r"\*\*[^*:]{1,80}\*\*")


@reader
class HeadingReader(Form):
    name = "heading"
    plural = "headings"
    owns_section = True

    def read(self, section: Section, around: Surroundings) -> list[Candidate]:
        headings = (
            self._read_heading(child, section, inside, around.lexicon) for child, inside in around.inside.items()
        )
        return _with_siblings_raised(list(filter(None, headings)))

    def is_akin(self, candidate: Candidate, likeness: Likeness) -> bool:
        has_points = candidate.points is not None
        return has_points or candidate.family.isalpha() if likeness.form else has_points and candidate.id is not None

    def makes_room_for(self, role: str) -> bool:
        return role not in roles_of(Kind.POINTS, Kind.TEXT)

    def _read_heading(
        self, section: Section, parent: Section, inside: Sequence[Candidate], lexicon: Lexicon
    ) -> Candidate | None:
        """`None` for a heading that only groups the candidates `inside` it."""
        if not section.opener or not _may_be_story(section, lexicon):
            return None
        if section.override != "story" and _holds_stories(section, inside, lexicon):
            return None
        blocks = _without_lead_in(list(_own_blocks(section, lexicon)), parent, lexicon)
        end = max([section.opener.end] + [block.end for block in blocks if block.kind != "rule"])
        found = Gathered.from_headline(section.headline, section.opener.span, end)
        read_body(found, blocks, 0, section.source, lexicon)
        _adopt_named_fields(found)
        return found.candidate(self, parent, parent, _grade(found, section, inside, lexicon), lexicon)


def _with_siblings_raised(headings: list[Candidate]) -> list[Candidate]:
    """Among headings that are mostly stories, the one that says nothing about itself is one too."""
    if len({each.grade for each in headings}) < 2:
        return headings
    kinds = Counter(each.family for each in headings)
    graded = [each for each in headings if each.grade >= Grade.LIKELY]
    stories = Counter(each.family for each in graded)
    best = {each.family: each.grade for each in sorted(graded, key=lambda each: each.grade)}

    def raised(heading: Candidate) -> Candidate:
        are_enough = (3 if heading.id else 1.5) * stories[heading.family] >= kinds[heading.family]
        if are_enough and heading.grade < best[heading.family]:
            return replace(heading, grading=Grading(best[heading.family], "a heading like the stories beside it"))
        return heading

    return list(map(raised, headings))


def _adopt_named_fields(heading: Gathered) -> None:
    """A heading that is only "Story 1" leaves the id and the title to its fields."""
    slot = heading.slots.get("id")
    if slot and (not heading.id or slot.kind != "text") and (found := ANY_ID.search(without_literals(slot.text))):
        heading.id = found[0]
    if not heading.title and "title" in heading.slots:
        heading.title = unescape(heading.slots["title"].text)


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


def _holds_stories(section: Section, inside: Sequence[Candidate], lexicon: Lexicon) -> bool:
    test = _outranks_story if _is_named_story(section, lexicon) else _outranks_heading
    return any(candidate.grade >= Grade.LIKELY and test(candidate, section) for candidate in inside)


def _outranks_story(candidate: Candidate, section: Section) -> bool:
    """Tasks under a story are its parts, whatever ids they have."""
    if candidate.columns:
        return candidate.is_called_story
    same_series = section.headline.id is not None and candidate.family == id_family(section.headline.id)
    return candidate.form.owns_section and same_series and candidate.grade is Grade.SURE


def _outranks_heading(candidate: Candidate, section: Section) -> bool:
    if candidate.form.owns_section or "points" in candidate.slots or candidate.is_called_story:
        return True
    has_ticket_id = re.search(r"\D\d\d", section.headline.id or "") is not None
    return candidate.grade is Grade.SURE and not has_ticket_id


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
    return any(field.role for field in read_labelled(block, lexicon))


def _is_total(block: Block, lexicon: Lexicon) -> bool:
    label, colon, value = block.text.partition(":")
    return (
        block.kind == "text"
        and not block.level
        and bool(colon and re.search(r"\d", value))
        and lexicon.has_term(label[:60], "total")
    )


def _evidence(heading: Gathered, lexicon: Lexicon) -> list[str]:
    signs = {role: role in heading.slots for role in _EVIDENCE}
    # Looking for the sentence is slow, and adds nothing to an id with points.
    if not (heading.id and signs.get("points")):
        opening = plain(" ".join([line.text for line in heading.description[:4] if not line.is_code]))
        signs[_SENTENCE] = lexicon.is_sentence(opening) or lexicon.is_sentence(heading.title)
    signs["an estimate"] = "Estimate" in heading.others
    return [sign for sign, is_there in signs.items() if is_there]


def _grade(heading: Gathered, section: Section, inside: Sequence[Candidate], lexicon: Lexicon) -> Grading:
    signs = _evidence(heading, lexicon)
    why = "a heading with " + ", ".join(["an id", *signs] if heading.id else signs).replace(
        "depends_on", "dependencies"
    )
    has_boxes = any("box" in item.slots for item in inside)
    if section.override == "story":
        return Grading(Grade.SURE, "backlogc.yaml says so")
    if section.opener and section.opener.kind != "heading" and not signs:
        return Grading(Grade.BARE, "a bold line with an id and nothing else")
    if heading.id and _is_named_story(section, lexicon):
        return Grading(Grade.SURE, why)
    if heading.id and not heading.id[0].isdigit():
        return Grading(_grade_prefixed(heading.id, signs, has_boxes), why)
    grade = _grade_unprefixed(heading, signs, has_boxes)
    return Grading(grade, why if grade else "a heading without an id, points, a status or a user-story sentence")


def _grade_prefixed(identifier: str, signs: list[str], has_boxes: bool) -> Grade:
    """A short id such as `M1` over boxes more likely names their group."""
    if has_boxes and not re.search(r"\d\d|-", identifier):
        return Grade.LIKELY if len(signs) > 1 else Grade.NONE
    return Grade.SURE if signs else Grade.LIKELY


def _grade_unprefixed(heading: Gathered, signs: list[str], has_boxes: bool) -> Grade:
    only_a_tag = len(signs) == 1 and signs[0] in heading.slots and heading.slots[signs[0]].kind == "tag"
    sums_boxes = has_boxes and only_a_tag and not heading.id
    is_described = len(signs) > 1 and ("criteria" in signs or not has_boxes)
    if _SENTENCE in signs or ("points" in signs and not sums_boxes) or is_described:
        return Grade.SURE if heading.id else Grade.LIKELY
    if not signs or has_boxes or (only_a_tag and signs == ["status"] and not heading.id):
        return Grade.NONE
    return Grade.LIKELY if heading.id or "status" in signs or "box" in signs else Grade.FAINT

"""Stories as headings, with their fields below."""

import re
from collections.abc import Iterator, Mapping

from compiler.forms.candidate import Candidate, Form, reader
from compiler.forms.story_body import BOX, closes_a_group, read_body
from compiler.forms.values import Gathered
from compiler.markdown.blocks import Block
from compiler.markdown.inline import unescape
from compiler.markdown.tables import Table
from compiler.syntax.columns import Columns
from compiler.syntax.labelled_lines import read_labelled
from compiler.syntax.outline import Section
from compiler.syntax.slots import Slot
from compiler.words.lexicon import Lexicon, without_asides
from grammar.fields import Kind, roles_of
from grammar.ids import ANY_ID
from grammar.words.literals import without_literals

_STEP = re.compile(r"\W+Step\b")
_BOLD_LABEL = re.compile(r"\*\*[^*:]{1,80}\*\*")


@reader
class HeadingReader(Form):
    name = "heading"
    plural = "headings"
    owns_section = True

    def read(self, section: Section, columns: Mapping[Table, Columns], lexicon: Lexicon) -> Iterator[Candidate]:
        for child in section.children:
            if child.opener and not child.is_inside_block and _may_be_story(child, lexicon):
                blocks = _without_lead_in(list(_own_blocks(child, lexicon)), section, lexicon)
                end = max([child.opener.end] + [block.end for block in blocks if block.kind != "rule"])
                found = Gathered.from_headline(child.headline, child.opener.span, end)
                read_body(found, blocks, 0, section.source, lexicon)
                _adopt_named_fields(found)
                found.steps += _steps(blocks) if lexicon.tool.has_steps else ()
                yield found.candidate(self, section, section, "", lexicon)

    def shape(self, candidate: Candidate) -> tuple[str, ...]:
        lines, line = candidate.section.source.spaced, candidate.span.line
        level = lines[line - 1][: candidate.span.start].count("#")
        return (f"level-{level}" if level else "bold" if lines[line - 1].startswith("**") else "underlined",)

    def makes_room_for(self, role: str) -> bool:
        return role not in roles_of(Kind.POINTS, Kind.TEXT)


def _adopt_named_fields(heading: Gathered) -> None:
    """A heading that is only "Story 1" leaves the id and the title to its fields."""
    slot = heading.slots.get("id")
    if slot and (not heading.id or slot.kind != "text") and (found := ANY_ID.search(without_literals(slot.text))):
        heading.id = found[0]
    if not heading.title and "title" in heading.slots:
        heading.title = unescape(heading.slots["title"].text)


def _steps(blocks: list[Block]) -> list[Slot]:
    """Where some boxes are called steps, the others check something else."""
    boxes = [block for block in blocks if block.kind == "item" and BOX.match(block.text) and block.text[2:3] == "]"]
    called_so = [block for block in boxes if _STEP.match(block.text, 3)]
    return [Slot("text", block.span.part(0, 3), block.text[:3]) for block in called_so or boxes]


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


def _own_blocks(section: Section, lexicon: Lexicon) -> Iterator[Block]:
    """The last story of a group ends before the group's closing rule or total."""
    is_last = section.parent is not None and section.parent.children[-1] is section
    for part in section.walk():
        if part is not section and part.opener:
            yield part.opener
        for block in part.blocks:
            may_close = is_last and not part.children and block not in section.blocks[:1]
            if may_close and closes_a_group(block, lexicon):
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

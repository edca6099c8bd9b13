"""Stories as the items of a list."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from compiler.forms.candidate import Candidate, Form, reader
from compiler.forms.story_body import read_body
from compiler.forms.values import Gathered
from compiler.markdown.blocks import Block
from compiler.markdown.inline import plain
from compiler.markdown.tables import Table
from compiler.syntax.columns import Columns
from compiler.syntax.heading_roles import is_aside
from compiler.syntax.headline import read_headline
from compiler.syntax.lists import lists_in
from compiler.syntax.outline import Section
from compiler.syntax.tags import trailing_tags
from compiler.words.lexicon import Lexicon
from grammar.fields import Kind, roles_of
from grammar.ids import id_family
from grammar.words import stems

_FIELD_ROLES = ("estimate", *roles_of(Kind.STATUS, Kind.POINTS, Kind.TEXT, Kind.REFERENCES))
_STRAY_BOX = re.compile(r"[-*+]?\[[ xX]\]\s*\S")


@reader
class ChecklistReader(Form):
    name = "checklist"
    plural = "items"

    def read(self, section: Section, columns: Mapping[Table, Columns], lexicon: Lexicon) -> Iterator[Candidate]:
        return self._read_level(section.blocks, 1, section, lexicon)

    def shape(self, candidate: Candidate) -> tuple[str, ...]:
        return ("with-boxes",) if "box" in candidate.slots else ()

    def makes_room_for(self, role: str) -> bool:
        return True

    def goes_by(self, stem: str, stories: Sequence[Candidate]) -> bool | None:
        return not any(story.criteria for story in stories[:50]) if stem == stems.TASK else None

    def near_miss(self, line: str, is_indented_code: bool) -> str:
        if is_indented_code:
            return "it is indented so far that Markdown takes it for code" if re.match(r"[-*] \[[ xX]\] ", line) else ""
        return "a checklist item starts with `- [ ] `" if _STRAY_BOX.match(line) else ""

    def _read_level(
        self, blocks: Sequence[Block], level: int, section: Section, lexicon: Lexicon
    ) -> Iterator[Candidate]:
        """Nested items belong to the story above them, unless that item only names a group."""
        groups = {child.line: child for child in section.children if child.is_inside_block}
        for lead_in, items in lists_in(blocks, level):
            found = []
            for item, inside in items:
                if item.line in groups:
                    yield from self._read_level(inside, level + 1, groups[item.line], lexicon)
                elif (inside or not _is_field(item, lexicon)) and (
                    each := read_item(item, inside, level, section, lexicon)
                ):
                    found.append(each)
            _drop_lone_ids(found, section, lexicon)
            aside = _aside_announced_by(lead_in, lexicon) if found else ""
            for each in found:
                objection = f'listed under "{aside}"' if aside else _objection(each, section, lexicon)
                yield each.candidate(self, section, items[0][0], objection, lexicon)


def _aside_announced_by(lead_in: Block | None, lexicon: Lexicon) -> str:
    """The label above a list, such as "Risks:", if it says that the list is not work."""
    if lead_in is None or len(lead_in.text) >= 80 or lead_in.text.rstrip("*_").endswith("."):
        return ""
    label = plain(lead_in.text).rstrip(":")
    names_criteria = lexicon.words.opens_with(label, "field.criteria") and ":" not in label
    return label if names_criteria or lexicon.role(label) == "depends_on" or is_aside(label, lexicon) else ""


def _is_field(item: Block, lexicon: Lexicon) -> bool:
    """An item such as "**Points:** 3" is about the heading above it."""
    label, colon, _ = item.text[:30].partition(":")
    is_label = bool(colon) and not label.rstrip("*_")[-1:].isdigit()
    return is_label and lexicon.role(label) in _FIELD_ROLES


def read_item(item: Block, inside: list[Block], level: int, section: Section, lexicon: Lexicon) -> Gathered | None:
    headline = read_headline(item.text, item.span, lexicon)
    if not (headline.title or headline.id):
        return None
    found = Gathered.from_headline(headline, item.span, item.end)
    if inside:
        read_body(found, inside, level, section.source, lexicon)
        wrapped = [
            block for number, block in enumerate(inside, item.line + 1) if not block.opens and block.line == number
        ]
        if wrapped and "points" not in found.slots:
            tags, _ = trailing_tags(wrapped[-1].text, -1, len(wrapped[-1].text), wrapped[-1].span, lexicon)
            found.slots.update({role: slot for role, slot in tags if role == "points"})
    return found


def _drop_lone_ids(items: list[Gathered], section: Section, lexicon: Lexicon) -> None:
    """Among items without ids, "UTF-8 support" has none either."""
    loose = [(item, id_family(own.id)) for item in items if (own := item.headline) and own.id and not own.firm]
    if not loose or 2 * sum(item.id is None for item in items) < len(items):
        return
    families = Counter(family for _, family in loose)
    for item in (item for item, family in loose if families[family] == 1):
        item.headline = read_headline(section.source.text(item.span), item.span, lexicon, with_id=False)
        item.id, item.title = None, item.headline.title
        item.slots["title"] = item.headline.slots["title"]
        del item.slots["id"]


def _objection(item: Gathered, section: Section, lexicon: Lexicon) -> str:
    if (item.headline and item.headline.word in ("epic", "phase")) or (item.id and lexicon.is_epic_id(item.id)):
        return "an item that names a group"
    if "box" in item.slots:
        return ""
    if lexicon.role(section.headline.title) == "depends_on":
        return "an item in a list of dependencies"
    is_sum = "points" in item.slots and not item.id  # As in "Must have (21 pts)".
    names_a_part = is_sum and (
        lexicon.has_term(item.title, "total") or lexicon.priority(item.title) or lexicon.named_status(item.title)
    )
    return "a figure" if names_a_part else ""

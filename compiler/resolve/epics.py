"""Which epic each story belongs to.

An epic's own heading or row comes first, then an Epic column or field. In a file with neither, the
groups that it does have serve: sprints, then other named headings, then priorities.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from compiler.forms.candidate import ResolvedStory
from compiler.forms.read_file import Document
from compiler.markdown.blocks import Block
from compiler.markdown.inline import plain, unescape
from compiler.syntax.fields import read_fields
from compiler.syntax.headline import Headline, read_name
from compiler.syntax.outline import Section
from compiler.syntax.slots import Passage, Slot
from compiler.words.lexicon import Lexicon, without_asides
from grammar.ids import ANY_ID, id_key, is_id
from grammar.model import Span, Status


@dataclass(slots=True, eq=False)
class ResolvedEpic:
    """An epic as the file has it. `sections` is empty if it is only a value of a column or field."""

    id: str
    title: str
    span: Span
    kind: Literal["epic", "group"] = "epic"
    sections: list[Section] = field(default_factory=list)
    stories: list[ResolvedStory] = field(default_factory=list)
    slots: dict[str, Slot] = field(default_factory=dict)
    waits: list[Slot] = field(default_factory=list)
    notes: list[Passage] = field(default_factory=list)
    depends_on: tuple[str, ...] = ()
    priority: str | None = None
    status: Status | None = None

    @property
    def home(self) -> Section | None:
        """The section that holds its stories, or would."""
        return next(
            (section for section in self.sections if section.stories), self.sections[-1] if self.sections else None
        )


class Epics:
    """The epics of a backlog in the order of the document, found by any spelling of id or title."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.all: list[ResolvedEpic] = []
        self.of_section: dict[Section, ResolvedEpic] = {}
        self._lexicon = lexicon
        self._by_key: dict[str, ResolvedEpic] = {}
        self._by_title: dict[str, ResolvedEpic] = {}

    def with_id(self, name: str) -> ResolvedEpic | None:
        return self._by_key.get(self._lexicon.epic_key(name))

    def with_title(self, title: str) -> ResolvedEpic | None:
        return self._by_title.get(id_key(title)) or self._by_title.get(id_key(without_asides(title)))

    def named(self, text: str) -> ResolvedEpic | None:
        """The epic that a cell or label names, as `E1`, `Epic 1: Accounts` or `Accounts`."""
        headline = read_name(text, self._lexicon)
        by_id = self.with_id(headline.id) if headline.id else None
        by_title = self.with_title(plain(headline.title)) if headline.title else None
        return (by_title or by_id if headline.is_ordinal else by_id or by_title) or self.with_id(plain(text))

    def between(self, first: ResolvedEpic, last: ResolvedEpic) -> list[ResolvedEpic]:
        return self.all[self._positions[first] + 1 : self._positions[last]]

    @cached_property
    def _positions(self) -> dict[ResolvedEpic, int]:
        return {group: number for number, group in enumerate(self.all)}

    def add(self, headline: Headline, span: Span, kind: Literal["epic", "group"]) -> ResolvedEpic:
        title = plain(headline.title) if kind == "group" or not headline.id else headline.title
        name = headline.id or title
        group = self.with_id(name)
        if group and kind == "group" and name[0].isdigit() and id_key(group.title) != id_key(title):
            name, group = title, self.with_id(title)
        if not group:
            group = self._by_key[self._lexicon.epic_key(name)] = ResolvedEpic(name, headline.title or name, span, kind)
            self.all.append(group)
        for spelling in (title, without_asides(title)):
            self._by_title.setdefault(id_key(spelling), group)
        return group

    def add_section(self, section: Section) -> ResolvedEpic:
        if section not in self.of_section and section.opener:
            group = self.add(section.headline, section.opener.span, "epic" if section.role == "epic" else "group")
            group.sections.append(section)
            self.of_section[section] = group
        return self.of_section[section]


def find_epics(documents: list[Document], stories: list[ResolvedStory], lexicon: Lexicon) -> Epics:
    epics = Epics(lexicon)
    declared = [section for document in documents for section in document.root.walk() if section.role == "epic"]
    homes = {section: section.nearest("epic") for section in {story.section for story in stories}}
    filled = set(filter(None, homes.values()))
    by_value = [
        s
        for s in stories
        if not homes[s.section] and "epic" in s.slots and not lexicon.is_nothing(s.slots["epic"].text)
    ]
    fallbacks = _fallback_groups([section for section, home in homes.items() if not home], len(filled), lexicon)
    if filled or not (by_value or fallbacks):
        for section in declared:
            if section in filled or not _is_only_named(section, filled):
                epics.add_section(section)
    _group_by_value(by_value, declared, epics, lexicon)
    for story in stories:
        home = homes[story.section] or (None if by_value else fallbacks.get(story.section))
        if home:
            story.epic = epics.add_section(home)
        if story.epic:
            story.epic.stories.append(story)
    for section in declared:
        if section not in epics.of_section and (group := epics.with_id(section.headline.id or section.headline.title)):
            group.sections.insert(0, section)
            epics.of_section[section] = group
    for group in epics.all:
        _describe(group, lexicon)
    order = {document.source.name: number for number, document in enumerate(documents)}
    epics.all.sort(key=lambda group: (order[group.span.file], group.span.line))
    return epics


def _is_only_named(section: Section, filled: set[Section]) -> bool:
    """An epic's name over other epics, in an aside or in passing, declares nothing."""
    if section.stories or (not section.headline.id and not section.headline.title):
        return True
    is_heading = section.opener is not None and (section.opener.kind == "heading" or section.opener.table is not None)
    return not is_heading or bool(section.parent and section.parent.nearest("aside", "epic"))


def _group_by_value(stories: list[ResolvedStory], declared: list[Section], epics: Epics, lexicon: Lexicon) -> None:
    titles = {lexicon.epic_key(s.headline.id): s.headline.title for s in declared if s.headline.id}
    known: dict[str, ResolvedEpic] = {}
    for story in stories:
        slot = story.slots["epic"]
        if slot.text not in known:
            headline = read_name(slot.text, lexicon)
            if is_id(plain(slot.text)):
                headline = Headline(id=plain(slot.text), title=titles.get(lexicon.epic_key(plain(slot.text)), ""))
            known[slot.text] = epics.named(slot.text) or epics.add(headline, slot.span, "epic")
        story.epic = known[slot.text]


def _fallback_groups(sections: list[Section], declared: int, lexicon: Lexicon) -> dict[Section, Section]:
    """For each section with stories and no epic, the heading that groups it."""
    groups = {section: group for section in sections if (group := next(_groupings(section), None))}
    distinct = set(groups.values())
    if declared > max(len(distinct), 1):
        return {}
    if len(distinct) == 1 and not declared and lexicon.has_term(next(iter(distinct)).text, "generic"):
        return {}
    # "Features" names no group by itself, but does beside "Bugs".
    parents = {group.parent for group in distinct if group.role == "plain"}
    return {
        section: section for section in sections if section.role == "generic" and section.parent in parents
    } | groups


def _groupings(section: Section) -> Iterator[Section]:
    for roles in (("phase",), ("plain", "requirements", "aside")):
        yield from (above for above in section.lineage() if above.role in roles and not above.status)
    yield from (above for above in section.lineage() if above.role == "priority")


def _may_describe_epic(block: Block) -> bool:
    if block.kind == "item":
        return block.level == 1 and block.text.startswith("**")
    return block.kind == "text" and not block.level


def _describe(group: ResolvedEpic, lexicon: Lexicon) -> None:
    """Read what the epic's heading and the lines under it say."""
    home = group.home
    if not home or not home.opener:
        return
    group.span, group.slots = home.opener.span, dict(home.headline.slots)
    group.title = home.headline.title or group.title
    for block in (block for section in group.sections for block in section.blocks):
        for found in read_fields(block, lexicon) if _may_describe_epic(block) else []:
            if found.role in ("priority", "status", "depends_on"):
                group.slots.setdefault(found.role, found.slot)
            elif found.role == "note" and found.slot.text and not ANY_ID.search(found.name):
                group.notes.append(Passage(unescape(found.slot.text), found.slot.span, block.end))
    if "depends_on" in group.slots:
        group.waits.append(group.slots["depends_on"])
    group.priority = plain(group.slots["priority"].text) if "priority" in group.slots else home.priority
    group.status = lexicon.status(group.slots["status"].text) if "status" in group.slots else None

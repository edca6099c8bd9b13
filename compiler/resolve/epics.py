"""Which epic each story belongs to.

An epic's own heading or row comes first, then an Epic column or field. In a file with neither, the
groups that it does have serve: sprints, then other named headings, then priorities.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from compiler.forms.candidate import Candidate
from compiler.forms.read_file import Document, oldest_first, without_archives
from compiler.markdown.blocks import Block
from compiler.markdown.inline import plain, unescape
from compiler.resolve.epic_index import Epics
from compiler.resolve.resolved import ResolvedEpic
from compiler.resolve.story_index import S, Stories
from compiler.syntax.headline import Headline, read_name
from compiler.syntax.labelled_lines import read_labelled
from compiler.syntax.outline import Section
from compiler.syntax.slots import Passage
from compiler.words.lexicon import Lexicon, without_asides
from grammar.ids import ANY_ID, id_key, is_id
from grammar.model import Span

# As in "Bugs (3)". A group keeps its name when its count changes.
_COUNT = re.compile(r"(?<=\S) ?\([\d/% ]+\)$")


class _Found(Epics):
    """The epics so far, each with only its name, and the sections that it has."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._titles: dict[str, str] = {}
        super().__init__([], self._titles, lexicon)
        self.sections: dict[ResolvedEpic, list[Section]] = defaultdict(list)
        self.opened_by: dict[Section, ResolvedEpic] = {}

    def add(self, headline: Headline, span: Span, kind: Literal["epic", "group"]) -> ResolvedEpic:
        title = plain(headline.title) if kind == "group" or not headline.id else headline.title
        name = headline.id or _COUNT.sub("", title)
        epic = self.with_id(name)
        if epic and kind == "group" and _is_another(epic, name, title, span):
            name, epic = title, self.with_id(title)
        if not epic:
            epic = self._by_key[self._lexicon.epic_key(name)] = ResolvedEpic(
                name, headline.title or name, span, kind, {}
            )
            self.all.append(epic)
        for spelling in (title, without_asides(title)):
            self._titles.setdefault(id_key(spelling), epic.id)
        return epic

    def add_section(self, section: Section) -> ResolvedEpic:
        if section not in self.opened_by and section.opener:
            epic = self.add(section.headline, section.opener.span, "epic" if section.role == "epic" else "group")
            self.sections[epic].append(section)
            self.opened_by[section] = epic
        return self.opened_by[section]


def _is_another(group: ResolvedEpic, name: str, title: str, span: Span) -> bool:
    """A bare number may start again anywhere, and "Phase 1" in each file."""
    may_restart = name[0].isdigit() or (bool(title) and span.file != group.span.file)
    return may_restart and id_key(group.title) != id_key(title)


def find_epics(
    documents: list[Document], stories: Stories[Candidate], lexicon: Lexicon
) -> tuple[Epics, dict[Candidate, str]]:
    """The epics, still without their stories, and the id of each story's epic."""
    found = _Found(lexicon)
    declared = [
        section for each in without_archives(documents) for section in each.root.walk() if section.role == "epic"
    ]
    homes = {section: section.nearest("epic") for section in set(map(stories.home_of, stories.all))}
    filled = set(filter(None, homes.values()))
    by_value = [
        story
        for story in stories.all
        if not homes[stories.home_of(story)]
        and "epic" in story.slots
        and not lexicon.is_nothing(story.slots["epic"].text)
    ]
    fallbacks = _fallback_groups([section for section, home in homes.items() if not home], len(filled), lexicon)
    if filled or not (by_value or fallbacks):
        for section in declared:
            if section in filled or not (stories.counted_under(section) or _is_only_named(section)):
                found.add_section(section)
    epic_ids = _by_value(by_value, declared, found, lexicon)
    for story in stories.all:
        if home := homes[section := stories.home_of(story)] or (None if by_value else fallbacks.get(section)):
            epic_ids[story] = found.add_section(home).id
    for story in (each for each in stories.all if each.id and each.form.reads_file and lexicon.tool.has_one_series):
        epic_ids[story] = found.add(Headline(id=story.name.partition(".")[0]), story.span, "epic").id
    for section in declared:
        if section not in found.opened_by and (epic := found.with_id(section.headline.id or section.headline.title)):
            found.sections[epic].insert(0, section)
    epics = [_described(epic, found.sections[epic], stories, lexicon) for epic in found.all]
    order = {document.source.name: number for number, document in enumerate(oldest_first(documents))}
    return found.replaced_by(sorted(epics, key=lambda epic: (order[epic.span.file], epic.span.line))), epic_ids


def rival_headings(epic: ResolvedEpic, stories: Stories[S]) -> list[Section]:
    """Those that give the epic's id to other stories, under another title."""
    filled = [each for each in epic.sections if each.role == "epic" and each.headline.id and stories.under(each)]
    return [each for each in filled[1:] if not id_key(each.headline.title).startswith(id_key(epic.title))]


def _is_only_named(section: Section) -> bool:
    """An epic's name in an aside, under another epic or in passing declares nothing."""
    if not section.headline.id and not section.headline.title:
        return True
    is_heading = section.opener is not None and (section.opener.kind == "heading" or section.opener.table is not None)
    return not is_heading or bool(section.parent and section.parent.nearest("aside", "epic"))


def _by_value(
    stories: list[Candidate], declared: list[Section], found: _Found, lexicon: Lexicon
) -> dict[Candidate, str]:
    titles = {lexicon.epic_key(s.headline.id): s.headline.title for s in declared if s.headline.id}
    known: dict[str, ResolvedEpic] = {}
    for slot in (story.slots["epic"] for story in stories):
        if slot.text not in known:
            headline = read_name(slot.text, lexicon)
            if is_id(plain(slot.text)):
                headline = Headline(id=plain(slot.text), title=titles.get(lexicon.epic_key(plain(slot.text)), ""))
            known[slot.text] = found.named(slot.text) or found.add(headline, slot.span, "epic")
    return {story: known[story.slots["epic"].text].id for story in stories}


def _fallback_groups(sections: list[Section], declared: int, lexicon: Lexicon) -> dict[Section, Section]:
    """For each section with stories and no epic, the heading that groups it."""
    groups = {section: group for section in sections if (group := next(_groupings(section), None))}
    distinct = set(groups.values())
    if declared > max(len(distinct), 1):
        return {}
    if len(distinct) == 1 and lexicon.has_term(next(iter(distinct)).text, "generic"):
        return {}
    # "Features" names no group by itself, but does beside "Bugs".
    parents = {group.parent for group in distinct if group.role == "plain"}
    beside = [section for section in sections if section.role == "generic" and section.parent in parents]
    return {section: section for section in beside} | groups


def _groupings(section: Section) -> Iterator[Section]:
    for roles in (("phase",), ("plain", "requirements", "aside")):
        yield from (above for above in section.lineage() if above.role in roles and not above.status)
    yield from (above for above in section.lineage() if above.role == "priority")


def _may_describe_epic(block: Block) -> bool:
    if block.kind == "item":
        return block.level == 1 and block.text.startswith("**")
    return block.kind == "text" and not block.level


def _described(
    epic: ResolvedEpic, sections: list[Section], stories: Stories[Candidate], lexicon: Lexicon
) -> ResolvedEpic:
    """With what its heading and the lines under it say."""
    home = next(filter(stories.counted_under, sections), sections[-1] if sections else None)
    if not home or not home.opener:
        return epic
    slots, notes = dict(home.headline.slots), []
    for block in filter(_may_describe_epic, (block for section in sections for block in section.blocks)):
        labelled = [each for each in read_labelled(block, lexicon) if each.role]
        if labelled and any(story.span.line < block.line <= story.end for story in stories.under(home)):
            continue
        for each in labelled:
            if each.role in ("priority", "status", "depends_on"):
                slots.setdefault(each.role, each.slot)
            elif each.role == "note" and each.slot.text and not ANY_ID.search(each.name):
                notes.append(Passage(unescape(each.slot.text), each.slot.span, block.end))
    return replace(
        epic,
        title=home.headline.title or epic.title,
        span=home.opener.span,
        slots=slots,
        sections=sections,
        home=home,
        waits=[slots["depends_on"]] if "depends_on" in slots else [],
        notes=notes,
        priority=plain(slots["priority"].text) if "priority" in slots else home.priority,
        status=lexicon.status(slots["status"].text) if "status" in slots else None,
    )

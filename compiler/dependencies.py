"""What each story and epic waits for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from compiler.entries import Entry
from compiler.epics import Epics, Group
from compiler.inline import mask, plain
from compiler.lexicon import Lexicon
from compiler.slots import Slot
from grammar.ids import ANY_ID, id_family, id_key
from grammar.model import Span

_RANGE = re.compile(r"\s*(?:\.\.\.?|…|–|→|~|-(?=\d)| (?:to|through) )\s*")
_HYPHEN_RANGE = re.compile(r"(.*\d)-(\d+)")
_WORD_BEFORE = re.compile(r"[^\W\d]+(?=\s*$)")
_REMARK = re.compile(r"\([^()]*[^\W\d]{4} [^()]*\)|~~[^~]*~~")
_LONGEST_RANGE = 500


@dataclass(frozen=True, slots=True)
class Link:
    """One reference. `target` is `None` if nothing has that id."""

    owner: Entry | Group
    target: Entry | Group | None
    name: str
    span: Span


class Stories:
    """The stories of a backlog, found by any spelling of their id."""

    def __init__(self, stories: list[Entry]) -> None:
        self.all = stories
        self.by_key: dict[str, list[Entry]] = defaultdict(list)
        self.position = {story: number for number, story in enumerate(stories)}
        for story in stories:
            self.by_key[id_key(story.name)].append(story)
        self.families = {id_family(story.id) for story in stories if story.id}

    def named(self, name: str) -> Entry | None:
        found = self.by_key.get(id_key(name))
        return found[0] if found else None

    def referred_to(self, name: str, near: str | None) -> Entry | None:
        """Also understands `003` beside `US-002`, and `TICKET-003` where the ids are bare numbers."""
        if story := self.named(name):
            return story
        if name.lstrip("#").isdigit() and near:
            return self.named(re.sub(r"\d+[a-z]?$", "", near) + name.lstrip("#"))
        if name[0].isdigit() and near:
            return self.named(id_family(near) + name)
        digits = re.search(r"\d.*", name)
        return self.named(digits[0]) if digits and id_family(name) not in self.families and "-" in name else None

    def between(self, first: Entry, last: Entry) -> list[Entry]:
        start, end = self.position[first], self.position[last]
        return self.all[start + 1 : end] if end - start < _LONGEST_RANGE else []


def link_dependencies(stories: Stories, epics: Epics, lexicon: Lexicon) -> list[Link]:
    links = []
    owners: list[Entry | Group] = [*stories.all, *epics.all]
    for owner in owners:
        own = [link for slot in owner.waits for link in _links(owner, slot, stories, epics, lexicon)]
        if own:
            owner.depends_on = tuple(dict.fromkeys(link.name for link in own))
            links += own
    return links


def epic_reference(epic_id: str) -> str:
    """How a dependency names an epic. A bare number could be taken for a story."""
    return f"Epic {epic_id}" if epic_id[0].isdigit() or len(epic_id) == 1 else epic_id


def _links(owner: Entry | Group, slot: Slot, stories: Stories, epics: Epics, lexicon: Lexicon) -> Iterator[Link]:
    if lexicon.is_nothing(slot.text) or lexicon.is_nothing(re.split(r"\s[-–—]\s|[.;]\s", slot.text)[0]):
        return
    by_title = list(_links_by_title(owner, slot, stories, epics))
    if by_title:
        yield from by_title
        return
    text = mask(_REMARK.sub(lambda remark: " " * len(remark[0]), slot.text))
    only_ids = not re.search(r"[^\W\d]{4}", ANY_ID.sub("", text))
    previous: Link | None = None
    of_epics, position = isinstance(owner, Group), 0
    for found in _references(text, stories):
        gap, name, position = text[position : found[0]], text[found[0] : found[1]], found[1]
        if word := _WORD_BEFORE.search(gap[-30:]):
            if lexicon.is_term(word[0], "phase"):
                name, of_epics = f"{word[0]} {name}", True
            elif len(word[0]) > 3:
                of_epics = lexicon.is_term(word[0], "epics") or lexicon.is_term(word[0], "epic")
        near = previous.name if previous else owner.id
        target = _target(name, near, of_epics, stories, epics, lexicon)
        is_meant = (lexicon.is_epic_id(name) and bool(epics.all)) or id_family(name) in stories.families
        if previous and _RANGE.fullmatch(gap):
            yield from (
                Link(owner, t, _name_of(t), slot.span) for t in _between(previous.target, target, stories, epics)
            )
        if (
            target
            or is_meant
            or (only_ids and not name.isdigit() and not lexicon.is_term(id_family(name), "requirements"))
            or (of_epics and word and lexicon.is_term(word[0], "epic"))
        ):
            start = (
                found[0] - len(gap) + gap.rfind(word[0])
                if word and isinstance(target, Group) and name[0].isdigit()
                else found[0]
            )
            yield (
                previous := Link(owner, target, _name_of(target) if target else name, slot.span.part(start, found[1]))
            )


def _references(text: str, stories: Stories) -> Iterator[tuple[int, int]]:
    for found in ANY_ID.finditer(text):
        ranged = _HYPHEN_RANGE.fullmatch(found[0])
        if ranged and not stories.named(found[0]) and stories.named(ranged[1]):
            yield found.start(), found.start() + ranged.end(1)
            yield found.start() + ranged.start(2), found.end()
        else:
            yield found.span()


def _links_by_title(owner: Entry | Group, slot: Slot, stories: Stories, epics: Epics) -> Iterator[Link]:
    """Where stories or epics have no ids, a dependency gives the title."""
    if ANY_ID.match(slot.text) and stories.families:
        return
    links = []
    for pattern in (r"[^;]+", r"[^;,]+"):
        for part in re.finditer(pattern, slot.text):
            name = plain(part[0])
            story, group = stories.named(name), epics.with_title(name)
            target = (
                story
                if story and not story.id
                else group
                if group and (isinstance(owner, Group) or group.id == name)
                else None
            )
            if name and target:
                start = part.end() - len(part[0].lstrip())
                links.append(Link(owner, target, _name_of(target), slot.span.part(start, part.end())))
        if links:
            yield from links
            return


def _target(
    name: str, near: str | None, of_epics: bool, stories: Stories, epics: Epics, lexicon: Lexicon
) -> Entry | Group | None:
    if of_epics and (group := epics.with_id(name)):
        return group
    if story := stories.named(name):
        return None if of_epics and name.isdigit() else story
    if not name.lstrip("#")[0].isdigit() and (group := epics.with_id(name)):
        return group
    return None if of_epics or lexicon.is_epic_id(name) else stories.referred_to(name, near)


def _between(first: object, last: object, stories: Stories, epics: Epics) -> list[Entry] | list[Group]:
    if isinstance(first, Entry) and isinstance(last, Entry):
        return stories.between(first, last)
    if isinstance(first, Group) and isinstance(last, Group):
        return epics.all[epics.all.index(first) + 1 : epics.all.index(last)]
    return []


def _name_of(target: Entry | Group) -> str:
    return epic_reference(target.id) if isinstance(target, Group) else target.name


def epic_needs(links: list[Link]) -> dict[Group, set[Group]]:
    """For each epic, the other epics that it or its stories wait for."""
    needs: dict[Group, set[Group]] = defaultdict(set)
    for link in links:
        waiting, needed = (side if not isinstance(side, Entry) else side.epic for side in (link.owner, link.target))
        if waiting and needed and waiting is not needed:
            needs[waiting].add(needed)
    return needs

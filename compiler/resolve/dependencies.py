"""What each story and epic waits for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from compiler.forms.candidate import ResolvedStory
from compiler.markdown.inline import blank_out, mask, plain
from compiler.resolve.epics import Epics, ResolvedEpic
from compiler.resolve.story_index import Stories
from compiler.syntax.slots import Slot
from compiler.words.lexicon import Lexicon
from grammar.ids import ANY_ID, id_family
from grammar.model import Span

_RANGE = re.compile(r"\s*(?:\.\.\.?|…|–|→|~|-(?=\d)| (?:to|through) )\s*")
_HYPHEN_RANGE = re.compile(r"(.*\d)-(\d+)")
_WORD_BEFORE = re.compile(r"[^\W\d]+(?=\s*$)")
_REMARK = re.compile(r"\([^()]*[^\W\d]{4} [^()]*\)|~~[^~]*~~")
_FIRST_CLAUSE = re.compile(r"\s[-–—]\s|[.;]\s")


class Link(NamedTuple):
    """One reference. `target` is `None` if nothing has that id."""

    owner: ResolvedStory | ResolvedEpic
    target: ResolvedStory | ResolvedEpic | None
    name: str
    span: Span

    @property
    def epics(self) -> tuple[ResolvedEpic | None, ResolvedEpic | None]:
        """The epic that waits, and the one that it waits for."""
        waiting, needed = (side.epic if isinstance(side, ResolvedStory) else side for side in (self.owner, self.target))
        return waiting, needed


class _Reference(NamedTuple):
    """An id in a text. `word` stands right before it, and `gap` is all since the id before."""

    name: str
    word: str
    gap: str
    of_epics: bool
    word_start: int
    start: int
    end: int


def link_dependencies(stories: Stories, epics: Epics, lexicon: Lexicon) -> list[Link]:
    linker, links = _Linker(stories, epics, lexicon), []
    owners: list[ResolvedStory | ResolvedEpic] = [*stories.all, *epics.all]
    for owner in owners:
        if own := [link for slot in owner.waits for link in linker.links(owner, slot)]:
            owner.depends_on = tuple(dict.fromkeys(link.name for link in own))
            links += own
    return links


def epic_reference(epic_id: str) -> str:
    """How a dependency names an epic. A bare number could be taken for a story."""
    return f"Epic {epic_id}" if epic_id[0].isdigit() or len(epic_id) == 1 else epic_id


class _Linker:
    def __init__(self, stories: Stories, epics: Epics, lexicon: Lexicon) -> None:
        self._stories, self._epics, self._lexicon = stories, epics, lexicon

    def links(self, owner: ResolvedStory | ResolvedEpic, slot: Slot) -> list[Link]:
        if self._lexicon.is_nothing(slot.text) or self._lexicon.is_nothing(_FIRST_CLAUSE.split(slot.text)[0]):
            return []
        return self._by_title(owner, slot) or list(self._by_id(owner, slot))

    def _by_title(self, owner: ResolvedStory | ResolvedEpic, slot: Slot) -> list[Link]:
        """Where stories or epics have no ids, a dependency gives the title. A title may hold commas."""
        if ANY_ID.match(slot.text) and self._stories.families:
            return []
        for title in (r"[^;\s][^;]*", r"[^;,\s][^;,]*"):
            parts = ((self._titled(plain(part[0]), owner), part) for part in re.finditer(title, slot.text))
            if links := [Link(owner, to, _name_of(to), slot.span.part(*part.span())) for to, part in parts if to]:
                return links
        return []

    def _titled(self, title: str, owner: ResolvedStory | ResolvedEpic) -> ResolvedStory | ResolvedEpic | None:
        if (story := self._stories.named(title)) and not story.id:
            return story
        group = self._epics.with_title(title) if title else None
        return group if group and (isinstance(owner, ResolvedEpic) or group.id == title) else None

    def _by_id(self, owner: ResolvedStory | ResolvedEpic, slot: Slot) -> Iterator[Link]:
        text = mask(blank_out(_REMARK, slot.text))
        is_prose = re.search(r"[^\W\d]{4}", ANY_ID.sub("", text)) is not None
        previous: Link | None = None
        for reference in self._references(text, isinstance(owner, ResolvedEpic)):
            target = self._target(reference, previous.name if previous else owner.id)
            if previous and _RANGE.fullmatch(reference.gap):
                yield from (Link(owner, to, _name_of(to), slot.span) for to in self._between(previous.target, target))
            # "After Epic 1 has started" is a remark, and not a story that waits for itself.
            is_remark = (
                is_prose and isinstance(owner, ResolvedStory) and owner.epic is not None and target is owner.epic
            )
            if (target and not is_remark) or (not target and self._is_meant(reference, is_prose)):
                has_word = isinstance(target, ResolvedEpic) and reference.name[0].isdigit()
                span = slot.span.part(reference.word_start if has_word else reference.start, reference.end)
                yield (previous := Link(owner, target, _name_of(target) if target else reference.name, span))

    def _references(self, text: str, of_epics: bool) -> Iterator[_Reference]:
        """A word such as "Epics" or "Stories" holds for the ids that follow it."""
        position = 0
        for start, end in self._ids(text):
            name, before = text[start:end], _WORD_BEFORE.search(text, max(position, start - 30), start)
            word = before[0] if before else ""
            if self._lexicon.is_term(word, "phase"):
                name, of_epics = f"{word} {name}", True
            elif len(word) > 3:
                of_epics = self._lexicon.is_term(word, "epics") or self._lexicon.is_term(word, "epic")
            yield _Reference(
                name, word, text[position:start], of_epics, before.start() if before else start, start, end
            )
            position = end

    def _ids(self, text: str) -> Iterator[tuple[int, int]]:
        """`US-1-4` is two ids, if there is a `US-1`."""
        for found in ANY_ID.finditer(text):
            ranged = _HYPHEN_RANGE.fullmatch(found[0])
            if ranged and not self._stories.named(found[0]) and self._stories.named(ranged[1]):
                yield found.start(), found.start() + ranged.end(1)
                yield found.start() + ranged.start(2), found.end()
            else:
                yield found.span()

    def _target(self, reference: _Reference, near: str | None) -> ResolvedStory | ResolvedEpic | None:
        name, of_epics = reference.name, reference.of_epics
        story, group = self._stories.named(name), self._epics.with_id(name)
        if of_epics:
            return group or (None if name.isdigit() else story)
        if story or (group and not name.lstrip("#")[0].isdigit()):
            return story or group
        return None if self._lexicon.is_epic_id(name) else self._stories.referred_to(name, near)

    def _is_meant(self, reference: _Reference, is_prose: bool) -> bool:
        """Whether an id that nothing has was meant as one of this backlog, unlike `OAuth2` or `FR-3`."""
        name, family = reference.name, id_family(reference.name)
        if family in self._stories.families or (self._epics.all and self._lexicon.is_epic_id(name)):
            return True
        if reference.of_epics and self._lexicon.is_term(reference.word, "epic"):
            return True
        return not (is_prose or name.isdigit() or self._lexicon.is_term(family, "requirements"))

    def _between(self, first: object, last: object) -> list[ResolvedStory] | list[ResolvedEpic]:
        if isinstance(first, ResolvedStory) and isinstance(last, ResolvedStory):
            return self._stories.between(first, last)
        return (
            self._epics.between(first, last)
            if isinstance(first, ResolvedEpic) and isinstance(last, ResolvedEpic)
            else []
        )


def _name_of(target: ResolvedStory | ResolvedEpic) -> str:
    return epic_reference(target.id) if isinstance(target, ResolvedEpic) else target.name


def epic_needs(links: list[Link]) -> dict[ResolvedEpic, set[ResolvedEpic]]:
    """For each epic, the other epics that it or its stories wait for."""
    needs: dict[ResolvedEpic, set[ResolvedEpic]] = defaultdict(set)
    for link in links:
        waiting, needed = link.epics
        if waiting and needed and waiting is not needed:
            needs[waiting].add(needed)
    return needs

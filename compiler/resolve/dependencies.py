"""What each story and epic waits for."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from compiler.forms.candidate import Candidate
from compiler.markdown.inline import blank_out, mask, plain
from compiler.resolve.epic_index import Epics
from compiler.resolve.resolved import ResolvedEpic
from compiler.resolve.story_index import Stories
from compiler.syntax.slots import Slot
from compiler.words.lexicon import Lexicon
from grammar.ids import ANY_ID, id_family, with_plain_hyphens
from grammar.model import Span
from grammar.words.literals import without_literals

_RANGE = re.compile(r"\s*(?:\.\.\.?|…|–|→|[~〜])\s*|-")
_HYPHEN_RANGE = re.compile(r"(.*?(\d+))-(\d+)")
_WORD_BEFORE = re.compile(r"[^\W\d]+(?=\s*$)")
_REMARK = re.compile(r"\([^()]*[^\W\d]{4} [^()]*\)|~~[^~]*~~")
_FIRST_CLAUSE = re.compile(r"\s[-–—]\s|[.;]\s")
_BEFORE_AN_ID = {
    *("term.story", "term.stories", "term.items", "term.epic", "term.epics"),
    *("term.filler", "term.range", "field.depends_on", "field.id", "term.scenario"),
}
Side = Candidate | ResolvedEpic  # Either end of a dependency.


class Need(NamedTuple):
    """`target` is `None` if nothing has that id."""

    target: Side | None
    name: str
    span: Span


class _IdInText(NamedTuple):
    """An id in a text. `word` stands right before it, and `gap` is all since the id before."""

    name: str
    word: str
    gap: str
    of_epics: bool
    word_start: int
    start: int
    end: int


def find_needs(
    stories: Stories[Candidate], epics: Epics, epic_ids: Mapping[Candidate, str], lexicon: Lexicon
) -> dict[Side, list[Need]]:
    reader = cache(lambda file: _Reader(stories.seen_from(file), epics, epic_ids, lexicon))
    waiters: list[Side] = [*stories.all, *epics.all]
    return {
        waiter: [need for slot in waiter.waits for need in reader(waiter.span.file).needs(waiter, slot)]
        for waiter in waiters
        if waiter.waits
    }


def epic_reference(epic_id: str) -> str:
    """How a dependency names an epic. A bare number could be taken for a story."""
    return f"Epic {epic_id}" if epic_id[0].isdigit() or len(epic_id) == 1 else epic_id


def is_range(gap: str, lexicon: Lexicon) -> bool:
    """Whether this text between two ids makes them the ends of a range."""
    return bool(_RANGE.fullmatch(gap)) or lexicon.is_term(gap, "range")


class _Reader:
    def __init__(
        self, stories: Stories[Candidate], epics: Epics, epic_ids: Mapping[Candidate, str], lexicon: Lexicon
    ) -> None:
        self._stories, self._epics, self._epic_ids, self._lexicon = stories, epics, epic_ids, lexicon

    def needs(self, waiter: Side, slot: Slot) -> list[Need]:
        if self._lexicon.is_nothing(slot.text) or self._lexicon.is_nothing(_FIRST_CLAUSE.split(slot.text)[0]):
            return []
        if slot.kind in ("yaml", "sign"):
            target = self._stories.keyed(slot.text, waiter.id) or self._epics.with_id(slot.text)
            is_meant = target or " " not in slot.text  # Words name something outside the backlog.
            return [Need(target, _name_of(target) if target else slot.text, slot.span)] if is_meant else []
        return self._by_odd_id(slot) or self._by_title(waiter, slot) or list(self._by_id(waiter, slot))

    def _by_odd_id(self, slot: Slot) -> list[Need]:
        """A tool's own id, such as `02-01`, would be a range in any other text."""
        parts = re.finditer(r"[^,\s]+", slot.text) if self._lexicon.tool.task else ()
        found = [(self._stories.named(part[0]), part) for part in parts]
        needs = [Need(to, to.name, slot.span.part(*part.span())) for to, part in found if to and to.id == part[0]]
        return needs if len(needs) == len(found) else []

    def _by_title(self, waiter: Side, slot: Slot) -> list[Need]:
        """Where stories or epics have no ids, a dependency gives the title. A title may hold commas."""
        if ANY_ID.match(slot.text) and self._stories.families:
            return []
        for title in (r"[^;\s][^;]*", r"[^;,\s][^;,]*"):
            parts = ((self._titled(plain(part[0]), waiter), part) for part in re.finditer(title, slot.text))
            if needs := [Need(to, _name_of(to), slot.span.part(*part.span())) for to, part in parts if to]:
                return needs
        return []

    def _titled(self, title: str, waiter: Side) -> Side | None:
        if (story := self._stories.named(title)) and not story.id:
            return story
        epic = self._epics.with_title(title) if title else None
        return epic if epic and (isinstance(waiter, ResolvedEpic) or epic.id == title) else None

    def _by_id(self, waiter: Side, slot: Slot) -> Iterator[Need]:
        text = without_literals(with_plain_hyphens(mask(blank_out(_REMARK, slot.text))))
        is_prose = re.search(r"[^\W\d]{4}", ANY_ID.sub("", text)) is not None
        own_epic = self._epic_ids.get(waiter) if isinstance(waiter, Candidate) else None
        previous: Need | None = None
        for reference in self._references(text, isinstance(waiter, ResolvedEpic)):
            if self._counts_something(reference, text[reference.end :]):
                continue
            target = self._target(reference, previous.name if previous else waiter.id)
            if previous and is_range(reference.gap, self._lexicon):
                yield from (Need(to, _name_of(to), slot.span) for to in self._between(previous.target, target))
            # "After Epic 1 has started" is a remark, and not a story that waits for itself.
            is_remark = is_prose and isinstance(target, ResolvedEpic) and target.id == own_epic
            if (target and not is_remark) or (not target and self._is_meant(reference, is_prose)):
                has_word = isinstance(target, ResolvedEpic) and reference.name[0].isdigit()
                span = slot.span.part(reference.word_start if has_word else reference.start, reference.end)
                yield (previous := Need(target, _name_of(target) if target else reference.name, span))

    def _counts_something(self, reference: _IdInText, after: str) -> bool:
        """Whether a bare number is that of "line 2", "Python 3.12" or "2 weeks"."""
        if not reference.name[0].isdigit():
            return False
        word, is_whole = reference.word, reference.name.isdigit()
        is_foreign = word and self._lexicon.words.found_in(word).isdisjoint(_BEFORE_AN_ID)
        names_it = is_whole or word[:1].isupper() or self._lexicon.is_term(word, "numbered")
        return bool(is_foreign and names_it) or (
            after[:1] == " " and self._lexicon.opens_with(after[:12].split(",")[0], "time")
        )

    def _references(self, text: str, of_epics: bool) -> Iterator[_IdInText]:
        """A word such as "Epics" or "Stories" holds for the ids that follow it."""
        position, word = 0, ""
        for start, end in self._ids(text):
            name, before = text[start:end], _WORD_BEFORE.search(text, max(position, start - 30), start)
            word = before[0] if before else word if text[position:start] in ("-", "–") else ""
            if self._lexicon.is_term(word, "phase"):
                name, of_epics = f"{word} {name}", True
            elif len(word) > 3:
                of_epics = self._lexicon.is_term(word, "epics") or self._lexicon.is_term(word, "epic")
            yield _IdInText(name, word, text[position:start], of_epics, before.start() if before else start, start, end)
            position = end

    def _ids(self, text: str) -> Iterator[tuple[int, int]]:
        """`US-1-4` is two ids, if there is a `US-1`."""
        for found in ANY_ID.finditer(text):
            ranged = _HYPHEN_RANGE.fullmatch(found[0])
            ascends = ranged and int(ranged[2]) < int(ranged[3])
            if ranged and ascends and not self._stories.named(found[0]) and self._stories.named(ranged[1]):
                yield found.start(), found.start() + ranged.end(1)
                yield found.start() + ranged.start(3), found.end()
            else:
                yield found.span()

    def _target(self, reference: _IdInText, near: str | None) -> Side | None:
        name, of_epics = reference.name, reference.of_epics
        story, epic = self._stories.named(name), self._epics.with_id(name)
        if of_epics:
            return epic or (None if name.isdigit() else story)
        if story or (epic and not name.lstrip("#")[0].isdigit()):
            return story or epic
        return None if self._lexicon.is_epic_id(name) else self._stories.referred_to(name, near)

    def _is_meant(self, reference: _IdInText, is_prose: bool) -> bool:
        """Whether an id that nothing has was meant as one of this backlog, unlike `OAuth2` or `FR-3`."""
        name, family = reference.name, id_family(reference.name)
        if family in self._stories.families or (self._epics.all and self._lexicon.is_epic_id(name)):
            return True
        if reference.of_epics and self._lexicon.is_term(reference.word, "epic"):
            return True
        return not (is_prose or name.isdigit() or self._lexicon.is_term(family, "requirements"))

    def _between(self, first: object, last: object) -> list[Candidate] | list[ResolvedEpic]:
        if isinstance(first, Candidate) and isinstance(last, Candidate):
            return self._stories.between(first, last)
        if isinstance(first, ResolvedEpic) and isinstance(last, ResolvedEpic):
            return self._epics.between(first, last)
        return []


def _name_of(target: Side) -> str:
    return epic_reference(target.id) if isinstance(target, ResolvedEpic) else target.name

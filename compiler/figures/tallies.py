"""The value of each figure under each sensible reading, and the verdict on it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from compiler.entries import Entry
from compiler.figures.claims import Claim
from compiler.figures.labels import Label, read_label
from compiler.figures.scopes import Scope, Scopes
from compiler.figures.subjects import Subject, Trust
from compiler.lexicon import Lexicon
from compiler.readers.columns import Columns
from grammar.model import SET_ASIDE, Measure, Number, Span, Status, tidy_number

_WONT = re.compile(r"(?i)won.?t|w$")
_KEPT: dict[str, Callable[[Entry], bool]] = {
    "": lambda story: True,
    "without dropped": lambda story: story.status is not Status.DROPPED,
    "without parked or dropped": lambda story: story.status not in SET_ASIDE,
    "without won't-haves": lambda story: story.status not in SET_ASIDE and not _WONT.match(story.priority or ""),
}


@dataclass(frozen=True, slots=True)
class Reading:
    """One way to take a figure. `part` narrows the scope to a status or priority."""

    measure: Measure
    scope: str
    part: str = ""
    left_out: str = ""
    basis: str = ""

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.scope, self.part, self.left_out)))


@dataclass(eq=False)
class Tally:
    """`values` has every reading. `rivals` are those that a wrong figure is held against, the likeliest first."""

    claim: Claim
    subject: Subject
    trust: Trust
    values: dict[Reading, Number] = field(default_factory=dict)
    rivals: list[Reading] = field(default_factory=list)
    stories: Sequence[Entry] = ()
    doubt: str = ""

    @property
    def span(self) -> Span:
        return self.claim.quantity.span

    @property
    def stated(self) -> Number:
        return self.claim.quantity.stated

    @cached_property
    def readings_that_hold(self) -> list[Reading]:
        """A percentage may be rounded either way."""
        slack = 0.999 if isinstance(self.stated, int) else 0.0999
        return [r for r, value in self.values.items() if abs(value - self.stated) <= slack * (r.measure == "percent")]

    @property
    def holds_as(self) -> Reading | None:
        return next(iter(self.readings_that_hold), None)

    @property
    def reading(self) -> Reading:
        return self.holds_as or self.rivals[0]

    @property
    def actual(self) -> Number:
        return self.stated if self.holds_as else self.value(self.reading)

    def value(self, reading: Reading) -> Number:
        """The value to write: a percentage has as many decimals as the stated one."""
        value = self.values[reading]
        if reading.measure != "percent":
            return value
        places = 0 if self.span.end - self.span.start <= len(str(int(self.stated))) else 1
        rounded = tidy_number(round(value + 1e-9, places))
        return min(rounded, 99) if value < 100 and not places else rounded

    def doubt_it(self, reason: str, trust: Trust = Trust.LIKELY) -> None:
        if trust < self.trust:
            self.trust, self.doubt = trust, reason


Part = tuple[str, Callable[[Entry], bool]]


class Tallies:
    def __init__(self, scopes: Scopes, lexicon: Lexicon) -> None:
        self._scopes, self._lexicon = scopes, lexicon
        stories = scopes.everything.stories
        self._labels = {story.status_label for story in stories}
        self._has_points = any(story.points is not None for story in stories)
        self._sums: dict[tuple[Scope, str], dict[str, tuple[Number, int]]] = {}
        self._row_statuses = cache(self._read_row_statuses)

    def of(self, claim: Claim, subject: Subject, before: dict[object, Tally]) -> Tally | None:
        """`before` has the tallies of the quantities that stand earlier, for a percentage to refer to."""
        quantity, label = claim.quantity, subject.label
        own = read_label(quantity.words, self._lexicon)
        tally = Tally(claim, subject, subject.trust, stories=subject.scopes[0].stories)
        if quantity.measure == "percent":
            self._share(tally, own, before.get(quantity.follows))
            return tally if tally.values else None
        measures = self._measures(claim, label, own)
        parts = self._parts(claim, label, own)
        scopes = subject.scopes
        if label.priority and not (own.status or label.status):
            self._read(tally, measures, self._scopes.ranked(label.priority), [("", _everything)], is_rival=True)
        if label.priority or own.priority:
            tally.doubt_it("priorities may be grouped in other ways")
        self._read(tally, measures, scopes, parts, is_rival=True)
        self._read(tally, measures, subject.others, parts, is_rival=False)
        if not tally.rivals:
            return None
        self._nearest_first(tally)
        self._check_basis(tally, label, own)
        return tally

    def _measures(self, claim: Claim, label: Label, own: Label) -> list[Measure]:
        quantity = claim.quantity
        if measure := quantity.measure or label.measure:
            return [measure]
        says_what = label.is_total or own.is_total or label.status or own.status or label.priority or label.is_remaining
        is_fraction = (quantity.whole or quantity.is_whole) and (
            label.is_progress or label.is_general or claim.is_title or claim.columns
        )
        if not (says_what or is_fraction or (claim.is_title and quantity.tail.strip() == ")")):
            return []
        return ["stories", "points"] if self._has_points else ["stories"]

    def _parts(self, claim: Claim, label: Label, own: Label) -> list[Part]:
        """The stories that count: by the status as written, or by what it means."""
        quantity = claim.quantity
        if quantity.is_whole:
            return [("", _everything)]
        if own.is_remaining or label.is_remaining:
            return [("not done", lambda story: story.status is not Status.DONE)]
        phrase = own.status or (None if own.is_total and quantity.follows else label.status)
        if phrase or quantity.whole:
            return self._by_status(claim, phrase.text) if phrase else [_with_status(Status.DONE)]
        if level := own.priority or label.priority:
            return [(f"priority {level}", lambda story: _has_level(story, level, self._lexicon))]
        return [("", _everything)]

    def _by_status(self, claim: Claim, word: str) -> list[Part]:
        """Where a file has several words for one status, such as "Draft" and "Ready", each counts its own."""
        status = self._lexicon.named_status(word)
        meant = _with_status(status)
        written: Part = (f'"{word}"', lambda story: story.status_label == word)
        if claim.columns and self._row_statuses(claim.columns)[status] > 1:
            return [written]
        if not self._is_one_of_several(word, status):
            return [meant]
        return [meant, written] if claim.columns else [written, meant]

    def _is_one_of_several(self, word: str, status: Status | None) -> bool:
        return word in self._labels and sum(self._lexicon.named_status(label) is status for label in self._labels) > 1

    def _read_row_statuses(self, columns: Columns) -> Counter[Status | None]:
        return Counter(self._lexicon.status(row.cells[0]) for row in columns.table.rows)

    def _read(
        self, tally: Tally, measures: list[Measure], scopes: list[Scope], parts: list[Part], is_rival: bool
    ) -> None:
        for measure in measures:
            for scope in scopes:
                for name, test in parts:
                    for left_out, (points, count) in self._sum(scope, name, test).items():
                        reading = Reading(measure, scope.name, name, left_out)
                        value = {"points": points, "stories": count, "epics": scope.epics}[measure]
                        if reading not in tally.values:
                            tally.values[reading] = value
                            tally.rivals += [reading] * is_rival

    def _sum(self, scope: Scope, name: str, test: Callable[[Entry], bool]) -> dict[str, tuple[Number, int]]:
        if (scope, name) not in self._sums:
            counted = [story for story in scope.stories if test(story)]
            # A count of parked stories cannot leave the parked ones out.
            ways = _KEPT if name in ("", "not done") or name.startswith("priority") else {"": _everything}
            kept = {way: [story.points or 0 for story in counted if keeps(story)] for way, keeps in ways.items()}
            self._sums[scope, name] = {
                left_out: (tidy_number(sum(points)), len(points)) for left_out, points in kept.items()
            }
        return self._sums[scope, name]

    def _nearest_first(self, tally: Tally) -> None:
        """Between scopes and measures, the size of the stated number decides, if it is clear."""
        if tally.subject.label.priority:
            return
        sizes: dict[tuple[str, str], float] = {}
        for reading in tally.rivals:
            low, high = sorted((tally.values[reading] + 1, tally.stated + 1))
            sizes.setdefault((reading.measure, reading.scope), high / low)
        ranked = sorted(sizes, key=sizes.__getitem__)
        close = {kind for kind in ranked if sizes[kind] < 1.5 * sizes[ranked[0]]}
        tally.rivals = sorted(
            (r for r in tally.rivals if (r.measure, r.scope) in close), key=lambda r: sizes[r.measure, r.scope]
        )
        tally.stories = next(
            (s.stories for s in tally.subject.scopes if s.name == tally.rivals[0].scope), tally.stories
        )

    def _check_basis(self, tally: Tally, label: Label, own: Label) -> None:
        """A figure cannot be held against values that the stories do not have."""
        reading, stories = tally.rivals[0], tally.stories
        quantity = tally.claim.quantity
        unit = quantity.unit or label.unit
        has_other_noun = unit and reading.measure == "stories" and "term.stories" not in unit.meanings
        if _lack_values(reading, stories) or (unit and has_other_noun and not _are_called(unit.text, stories)):
            tally.doubt_it("", Trust.GUESS)
        if not any((quantity.measure, label.measure, label.status, own.status, quantity.whole, quantity.is_whole)):
            tally.doubt_it("it does not say what it counts", Trust.LIKELY if _is_near(tally) else Trust.GUESS)

    def _share(self, tally: Tally, own: Label, anchor: Tally | None) -> None:
        claim, label = tally.claim, tally.subject.label
        measures: list[Measure]
        if anchor and anchor.reading.measure != "percent" and not (own.status and not anchor.reading.part):
            tally.trust = min(tally.trust, anchor.trust)
            measures, (scope, *_), part = [anchor.reading.measure], tally.subject.scopes, anchor.reading.part
            shares = self._shares_of(anchor, scope)
        elif own.status or label.status or label.is_progress or claim.columns:
            measures = ["stories", "points"] if self._has_points else ["stories"]
            measures, part = [label.measure] if label.measure else measures, "done"
            shares = self._shares_in(tally, own, measures)
        else:
            return
        for reading, value in shares:
            tally.values.setdefault(reading, value)
        tally.rivals = [r for r in tally.values if r.part == next(iter(tally.values)).part]
        if (
            part and 2 * sum(story.status is None for story in tally.stories) > len(tally.stories)
        ) or not tally.stories:
            tally.doubt_it("", Trust.GUESS)

    def _shares_of(self, anchor: Tally, scope: Scope) -> Iterator[tuple[Reading, Number]]:
        """A part of a scope is a share of that scope; a whole scope is a share of the backlog."""
        part, value = anchor.reading, anchor.values[anchor.reading]
        for whole in (scope, self._scopes.everything) if part.part else (self._scopes.everything,):
            for left_out, sums in self._sum(whole, "", _everything).items():
                total = sums[part.measure != "points"]
                yield (
                    Reading("percent", whole.name, part.part, left_out, part.measure),
                    100 * value / total if total else 0,
                )

    def _shares_in(self, tally: Tally, own: Label, measures: list[Measure]) -> Iterator[tuple[Reading, Number]]:
        label, scope = tally.subject.label, tally.subject.scopes[0]
        has_part = own.status or label.status or label.priority or label.is_remaining
        name, test = (
            self._parts(tally.claim, label, own)[0] if has_part else ("done", lambda story: story.status is Status.DONE)
        )
        shares = [(scope, name, self._sum(scope, name, test)[""])]
        if tally.claim.columns and not has_part:
            shares.append((self._scopes.everything, "share", self._sum(scope, "", _everything)[""]))
            if not label.is_progress:
                tally.doubt_it("", Trust.GUESS)
        for whole, part, counted in shares:
            for measure in measures:
                for left_out, sums in self._sum(whole, "", _everything).items():
                    value, total = counted[measure != "points"], sums[measure != "points"]
                    yield Reading("percent", scope.name, part, left_out, measure), 100 * value / total if total else 0


def _with_status(status: Status | None) -> Part:
    return str(status), lambda story: (_status_of(story) or Status.TODO) is status


def _status_of(story: Entry) -> Status | None:
    """A story without a status follows what its epic's heading says."""
    return story.status or (story.epic.status if story.epic else None)


def _everything(story: Entry) -> bool:
    return True


def _has_level(story: Entry, level: str, lexicon: Lexicon) -> bool:
    priority = story.priority or ""
    is_named_in_remark = len(priority) > 2 and f"priority.{level}" in lexicon.words.found_in(priority)
    return is_named_in_remark or lexicon.priority(priority) == level


def _lack_values(reading: Reading, stories: Sequence[Entry]) -> bool:
    if not stories or (reading.measure == "points" and all(story.points is None for story in stories)):
        return True
    if reading.part.startswith("priority"):
        return all(story.priority is None for story in stories)
    return bool(reading.part) and 2 * sum(_status_of(story) is None for story in stories) > len(stories)


def _is_near(tally: Tally) -> bool:
    actual = tally.values[tally.rivals[0]]
    return abs(actual - tally.stated) <= max(0.25 * actual, 2)


def _are_called(noun: str, stories: Sequence[Entry]) -> bool:
    """Whether "tasks" or "items" are this file's word for its stories, and not for their parts."""
    first = stories[0] if stories else None
    if first is None or noun.startswith("item"):
        return True
    if first.columns:
        return any(noun[:4] in name.casefold() for name in first.columns.names)
    if first.form == "checklist" and noun.startswith("task"):
        return not any(story.criteria for story in stories[:50])
    return any(noun[:4] in section.text.casefold() and noun[:4] != "feat" for section in first.section.lineage())

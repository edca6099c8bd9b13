"""Working out a figure under each sensible reading."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import product

from compiler.figures.checked_figure import CheckedFigure, Reading
from compiler.figures.claims import Claim
from compiler.figures.labels import Label, read_label
from compiler.figures.numbers import Quantity
from compiler.figures.story_sets import Scope, Scopes
from compiler.figures.subject import Subject, Trust
from compiler.figures.sums import NOT_DONE, WHOLE, Part, Sums
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.columns import Columns
from compiler.words.lexicon import Lexicon
from grammar.model import Measure, Number, Status
from grammar.words import stems

Shares = Iterator[tuple[Reading, Number]]


class Evaluator:
    """Takes the claims in the order of the file, because a percentage refers to the number before it."""

    def __init__(self, scopes: Scopes, lexicon: Lexicon) -> None:
        self._scopes, self._lexicon = scopes, lexicon
        self._sums = Sums()
        has_points = any(story.points is not None for story in scopes.everything.stories)
        self._any_measure: list[Measure] = ["stories", "points"] if has_points else ["stories"]
        self._earlier: dict[Quantity | None, CheckedFigure] = {}
        self._row_statuses = cache(self._read_row_statuses)

    def evaluate(self, claim: Claim, subject: Subject) -> CheckedFigure | None:
        """`None` if no reading makes the number a figure."""
        figure = CheckedFigure(claim, subject, subject.trust, stories=subject.scopes[0].stories)
        own = read_label(claim.quantity.words, self._lexicon)
        if claim.quantity.measure == "percent":
            self._work_out_share(figure, own)
        else:
            self._work_out_sum(figure, own)
        if not figure.rivals:
            return None
        self._earlier[claim.quantity] = figure
        return figure

    def _work_out_sum(self, figure: CheckedFigure, own: Label) -> None:
        """`own` is what the words joined to the number say, and the subject's label what those before it say."""
        subject, label = figure.subject, figure.subject.label
        measures, parts = self._measures(figure.claim, label, own), self._parts(figure.claim, label, own)
        if whole := figure.claim.quantity.whole:
            # In "0/8", only the 8 can tell points from stories.
            total = self._sums.of(subject.scopes[0], WHOLE)[""]
            measures = sorted(measures, key=lambda measure: abs(total.by(measure) - whole.stated))
        if label.priority and not (own.status or label.status):
            self._add_readings(figure, measures, self._scopes.ranked(label.priority), [WHOLE])
        if label.priority or own.priority:
            figure.doubt_it("priorities may be grouped in other ways")
        self._add_readings(figure, measures, subject.scopes, parts)
        figure.rivals = list(figure.values)
        self._add_readings(figure, measures, subject.others, parts)
        if figure.rivals:
            if not label.priority:
                _keep_nearest_rivals(figure)
            _doubt_basis(figure, own, parts)

    def _measures(self, claim: Claim, label: Label, own: Label) -> list[Measure]:
        quantity = claim.quantity
        if measure := quantity.measure or label.measure:
            return [measure]
        says_what = label.is_total or own.is_total or label.status or own.status or label.priority or label.is_remaining
        is_about_progress = label.is_progress or label.is_general or claim.is_title or claim.columns
        is_fraction = (quantity.whole or quantity.is_whole) and is_about_progress
        is_in_brackets = claim.is_title and quantity.tail.strip() == ")"
        return self._any_measure if says_what or is_fraction or is_in_brackets else []

    def _parts(self, claim: Claim, label: Label, own: Label) -> list[Part]:
        quantity = claim.quantity
        if quantity.is_whole:
            return [WHOLE]
        if own.is_remaining or label.is_remaining:
            return [NOT_DONE]
        # In "Done: 3, 8 in total", the label is not about the total.
        if status := own.status or (None if own.is_total and quantity.follows else label.status):
            return self._by_status(claim, status.text)
        if quantity.whole:
            return [Part.with_status(Status.DONE)]
        if level := own.priority or label.priority:
            return [
                Part(f"priority {level}", lambda story: _has_level(story, level, self._lexicon), is_by_priority=True)
            ]
        return [WHOLE]

    def _by_status(self, claim: Claim, word: str) -> list[Part]:
        """Where a file has several words for one status, such as "Draft" and "Ready", each counts its own."""
        status = self._lexicon.named_status(word)
        meant = Part.with_status(status)
        written = Part(f'"{word}"', lambda story: story.status_label == word, may_leave_out=False)
        if claim.columns and self._row_statuses(claim.columns)[status] > 1:
            return [written]
        synonyms = [label for label in self._status_labels if self._lexicon.named_status(label) is status]
        if word not in synonyms or len(synonyms) == 1:
            return [meant]
        return [meant, written] if claim.columns else [written, meant]

    @cached_property
    def _status_labels(self) -> set[str]:
        return {story.status_label for story in self._scopes.everything.stories}

    def _read_row_statuses(self, columns: Columns) -> Counter[Status | None]:
        return Counter(self._lexicon.status(row.cells[0]) for row in columns.table.rows)

    def _add_readings(
        self, figure: CheckedFigure, measures: list[Measure], scopes: list[Scope], parts: list[Part]
    ) -> None:
        for measure, scope, part in product(measures, scopes, parts):
            for left_out, sums in self._sums.of(scope, part).items():
                value = scope.epics if measure == "epics" else sums.by(measure)
                figure.values.setdefault(Reading(measure, scope.name, part.name, left_out), value)

    def _work_out_share(self, figure: CheckedFigure, own: Label) -> None:
        label, anchor = figure.subject.label, self._earlier.get(figure.claim.quantity.follows)
        if anchor and anchor.reading.measure != "percent" and (anchor.reading.part or not own.status):
            figure.trust = min(figure.trust, anchor.trust)
            shares, needs_statuses = self._shares_of(anchor, figure.subject.scopes[0]), bool(anchor.reading.part)
        elif own.status or label.status or label.is_progress or figure.claim.columns:
            shares, needs_statuses = self._shares_in(figure, own), True
        else:
            return
        for reading, value in shares:
            figure.values.setdefault(reading, value)
        likeliest = next(iter(figure.values))
        figure.rivals = [reading for reading in figure.values if reading.part == likeliest.part]
        lack_statuses = 2 * sum(story.status is None for story in figure.stories) > len(figure.stories)
        if not figure.stories or (needs_statuses and lack_statuses):
            figure.doubt_it("", Trust.GUESS)

    def _shares_of(self, anchor: CheckedFigure, scope: Scope) -> Shares:
        """A part of a scope is a share of that scope; a whole scope is a share of the backlog."""
        counted, everything = anchor.reading, self._scopes.everything
        for whole in (scope, everything) if counted.part else (everything,):
            for left_out, total in self._sums.of(whole, WHOLE).items():
                share = _percent(anchor.values[counted], total.by(counted.measure))
                yield Reading("percent", whole.name, counted.part, left_out, counted.measure), share

    def _shares_in(self, figure: CheckedFigure, own: Label) -> Shares:
        """A percentage that follows no number: how much of its scope is done, or has the status that it names."""
        label, scope = figure.subject.label, figure.subject.scopes[0]
        names_part = own.status or label.status or label.priority or label.is_remaining
        part = self._parts(figure.claim, label, own)[0] if names_part else Part.with_status(Status.DONE)
        fractions = [(part.name, self._sums.of(scope, part)[""], scope)]
        if figure.claim.columns and not names_part:
            fractions.append(("share", self._sums.of(scope, WHOLE)[""], self._scopes.everything))
            if not label.is_progress:
                figure.doubt_it("", Trust.GUESS)
        for (name, counted, whole), measure in product(
            fractions, [label.measure] if label.measure else self._any_measure
        ):
            for left_out, total in self._sums.of(whole, WHOLE).items():
                share = _percent(counted.by(measure), total.by(measure))
                yield Reading("percent", scope.name, name, left_out, measure), share


def _percent(part: Number, whole: Number) -> Number:
    return 100 * part / whole if whole else 0


def _has_level(story: ResolvedStory, level: str, lexicon: Lexicon) -> bool:
    priority = story.priority or ""
    is_named_in_remark = len(priority) > 2 and f"priority.{level}" in lexicon.words.found_in(priority)
    return is_named_in_remark or lexicon.priority(priority) == level


def _keep_nearest_rivals(figure: CheckedFigure) -> None:
    """Between scopes and measures, the size of the stated number decides, if it is clear."""
    distances: dict[tuple[str, str], float] = {}
    for reading in figure.rivals:
        if (reading.measure, reading.scope) not in distances:
            low, high = sorted((figure.values[reading] + 1, figure.stated + 1))
            distances[reading.measure, reading.scope] = high / low

    def distance(reading: Reading) -> float:
        return distances[reading.measure, reading.scope]

    limit = 1.5 * min(distances.values())
    figure.rivals = sorted((reading for reading in figure.rivals if distance(reading) < limit), key=distance)
    nearest = (scope.stories for scope in figure.subject.scopes if scope.name == figure.rivals[0].scope)
    figure.stories = next(nearest, figure.stories)


def _doubt_basis(figure: CheckedFigure, own: Label, parts: list[Part]) -> None:
    """A figure cannot be held against values that the stories do not have."""
    reading, quantity, label = figure.rivals[0], figure.claim.quantity, figure.subject.label
    unit = quantity.unit or label.unit
    noun = unit.text if unit and reading.measure == "stories" and "term.stories" not in unit.meanings else None
    if _lack_values(reading, parts, figure.stories) or (noun and not _counts_stories(noun, quantity, figure.stories)):
        figure.doubt_it("", Trust.GUESS)
    if not any((quantity.measure, label.measure, label.status, own.status, quantity.whole, quantity.is_whole)):
        actual = figure.values[reading]
        is_near = abs(actual - figure.stated) <= max(0.25 * actual, 2)
        figure.doubt_it("it does not say what it counts", Trust.LIKELY if is_near else Trust.GUESS)


def _lack_values(reading: Reading, parts: list[Part], stories: Sequence[ResolvedStory]) -> bool:
    if not stories or (reading.measure == "points" and all(story.points is None for story in stories)):
        return True
    if any(part.is_by_priority and part.name == reading.part for part in parts):
        return all(story.priority is None for story in stories)
    return bool(reading.part) and 2 * sum(story.status is None for story in stories) > len(stories)


def _counts_stories(noun: str, quantity: Quantity, stories: Sequence[ResolvedStory]) -> bool:
    """In "3/8 tasks", the 8 may show it."""
    is_of_all = quantity.whole is not None and quantity.whole.stated == len(stories)
    return (is_of_all and len(stories) != sum(len(story.criteria) for story in stories)) or _are_called(noun, stories)


def _are_called(noun: str, stories: Sequence[ResolvedStory]) -> bool:
    """Whether "tasks" or "items" are this file's word for its stories, and not for their parts."""
    first, stem = stories[0], noun[:4]
    if stem == stems.ITEM:
        return True
    if (is_called := first.form.goes_by(stem, stories)) is not None:
        return is_called
    return stem != stems.FEATURE and any(stem in section.text.casefold() for section in first.section.lineage())

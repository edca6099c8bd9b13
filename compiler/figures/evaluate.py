"""Working out a figure under each sensible reading."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from compiler.figures.basis import lack_statuses, weighed_by_its_words
from compiler.figures.checked_figure import CheckedFigure, Reading
from compiler.figures.claims import Claim
from compiler.figures.labels import Label
from compiler.figures.story_sets import Scope, Scopes
from compiler.figures.subject import Subject, Trust
from compiler.figures.sums import NOT_DONE, WHOLE, Part, Sums
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.columns import Columns
from compiler.words.lexicon import Lexicon
from grammar.model import Measure, Number, Place, Status

Shares = Iterator[tuple[Reading, Number]]


class Evaluator:
    """Takes the claims in the order of the file, because a percentage refers to the number before it."""

    def __init__(self, scopes: Scopes, lexicon: Lexicon) -> None:
        self._scopes, self._lexicon = scopes, lexicon
        self._sums = Sums()
        has_points = any(story.points is not None for story in scopes.everything.stories)
        self._any_measure: list[Measure] = ["stories", "points"] if has_points else ["stories"]
        self._earlier: dict[Place, CheckedFigure] = {}
        self._row_statuses = cache(self._read_row_statuses)

    def evaluate(self, claim: Claim, subject: Subject) -> CheckedFigure | None:
        """`None` if no reading makes the number a figure."""
        anchor = self._earlier.get(claim.quantity.span.place)
        if claim.quantity.measure == "percent":
            is_next = anchor and anchor.claim.heading == claim.heading and not claim.clause.head.strip()
            is_beside = is_next or (anchor and anchor.claim.clause is claim.clause)
            figure = self._share(claim, subject, anchor if is_beside else None)
        else:
            figure = self._sum(claim, subject)
            if figure and not claim.quantity.is_whole:
                self._earlier[figure.span.place] = figure
        return figure and figure.at_most(
            self._trust_in_status_word(figure), "its word for the status may mean other things"
        )

    def _sum(self, claim: Claim, subject: Subject) -> CheckedFigure | None:
        label, own = subject.label, claim.quantity.words
        measures, parts = self._measures(claim, label), self._parts(claim, label)
        if whole := claim.quantity.whole:
            # In "0/8", only the 8 can tell points from stories.
            total = self._sums.of(subject.scopes[0], WHOLE)[""]
            measures = sorted(measures, key=lambda measure: abs(total.by(measure) - whole.stated))
        is_of_headings = label.priority and not (own.status or label.status)
        rivals = self._readings(measures, self._scopes.ranked(label.priority) if is_of_headings else (), [WHOLE])
        if not (rivals := rivals | self._readings(measures, subject.scopes, parts)):
            return None
        values = rivals | {
            key: value for key, value in self._readings(measures, subject.others, parts).items() if key not in rivals
        }
        nearest = list(rivals) if label.priority else _nearest(rivals, claim.quantity.stated)
        scope = next((scope for scope in subject.scopes if scope.name == nearest[0].scope), subject.scopes[0])
        figure = CheckedFigure(claim, subject, subject.trust, values, nearest, scope.stories)
        if label.priority or own.priority:
            figure = figure.at_most(Trust.LIKELY, "priorities may be grouped in other ways")
        return weighed_by_its_words(figure, parts)

    def _measures(self, claim: Claim, label: Label) -> list[Measure]:
        quantity, words = claim.quantity, claim.quantity.words.joined(label)
        if words.measure:
            return [words.measure] if words.measure == "points" or isinstance(quantity.stated, int) else []
        says_what = words.is_total or words.names_a_part or words.is_remaining
        is_fraction = quantity.is_in_fraction and (words.is_general or claim.is_title or claim.columns)
        line = claim.section.source.spaced[quantity.span.line - 1]
        is_in_brackets = (
            claim.is_title and line[quantity.span.start - 1 : quantity.span.end + 1] == f"({quantity.stated})"
        )
        is_figure = isinstance(quantity.stated, int) and (says_what or is_fraction or is_in_brackets)
        return self._any_measure if is_figure else []

    def _parts(self, claim: Claim, label: Label) -> list[Part]:
        quantity, own = claim.quantity, claim.quantity.words
        if quantity.is_whole:
            return [WHOLE]
        # In "In progress (2/5)", the status is the epic's.
        if quantity.whole and not own.status and claim.clause.head.rstrip().endswith("("):
            return [Part.with_status(Status.DONE)]
        if own.is_remaining or label.is_remaining:
            return [NOT_DONE]
        # In "Done: 3, 8 in total", the label is not about the total.
        is_later_total = own.is_total and quantity is not claim.clause.quantities[0]
        if status := own.status or (None if is_later_total else label.status):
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
        synonyms = [label for label in self._scopes.status_words if self._lexicon.named_status(label) is status]
        if word not in synonyms or len(synonyms) == 1:
            return [meant]
        return [meant, written] if claim.columns else [written, meant]

    def _read_row_statuses(self, columns: Columns) -> Counter[Status | None]:
        return Counter(self._lexicon.status(row.cells[0]) for row in columns.table.rows)

    def _readings(self, measures: list[Measure], scopes: Sequence[Scope], parts: list[Part]) -> dict[Reading, Number]:
        values: dict[Reading, Number] = {}
        for measure, scope, part in product(measures, scopes, parts):
            for left_out, sums in self._sums.of(scope, part).items():
                value = scope.epics if measure == "epics" else sums.by(measure)
                values.setdefault(Reading(measure, scope.name, part.name, left_out), value)
        return values

    def _trust_in_status_word(self, figure: CheckedFigure) -> Trust:
        """Words such as "accepted" and "live" may mean other things than done, unless the stories say so."""
        words = figure.claim.quantity.words.joined(figure.subject.label)
        word = None if figure.claim.quantity.is_whole and words.measure else figure.subject.label.status or words.status
        if not word or "term.equivocal" not in word.meanings or word.text in self._scopes.status_words:
            return Trust.PROVEN
        if (columns := figure.claim.columns) and columns.roles[0] == "status":
            return Trust.PROVEN
        is_of_stories = words.is_of_stories and figure.values[figure.reading]
        return Trust.LIKELY if is_of_stories else Trust.GUESS

    def _share(self, claim: Claim, subject: Subject, anchor: CheckedFigure | None) -> CheckedFigure | None:
        """`anchor` is the count that it stands beside."""
        words, scope, trust = claim.quantity.words.joined(subject.label), subject.scopes[0], subject.trust
        if anchor and (anchor.reading.part or not claim.quantity.words.status):
            shares, needs_statuses = self._shares_of(anchor, scope), bool(anchor.reading.part)
            trust = min(trust, anchor.trust)
        elif words.status or words.is_progress or claim.columns:
            shares, needs_statuses = self._shares_in(claim, subject), True
        else:
            return None
        values: dict[Reading, Number] = {}
        for reading, value in shares:
            values.setdefault(reading, value)
        rivals = [reading for reading in values if reading.part == next(iter(values)).part]
        figure = CheckedFigure(claim, subject, trust, values, rivals, scope.stories)
        says_of_what = anchor or words.names_a_part or words.is_remaining or words.is_progress
        figure = figure if says_of_what else figure.at_most(Trust.LIKELY if words.is_general else Trust.GUESS)
        lacks_basis = not (scope.stories and says_of_what) or (needs_statuses and lack_statuses(scope.stories))
        return figure.at_most(Trust.GUESS) if lacks_basis and not figure.holds_as else figure

    def _shares_of(self, anchor: CheckedFigure, scope: Scope) -> Shares:
        """A part of a scope is a share of that scope; a whole scope is a share of the backlog."""
        counted, everything = anchor.reading, self._scopes.everything
        for whole in (scope, everything) if counted.part else (everything,):
            for left_out, total in self._sums.of(whole, WHOLE).items():
                share = _percent(anchor.values[counted], total.by(counted.measure))
                yield Reading("percent", whole.name, counted.part, left_out, counted.measure), share

    def _shares_in(self, claim: Claim, subject: Subject) -> Shares:
        """A percentage that follows no number: how much of its scope is done, or has the status that it names."""
        label, own, scope = subject.label, claim.quantity.words, subject.scopes[0]
        names_part = own.status or label.status or label.priority or label.is_remaining
        part = self._parts(claim, label)[0] if names_part else Part.with_status(Status.DONE)
        fractions = [(part.name, self._sums.of(scope, part)[""], scope)]
        if claim.columns and not names_part:
            fractions.append(("share", self._sums.of(scope, WHOLE)[""], self._scopes.everything))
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


def _nearest(values: dict[Reading, Number], stated: Number) -> list[Reading]:
    """Between scopes and measures, the size of the stated number decides, if it is clear."""
    distances: dict[tuple[str, str], float] = {}
    for reading, value in values.items():
        distances.setdefault((reading.measure, reading.scope), (max(value, stated) + 1) / (min(value, stated) + 1))

    def distance(reading: Reading) -> float:
        return distances[reading.measure, reading.scope]

    return sorted((reading for reading in values if distance(reading) < 1.5 * min(distances.values())), key=distance)

"""What a claim is about, and how sure that is."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache

from compiler.epics import Group
from compiler.figures.claims import Claim
from compiler.figures.labels import Label, read_label
from compiler.figures.scopes import Scope, Scopes
from compiler.inline import plain
from compiler.lexicon import Lexicon, without_asides
from compiler.outline import Section
from compiler.readers.columns import Columns
from compiler.summary import Summary, epic_rows
from compiler.tables import Row
from grammar.model import Status
from grammar.vocabulary import fold

_SIZE_BAND = re.compile(r"\([<>≤≥ ]*\d+(?:[-–]\d+|\+)? ?[^\W\d]")
_BEFORE_ID = re.compile(r"(.*?)[A-Za-z-]*\d.*", re.DOTALL)


class Trust(IntEnum):
    """A guess is kept right if it is right. What is likely is also reported, and what is certain also fixed."""

    GUESS = 0
    LIKELY = 1
    CERTAIN = 2


@dataclass(slots=True)
class Subject:
    """A wrong figure is held against the nearest of `scopes`. One of `others` can only make it right."""

    scopes: list[Scope]
    trust: Trust
    others: list[Scope] = field(default_factory=list)
    label: Label = field(default_factory=Label)
    by_resemblance: bool = False

    def at_most(self, trust: Trust) -> "Subject":
        self.trust = min(self.trust, trust)
        return self


class Subjects:
    def __init__(self, scopes: Scopes, lexicon: Lexicon) -> None:
        self._scopes, self._lexicon = scopes, lexicon
        self._epic_rows = cache(self._read_epic_rows)
        self._table_trust = cache(self._judge_epic_table)
        self._roll_up = cache(self._read_roll_up)
        self._label = cache(self._read_label)

    def of(self, claim: Claim) -> Subject | None:
        if claim.is_title:
            return self._of_title(claim)
        if any(self._is_history(section) for section in claim.section.lineage()):
            return None
        if claim.columns and claim.row:
            return self._of_cell(claim, claim.columns, claim.row)
        return self._of_line(claim)

    def _read_label(self, text: str) -> Label:
        return read_label(self._lexicon.words.split(text), self._lexicon)

    def _is_history(self, section: Section) -> bool:
        return (
            not section.stories
            and section.role not in ("title", "epic")
            and self._lexicon.has_term(section.text, "history")
        )

    def _of_title(self, claim: Claim) -> Subject | None:
        section, quantity = claim.section, claim.quantity
        near = re.split(r"[(\[—–|]", quantity.label)[-1] + re.split(r"[)\],]", quantity.tail)[0]
        has_term = self._lexicon.has_term
        is_history = has_term(near, "history") and not has_term(section.headline.title, "history")
        if is_history or has_term(near, "capacity"):
            return None
        label = self._label(claim.heading) if claim.heading else Label()
        if section.role == "status" and not quantity.measure:
            return self._of_board_column(claim)
        if section.stories or section in self._scopes.epics.of_section:
            return Subject([self._scopes.of_section(section)], Trust.CERTAIN, label=label)
        if listed := self._scopes.mentioned_in(section):
            return Subject([listed], Trust.GUESS)
        return self._labelled(quantity.label, claim) if self._label(quantity.label).is_total else None

    def _of_board_column(self, claim: Claim) -> Subject | None:
        """In "In progress (1/3)" the 3 is a limit, and in "In progress (3)" it may be one."""
        section, quantity = claim.section, claim.quantity
        if quantity.is_whole:
            return None
        may_be_limit = section.status is Status.WIP and not quantity.whole
        label = (
            Label(measure="stories", status=self._label(section.headline.title).status) if quantity.whole else Label()
        )
        trust = Trust.GUESS if may_be_limit or quantity.whole else Trust.CERTAIN
        return Subject([self._scopes.of_section(section)], trust, label=label)

    def _of_line(self, claim: Claim) -> Subject | None:
        quantity = claim.quantity
        label, tail, lead = self._label(quantity.label), self._label(quantity.tail), self._label(claim.heading)
        is_total = label.is_total or any("term.total" in word.meanings for word in quantity.words)
        is_sentence = not re.search(r"(^|[:=(\[—–→,-])\W*$", quantity.label)
        is_history = lead.is_history or (label.is_history and not self._named(quantity.label))
        if is_history or (is_sentence and label.unknown and not is_total):
            return None
        if is_total and (epics := self._scopes.epics_in(quantity.tail)) and not self._scopes.epics_in(quantity.label):
            return Subject(
                [self._scopes.of_epics(epics)],
                Trust.GUESS if tail.has_exception else Trust.CERTAIN,
                self._guesses(label, True) if tail.has_exception else [],
            )
        subject = self._labelled(quantity.label, claim, is_total)
        is_about_other = tail.is_history or (tail.unknown and not quantity.label.strip())
        if subject is None or (is_about_other and not is_total):
            return None
        is_dated = tail.is_history and quantity.measure != "percent"
        is_narrowed = tail.has_exception or (is_total and tail.priority and not quantity.follows)
        if is_narrowed or is_dated or (is_sentence and label.unknown):
            subject.others += self._guesses(tail, is_total)
            subject.at_most(Trust.GUESS)
        elif is_total and self._label(re.split(r"[(,—–]| - ", quantity.tail)[0]).unknown:
            subject.others += self._guesses(tail, is_total)
            subject.at_most(Trust.LIKELY)
        if quantity.follows and self._label(quantity.follows.tail).unknown and subject.scopes[0].epics != 1:
            subject.at_most(Trust.LIKELY)
        return subject

    def _labelled(self, text: str, claim: Claim, is_total: bool = False) -> Subject | None:
        """The subject of a label such as "Total", "Done", "Epic 2: Accounts" or "P0"."""
        label = self._label(text)
        is_total = is_total or label.is_total
        if named := self._named(text):
            is_share = self._scopes.stories_in(text) or self._is_in_plan(claim.section)
            return named.at_most(Trust.GUESS) if is_share else named
        if _SIZE_BAND.search(text):
            return None
        outer = self._label(without_asides(text))
        if outer.unknown or outer.has_exception:
            guesses = self._guesses(outer, is_total)
            return Subject(guesses, Trust.GUESS, label=outer, by_resemblance=True) if guesses else None
        if listed := self._scopes.stories_in(text):
            return Subject([Scope("the stories listed here", listed)], Trust.GUESS)
        subject = self._named(claim.heading) if claim.heading and not claim.columns else None
        subject = subject or self._around(claim, is_total or bool(outer.status or outer.priority))
        if subject is None:
            return None
        subject.label = outer if outer.status or outer.priority or label.unknown else label
        if (label.unknown or label.has_exception) and not (outer.status or outer.priority):
            subject.others += self._guesses(label, is_total)
            subject.at_most(Trust.GUESS)
        if not claim.columns and self._label(claim.heading).unknown and not self._named(claim.heading):
            subject.others += self._guesses(self._label(claim.heading), False)
            subject.at_most(Trust.LIKELY if outer.measure and is_total else Trust.GUESS)
        return subject.at_most(Trust.LIKELY) if label.is_estimate and not is_total else subject

    def _is_in_plan(self, section: Section) -> bool:
        """Under a sprint or release, an epic's points are only those that are planned for it."""
        return not section.stories and section.nearest("phase") is not None

    def _named(self, text: str) -> Subject | None:
        """The subject of a label that starts with the id or the title of an epic or section."""
        if epics := self._scopes.epics_in(text):
            return self._of_epics(epics, text)
        for name in (text.rstrip(" :=([—–→-"), re.split(r"[:(]| [—–-] ", text)[0]):
            label = self._label(name)
            names_a_part = (label.status or label.priority) and not label.unknown
            if not (names_a_part or label.is_total) and (scope := self._scopes.titled(plain(name))):
                rest = self._label(text[len(name) :])
                return Subject([scope], Trust.LIKELY if rest.unknown else Trust.CERTAIN)
        return None

    def _of_epics(self, epics: list[Group], text: str) -> Subject | None:
        """The more that a label says besides the epics' own names, the less sure it is to mean all of them."""
        own = {word for group in epics for word in (*fold(group.id), *fold(group.title))}
        opening = self._label(_BEFORE_ID.sub(r"\1", text))
        rest = self._label(" ".join(word for word in fold(text) if word not in own and not word.isdigit()))
        if (set(opening.unknown) - own and not opening.is_total) or rest.has_exception:
            return None
        scopes = [self._scopes.of_epics(epics)]
        if rest.unknown or rest.is_history:
            return Subject(scopes, Trust.GUESS if rest.is_history or len(rest.unknown) > 3 else Trust.LIKELY)
        if rest.measure == "epics":
            return Subject(scopes, Trust.CERTAIN)
        has_remark = "(" in text.rstrip("( ")
        return Subject(scopes, Trust.CERTAIN, label=Label(measure=rest.measure) if has_remark else rest)

    def _guesses(self, label: Label, is_total: bool) -> list[Scope]:
        guesses = self._scopes.resembling(label.unknown)
        return [*guesses, self._scopes.everything, *self._scopes.first_epics()] if is_total else guesses

    def _around(self, claim: Claim, stands_alone: bool) -> Subject | None:
        """What "Total" means where it stands: the stories of the section, else the whole backlog."""
        trust = Trust.CERTAIN
        for section in claim.section.lineage():
            if section.stories or section in self._scopes.epics.of_section:
                return self._within(section, claim).at_most(trust)
            if self._is_overview(section):
                continue
            if named := self._named(section.text + ":"):
                listed = self._scopes.mentioned_in(section)
                return Subject(named.scopes, Trust.GUESS if listed else Trust.LIKELY, [listed] if listed else [])
            if (listed := self._scopes.mentioned_in(section)) and section.role != "aside":
                return Subject([listed], Trust.GUESS, [self._scopes.everything])
            is_a_part = section.role in ("epic", "phase", "priority", "status") or section.headline.is_prefixed
            if is_a_part or not stands_alone:
                return None
            trust = Trust.LIKELY
        return Subject([self._scopes.everything], trust, list(self._scopes.main_parts))

    def _is_overview(self, section: Section) -> bool:
        """A heading such as "Summary" or "By priority" is about all that stands around it."""
        if section.role in ("epic", "phase"):
            return False
        is_general = self._lexicon.has_term(section.text, "summary") or not self._label(section.text).unknown
        return is_general or section.role in ("title", "generic")

    def _within(self, section: Section, claim: Claim) -> Subject:
        """A total after the last story of a section may close that section or any that ends with it."""
        if not section.stories and (listed := self._scopes.mentioned_in(section)):
            return Subject([self._scopes.of_section(section)], Trust.LIKELY, [listed])
        line = claim.quantity.span.line
        above = [s for s in section.lineage() if s is section or s.stories]
        closed = [s for s in above if s is section or (s.stories[-1].span.line < line and section.stories)]
        tables = [block.table for block in section.blocks if block.table and block.line <= line]
        last = (
            self._scopes.of_batch(tables[-1])
            if tables and len(section.stories) > len(tables[-1].rows) and not section.children
            else None
        )
        scopes = [*([last] if last else []), *map(self._scopes.of_section, closed)]
        others = [*map(self._scopes.of_section, above), self._scopes.everything, *self._scopes.main_parts]
        is_general = section.role == "title" or self._label(claim.quantity.label).is_total
        return Subject(list(dict.fromkeys(scopes)), Trust.CERTAIN, others if is_general or claim.columns else [])

    def _of_cell(self, claim: Claim, columns: Columns, row: Row) -> Subject | None:
        header, inner = (
            self._label(without_asides(claim.heading)),
            self._label(claim.quantity.label + " " + claim.quantity.tail),
        )
        is_pair = columns.table.width == 2
        if header.is_history or inner.is_history or self._label(claim.heading).is_history or len(inner.unknown) > 1:
            return None
        subject = self._of_row(claim, columns, row)
        if subject is None:
            return None
        label = subject.label
        if header.unknown and not (is_pair and (claim.quantity.measure or label.measure)):
            return self._narrowed(subject, header)
        is_count = self._lexicon.words.means(claim.heading, "field.count")
        if not (header.names_a_figure or is_pair or is_count or claim.quantity.measure):
            return None
        subject.label = Label(
            measure=header.measure or label.measure or ("stories" if is_count else None),
            unit=header.unit or label.unit,
            status=header.status or label.status,
            priority=header.priority or label.priority,
            is_total=header.is_total or label.is_total,
            is_remaining=header.is_remaining or label.is_remaining,
            is_progress=header.is_progress or label.is_progress,
            is_estimate=header.is_estimate,
        )
        if header.is_estimate and not subject.label.measure:
            subject.label.measure = "points"
        return subject.at_most(Trust.LIKELY) if inner.unknown else subject

    def _narrowed(self, subject: Subject, header: Label) -> Subject | None:
        """In a column such as "Web points", the row's stories that are also under a heading like "Web"."""
        guesses = self._scopes.resembling(header.unknown) if header.measure else []
        if not guesses:
            return None
        name, within = guesses[0].name, set(guesses[0].stories)
        scopes = subject.scopes + subject.others
        parts = [Scope(f"{scope.name}, {name}", [s for s in scope.stories if s in within]) for scope in scopes]
        return Subject(parts, Trust.GUESS, label=header)

    def _of_row(self, claim: Claim, columns: Columns, row: Row) -> Subject | None:
        epics = self._epic_rows(columns)
        if epics and row in epics.rows:
            group = epics.rows[row]
            return Subject([self._scopes.of_epics([group])], self._table_trust(columns)) if group else None
        text = self._row_name(columns, row)
        label = self._label(text)
        listed = [
            story
            for cell in row.cells[1:]
            if re.match(r"\W*[A-Za-z]+-?\d", cell)
            for story in self._scopes.stories_in(cell)
        ]
        if len(listed) > 1 or (listed and not label.is_total):
            return Subject([Scope("the stories listed here", listed)], Trust.GUESS)
        if label.is_history and not self._named(text):
            return None
        if label.is_total and (batch := self._scopes.of_batch(columns.table)):
            groups = [
                s for s in claim.section.children if s.opener and s.opener.table is columns.table and s.line < row.line
            ]
            scopes = [*map(self._scopes.of_section, groups[-1:]), batch]
            return Subject(
                scopes,
                Trust.CERTAIN if claim.section.stories else Trust.LIKELY,
                [*map(self._scopes.of_section, claim.section.lineage())],
            )
        subject = self._labelled(text, claim) if text else None
        if subject and label.is_total and not label.measure and not self._named(text):
            subject.at_most(self._table_trust(columns) if epics else self._roll_up(columns))
        return subject

    def _judge_epic_table(self, columns: Columns) -> Trust:
        """A table whose rows are not all epics of this file, and which omits many, groups the work in its own way."""
        table = self._epic_rows(columns)
        if table is None or all(table.rows.values()):
            return Trust.CERTAIN
        if 2 * len(table.listed) < len(self._scopes.epics.all):
            return Trust.GUESS
        return Trust.CERTAIN if all(group.sections for group in table.listed) else Trust.LIKELY

    def _row_name(self, columns: Columns, row: Row) -> str:
        column, text = next(((n, plain(cell)) for n, cell in enumerate(row.cells) if cell), (0, ""))
        if text.isdigit() and self._lexicon.is_term(columns.names[column], "phase"):
            return f"{columns.names[column]} {text}"
        return text if re.search(r"[^\W\d]", text) else ""

    def _read_epic_rows(self, columns: Columns) -> Summary | None:
        return None if self._scopes.of_batch(columns.table) else epic_rows(columns, self._scopes.epics, self._lexicon)

    def _read_roll_up(self, columns: Columns) -> Trust:
        """A table's total is the backlog's only if its rows share out the backlog, as statuses do."""
        labels = [self._label(without_asides(self._row_name(columns, row))) for row in columns.table.rows]
        by_status = sum(bool(label.status or label.priority) for label in labels)
        return Trust.CERTAIN if 2 * by_status >= len(labels) else Trust.GUESS

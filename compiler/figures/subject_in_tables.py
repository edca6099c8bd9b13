"""The subject of a figure in a table: its row says which stories, and its column what is counted."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cache

from compiler.figures.claims import Claim
from compiler.figures.labels import Label
from compiler.figures.story_sets import Scope
from compiler.figures.subject import Subject, Trust
from compiler.figures.subject_by_label import Context
from compiler.figures.subject_in_text import with_remarks
from compiler.markdown.inline import plain
from compiler.markdown.tables import Row, Table
from compiler.resolve.summary import Summary, epic_rows, is_history
from compiler.syntax.columns import Columns
from compiler.syntax.outline import Section
from compiler.words.lexicon import without_asides

_OPENS_WITH_ID = re.compile(r"\W*(?:[A-Za-z]+-?\d|\d+\.\d+, )")


class Cells:
    def __init__(self, context: Context) -> None:
        self._context, self._scopes, self._lexicon = context, context.scopes, context.lexicon
        self._epic_rows = cache(self._read_epic_rows)
        self._trust = cache(self._judge_table)
        self._groups = cache(_groups_by_table)

    def subject(self, claim: Claim, columns: Columns, row: Row) -> Subject | None:
        read, is_pair = self._context.label, columns.table.width == 2
        whole, header, inner = read(claim.heading), read(without_asides(claim.heading)), read(claim.clause.head)
        if whole.is_history or not inner.parses or inner.stories or inner.epics or is_history(columns, self._lexicon):
            return None
        if not (subject := self._of_row(claim, columns, row)):
            return None
        if not header.parses and not (is_pair and claim.quantity.words.joined(subject.label).unit):
            return self._narrowed(subject, header)
        is_count = self._lexicon.words.means(claim.heading, "field.count")
        if not (header.names_a_figure or is_pair or is_count or claim.quantity.measure):
            return None
        label = inner.joined(header).joined(subject.label)
        implied = Label(
            measure="stories" if is_count else "points" if header.is_estimate else None,
            is_progress=self._lexicon.role(claim.heading) == "status",
        )
        subject = subject._replace(label=label.joined(implied)).at_most(
            Trust.PROVEN if whole.parses or is_pair else Trust.LIKELY
        )
        return with_remarks(subject, claim.clause.remarks, claim, self._context)

    def _narrowed(self, subject: Subject, header: Label) -> Subject | None:
        """In a column such as "Web points", the row's stories that are also under a heading like "Web"."""
        if not header.measure or not (guesses := self._scopes.resembling(header.unknown)):
            return None
        name, within = guesses[0].name, set(guesses[0].stories)
        scopes = [*subject.scopes, *subject.others]
        parts = [Scope(f"{scope.name}, {name}", [s for s in scope.stories if s in within]) for scope in scopes]
        return Subject(parts, Trust.GUESS, label=header)

    def _of_row(self, claim: Claim, columns: Columns, row: Row) -> Subject | None:
        if (epics := self._epic_rows(columns)) and row in epics.rows:
            epic = epics.rows[row]
            return Subject([self._scopes.of_epics([epic])], self._trust(columns)) if epic else None
        name = self._row_name(columns, row)
        label = self._context.label(name)
        lists = [each for each in map(self._context.label, filter(_OPENS_WITH_ID.match, row.cells[1:])) if each.stories]
        if lists and (len(lists[0].stories) > 1 or not label.is_total):
            is_plain = (
                len(lists) == 1 and lists[0].parses and self._lexicon.has_term(" ".join(columns.names), "stories")
            )
            return Subject([Scope.listing(lists[0].stories)], Trust.LIKELY if is_plain else Trust.GUESS)
        if label.is_total and label.parses and (table := self._scopes.of_batch(columns.table)):
            return self._of_total_under_stories(claim, columns, row, table)
        heads = self._context.label(columns.names[0])
        if heads.unknown and heads.is_general:  # As in "Test status".
            return None
        subject = self._context.labelled(name, claim) if name else None
        if subject and label.is_total and not label.measure and not self._context.named(name):
            return subject.at_most(self._trust(columns))
        return subject

    def _of_total_under_stories(self, claim: Claim, columns: Columns, row: Row, table: Scope) -> Subject:
        """It closes the table, or the last group that a row of the table opened."""
        section, of_section = claim.section, self._scopes.of_section
        groups = self._groups(section).get(columns.table, [])
        above = bisect_left(groups, row.line, key=lambda group: group.line)
        trust = Trust.PROVEN if self._scopes.under(section) else Trust.LIKELY
        scopes = [of_section(groups[above - 1]), table] if above else [table]
        return Subject(scopes, trust, [*map(of_section, section.lineage())])

    def _row_name(self, columns: Columns, row: Row) -> str:
        column, text = next(((n, plain(cell)) for n, cell in enumerate(row.cells) if cell), (0, ""))
        if text.isdigit() and self._lexicon.is_term(columns.names[column], "phase"):
            return f"{columns.names[column]} {text}"
        return text if re.search(r"[^\W\d]", text) else ""

    def _read_epic_rows(self, columns: Columns) -> Summary | None:
        return None if self._scopes.of_batch(columns.table) else epic_rows(columns, self._scopes.epics, self._lexicon)

    def _judge_table(self, columns: Columns) -> Trust:
        """How sure it is that the rows share out this backlog, as its epics, statuses or priorities do."""
        if not (epics := self._epic_rows(columns)):
            labels = [self._context.label(without_asides(self._row_name(columns, row))) for row in columns.table.rows]
            return Trust.PROVEN if 2 * sum(label.names_a_part for label in labels) >= len(labels) else Trust.GUESS
        if all(epics.rows.values()):
            return Trust.PROVEN
        # With rows that are not epics of this file, and many epics omitted, it groups the work in its own way.
        if 2 * len(epics.listed) < len(self._scopes.epics.all):
            return Trust.GUESS
        return Trust.PROVEN if all(epic.sections for epic in epics.listed) else Trust.LIKELY


def _groups_by_table(section: Section) -> dict[Table, list[Section]]:
    """The groups that rows of the section's tables open."""
    groups = defaultdict(list)
    for child in section.children:
        if child.opener and child.opener.table:
            groups[child.opener.table].append(child)
    return groups

"""The table that lists the epics."""

from dataclasses import dataclass, replace
from functools import cached_property

from compiler.forms.read_file import Document
from compiler.markdown.inline import plain
from compiler.markdown.tables import Row
from compiler.resolve.epic_index import Epics
from compiler.resolve.resolved import ResolvedEpic
from compiler.syntax.columns import Columns, is_total_row
from compiler.syntax.headline import read_name
from compiler.syntax.slots import Slot
from compiler.words.lexicon import Lexicon, remembered


@dataclass(frozen=True, eq=False)
class Summary:
    """`key` is the column that names the epic. A row maps to `None` if there is no such epic."""

    columns: Columns
    key: int
    rows: dict[Row, ResolvedEpic | None]

    @cached_property
    def row_of(self) -> dict[ResolvedEpic, Row]:
        return {epic: row for row, epic in self.rows.items() if epic}

    @property
    def listed(self) -> list[ResolvedEpic]:
        return list(self.row_of)


def find_summary(
    documents: list[Document], epics: Epics, story_tables: set[object], lexicon: Lexicon
) -> Summary | None:
    tables = [columns for document in documents for columns in document.columns.values()]
    candidates = [epic_rows(columns, epics, lexicon) for columns in tables if columns.table not in story_tables]
    summary = max(filter(None, candidates), key=lambda summary: 2 * len(summary.listed) >= len(epics.all), default=None)
    return summary if summary and 3 * len(summary.listed) >= len(epics.all) else None


def epic_rows(columns: Columns, epics: Epics, lexicon: Lexicon) -> Summary | None:
    """The table as a list of epics, if most of its rows each name another one."""
    if not epics.all or is_history(columns, lexicon):
        return None
    rows = [row for row in columns.table.rows if len(row.cells) > 1 and not is_total_row(columns, row, lexicon)]
    rows = [row for row in rows if any(row.cells) and not lexicon.is_term(plain(row.cells[0]), "total")]
    best, best_is_numbers = None, False
    for key in range(min(2, columns.table.width)):
        is_numbers = columns.mostly(key, lambda cell: plain(cell).isdigit())
        if is_numbers and not columns.lists_epics:
            continue
        found = Summary(columns, key, {row: epics.named(row.cells[key]) if row.cells[key] else None for row in rows})
        named = sum(epic is not None for epic in found.rows.values())
        if not (named == len(found.listed) and 2 * named >= len(rows) and named > 0):
            continue
        # A bare number may be a rank and not an id, so a column of names wins a tie with it.
        if best is None or named > len(best.listed) or (named == len(best.listed) and best_is_numbers):
            best, best_is_numbers = found, is_numbers
        if named == len(rows) and not is_numbers:
            break
    is_about_epics = columns.lists_epics or (best is not None and best.key == 0 and len(best.listed) > 1)
    return best if is_about_epics and "aside" not in columns.roles[:2] else None


@remembered
def is_history(columns: Columns, lexicon: Lexicon) -> bool:
    """Whether the table sets what was planned against what came of it. A column for work in progress says not."""
    said = [lexicon.words.found_in(name) for name in columns.names]
    is_plan = [not each.isdisjoint(("term.planned", "term.capacity")) for each in said]
    has_outcome = any(
        not plan and not each.isdisjoint(("status.done", "term.actual"))
        for plan, each in zip(is_plan, said, strict=True)
    )
    return any(is_plan) and has_outcome and not any("status.wip" in each for each in said)


def with_details_from(summary: Summary, epic: ResolvedEpic, lexicon: Lexicon) -> ResolvedEpic:
    """The epic, with the priority, the dependencies and the title that only its row gives."""
    if not (row := summary.row_of.get(epic)):
        return epic
    given = {}
    for role in ("priority", "depends_on"):
        column = summary.columns.of.get(role, len(row.cells))
        if column < len(row.cells) and not lexicon.is_nothing(row.cells[column]):
            given[role] = Slot("cell", summary.columns.table.span(row, column), row.cells[column])
    is_untitled = epic.title == epic.id and not epic.sections
    titles = (read_name(cell, lexicon).title for cell in row.cells[summary.key : summary.key + 2] if is_untitled)
    return replace(
        epic,
        title=next(filter(None, titles), epic.title),
        slots={**epic.slots, **{role: slot for role, slot in given.items() if role not in epic.slots}},
        waits=[*epic.waits, given["depends_on"]] if "depends_on" in given else epic.waits,
        priority=epic.priority or plain(given["priority"].text) if "priority" in given else epic.priority,
    )

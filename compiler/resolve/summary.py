"""The table that lists the epics, and the build order that follows from it."""

import heapq
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from compiler.forms.read_file import Document
from compiler.forms.table import is_total_row
from compiler.markdown.inline import plain
from compiler.markdown.tables import Row
from compiler.resolve.epics import Epics, ResolvedEpic
from compiler.syntax.columns import Columns
from compiler.syntax.headline import read_name
from compiler.syntax.slots import Slot
from compiler.words.lexicon import Lexicon


@dataclass(eq=False)
class Summary:
    """`key` is the column that names the epic. A row maps to `None` if there is no such epic."""

    columns: Columns
    key: int
    rows: dict[Row, ResolvedEpic | None]

    @property
    def listed(self) -> list[ResolvedEpic]:
        return list(dict.fromkeys(filter(None, self.rows.values())))


def find_summary(
    documents: list[Document], epics: Epics, story_tables: set[object], lexicon: Lexicon
) -> Summary | None:
    tables = [columns for document in documents for columns in document.columns.values()]
    candidates = [epic_rows(columns, epics, lexicon) for columns in tables if columns.table not in story_tables]
    summary = max(filter(None, candidates), key=lambda summary: 2 * len(summary.listed) >= len(epics.all), default=None)
    if summary is None or 3 * len(summary.listed) < len(epics.all):
        return None
    for row, group in summary.rows.items():
        if group:
            _take_details(group, summary, row, lexicon)
    return summary


def epic_rows(columns: Columns, epics: Epics, lexicon: Lexicon) -> Summary | None:
    """The table as a list of epics, if most of its rows each name another one."""
    if not epics.all:
        return None
    rows = [row for row in columns.table.rows if len(row.cells) > 1 and not is_total_row(columns, row, lexicon)]
    rows = [row for row in rows if any(row.cells) and not lexicon.is_term(plain(row.cells[0]), "total")]
    best, best_is_numbers = None, False
    for key in range(min(2, columns.table.width)):
        is_numbers = columns.mostly(key, lambda cell: plain(cell).isdigit())
        if is_numbers and not columns.lists_epics:
            continue
        found = Summary(columns, key, {row: epics.named(row.cells[key]) if row.cells[key] else None for row in rows})
        named = sum(group is not None for group in found.rows.values())
        if not (named == len(found.listed) and 2 * named >= len(rows) and named > 0):
            continue
        # A bare number may be a rank and not an id, so a column of names wins a tie with it.
        if best is None or named > len(best.listed) or (named == len(best.listed) and best_is_numbers):
            best, best_is_numbers = found, is_numbers
        if named == len(rows) and not is_numbers:
            break
    is_about_epics = columns.lists_epics or (best is not None and best.key == 0 and len(best.listed) > 1)
    return best if is_about_epics and "aside" not in columns.roles[:2] else None


def _take_details(group: ResolvedEpic, summary: Summary, row: Row, lexicon: Lexicon) -> None:
    for role in ("priority", "depends_on"):
        column = summary.columns.of.get(role, len(row.cells))
        if column < len(row.cells) and not lexicon.is_nothing(row.cells[column]):
            slot = Slot("cell", summary.columns.table.span(row, column), row.cells[column])
            group.slots.setdefault(role, slot)
            if role == "depends_on":
                group.waits.append(slot)
            else:
                group.priority = group.priority or plain(slot.text)
    if group.title == group.id and not group.sections:
        names = [read_name(cell, lexicon).title for cell in row.cells[summary.key : summary.key + 2]]
        group.title = next((name for name in names if name), group.title)


def stated_order(epics: list[ResolvedEpic], summary: Summary | None) -> list[ResolvedEpic]:
    """The summary's order. An epic that it omits follows the nearest listed epic above it."""
    if not summary:
        return epics
    listed = set(summary.listed)
    followers: dict[ResolvedEpic | None, list[ResolvedEpic]] = defaultdict(list)
    above = None
    for group in epics:
        above = group if group in listed else above
        followers[above].append(group)
    return [group for leader in (None, *summary.listed) for group in followers[leader]]


def build_order(stated: list[ResolvedEpic], needs: Mapping[ResolvedEpic, set[ResolvedEpic]]) -> list[ResolvedEpic]:
    """The stated order, with each epic held back until those that it needs are placed."""
    rank = {group: number for number, group in enumerate(stated)}
    waiting = {group: len(needs.get(group, ())) for group in stated}
    needed_by = defaultdict(list)
    for group, needed in needs.items():
        for other in needed:
            needed_by[other].append(group)
    ready = [rank[group] for group in stated if not waiting[group]]
    order: dict[ResolvedEpic, None] = {}
    unplaced = (group for group in stated if group not in order)
    while len(order) < len(stated):
        # In a cycle nothing is ready, and the stated order decides.
        group = stated[heapq.heappop(ready)] if ready else next(unplaced)
        order[group] = None
        for other in needed_by[group]:
            waiting[other] -= 1
            if not waiting[other] and other not in order:
                heapq.heappush(ready, rank[other])
    return list(order)

"""An export of several plans goes back into each by itself, since ids and epics hold only within one."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from backlog.exchange.importing import Imported
from backlog.exchange.records import COLUMNS, is_export
from backlog.exchange.sheet import Sheet, SheetRow
from backlog.exchange.tickets import Omission, above_the_header, in_order
from compiler.compilation import Compilation
from grammar.text.wording import count, shorten
from writer.write import Rewrite

_EPIC = COLUMNS.index("epic")


def import_by_plan(sheet: Sheet, backlog: Compilation, into: Callable[[Sheet, Compilation], Imported]) -> Imported:
    stories, parts = backlog.stories.all, backlog.parts
    plans = {story.plan for story in stories if story.plan}
    if not (plans and is_export(sheet.header) and "plan" in sheet.header) or any("plan" in s.others for s in stories):
        return into(sheet, backlog)
    rows: dict[str | None, list[SheetRow]] = defaultdict(list)
    strays: dict[str, list[SheetRow]] = defaultdict(list)
    column = sheet.header.index("plan")
    for row in (_with_plan(row, column, plans) for row in sheet.rows):
        plan = row.cells[column]
        if len(parts) == 1 and (not plan or plan in plans):
            rows[next(iter(parts))].append(row)
        else:
            (rows[plan] if plan in plans else strays[plan]).append(row)
    done = {plan: into(replace(sheet, rows=own, preamble=()), parts[plan]) for plan, own in rows.items()}
    omissions = above_the_header(sheet) + [omission for each in done.values() for omission in each.omissions]
    for plan, own in strays.items():
        cause = f"the plan `{shorten(plan, 60)}` is not being read" if plan else "the column `plan` is empty"
        omissions.append(Omission(own[0].line, f"{count(len(own), 'row')} skipped, as {cause}"))

    def names(kind: str) -> list[str]:
        return [f"{plan}/" * (len(parts) > 1) + name for plan, each in done.items() for name in getattr(each, kind)]

    rewrites = {plan: each.rewrite for plan, each in done.items()}
    whole = Rewrite(
        backlog,
        backlog.with_parts({plan: each.after for plan, each in rewrites.items()}),
        tuple(outcome for each in rewrites.values() for outcome in each.outcomes),
        tuple(notice for each in rewrites.values() for notice in each.notices),
    )
    return Imported(whole, names("added"), names("known"), names("updated"), in_order(omissions))


def _with_plan(row: SheetRow, column: int, plans: set[str]) -> SheetRow:
    """A new row may name it only in its epic, as `PLAN/ID`."""
    cells = row.cells + [""] * (column + 1 - len(row.cells))
    cells[column] = cells[column] or next((plan for plan in plans if cells[_EPIC].startswith(f"{plan}/")), "")
    return row._replace(cells=cells)

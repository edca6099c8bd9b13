"""Keeping the derived figures right: one that was right stays right, under the same reading."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable

from compiler.compilation import Compilation, compile_files
from compiler.figures.tallies import Reading, Tally
from grammar.model import Number
from writer.pen import Pen
from writer.sheet import Place, Sheet


def finish(pen: Pen) -> tuple[Compilation, dict[Hashable, Place]]:
    """Apply the pen's edits, then bring the figures up to date with them."""
    before = pen.backlog
    files, places = pen.sheet.render()
    if files == before.files:
        return before, places
    edited = compile_files(files, before.settings)
    if not before.tallies and not pen.fresh:
        return edited, places
    sheet, now = Sheet(edited), _by_line(edited.tallies)
    for place, tallies in _by_line(before.tallies).items():
        successors = now.get(places.get(place, place)) if place in places else None
        for old, new in zip(tallies, successors or [], strict=False):
            if old.holds_as and not old.claim.quantity.approximate and old.stated == new.stated:
                _keep_right(new, old.readings_that_hold, sheet)
    for token in pen.fresh:
        for tally in now.get(places[token], []):
            put_figure(tally, tally.value(tally.rivals[0]), sheet)
    final = sheet.render()[0]
    return edited if final == files else compile_files(final, before.settings), places


def _keep_right(tally: Tally, held: list[Reading], sheet: Sheet) -> None:
    reading = next((reading for reading in held if reading in tally.values), None)
    if reading is None and tally.trust and not tally.holds_as:
        reading = tally.rivals[0]
    if reading and reading not in tally.readings_that_hold:
        put_figure(tally, tally.value(reading), sheet)


def put_figure(tally: Tally, value: Number, sheet: Sheet) -> None:
    """Write the value with the separators of the number that it replaces."""
    old = sheet.raw(*tally.span[:2])[tally.span.start : tally.span.end]
    if grouping := re.fullmatch(r"\d{1,3}(\D)\d{3}(?:\1\d{3})*", old):
        text = f"{value:,}".replace(",", grouping[1]) if isinstance(value, int) else str(value)
    else:
        text = str(value).replace(".", "," if "," in old else ".")
    if text != old:
        sheet.replace(tally.span, text)


def _by_line(tallies: Iterable[Tally]) -> dict[Place, list[Tally]]:
    lines = defaultdict(list)
    for tally in tallies:
        lines[Place(*tally.span[:2])].append(tally)
    return lines

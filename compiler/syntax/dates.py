"""Due dates. One that could be read two ways is read as the other dates of its file are, or not at all."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from compiler.markdown.source import Source

_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)")
YEAR_LAST = re.compile(r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2((?:19|20)\d\d)(?![\d/-])")
_IN_WORDS = re.compile(
    r"(?:(\d\d?)(?:st|nd|rd|th|\.)? )?([A-Za-z]{3})[a-z]*\.? (?:(\d\d?)(?:st|nd|rd|th)?)?,? ?(\d{4})"
)


class Due(NamedTuple):
    """`readings` are the days that it could be. `at` is where it stands in the text."""

    readings: tuple[date, ...] = ()
    at: tuple[int, int] | None = None

    @property
    def iso(self) -> str | None:
        return self.readings[0].isoformat() if len(self.readings) == 1 else None


def read_date(text: str, is_day_first: bool | None = None) -> Due:
    if found := _YEAR_FIRST.search(text):
        return Due(_days((found[1], found[2], found[3])), found.span())
    if found := YEAR_LAST.search(text):
        orders = (found[4], found[3], found[1]), (found[4], found[1], found[3])
        days = _days(orders[0]) if found[2] == "." else _days(*orders)
        return Due(days if len(days) < 2 or is_day_first is None else (days[not is_day_first],), found.span())
    if (found := _IN_WORDS.search(text)) and (day := found[1] or found[3]):
        with suppress(ValueError):
            return Due((datetime.strptime(f"{found[4]} {found[2]} {day}", "%Y %b %d").date(),), found.span())
    return Due()


def is_day_first(source: Source) -> bool | None:
    return day_comes_first(source.readable)


def day_comes_first(lines: Iterable[str]) -> bool | None:
    """`None` unless there are dates that can only be read one way, and they agree."""
    dates = (found for line in lines for found in YEAR_LAST.finditer(line) if found[2] != ".")
    orders = {int(found[1]) > 12 for found in dates if (int(found[1]) > 12) != (int(found[3]) > 12)}
    return orders.pop() if len(orders) == 1 else None


def _days(*orders: tuple[str, str, str]) -> tuple[date, ...]:
    days = []
    for year, month, day in orders:
        with suppress(ValueError):
            days.append(date(int(year), int(month), int(day)))
    return tuple(dict.fromkeys(days))

from collections.abc import Callable, Iterator

from compiler.compilation import Compilation
from compiler.figures.checked_figure import Tally
from compiler.figures.subject import Trust
from compiler.rules.rule import Finding, rule

_FAR_OFF = 0.15
_UNITS = {
    "points": (" point", " points"),
    "stories": (" story", " stories"),
    "epics": (" epic", " epics"),
    "percent": ("%", "%"),
}


@rule("error", can_fix=True)
def wrong_total(backlog: Compilation) -> Iterator[Finding]:
    """The stated points of the whole backlog are not the sum of its stories.

    A figure is wrong only if no sensible scope makes it right: with or without parked and dropped
    stories, for one. It is fixed only if every such scope gives the same value and the stories are on
    its scale. An approximate figure (`~230`) is a warning when 15% off, and is never rewritten.
    """
    return _wrong(backlog, lambda tally: tally.reading.measure == "points" and _covers_all(tally, backlog))


@rule("error", can_fix=True)
def wrong_subtotal(backlog: Compilation) -> Iterator[Finding]:
    """The stated points of an epic, sprint, status or priority are not the sum of its stories.

    Judged and fixed as `wrong-total` is. An epic without stories may have any estimate.
    """
    return _wrong(backlog, lambda tally: tally.reading.measure == "points" and not _covers_all(tally, backlog))


@rule("error", can_fix=True)
def wrong_count(backlog: Compilation) -> Iterator[Finding]:
    """A stated number of stories or epics, such as `4/4 done`, is not what the file holds.

    Judged and fixed as `wrong-total` is.
    """
    return _wrong(backlog, lambda tally: tally.reading.measure in ("stories", "epics"))


@rule("error", can_fix=True)
def wrong_percentage(backlog: Compilation) -> Iterator[Finding]:
    """A stated share is right neither by stories nor by points.

    It may be rounded up or down. It is fixed only beside the numbers that it is made of, as in `3/4 (75%)`.
    """
    return _wrong(backlog, lambda tally: tally.reading.measure == "percent")


def _covers_all(tally: Tally, backlog: Compilation) -> bool:
    is_part = tally.reading.part or tally.subject.label.priority or tally.claim.is_title
    return not is_part and len(tally.stories) == len(backlog.stories.all)


def _wrong(backlog: Compilation, is_of_kind: Callable[[Tally], bool]) -> Iterator[Finding]:
    for tally in backlog.tallies:
        if tally.trust is Trust.GUESS or tally.holds_as or not is_of_kind(tally):
            continue
        stated, actual, approximate = tally.stated, tally.actual, tally.claim.quantity.approximate
        if approximate and min(abs(value - stated) for value in tally.values.values()) <= _FAR_OFF * actual:
            continue
        singular, plural = _UNITS[tally.reading.measure]
        amount = f"{'about ' if approximate else ''}{stated}{singular if stated == 1 else plural}"
        yield Finding(
            tally.span,
            f"says {amount}, but the stories give {actual} ({tally.reading})",
            hint=f"correct it by hand; it is not fixed because {tally.doubt or 'its scope is not certain'}",
            fix=tally if tally.trust is Trust.CERTAIN else None,
            severity="warning" if approximate else None,
            stated=stated,
            actual=actual,
        )

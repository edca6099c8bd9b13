from collections.abc import Callable, Iterator
from functools import partial

from compiler.compilation import Compilation
from compiler.figures.checked_figure import CheckedFigure
from compiler.figures.spelling import restated
from compiler.figures.subject import Trust
from compiler.rules.rule import Violation, rule

_FAR_OFF = 0.15
_UNITS = {
    "points": (" point", " points"),
    "stories": (" story", " stories"),
    "epics": (" epic", " epics"),
    "percent": ("%", "%"),
}


@rule("error", can_fix=True)
def wrong_total(backlog: Compilation) -> Iterator[Violation]:
    """The stated points of the whole backlog are not the sum of its stories.

    A figure is wrong only if no sensible scope makes it right: with or without parked and dropped
    stories, for one. It is fixed only if every such scope gives the same value and the stories are on
    its scale; otherwise only with `--unsafe-fixes`. An approximate figure (`~230`) is a warning when
    15% off, and is never rewritten.
    """
    return _wrong(backlog, lambda figure: figure.reading.measure == "points" and _covers_all(figure, backlog))


@rule("error", can_fix=True)
def wrong_subtotal(backlog: Compilation) -> Iterator[Violation]:
    """The stated points of an epic, sprint, status or priority are not the sum of its stories.

    Judged and fixed as `wrong-total` is. An epic without stories may have any estimate.
    """
    return _wrong(backlog, lambda figure: figure.reading.measure == "points" and not _covers_all(figure, backlog))


@rule("error", can_fix=True)
def wrong_count(backlog: Compilation) -> Iterator[Violation]:
    """A stated number of stories or epics, such as `4/4 done`, is not what the file holds.

    Judged and fixed as `wrong-total` is.
    """
    return _wrong(backlog, lambda figure: figure.reading.measure in ("stories", "epics"))


@rule("error", can_fix=True)
def wrong_percentage(backlog: Compilation) -> Iterator[Violation]:
    """A stated share is right neither by stories nor by points.

    It may be rounded up or down. It is fixed only beside the numbers that it is made of, as in `3/4 (75%)`.
    """
    return _wrong(backlog, lambda figure: figure.reading.measure == "percent")


def _covers_all(figure: CheckedFigure, backlog: Compilation) -> bool:
    is_part = figure.reading.part or figure.subject.label.priority or figure.claim.is_title
    return not is_part and len(figure.stories) == len(backlog.stories.all)


def _wrong(backlog: Compilation, is_of_kind: Callable[[CheckedFigure], bool]) -> Iterator[Violation]:
    for figure in backlog.figures:
        if figure.trust is Trust.GUESS or figure.holds_as or not is_of_kind(figure):
            continue
        stated, actual, approximate = figure.stated, figure.actual, figure.claim.quantity.is_approximate
        if approximate and min(abs(value - stated) for value in figure.values.values()) <= _FAR_OFF * actual:
            continue
        singular, plural = _UNITS[figure.reading.measure]
        amount = f"{'about ' if approximate else ''}{stated}{singular if stated == 1 else plural}"
        yield Violation(
            figure.span,
            f"says {amount}, but the stories give {actual} ({figure.reading})",
            hint=_remedy(figure),
            fix=None if approximate else partial(restated, figure, actual),
            is_safe=figure.trust is Trust.PROVEN,
            severity="warning" if approximate else None,
            stated=stated,
            actual=actual,
        )


def _remedy(figure: CheckedFigure) -> str:
    if figure.claim.quantity.is_approximate:
        return "correct it by hand; an approximate figure is never fixed"
    doubt = figure.doubt or "its scope is not proven"
    return f"--fix leaves it, because {doubt}; correct it by hand, or run: backlogc lint --fix --unsafe-fixes {{file}}"

"""What changed in the plan: for a terminal, and for a pull request."""

import re
from collections.abc import Sequence

from backlog.operations.comparing import Comparison
from backlog.views.terminal import paint, table
from compiler.markdown.escape import Caution, inline
from grammar.text.wording import shorten
from writer.compare.difference import Difference

_COLOURS = {"added": "green", "epic added": "green", "finished": "green", "removed": "red", "epic removed": "red"}
_NOTHING = "The plan has not changed."
_UNESCAPED_MARKUP = re.compile(r"(?<!\\)[\[\]*_~`|!#@]")
_ZERO_WIDTH_SPACE = "&#8203;"


def show_comparison(comparison: Comparison) -> str:
    rows = [
        [
            paint(each.kind, _COLOURS.get(each.kind, "")),
            paint(_id_of(each), "bold"),
            shorten(each.title, 50),
            shorten(each.detail, 80),
        ]
        for each in comparison.changes
    ]
    effects = table([[paint(name, "dim"), f"{before} → {after}"] for name, before, after in _effects(comparison)])
    return "\n\n".join(filter(None, (table(rows), effects))) or _NOTHING


def comparison_as_markdown(comparison: Comparison) -> str:
    changes = [(each.kind, _id_of(each), each.title, each.detail) for each in comparison.changes]
    tables = [
        _markdown(("Change", "Story", "Title", "Detail"), changes),
        _markdown(("Effect", "Before", "After"), _effects(comparison)),
    ]
    return "### Changes to the plan\n\n" + ("\n\n".join(filter(None, tables)) or _NOTHING)


def _id_of(difference: Difference) -> str:
    """What has no id is named by its title, which has a column of its own."""
    return "" if difference.subject == difference.title else difference.subject


def _effects(comparison: Comparison) -> list[tuple[str, ...]]:
    old, new = comparison.old, comparison.new
    pairs: list[tuple[str, object, object]] = [
        ("stories", old.stories, new.stories),
        ("points", old.points, new.points),
        ("points done", old.done_points, new.done_points),
    ]
    pairs += [(f"points of {epic}", old.epics.get(epic, 0), new.epics.get(epic, 0)) for epic in old.epics | new.epics]
    pairs.append(("build order", ", ".join(old.build_order), ", ".join(new.build_order)))
    return [(name, str(before), str(after)) for name, before, after in pairs if before != after]


def _markdown(header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    lines = [header, ["---"] * len(header), *(map(_inert, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines) if rows else ""


def _inert(cell: str) -> str:
    """It stays text: no link, image, markup or @mention comes alive in the pull request."""
    escaped = _UNESCAPED_MARKUP.sub(r"\\\g<0>", inline(cell.replace("`", ""), Caution.STRUCTURE))
    return escaped.replace("@", f"@{_ZERO_WIDTH_SPACE}")

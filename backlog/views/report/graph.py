"""Dependencies, drawn as git draws branches: one row each in build order, and arrows in lanes beside the rows.

No arrow ever crosses a label, and the picture grows downwards only, so it suits a narrow screen.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.next_work import Schedule, is_open
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory, Work
from grammar.model import Status

_MOST_ROWS = 1000
_ROW_HEIGHT = 44  # As `.graph li` in report.css.
_LANE_WIDTH, _WIDEST_LANES, _STUB, _TIP = 12, 120, 14, 3
# Arrows arrive above a row's middle and leave below it, so that the two never share a line.
_APART = 4


class Need(NamedTuple):
    waiter: Work
    needed: Work
    is_met: bool


@dataclass(frozen=True)
class Dot:
    name: str
    title: str
    status: Status
    needs: list[str]
    blocks: list[str]


@dataclass(frozen=True)
class Arrow:
    """`kind` is `met`, `open`, or `backward` if what is needed comes later in the order."""

    path: str
    kind: str


@dataclass(frozen=True)
class Graph:
    dots: list[Dot]
    arrows: list[Arrow]
    left_out: int
    width: int
    height: int


def epic_graph(backlog: Compilation) -> Graph:
    """An epic needs another if it says so, or if one of its stories does. That is met once all such needs are."""
    is_met: dict[tuple[Work, Work], bool] = {}
    for need in _needs(backlog):
        waiter, needed = _epic_of(need.waiter), _epic_of(need.needed)
        if waiter and needed and waiter is not needed:
            is_met[waiter, needed] = is_met.get((waiter, needed), True) and need.is_met
    return _laid_out(backlog, backlog.build_order, [Need(*pair, met) for pair, met in is_met.items()])


def story_graph(backlog: Compilation, is_finished: bool) -> Graph:
    """The stories that need another, with those that they need: either the finished ones, or the others."""
    needs = [
        need
        for need in _needs(backlog)
        if isinstance(need.waiter, ResolvedStory) and isinstance(need.needed, ResolvedStory)
        if (need.waiter.status in (Status.DONE, Status.DROPPED)) == is_finished
    ]
    linked = {story for need in needs for story in (need.waiter, need.needed)}
    order = dict.fromkeys([*(story for epic in backlog.build_order for story in epic.stories), *backlog.stories.all])
    return _laid_out(backlog, [story for story in order if story in linked], needs)


def epic_status(epic: ResolvedEpic) -> Status:
    statuses = {story.status for story in epic.stories}
    if any(map(is_open, epic.stories)):
        return Status.WIP if statuses & {Status.WIP, Status.DONE} else Status.TODO
    if Status.DONE in statuses:
        return Status.DONE
    return epic.status or (Status.PARKED if statuses else Status.TODO)


def _needs(backlog: Compilation) -> list[Need]:
    is_met = Schedule(backlog).is_met
    needs = (Need(link.waiter, link.target, is_met(link.target)) for link in backlog.links if link.target)
    return list(dict.fromkeys(needs))


def _laid_out(backlog: Compilation, nodes: Sequence[Work], needs: Sequence[Need]) -> Graph:
    def name(node: Work) -> str:
        return backlog.stories.sole_name(node) if isinstance(node, ResolvedStory) else node.id

    row_of = {node: row for row, node in enumerate(nodes[:_MOST_ROWS])}
    drawn = [need for need in needs if need.waiter in row_of and need.needed in row_of]
    needs_of, blocks, half_rows = defaultdict(list), defaultdict(list), dict[Work, list[int]]()
    for waiter, needed, _ in needs:
        needs_of[waiter].append(name(needed))
        blocks[needed].append(name(waiter))
    for waiter, needed, _ in drawn:
        half_rows.setdefault(needed, [2 * row_of[needed] + 1]).append(2 * row_of[waiter])
    lanes = _lanes(half_rows)
    lane_count = max(lanes.values(), default=-1) + 1
    lane_width = min(_LANE_WIDTH, _WIDEST_LANES / (lane_count or 1))
    edge = round(lane_count * lane_width) + _STUB if lanes else 0
    arrows = [
        _arrow(edge, edge - _STUB - lanes[needed] * lane_width, row_of[needed], row_of[waiter], is_met)
        for waiter, needed, is_met in drawn
    ]
    dots = [Dot(name(node), node.title, _status(node), needs_of[node], blocks[node]) for node in row_of]
    return Graph(dots, arrows, len(nodes) - len(dots), edge + _TIP, len(dots) * _ROW_HEIGHT)


def _lanes(half_rows: dict[Work, list[int]]) -> dict[Work, int]:
    """All arrows from one node share a lane, between the half rows where they end. Short ones go innermost."""
    lanes, taken = {}, defaultdict[int, set[int]](set)
    for node, ends in sorted(half_rows.items(), key=lambda each: max(each[1]) - min(each[1])):
        stretch = set(range(min(ends), max(ends) + 1))
        lanes[node] = lane = next(lane for lane in range(len(half_rows)) if not taken[lane] & stretch)
        taken[lane] |= stretch
    return lanes


def _arrow(edge: int, lane: float, source: int, target: int, is_met: bool) -> Arrow:
    start, end = _middle(source) + _APART, _middle(target) - _APART
    bend = 6 if end > start else -6
    x = round(lane, 1)
    path = f"M{edge + 3} {start}H{x + 6}q-6 0 -6 {bend}V{end - bend}q0 {bend} 6 {bend}H{edge + 1}m-4 -3l4 3l-4 3"
    if is_met:
        return Arrow(path, "met")
    return Arrow(path, "open" if target > source else "backward")


def _middle(row: int) -> int:
    return row * _ROW_HEIGHT + _ROW_HEIGHT // 2


def _epic_of(node: Work) -> ResolvedEpic | None:
    return node.epic if isinstance(node, ResolvedStory) else node


def _status(node: Work) -> Status:
    return (node.status or Status.TODO) if isinstance(node, ResolvedStory) else epic_status(node)

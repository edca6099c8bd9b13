"""Dependencies, drawn as git draws branches: one row each in build order, and arrows in lanes beside the rows.

No arrow ever crosses a label, and the picture grows downwards only, so it suits a narrow screen.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from compiler.compilation import Compilation
from compiler.next_work import is_open
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory
from grammar.model import Status

MOST_ROWS = 60
ROW_HEIGHT = 36  # As `.graph li` in report.css.
_LANE_WIDTH, _WIDEST_LANES, _STUB, _DOT = 12, 120, 14, 22
# Arrows arrive above a row's middle and leave below it, so that the two never share a line.
_APART = 4

Node = ResolvedStory | ResolvedEpic
Need = tuple[Node, Node]


@dataclass(frozen=True)
class Dot:
    name: str
    title: str
    status: Status
    needs: list[str]
    y: int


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
    """An epic needs another if it says so, or if one of its stories does."""
    pairs = ((_epic_of(link.owner), _epic_of(link.target)) for link in backlog.links if link.target)
    needs = [(waiter, needed) for waiter, needed in pairs if waiter and needed and waiter is not needed]
    return _laid_out(backlog.build_order, needs)


def story_graph(backlog: Compilation) -> Graph:
    """Only the stories that need another, or are needed."""
    pairs = ((link.owner, link.target) for link in backlog.links)
    needs = [
        (waiter, needed)
        for waiter, needed in pairs
        if isinstance(waiter, ResolvedStory) and isinstance(needed, ResolvedStory)
    ]
    linked = {story for need in needs for story in need}
    order = dict.fromkeys([*(story for epic in backlog.build_order for story in epic.stories), *backlog.stories.all])
    return _laid_out([story for story in order if story in linked], needs)


def _laid_out(nodes: Sequence[Node], needs: Iterable[Need]) -> Graph:
    row_of = {node: row for row, node in enumerate(_window(nodes))}
    needed_by: dict[Node, list[Node]] = defaultdict(list)
    needs_of: dict[Node, list[str]] = defaultdict(list)
    for waiter, needed in dict.fromkeys(needs):
        needs_of[waiter].append(_name(needed))
        if waiter in row_of and needed in row_of:
            needed_by[needed].append(waiter)
    lanes = _lanes({node: [2 * row_of[node] + 1, *(2 * row_of[each] for each in to)] for node, to in needed_by.items()})
    lane_count = max(lanes.values(), default=-1) + 1
    lane_width = min(_LANE_WIDTH, _WIDEST_LANES / (lane_count or 1))
    edge = round(lane_count * lane_width) + _STUB if lanes else 0
    arrows = [
        _arrow(edge, edge - _STUB - lanes[needed] * lane_width, row_of[needed], row_of[waiter], _status(needed))
        for needed, waiters in needed_by.items()
        for waiter in waiters
    ]
    dots = [Dot(_name(node), node.title, _status(node), needs_of[node], _middle(row)) for node, row in row_of.items()]
    return Graph(dots, arrows, len(nodes) - len(dots), edge + _DOT, len(dots) * ROW_HEIGHT)


def _window(nodes: Sequence[Node]) -> Sequence[Node]:
    """Of too many, those from the first that is not done."""
    first = next((number for number, node in enumerate(nodes) if _status(node) is not Status.DONE), 0)
    start = max(0, min(first, len(nodes) - MOST_ROWS))
    return nodes[start : start + MOST_ROWS]


def _lanes(half_rows: dict[Node, list[int]]) -> dict[Node, int]:
    """All arrows from one node share a lane, between the half rows where they end. Short ones go innermost."""
    lanes, taken = {}, defaultdict[int, set[int]](set)
    for node, ends in sorted(half_rows.items(), key=lambda each: max(each[1]) - min(each[1])):
        stretch = set(range(min(ends), max(ends) + 1))
        lanes[node] = lane = next(lane for lane in range(len(half_rows)) if not taken[lane] & stretch)
        taken[lane] |= stretch
    return lanes


def _arrow(edge: int, lane: float, source: int, target: int, status: Status) -> Arrow:
    start, end = _middle(source) + _APART, _middle(target) - _APART
    bend = 6 if end > start else -6
    x = round(lane, 1)
    path = f"M{edge + 3} {start}H{x + 6}q-6 0 -6 {bend}V{end - bend}q0 {bend} 6 {bend}H{edge + 1}m-4 -3l4 3l-4 3"
    if status is Status.DONE:
        return Arrow(path, "met")
    return Arrow(path, "open" if target > source else "backward")


def _middle(row: int) -> int:
    return row * ROW_HEIGHT + ROW_HEIGHT // 2


def _epic_of(node: Node) -> ResolvedEpic | None:
    return node.epic if isinstance(node, ResolvedStory) else node


def _name(node: Node) -> str:
    return node.id or node.title


def _status(node: Node) -> Status:
    if isinstance(node, ResolvedStory):
        return node.status or Status.TODO
    statuses = {story.status for story in node.stories}
    if any(map(is_open, node.stories)):
        return Status.WIP if statuses & {Status.WIP, Status.DONE} else Status.TODO
    if Status.DONE in statuses:
        return Status.DONE
    return node.status or (Status.PARKED if statuses else Status.TODO)

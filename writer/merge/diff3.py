"""Three-way merging of sequences. Unlike git's, changes that only touch each other do not conflict."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from writer.text.unified_diff import LineMatcher

T = TypeVar("T")


@dataclass
class Stretch(Generic[T]):
    """What each version has for one part of the base. Only if `is_contested` did both sides change it."""

    base: list[T]
    ours: list[T]
    theirs: list[T]
    taken: list[T]
    is_contested: bool = False


class _Hunk(NamedTuple):
    start: int
    end: int
    side: int
    new_start: int
    new_end: int


def pick(base: T, ours: T, theirs: T) -> T:
    """The side that changed; ours if both did."""
    return theirs if ours == base else ours


def clash(base: object, ours: object, theirs: object) -> bool:
    return base != ours != theirs != base


def stretches(
    base: Sequence[T], ours: Sequence[T], theirs: Sequence[T], key: Callable[[T], Hashable]
) -> Iterator[Stretch[T]]:
    sides = (ours, theirs)
    keys = [[key(item) for item in version] for version in (base, *sides)]
    hunks = sorted(hunk for side in (0, 1) for hunk in _hunks(keys[0], keys[side + 1], side))
    position, shifts = 0, [0, 0]

    def until(end: int, group: Sequence[_Hunk] = ()) -> Stretch[T]:
        starts = [position + shift for shift in shifts]
        for hunk in group:
            shifts[hunk.side] += (hunk.new_end - hunk.new_start) - (hunk.end - hunk.start)
        parts = [list(sides[side][starts[side] : end + shifts[side]]) for side in (0, 1)]
        changed = {hunk.side for hunk in group}
        is_contested = len(changed) == 2 and list(map(key, parts[0])) != list(map(key, parts[1]))
        taken = parts[1] if changed == {1} else parts[0]
        return Stretch(list(base[position:end]), parts[0], parts[1], taken, is_contested)

    for group in _overlapping(hunks):
        yield until(group[0].start)
        position = group[0].start
        yield until(end := max(hunk.end for hunk in group), group)
        position = end
    yield until(len(base))


def _hunks(old: list[Hashable], new: list[Hashable], side: int) -> Iterator[_Hunk]:
    """Lines replaced one for one are a hunk each, so that two people can edit neighbouring lines."""
    for kind, start, end, new_start, new_end in LineMatcher(old, new).get_opcodes():
        if kind == "replace" and end - start == new_end - new_start:
            yield from (
                _Hunk(start + n, start + n + 1, side, new_start + n, new_start + n + 1) for n in range(end - start)
            )
        elif kind != "equal":
            yield _Hunk(start, end, side, new_start, new_end)


def _overlapping(hunks: list[_Hunk]) -> Iterator[list[_Hunk]]:
    group: list[_Hunk] = []
    reach = 0
    for hunk in hunks:
        inserts_at_same_place = group and hunk.start == hunk.end == group[-1].start == group[-1].end
        if group and hunk.start >= reach and not inserts_at_same_place:
            yield group
            group = []
        group.append(hunk)
        reach = max(reach, hunk.end)
    if group:
        yield group

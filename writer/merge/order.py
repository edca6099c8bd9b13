"""Merging the order of the pieces: which stories and lines the result has, and where."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from compiler.syntax.directives import names_in
from writer.compare.pieces import Piece, Text
from writer.merge.diff3 import Stretch, pick, stretches

_RETIRED = re.compile(r"<!-- backlogc: retired (.*) -->")


@dataclass
class Conflict:
    ours: list[Piece]
    theirs: list[Piece]


def merge_layout(base: list[Piece], ours: list[Piece], theirs: list[Piece]) -> Iterator[Piece | Conflict]:
    """The blank line under a heading stays, whichever story now comes first there."""
    gaps = {above.key: below.blanks_before for above, below in pairwise(ours) if _is_heading(above)}
    gap: list[Text] = []
    for each in _in_order(base, ours, theirs):
        lacks_gap = isinstance(each, Piece) and each.story and not each.blanks_before
        yield replace(each, blanks_before=gap) if isinstance(each, Piece) and lacks_gap else each
        gap = gaps.get(each.key, []) if isinstance(each, Piece) else []


def _is_heading(piece: Piece) -> bool:
    return not piece.story and piece.lines[0].text.startswith("#")


def _in_order(base: list[Piece], ours: list[Piece], theirs: list[Piece]) -> Iterator[Piece | Conflict]:
    for stretch in stretches(base, ours, theirs, key=lambda piece: piece.key):
        keys = [[piece.key for piece in version] for version in (stretch.base, stretch.ours, stretch.theirs)]
        if keys[0] == keys[1] == keys[2]:
            yield from map(_kept, stretch.base, stretch.ours, stretch.theirs)
        elif not stretch.is_contested:
            yield from stretch.taken
        else:
            settled = _settled(stretch)
            yield from [Conflict(stretch.ours, stretch.theirs)] if settled is None else settled


def _kept(base: Piece, ours: Piece, theirs: Piece) -> Piece:
    spacing = [[line.text for line in piece.blanks_before] for piece in (base, ours, theirs)]
    return ours if pick(*spacing) == spacing[1] else replace(ours, blanks_before=theirs.blanks_before)


def _settled(stretch: Stretch[Piece]) -> list[Piece] | None:
    """Both sides may add and remove. If both rewrote the same line of prose, a person decides."""
    if retired := _retired_ids(stretch):
        return retired
    old = {piece.key for piece in stretch.base}
    kept = [{piece.key for piece in side} for side in (stretch.ours, stretch.theirs)]
    added = [[piece for piece in side if piece.key not in old] for side in (stretch.ours, stretch.theirs)]
    both_changed_prose = any(not piece.story and piece.key not in kept[0] | kept[1] for piece in stretch.base)
    moves_prose = any(not piece.story and not (piece.key in kept[0] and piece.key in kept[1]) for piece in stretch.base)
    if (both_changed_prose and any(added)) or (moves_prose and len(stretch.base) > 1):
        return None
    survivors = [piece for piece in stretch.ours if piece.key in old and piece.key in kept[1]]
    return survivors + _interleaved(*added)


def _interleaved(ours: list[Piece], theirs: list[Piece]) -> list[Piece]:
    """Stories first, so that they stay in their table; then what follows it; then new epics."""
    shared = sum(1 for _ in takewhile(lambda pair: pair[0].key == pair[1].key, zip(ours, theirs, strict=False)))
    if not any(piece.story or re.search(r"\w", piece.lines[0].text) for piece in ours[:shared]):
        shared = 0  # Each side's addition needs its own rule above it.
    parts = [_in_three(side[shared:]) for side in (ours, theirs)]
    return ours[:shared] + [piece for mine, other in zip(*parts, strict=True) for piece in mine + other]


def _in_three(pieces: list[Piece]) -> tuple[list[Piece], list[Piece], list[Piece]]:
    openers = (n for n, piece in enumerate(pieces) if piece.opens_epic or "backlogc: retired" in piece.lines[0].text)
    epic = next(openers, len(pieces))
    stories = max((n + 1 for n, piece in enumerate(pieces[:epic]) if piece.story), default=0)
    return pieces[:stories], pieces[stories:epic], pieces[epic:]


def _retired_ids(stretch: Stretch[Piece]) -> list[Piece] | None:
    pieces = [*stretch.ours, *stretch.theirs]
    found = [_RETIRED.fullmatch(piece.lines[0].text) for piece in pieces]
    if len(pieces) != 2 or not all(found):
        return None
    names = dict.fromkeys(name for each in found if each for name in names_in(each[1]))
    return [replace(pieces[0], lines=[Text(f"<!-- backlogc: retired {' '.join(names)} -->", pieces[0].lines[0].end)])]

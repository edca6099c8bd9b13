"""Which story without an id took another's place. Taken for a removal and an addition, it would hide a conflict."""

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory
from compiler.resolve.titles import title_overlap
from writer.compare.match_stories import match_stories

Matches = dict[ResolvedStory, ResolvedStory]
_MOST_COMPARED = 200


def match_with_retitled(base: Compilation, side: Compilation) -> Matches:
    """Those that are left over match by a title that is much the same, and else by their place."""
    matched = match_stories(base, side)
    kept = set(matched.values())
    gone = [story for story in base.stories.all if not story.id and story not in matched]
    come = [story for story in side.stories.all if story not in kept]
    for old in gone[:_MOST_COMPARED]:
        shares = {new: title_overlap(old.title, new.title) for new in come[:_MOST_COMPARED]}
        if shares and shares[best := max(shares, key=shares.__getitem__)] > 0.5:
            matched[old] = best
            come.remove(best)
    kept = set(matched.values())
    gaps = _gaps(side, {story: story for story in kept})
    for place, olds in _gaps(base, matched).items():
        matched.update(zip((old for old in olds if not old.id), gaps.get(place, ()), strict=False))
    return matched


def _gaps(version: Compilation, matched: Matches) -> dict[object, list[ResolvedStory]]:
    """The stories without a match, by their heading and by the match of the story above them."""
    gaps: dict[object, list[ResolvedStory]] = {}
    above = None
    for story in version.stories.all:
        if story in matched:
            above = story
        else:
            neighbour = matched[above] if above and above.section is story.section else None
            gaps.setdefault((story.section.headline.title, neighbour), []).append(story)
    return gaps

"""Ranges of dependencies, such as `US-2 to US-7`, whose meaning goes by the order of the file."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.markdown.inline import mask
from compiler.resolve.dependencies import is_range
from compiler.resolve.resolved import Link, ResolvedEpic, ResolvedStory, Work
from grammar.ids import with_plain_hyphens
from grammar.model import Place, Span
from writer.apply.draft import Draft


class Range(NamedTuple):
    """`links` are those of both ends, and of all between."""

    span: Span
    links: list[Link]


def ranges_of(waiter: Work, backlog: Compilation) -> Iterator[Range]:
    """What lies between the ends has no span of its own, and is given that of the whole slot."""
    links, slots = backlog.links_of.get(waiter, []), {slot.span for slot in waiter.waits}
    spelled = [(at, link.span) for at, link in enumerate(links) if link.span not in slots]
    for (first, start), (last, end) in pairwise(spelled):
        gap = backlog.documents[start.file].source.text(start._replace(start=start.end, end=end.start))
        if start.place == end.place and (last > first + 1 or is_range(with_plain_hyphens(mask(gap)), backlog.lexicon)):
            yield Range(start._replace(end=end.end), links[first : last + 1])


def upset_ranges(draft: Draft, leaving: list[ResolvedStory], points: list[Place]) -> Iterator[tuple[Work, list[Range]]]:
    """Those of which a member moves, or into which something lands: a story after one of `points`, or a new epic."""
    backlog, moving = draft.backlog, set[Work](leaving)
    if draft.new_order and not backlog.summary:
        moving.update(backlog.epics.all, backlog.stories.all)
    followed = [epic.nearest_existing for epic in draft.epics if not epic.origin and epic.nearest_existing]
    after_epics = [epic.span.place for epic in followed]
    after_stories = points + [(epic.stories[-1] if epic.stories else epic).span.place for epic in followed]

    def is_upset(links: list[Link]) -> bool:
        members = [link.target for link in links if link.target]
        arrivals = after_epics if isinstance(links[0].target, ResolvedEpic) else after_stories
        lands_inside = bool(members) and any(members[0].span.place <= at < members[-1].span.place for at in arrivals)
        return lands_inside or not moving.isdisjoint(members)

    for waiter, links in backlog.links_of.items() if moving or after_stories else ():
        if len(links) > 1 and (upset := [each for each in ranges_of(waiter, backlog) if is_upset(each.links)]):
            yield waiter, upset

"""A story that is named again, in a sprint list or an index, is still one story. Under another title it is not."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations

from compiler.forms.candidate import Candidate
from compiler.resolve.one_series import by_id_alone
from compiler.resolve.titles import can_stand_for, title_overlap
from compiler.words.lexicon import Lexicon
from grammar.ids import id_key

Mentions = dict[Candidate, list[Candidate]]
Lists = frozenset[object]
_MOST_NAMESAKES = 20


def find_mentions(chosen: list[Candidate], candidates: list[Candidate], lexicon: Lexicon) -> Mentions:
    """The stories in order, each at the place that defines it, with its other places."""
    if lexicon.tool.has_one_series:
        return by_id_alone(chosen)
    by_id: dict[str, list[Candidate]] = defaultdict(list)
    for each in chosen:
        if each.id:
            by_id[id_key(each.id)].append(each)
    repeated = [namesakes for namesakes in by_id.values() if len(namesakes) > 1]
    apart = _numbered_apart(repeated, lexicon)
    stories: Mentions = {each: [] for each in chosen}
    for namesakes in repeated:
        _tell_apart(namesakes, apart, stories, lexicon)
    _merge_by_title(stories)
    is_chosen = {each.span for each in chosen}
    for each in candidates:
        if each.id and each.span not in is_chosen:
            named = [story for story in by_id.get(id_key(each.id), [])[:_MOST_NAMESAKES] if story in stories]
            named = [story for story in named if story.span.file == each.span.file] or named
            if len(named) == 1 and _can_name(each, named[0], lexicon):
                stories[named[0]].append(each)
    return stories


def is_held_to_title(mention: Candidate) -> bool:
    """Whether under another title it would be other work. If not, any words may follow its id."""
    return mention.name.isdigit() or mention.is_stated_in_full or bool(mention.is_tracked and mention.status)


def _can_name(candidate: Candidate, story: Candidate, lexicon: Lexicon) -> bool:
    if story.form.reads_file:
        return candidate.is_tracked
    is_remark = not is_held_to_title(candidate) and story.is_stated_in_full
    return not candidate.is_in_list_of_epics and (is_remark or _alike(candidate, story, lexicon))


def _numbered_apart(repeated: Iterable[list[Candidate]], lexicon: Lexicon) -> set[Lists]:
    """The pairs of lists that use the same ids for other work. A title that both happen to have joins nothing."""
    votes: Counter[Lists] = Counter()
    for namesakes in repeated:
        for one, other in combinations(namesakes[:_MOST_NAMESAKES], 2):
            if _are_peers(one, other):
                votes[_lists_of(one, other)] += -1 if _alike(one, other, lexicon) else 1
    return {lists for lists, unlike in votes.items() if unlike >= 0}


def _lists_of(one: Candidate, other: Candidate) -> Lists:
    files = frozenset((one.span.file, other.span.file))
    return files if len(files) > 1 else frozenset((one.batch, other.batch))


def _tell_apart(namesakes: list[Candidate], apart: set[Lists], stories: Mentions, lexicon: Lexicon) -> None:
    distinct: list[Candidate] = []
    for each in sorted(namesakes, key=_fullness, reverse=True):
        others = (story for story in distinct[:_MOST_NAMESAKES] if story.batch is not each.batch)
        alike = (story for story in others if _lists_of(each, story) not in apart and _can_name(each, story, lexicon))
        if story := next(alike, None):
            stories[story].append(each)
            del stories[each]
        else:
            distinct.append(each)


def _fullness(each: Candidate) -> tuple[bool, bool, bool, bool]:
    """The fullest place defines the story; among equals, the first."""
    has_body = bool(each.description or each.criteria) or any(slot.kind == "field" for slot in each.slots.values())
    return each.is_stated_in_full, each.form.owns_section and has_body, each.is_tracked, each.points is not None


def _are_peers(one: Candidate, other: Candidate) -> bool:
    return _shape(one) == _shape(other) and _fullness(one)[:3] == _fullness(other)[:3]


def _alike(one: Candidate, other: Candidate, lexicon: Lexicon) -> bool:
    """Peers, and numbers that may be equal by chance, have no label for a title."""
    if _are_peers(one, other) or one.name.isdigit():
        return one.title == other.title or title_overlap(one.title, other.title) == 1
    return can_stand_for(one.title, other.title, lexicon)


def _shape(candidate: Candidate) -> tuple[object, ...]:
    return candidate.form, candidate.header


def _merge_by_title(stories: Mentions) -> None:
    """A candidate without an id that repeats a title in another form or table is a mention."""
    if all(each.id for each in stories):
        return
    first: dict[str, Candidate] = {}
    for each in sorted(stories, key=lambda each: each.id is None):
        story = first.setdefault(id_key(each.title), each)
        if not each.id and _shape(each) != _shape(story) and not each.section.nearest("epic"):
            stories[story].append(each)
            del stories[each]

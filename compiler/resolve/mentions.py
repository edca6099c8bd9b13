"""A story that is named again, in a sprint list or an index, is still one story."""

from collections import Counter, defaultdict

from compiler.forms.candidate import Candidate, Grade
from grammar.ids import id_key
from grammar.words.vocabulary import fold

Mentions = dict[Candidate, list[Candidate]]
_MOST_NAMESAKES = 20


def find_mentions(chosen: list[Candidate], candidates: list[Candidate]) -> Mentions:
    """The stories in order, each at the place that defines it, with its other places."""
    by_id: dict[str, list[Candidate]] = defaultdict(list)
    for each in chosen:
        if each.id:
            by_id[id_key(each.id)].append(each)
    recaps = _recaps(chosen, by_id)
    stories: Mentions = {each: [] for each in chosen}
    for namesakes in by_id.values():
        if len(namesakes) > 1:
            _tell_apart(namesakes, recaps, stories)
    _merge_by_title(stories)
    is_chosen = set(chosen)
    for each in candidates:
        if each.id and each not in is_chosen:
            named = [story for story in by_id.get(id_key(each.id), [])[:_MOST_NAMESAKES] if story in stories]
            if len(named) == 1 and _can_name(each, named[0]):
                stories[named[0]].append(each)
    return stories


def _can_name(candidate: Candidate, story: Candidate) -> bool:
    """A row number or an epic's number may equal a story's id by chance."""
    return not candidate.is_in_list_of_epics and (not candidate.name.isdigit() or _alike(candidate, story))


def _recaps(chosen: list[Candidate], by_id: dict[str, list[Candidate]]) -> set[object]:
    """The batches that mostly name stories which stand earlier."""
    repeats = Counter(each.batch for same in by_id.values() for each in same[1:] if each.batch is not same[0].batch)
    sizes = Counter(each.batch for each in chosen) if repeats else {}
    return {batch for batch, count in repeats.items() if count > 1 and 2 * count > sizes[batch]}


def _tell_apart(namesakes: list[Candidate], recaps: set[object], stories: Mentions) -> None:
    distinct: list[Candidate] = []
    for each in sorted(namesakes, key=_fullness, reverse=True):
        if story := next((story for story in distinct[:_MOST_NAMESAKES] if _is_mention(each, story, recaps)), None):
            stories[story].append(each)
            del stories[each]
        else:
            distinct.append(each)


def _fullness(each: Candidate) -> tuple[bool, bool, bool, bool]:
    """The fullest place defines the story; among equals, the first."""
    has_body = bool(each.description or each.criteria) or any(slot.kind == "field" for slot in each.slots.values())
    return each.grade >= Grade.LIKELY, each.form.owns_section and has_body, each.is_tracked, each.points is not None


def _is_mention(candidate: Candidate, story: Candidate, recaps: set[object]) -> bool:
    if candidate.batch is story.batch:
        return False
    if _alike(candidate, story):
        return True
    if (candidate.id or "").isdigit():
        return False
    epics = candidate.section.nearest("epic"), story.section.nearest("epic")
    if all(epics) and epics[0] is not epics[1] and candidate.grade is story.grade:
        return False
    is_peer = _shape(candidate) == _shape(story) and _fullness(candidate)[:3] == _fullness(story)[:3]
    return not is_peer or candidate.batch in recaps or story.batch in recaps


def _alike(one: Candidate, other: Candidate) -> bool:
    shorter, longer = sorted((set(fold(one.title)), set(fold(other.title))), key=len)
    return len(shorter & longer) >= 0.75 * len(shorter)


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

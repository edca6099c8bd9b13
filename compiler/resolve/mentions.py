"""A story that is named again, in a sprint list or an index, is still one story."""

from collections import Counter, defaultdict

from compiler.forms.candidate import Grade, ResolvedStory
from grammar.ids import id_key
from grammar.words.vocabulary import fold

_MOST_NAMESAKES = 20


def merge_mentions(chosen: list[ResolvedStory], entries: list[ResolvedStory]) -> list[ResolvedStory]:
    """The stories, each at the place that defines it, with its other places as `mentions`."""
    by_id: dict[str, list[ResolvedStory]] = defaultdict(list)
    for entry in chosen:
        if entry.id:
            by_id[id_key(entry.id)].append(entry)
    recaps = _recaps(chosen, by_id)
    stories = {entry for entry in chosen if not entry.id}
    for namesakes in by_id.values():
        stories.update(_tell_apart(namesakes, recaps) if len(namesakes) > 1 else namesakes)
    _merge_by_title(chosen, stories)
    is_chosen = set(chosen)
    for entry in entries:
        if entry.id and entry not in is_chosen:
            named = [story for story in by_id.get(id_key(entry.id), [])[:_MOST_NAMESAKES] if story in stories]
            if len(named) == 1 and _can_name(entry, named[0]):
                named[0].mentions.append(entry)
    for story in stories:
        for mention in story.mentions:
            _fill_from(mention, story)
    return [entry for entry in chosen if entry in stories]


def _can_name(entry: ResolvedStory, story: ResolvedStory) -> bool:
    """A row number or an epic's number may equal a story's id by chance."""
    if entry.columns and entry.columns.lists_epics:
        return False
    return not entry.name.isdigit() or _alike(entry, story)


def _recaps(chosen: list[ResolvedStory], by_id: dict[str, list[ResolvedStory]]) -> set[object]:
    """The batches that mostly name stories which stand earlier."""
    repeats = Counter(entry.batch for same in by_id.values() for entry in same[1:] if entry.batch is not same[0].batch)
    sizes = Counter(entry.batch for entry in chosen)
    return {batch for batch, count in repeats.items() if count > 1 and 2 * count > sizes[batch]}


def _tell_apart(namesakes: list[ResolvedStory], recaps: set[object]) -> list[ResolvedStory]:
    stories: list[ResolvedStory] = []
    for entry in sorted(namesakes, key=_fullness, reverse=True):
        story = next((story for story in stories[:_MOST_NAMESAKES] if _is_mention(entry, story, recaps)), None)
        (story.mentions if story else stories).append(entry)
    return stories


def _fullness(entry: ResolvedStory) -> tuple[bool, bool, bool, bool]:
    """The fullest place defines the story; among equals, the first."""
    has_body = bool(entry.description or entry.criteria) or any(slot.kind == "field" for slot in entry.slots.values())
    is_row_or_box = entry.form == "table" or "box" in entry.slots
    return entry.grade >= Grade.LIKELY, entry.form == "heading" and has_body, is_row_or_box, entry.points is not None


def _is_mention(entry: ResolvedStory, story: ResolvedStory, recaps: set[object]) -> bool:
    if entry.batch is story.batch:
        return False
    if _alike(entry, story):
        return True
    if (entry.id or "").isdigit():
        return False
    epics = entry.section.nearest("epic"), story.section.nearest("epic")
    if all(epics) and epics[0] is not epics[1] and entry.grade is story.grade:
        return False
    is_peer = _shape(entry) == _shape(story) and _fullness(entry)[:3] == _fullness(story)[:3]
    return not is_peer or entry.batch in recaps or story.batch in recaps


def _shape(entry: ResolvedStory) -> tuple[str, ...]:
    return (entry.form, *(entry.columns.names if entry.columns else ()))


def _alike(one: ResolvedStory, other: ResolvedStory) -> bool:
    shorter, longer = sorted((set(fold(one.title)), set(fold(other.title))), key=len)
    return len(shorter & longer) >= 0.75 * len(shorter)


def _merge_by_title(chosen: list[ResolvedStory], stories: set[ResolvedStory]) -> None:
    """An entry without an id that repeats a title in another form or table is a mention."""
    if all(entry.id for entry in chosen):
        return
    first: dict[str, ResolvedStory] = {}
    for entry in sorted((entry for entry in chosen if entry in stories), key=lambda entry: entry.id is None):
        story = first.setdefault(id_key(entry.title), entry)
        if not entry.id and _shape(entry) != _shape(story) and not entry.section.nearest("epic"):
            story.mentions.append(entry)
            stories.remove(entry)


def _fill_from(mention: ResolvedStory, story: ResolvedStory) -> None:
    """What the story leaves unsaid, an index may say."""
    if not mention.columns or "aside" in mention.columns.roles or mention.section.nearest("aside"):
        return
    for role in ("points", "priority", "status", "depends_on", "epic"):
        if role in mention.slots and role not in story.slots and not (role == "status" and story.status):
            story.slots[role] = mention.slots[role]
            if role == "depends_on":
                story.waits.append(mention.slots[role])

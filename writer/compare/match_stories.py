"""Which story of one version of a backlog is which story of another. An id alone does not say."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from difflib import SequenceMatcher

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.handles import without_handles
from grammar.ids import SIGN, id_key
from grammar.words.vocabulary import fold

_TYPO = 0.75
_KEYS: tuple[Callable[[ResolvedStory], Hashable], ...] = (
    lambda story: (id_key(story.id or ""), story.title, story.epic and story.epic.id),
    lambda story: (id_key(story.id or ""), story.title),
    lambda story: without_handles(story.title) or story.title,
    lambda story: story.id and id_key(story.id),
)


def match_stories(old: Compilation, new: Compilation) -> dict[ResolvedStory, ResolvedStory]:
    """By id and title; then by title, as after a renumbering; then by id, as after a change of title."""
    matched: dict[ResolvedStory, ResolvedStory] = {}
    has_plans = len(old.parts) > 1 or len(new.parts) > 1
    for key in _KEYS:
        claimed, unclaimed = set(matched.values()), defaultdict(list)
        for story in reversed(new.stories.all):
            if story not in claimed and key(story):
                unclaimed[has_plans and story.plan, key(story)].append(story)
        for story in old.stories.all:
            if story not in matched and (alike := unclaimed.get((has_plans and story.plan, key(story)))):
                matched[story] = alike.pop()
    return matched


def is_surely_same(old_title: str, new_title: str) -> bool:
    """Words were only added, dropped or respelt. Any other title may be another story's that took the id."""
    old, new = ((*fold(title), *SIGN.findall(title)) for title in (old_title, new_title))
    opcodes = SequenceMatcher(None, old, new).get_opcodes()
    edits = [(old[a:b], new[c:d]) for kind, a, b, c, d in opcodes if kind == "replace"]
    shared = len(set(old) & set(new))
    return old_title == new_title or (
        2 * shared >= min(len(old), len(new)) > 0 and all(_is_respelt("".join(a), "".join(b)) for a, b in edits)
    )


def _is_respelt(old: str, new: str) -> bool:
    return len(old) > 3 and old.isalpha() and SequenceMatcher(None, old, new).ratio() >= _TYPO

from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory
from compiler.rules.rule import Violation, rule
from grammar.errors import did_you_mean
from grammar.ids import id_key

_MOST_SUGGESTIONS = 20


@rule("error")
def unknown_dependency(backlog: Compilation) -> Iterator[Violation]:
    """A story or epic waits for an id that nothing has.

    It is never ready until the reference is corrected or removed.
    """
    unreadable = set(map(id_key, backlog.unreadable_ids))
    broken = [link for link in backlog.links if link.target is None and id_key(link.name) not in unreadable]
    broken = [link for link in broken if not (isinstance(link.waiter, ResolvedStory) and link.waiter.is_archived)]
    ids = [story.id for story in backlog.stories.all[:2000] if story.id] if broken else []
    for number, link in enumerate(broken):
        hint = did_you_mean(link.name, ids if number < _MOST_SUGGESTIONS else [], "correct or remove the reference")
        yield Violation(
            link.span, f"{link.waiter.id or link.waiter.title} waits for {link.name}, which does not exist", hint
        )

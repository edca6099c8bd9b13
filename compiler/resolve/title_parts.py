"""A story without an id goes by any part of its title."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from compiler.markdown.inline import plain
from grammar.ids import is_id, with_plain_hyphens


class _Titled(Protocol):
    @property
    def id(self) -> str | None: ...

    @property
    def title(self) -> str: ...


T = TypeVar("T", bound=_Titled)


def with_part(part: str, stories: Iterable[T]) -> list[T]:
    """A story with an id is not named so, but is a rival. Where there are ids, a mistyped one is no part."""
    stories, wanted = list(stories), _words(part)
    if not any(map(str.isalnum, wanted)) or (is_id(part) and any(story.id for story in stories)):
        return []
    found = [story for story in stories if wanted in _words(story.title)]
    return [] if all(story.id for story in found) else found


def _words(text: str) -> str:
    return with_plain_hyphens(plain(text)).casefold()

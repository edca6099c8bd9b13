"""Authored text that is gone or changed. Any policy may add text, and only the operator's may alter it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory
from grammar.words.vocabulary import fold
from writer.compare.difference import Difference, difference
from writer.compare.pieces import pieces_of


def rewritten_text(
    old: Compilation, new: Compilation, matched: Mapping[ResolvedStory, ResolvedStory]
) -> Iterator[Difference]:
    for was, now in matched.items():
        if _other_words(was) - _other_words(now):
            yield difference("text changed", now.name, now.title, f"{now.span.file}:{now.span.line}")
    kept = Counter(words for _, words in _prose(new))
    for text, words in _prose(old):
        kept[words] -= 1
        if kept[words] < 0:
            yield difference("text changed", "", "", text.strip())


def _other_words(story: ResolvedStory) -> Counter[str]:
    """The words of a story that no value of the model accounts for."""
    source = story.section.source
    words = Counter(
        word
        for line in source.lines[story.span.line - 1 : story.end]
        for word in fold(re.sub(r"^\s*\d+[.)] |\[[xX]\]", "", line))
    )
    spans = [
        slot.outer if slot.kind == "tag" and slot.outer else slot.span
        for role, slot in story.slots.items()
        if role not in ("strike", "box")
    ]
    spans += [slot.span for slots in story.team.places.values() for slot in slots if slot.kind != "handle"]
    spans += [each.span for each in (*story.description, *story.criteria, *story.notes)]
    spans += [
        source.span(n) for each in story.description if each.is_code for n in range(each.span.line + 1, each.end + 1)
    ]
    own = {span for span in spans if span.file == source.name and story.span.line <= span.line <= story.end}
    return words - Counter(word for span in own for word in fold(source.text(span)))


def _prose(backlog: Compilation) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each line that belongs to no story, with its words less its figures."""
    stories = backlog.stories.all
    ranges = [(each.span, each.end) for story in stories for each in story.mentions]
    ranges += [(each.span, each.end) for story in stories for each in story.annexes]
    theirs = {(span.file, line) for span, end in ranges for line in range(span.line, end + 1)}
    skipped = {backlog.documents[file].source.lines[line - 1] for file, line in theirs}
    for file in backlog.documents:
        for piece in pieces_of(backlog, file, {story: story for story in stories}):
            if not isinstance(piece.key, str) or piece.lines[0].text in skipped:
                continue
            if "backlogc: retired" in piece.key:
                yield from ((f"retired id {name}", (name,)) for name in backlog.retired)
            elif words := fold(piece.key):
                yield piece.lines[0].text, words

"""Formatting with mdformat, refused if it would lose anything."""

import re
from collections import Counter
from itertools import zip_longest

from markdown_it import MarkdownIt

from compiler.compilation import Compilation
from compiler.markdown.front_matter import front_matter_length
from compiler.markdown.source import Source
from compiler.resolve.resolved import ResolvedStory
from compiler.to_model import values_of
from grammar.errors import RefusedError
from grammar.fields import LONG, Kind, fields_of
from grammar.words.vocabulary import fold
from writer.text.verbatim import Verbatim
from writer.write import Rewrite


def tidy(backlog: Compilation) -> Rewrite:
    files = {name: _formatted(each.source) for name, each in backlog.documents.items() if each.layout.files.is_prose}
    after = backlog.recompiled(backlog.files | files)
    for name, document in backlog.documents.items():
        _refuse_lost_words(document.source, after.documents[name].source)
    for old, new in zip_longest(backlog.stories.all, after.stories.all):
        if not (old and new and _meaning(old) == _meaning(new)):
            story = old or new
            problem, hint = f"formatting would change how {story.name} is read", "mend what `backlogc lint` reports"
            raise RefusedError(problem, file=story.span.file, line=old.span.line if old else None, hint=hint)
    return Rewrite(backlog, after)


def _formatted(source: Source) -> bytes:
    import mdformat

    skipped = front_matter_length(source.spaced)
    kept = Verbatim("\n".join(source.lines[skipped:]) + "\n")
    body = kept.unshielded(mdformat.text(kept.shielded, extensions={"gfm"}, options={"number": True}))
    # mdformat writes every rule as 70 underscores, which no backlog does.
    body = re.sub(r"(?m)^_{70}$", "---", body) if "_" * 70 not in source.lines else body
    _refuse_other_rendering(kept.plain, body, source)
    body = kept.with_blocks(body)
    head = "".join(line + "\n" for line in source.lines[:skipped]) + ("\n" if skipped and body else "")
    return source.encode((head + body).replace("\n", source.usual_end))


def _refuse_other_rendering(before: str, after: str, source: Source) -> None:
    """The formatter's own check saw only the stand-ins."""
    render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
    old, new = (re.sub(r"\s+|</?p>", "", render(text)) for text in (before, after))
    if old != new:
        same = next(at for at, (was, now) in enumerate(zip_longest(old, new)) if was != now)
        near = re.sub(r"<[^>]*>?|^[^<]*>", " ", old[max(same - 20, 0) : same + 20]).split()
        packed = ("".join(line.split()) for line in source.lines)
        line = next((n for n, text in enumerate(packed, 1) if near and max(near, key=len) in text), None)
        hint = "leave this file unformatted, or write that line in plain Markdown"
        raise RefusedError("formatting would change what a reader sees", file=source.name, line=line, hint=hint)


def _refuse_lost_words(before: Source, after: Source) -> None:
    left = Counter(word for line in after.lines for word in _words(line))
    for number, line in enumerate(before.lines, 1):
        left.subtract(words := _words(line))
        if lost := [word for word in words if left[word] < 0]:
            suspect = next(
                (n for n, text in enumerate(before.lines, 1) if "|" in text and lost[0] in _words(text)), number
            )
            hint = "a `|` in a table's text is written `\\|`; see what `backlogc lint` reports"
            raise RefusedError(f'formatting would lose "{lost[0]}"', file=before.name, line=suspect, hint=hint)


def _words(line: str) -> list[str]:
    """Without list numbers, entities and the case of a tick, which formatting may change."""
    return re.findall(r"[^\W_]+|[^\x00-\xff\s]", re.sub(r"^[\s>]*\d+[.)] |&#?\w+;", " ", line).casefold())


def _meaning(story: ResolvedStory) -> dict[str, object]:
    """Formatting may change the markup and the line breaks of prose, and no other value."""
    values = values_of(story)
    for field in fields_of(Kind.TITLE, *LONG):
        value = values[field.name]
        values[field.name] = fold(" ".join(value) if field.kind is Kind.LIST else value or "")
    return values

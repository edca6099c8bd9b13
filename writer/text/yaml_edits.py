"""Edits to YAML that leave its comments, the order of its keys and its quoting as they are."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from compiler.markdown.front_matter import Entry, Value
from grammar.model import Span
from writer.text.edit_buffer import EditBuffer, Rank

_NEEDS_QUOTES = re.compile(r"^[-?:,\[\]{}#&*!|>'\"%@`]|: | #|:$")
_IS_NO_TEXT = re.compile(r"(?i)true|false|yes|no|on|off|null|~|[-+.\d][\d_.:eE+-]*(?: [\d:]+)?|0[xo]\w+|")


def scalar(text: str, like: Value | None = None, is_in_brackets: bool = False) -> str:
    """In the quotes of `like`. What would be read as a number or a date gets some, unless `like` is one."""
    style = like.style if like else ""
    if style == '"':
        return json.dumps(text, ensure_ascii=False)
    changes_type = _IS_NO_TEXT.fullmatch(text) and not (text and like and _IS_NO_TEXT.fullmatch(like.text))
    if style == "'" or changes_type or _NEEDS_QUOTES.search(text) or (is_in_brackets and re.search(r"[,\[\]{}]", text)):
        return "'{}'".format(text.replace("'", "''"))
    return text


def entry_at(span: Span, entries: Iterable[Entry]) -> Entry:
    return next(entry for entry in _all(entries) if entry.value.span == span)


def _all(entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        yield from _all(entry.entries)
        yield entry


def put_text(entry: Entry, text: str, like: Entry | None, buffer: EditBuffer) -> None:
    """For a list, the text has its items between commas."""
    old, span = entry.value, entry.value.span
    if entry.is_list:
        items = text.split(", ") if text else []
        kept = {item.span: item.text for item in entry.items if item.text in items}
        put_list(entry, kept, [item for item in items if item not in kept.values()], like, buffer)
        return
    follows_colon = buffer.raw(span.file, span.line)[: span.start].endswith(":")
    buffer.replace(span, " " * follows_colon + scalar(text, old))
    buffer.delete(span.file, span.line + 1, old.end)


def list_lines(key: str, items: Sequence[str], like: Entry | None) -> list[str]:
    """A key with a list, in brackets unless `like` has one item to a line."""
    first = like.items[0] if like and like.items else None
    if items and like and first and like.value.style == "-":
        return [f"{key}:", *(f"{' ' * like.value.span.start}- {scalar(item, first)}" for item in items)]
    return [f"{key}: [{', '.join(scalar(item, first, is_in_brackets=True) for item in items)}]"]


def put_list(
    entry: Entry, kept: Mapping[Span, str], added: Sequence[str], like: Entry | None, buffer: EditBuffer
) -> None:
    """`kept` has the text of each item that stays. An empty list takes the style of `like`."""
    key, value = entry.key, entry.value
    like = entry if entry.items else like
    first, *rest = list_lines("", [*kept.values(), *added], like)
    if value.style != "-":
        is_on_key_line = value.span.line == key.span.line
        buffer.replace(value.span._replace(start=key.span.end) if is_on_key_line else value.span, first)
        buffer.delete(key.span.file, value.span.line + 1, value.end)
        buffer.insert(key.span.file, value.end, rest, Rank.FIRST)
        return
    for item in (item for item in entry.items if item.span not in kept):
        buffer.delete(key.span.file, item.span.line, item.end)
    if rest:
        buffer.insert(key.span.file, value.end, rest[len(kept) :], Rank.FIRST)
    else:
        buffer.replace(key.span.part(len(key.text), len(key.text) + 1), first)

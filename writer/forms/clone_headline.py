"""A neighbour's heading or list item, with another id, title and tags."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from compiler.markdown.edits import Splice, splice
from compiler.syntax.headline import Headline
from compiler.syntax.slots import Slot
from grammar.model import Span

NewTag = Callable[[str, Slot], str | None]
_GONE = "\0"


def clone_headline(
    line: str, headline: Headline, identifier: str | None, title: str, new_tag: NewTag
) -> tuple[str, set[str]]:
    """The new line, and the roles of the tags that it kept. `new_tag` returns `None` to drop a tag."""
    edits = list(_name_edits(line, headline, identifier, title))
    kept: set[str] = set()
    for outer, tags in _by_bracket(headline).items():
        texts = {slot.span: text for role, slot in tags if (text := new_tag(role, slot)) is not None}
        if len(texts) == len(tags):
            edits += [(span.start, span.end, text) for span, text in texts.items()]
        elif texts and ":" not in line[outer.start : outer.end]:
            edits.append((tags[0][1].span.start, tags[-1][1].span.end, ", ".join(texts.values())))
        else:
            edits.append((outer.start, outer.end, ""))
            continue
        kept.update(role for role, slot in tags if slot.span in texts)
    return splice(_without_own_markup(line, headline), edits).replace(_GONE, ""), kept


def start_of_remark(line: str, remark: Span) -> int:
    """Where the dash or colon before a remark starts."""
    return len(line[: remark.start].rstrip(" :-–—"))


def _name_edits(line: str, headline: Headline, identifier: str | None, title: str) -> Iterator[Splice]:
    old_title = headline.slots["title"].span
    if not headline.id:
        title = f"{identifier}: {title}" if identifier else title
    elif identifier:
        yield *headline.slots["id"].span[2:], identifier
        title = title if headline.title else f": {title}"
    else:
        old_id = headline.slots["id"].span
        before, between = line[: old_id.start], line[old_id.end : old_title.start]
        closing = re.match(r"[*_]*", between)
        yield len(before.removesuffix(closing[0] if closing else "")), old_id.end + len(between.rstrip("*_")), ""
    yield old_title.start, old_title.end, title
    if remark := headline.slots.get("description"):
        yield start_of_remark(line, remark.span), remark.span.end, ""
        if line.startswith(":*", old_title.end):
            yield old_title.end, old_title.end + 1, ""
    if tail := headline.slots.get("tail"):
        yield tail.span.start, tail.span.end, ""


def _by_bracket(headline: Headline) -> dict[Span, list[tuple[str, Slot]]]:
    brackets = defaultdict(list)
    for role, slot in headline.tags:
        brackets[slot.outer or slot.span].append((role, slot))
    return brackets


def _without_own_markup(line: str, headline: Headline) -> str:
    """A link, a comment or a strike-through belongs to the old line alone. Offsets still hold in the result."""
    strike = "|~~" if "strike" in headline.slots else ""
    own = rf"\[(?=[^\[\]]*\]\()|\]\([^()]*\)|\s*<!--.*?-->{strike}"
    return re.sub(own, lambda found: _GONE * len(found[0]), line)

"""What looks like a story and was not read as one. Nothing vanishes in silence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compiler.dialects.dialect import ASIDE, Dialect
from compiler.dialects.families import nearest_telling
from compiler.dialects.reading import FileReading
from compiler.dialects.sniffer import Family, Strength, overlaps
from compiler.forms.candidate import Form
from compiler.forms.read_file import Document
from compiler.markdown.blocks import Block
from compiler.resolve.resolved import ResolvedStory
from compiler.resolve.story_index import Stories
from compiler.tools.tool import NO_TOOL
from compiler.words.lexicon import Lexicon
from grammar.ids import ID, id_family, id_key
from grammar.model import Span

_LEADING_ID = re.compile(rf"(?:[-*+|>#\s_~\[]|\[.\]){{0,12}}(?:[^\W\d]{{2,10}} )?({ID})[*_\]]*\s*[:|—–-]")


class Unread(NamedTuple):
    """`counts` is false if the sums are not in doubt because of it."""

    span: Span
    reason: str
    counts: bool = True


def find_unread(
    document: Document,
    reading: FileReading,
    stories: Stories[ResolvedStory],
    read: set[int],
    retired: set[str],
    lexicon: Lexicon,
) -> Iterator[Unread]:
    """`read` are the lines that the stories take."""
    source = document.source
    rivals = reading.sniffed.passed_over if document.layout.tool is NO_TOOL else ()
    if family := next((each for each in rivals if _is_unread_work(each, reading, read)), None):
        both = Dialect((*reading.dialect.shapes, family.shape))
        reason = (
            f"{len(family.members)} {family.shape[0]} are unlike the stories; if they are work, set `{both.setting}`"
        )
        yield Unread(family.members[0].span, reason, counts=False)
    forms = {story.form for story in stories.under(document.root)}
    ignored = _ignored_blocks(document)
    for block in document.blocks:
        if block.kind == "unclosed":
            yield Unread(block.span, f"this {block.text} is never closed, so it hides the rest of the file")
        elif block.kind not in ("fence", "table") and block not in ignored:
            last = block.end if block.kind == "indented" else block.line
            for line in range(block.line, last + 1):
                if line in read:
                    continue
                span = source.span(line)
                if reason := _reason(source.text(span), block.kind, forms, stories, retired, lexicon):
                    yield Unread(span, reason)


def _is_unread_work(family: Family, reading: FileReading, read: set[int]) -> bool:
    if reading.given_by or not reading.stories or ASIDE in family.shape or family.profile.strength < Strength.TRACKED:
        return False
    unread = [
        each
        for each in family.members
        if each.span.line not in read and not ((above := nearest_telling(each.section)) and above.override)
    ]
    return 2 * len(unread) > len(family.members) and not overlaps(family, reading.stories)


def _ignored_blocks(document: Document) -> set[Block | None]:
    ignored = (section for section in document.root.walk() if section.override == "ignore")
    return {block for section in ignored for part in section.walk() for block in (part.opener, *part.blocks)}


def _reason(
    text: str, kind: str, forms: set[Form], stories: Stories[ResolvedStory], retired: set[str], lexicon: Lexicon
) -> str:
    named = _LEADING_ID.match(text)
    if named and (stories.named(named[1]) or id_key(named[1]) in retired or lexicon.is_epic_id(named[1])):
        return ""
    # Bare numbers also count the items of any list, and numbers with one dot the sections of any document.
    ordinals = {"#", "##"} if kind == "heading" else {"#"}
    is_new_id = named is not None and id_family(named[1]) in stories.families and id_family(named[1]) not in ordinals
    if kind == "indented" and is_new_id:
        return "it is indented so far that Markdown takes it for code"
    if kind == "text" and text.startswith("|") and text.count("|") > 2 and not re.fullmatch(r"[-:| ]+", text):
        return "it is a table row without a header and a `|---|` line above it"
    near_misses = (form.near_miss(text, kind == "indented") for form in forms)
    if kind in ("text", "indented") and (reason := max(near_misses, default="")):
        return reason
    return f"{named[1]} is like the ids of the stories, but no story has it" if named and is_new_id else ""

"""Values that trail a title, such as `(3 pts, P1)`, `— done` or `✅`."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from compiler.inline import SYMBOL, mask
from compiler.lexicon import NUMBER, Lexicon
from compiler.slots import Slot
from grammar.ids import ANY_ID
from grammar.model import Span

Tags = list[tuple[str, Slot]]

_BRACKETED = r"(?<![\\\]])[(\[（]([^()\[\]（）]{1,150})(?<!\\)[)\]）]"
BRACKETED = re.compile(
    rf"(?=[\s(\[（*_`–—-][\s(\[（*_`–—-]|[(\[（])\s*(?:[-–—] )?(?<!\\)[*_`]{{0,2}}{_BRACKETED}(?!\()[*_`]{{0,2}}"
)
# Each pattern has a cheap test beside it, since most titles end in no tag at all.
_TRAILING: tuple[tuple[Callable[[str], object], re.Pattern[str]], ...] = (
    (lambda tail: tail[-1] in ")]）*_`", re.compile(BRACKETED.pattern + "$")),
    (lambda tail: not tail[-40:].isascii(), re.compile(rf"\s*(?:[-–—] )?((?:{SYMBOL} ?)+[^\d()\[\]]{{0,24}}?)$")),
    (re.compile(r"[-–—|·]\s").search, re.compile(r"\s+[-–—|·]\s+((?:(?!\s[-–—|·]\s).)+)$")),
    (lambda tail: tail[-1] == "`", re.compile(r"\s+`([^`]{1,30})`$")),
    (lambda tail: tail[-1] == "*", re.compile(r"\s+(\*\*[^*]{1,30}\*\*)$")),
)
_PART = re.compile(r"(?:\d[.,]\d|(?! - )[^,;|·，—–])+")
_LABELLED = re.compile(r"([^:]{1,30}):\s*(?=\S)")
_WITH_UNIT = re.compile(rf"[~≈]?(?:{NUMBER}|\?)(?:[-–/]{NUMBER})?\+? ?([^\d]{{1,24}})|([^\d]{{1,16}}) {NUMBER}")
_SHARE = re.compile(r"\d+(?: ?/ ?\d+| ?%)(\D*)")
_SHORT_FIELDS = ("points", "estimate", "priority", "status", "epic", "depends_on")
_REACH = 200


def trailing_tags(text: str, start: int, end: int, span: Span, lexicon: Lexicon) -> tuple[Tags, int]:
    """The tags at the end of `text[start:end]`, and where the text before them ends."""
    tags: Tags = []
    while len(tags) < 12 and (tail := text[max(start + 1, end - _REACH) : end]):
        matches = (pattern.search(text, end - len(tail), end) for may_match, pattern in _TRAILING if may_match(tail))
        found = next((found for match in matches if match and (found := read_tags(match, span, lexicon))), None)
        if not found:
            break
        tags = found + tags
        end = (found[0][1].outer or span).start - span.start
    return tags, end


def read_tags(match: re.Match[str], span: Span, lexicon: Lexicon) -> Tags:
    """The values in a bracket or after a dash; nothing if it is only part of the title."""
    if match[0].count("**") % 2 or match[0].count("`") % 2 or "\\" in match[0]:
        return []
    outer, tags = span.part(*match.span()), []
    in_code = match[0].strip().startswith("`") and match[1][0] not in "[("
    for role, start, end in _known_parts(match[1], lexicon):
        value = span.part(match.start(1) + start, match.start(1) + end)
        tags.append((role, Slot("tag", value, match[1][start:end], outer)))
    roles = {role for role, _ in tags}
    if (roles == {"priority"} and len(tags[0][1].text) == 1) or (in_code and roles & {"status", "other"}):
        return []
    bracketed = match[0].rstrip("*_`")[-1:] in ")]）"
    return tags if "" not in roles or ("points" in roles and bracketed) else []


@lru_cache(maxsize=1024)
def _known_parts(text: str, lexicon: Lexicon) -> list[tuple[str, int, int]]:
    return list(_parts(mask(text), lexicon))


def _parts(text: str, lexicon: Lexicon) -> Iterator[tuple[str, int, int]]:
    position = 0
    while part := _PART.search(text, position):
        start, position = part.end() - len(part[0].lstrip()), part.end()
        if not part[0].strip(" -"):
            continue
        start += 2 * text.startswith("- ", start)
        role, offset = _classify(text[start:position].rstrip(), lexicon)
        if role == "depends_on":  # Its commas separate ids.
            position = start + len(re.split("[;|·]", text[start:])[0])
        yield role, start + offset, start + len(text[start:position].rstrip())


def _classify(part: str, lexicon: Lexicon) -> tuple[str, int]:
    """The role of one value (empty if unknown), and where it starts after its label."""
    if label := _LABELLED.match(part):
        role = lexicon.role(label[1])
        return (role, label.end()) if role in _SHORT_FIELDS else ("", 0)
    if (first_id := ANY_ID.search(part)) and lexicon.role(part[: first_id.start()]) == "depends_on":
        return "depends_on", first_id.start()
    if amount := _WITH_UNIT.fullmatch(part):
        unit = amount[1] or amount[2]
        if lexicon.is_term(unit, "points"):
            return "points", 0
        if amount[1] and any(lexicon.is_term(unit, name) for name in ("time", "stories", "items")):
            return "other", 0
    if (share := _SHARE.fullmatch(part)) and all(phrase.meanings for phrase in lexicon.words.split(share[1])):
        return "other", 0
    if lexicon.named_status(part) and not re.search(r"\d", part):
        return "status", 0
    if lexicon.words.exact(part, "priority"):
        return "priority", 0
    if not re.sub(rf"{SYMBOL}|\s", "", part):
        return ("status" if lexicon.loose_mark(part) else "other"), 0
    return "", 0

"""Values that trail a title, such as `(3 pts, P1)`, `— done` or `✅`."""

import re
from collections.abc import Iterator

from compiler.markdown.inline import SYMBOL, mask
from compiler.syntax.slots import Slot
from compiler.words.lexicon import NUMBER, Lexicon, remembered
from grammar.fields import SHORT_ROLES
from grammar.ids import ANY_ID
from grammar.model import SET_ASIDE, Span, Status

Tags = list[tuple[str, Slot]]

_BRACKETED = r"(?<![\\\]])[(\[（]([^()\[\]（）]{1,150})(?<!\\)[)\]）]"
BRACKETED = re.compile(
    rf"(?=[\s(\[（*_`–—-][\s(\[（*_`–—-]|[(\[（])\s*(?:[-–—] )?(?<!\\)[*_`]{{0,2}}{_BRACKETED}(?!\()[*_`]{{0,2}}"
)
_LAST_BRACKET = re.compile(BRACKETED.pattern + "$")
_LAST_SYMBOL = re.compile(rf"\s*(?:[-–—] )?((?:{SYMBOL} ?)+[^\d()\[\]]{{0,24}}?)(?: \(v?\d[\d./-]{{2,20}}\))?$")
_DASH = re.compile(r"[-–—|·]\s")
_AFTER_DASH = re.compile(r"\s+[-–—|·]\s+((?:(?!\s[-–—|·]\s).)+)$")
_LAST_CODE = re.compile(r"\s+`([^`]{1,30})`$")
_LAST_BOLD = re.compile(r"\s+(\*\*[^*]{1,30}\*\*)$")
_PART = re.compile(r"(?:\d[.,]\d|(?! - )[^,;|·，—–])+")
_LABELLED = re.compile(r"([^:]{1,30}):\s*(?=\S)")
_WITH_UNIT = re.compile(rf"[~≈]?(?:{NUMBER}|\?)(?:[-–/]{NUMBER})?\+? ?([^\d]{{1,24}})|([^\d]{{1,16}}) {NUMBER}")
BARE_POINTS = re.compile(r"(?:0|[1-9]\d{0,2})(?:[.,]\d)?|\?")
_SHARE = re.compile(r"\d+(?: ?/ ?\d+| ?%)(\D*)")
_LABELLED_ROLES = (*SHORT_ROLES, "estimate")
_HELD_UP = (Status.BLOCKED, *SET_ASIDE)
_REACH = 200
_MOST_TAGS = 12


def trailing_tags(text: str, start: int, end: int, span: Span, lexicon: Lexicon) -> tuple[Tags, int]:
    """The tags at the end of `text[start:end]`, and where the text before them ends."""
    tags: Tags = []
    while len(tags) < _MOST_TAGS and (last := _last_tags(text, max(start + 1, end - _REACH), end, span, lexicon)):
        tags = last + tags
        end = (last[0][1].outer or span).start - span.start
    return tags, end


def _last_tags(text: str, start: int, end: int, span: Span, lexicon: Lexicon) -> Tags:
    for ending in _possible_endings(text[start:end]):
        if (match := ending.search(text, start, end)) and (tags := read_tags(match, span, lexicon)):
            return tags
    return []


def _possible_endings(tail: str) -> Iterator[re.Pattern[str]]:
    """A cheap test comes before each pattern, since most titles end in no tag at all."""
    if tail.endswith((")", "]", "）", "*", "_", "`")):
        yield _LAST_BRACKET
    if not tail[-40:].isascii():
        yield _LAST_SYMBOL
    if _DASH.search(tail):
        yield _AFTER_DASH
    if tail.endswith("`"):
        yield _LAST_CODE
    if tail.endswith("*"):
        yield _LAST_BOLD


def read_tags(match: re.Match[str], span: Span, lexicon: Lexicon) -> Tags:
    """The values in a bracket or after a dash; nothing if it is only part of the title."""
    inside, outer, at = match[1], span.part(*match.span()), match.start(1)
    has_bare_points = span.file in lexicon.bare_points["brackets"]
    return [
        (role, Slot("tag", span.part(at + start, at + end), inside[start:end], outer))
        for role, start, end in _values((match[0], inside, has_bare_points), lexicon)
    ]


@remembered
def _values(tag: tuple[str, str, bool], lexicon: Lexicon) -> list[tuple[str, int, int]]:
    """Role, start and end of each value inside a tag, which is given with its brackets and without."""
    whole, inside, has_bare_points = tag
    if whole.count("**") % 2 or whole.count("`") % 2 or "\\" in whole:
        return []
    is_bracketed = whole.rstrip("*_`")[-1:] in ")]）"
    parts = list(_parts(mask(inside), lexicon))
    if has_bare_points and is_bracketed and sum(not role for role, _, _ in parts) == 1:
        parts = [
            ("points" if BARE_POINTS.fullmatch(inside, start, end) else role, start, end) for role, start, end in parts
        ]
    roles = {role for role, _, _ in parts}
    is_lone_letter = roles == {"priority"} and parts[0][2] - parts[0][1] == 1
    is_code = whole.strip().startswith("`") and inside[0] not in "[("
    if is_lone_letter or (is_code and roles & {"status", "other"}):
        return []
    return parts if "" not in roles or ("points" in roles and is_bracketed) else []


def _parts(text: str, lexicon: Lexicon) -> Iterator[tuple[str, int, int]]:
    position = 0
    while part := _PART.search(text, position):
        start, position = part.end() - len(part[0].lstrip()), part.end()
        if not part[0].strip(" -"):
            continue
        if text.startswith("- ", start):
            start += 2
        role, offset = _classify(text[start:position].rstrip(), lexicon)
        if role == "depends_on" or (role == "status" and not offset and ":" in part[0]):  # Its commas are its own.
            position = start + len(re.split("[;|·]", text[start:])[0])
        yield role, start + offset, start + len(text[start:position].rstrip())


def _classify(part: str, lexicon: Lexicon) -> tuple[str, int]:
    """The role of one value (empty if unknown), and where it starts after its label."""
    if label := _LABELLED.match(part):
        role = lexicon.role(label[1])
        if lexicon.named_status(label[1]) in _HELD_UP and not lexicon.is_term(label[1], "equivocal"):
            return "status", 0  # With its reason.
        return (role, label.end()) if role in _LABELLED_ROLES else ("", 0)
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
    if not part.isascii() and not re.sub(rf"{SYMBOL}|\s", "", part):
        return ("status" if lexicon.loose_mark(part) else "other"), 0
    return "", 0

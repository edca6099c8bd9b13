"""The line that names a story or an epic: `[x] **Story 1.2:** Title (3 pts)`."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from compiler.markdown.inline import SYMBOL, unescape
from compiler.syntax.line_ends import lead_of, start_of_tail
from compiler.syntax.slots import Slot
from compiler.syntax.tags import BARE_POINTS, BRACKETED, Tags, read_tags, trailing_tags
from compiler.words.lexicon import Lexicon, remembered
from grammar.ids import ID, with_plain_hyphens
from grammar.model import Span
from grammar.words.literals import LITERAL

_BOX = re.compile(r"\[[^\]\d]?\](?=\*?(?:\s|$))")
_SYMBOLS = re.compile(rf"(?:{SYMBOL}\s*)+")
_OPENERS = re.compile(rf"(?:\*\*|__|~~|[*_\[`]|{SYMBOL}\s*){{0,8}}")
_OPENER = re.compile(r"\*\*|__|~~|[*_\[`]")
_ID = re.compile(ID)
_WORD = r"[^\W\d_]{1,20}"
_WORD_AND_ID = re.compile(rf"({_WORD}(?: {_WORD}){{0,2}}?)[ :]{{0,2}}({ID}|(?<= )(?:[A-Z]|[IVX]{{2,4}})(?![\w']))")
_WORD_AND_COLON = re.compile(rf"({_WORD}(?: {_WORD})?)(?= ?[:：])")
_SEPARATOR = re.compile(r"\s*(?:[:：、]|[-–—|·.)]+(?=[\s*_~]|$))")
_LINK_END = re.compile(r"\](?:\([^()]{0,500}\))?")
_HANDLES = re.compile(r"(?: +[@#]\w[\w./-]*)+$")
_POINTS_AFTER_ID = re.compile(rf"[(\[`]?({BARE_POINTS.pattern})[)\]`]?(?:{_SEPARATOR.pattern})? +(?=\S)")
_MARK_BEFORE_ASIDE = re.compile(rf" ((?:{SYMBOL}){{1,3}}) \([^()]*\)$")
_SPACE = re.compile(r"\s*")
_MOST_LEADING_TAGS = 8
_VERSION_OR_DATE = re.compile(r"[vV]\d[\d.]*|\d{4}(-\d\d)*")
# The letter of `7.2B` and `T012B`, unlike that of `3D` and `B2B`.
_CAPITAL_OF_A_PART = re.compile(r"(?<=[\d._-]\d)[A-Z]$")
_PLAUSIBLE_SET_OFF = re.compile(
    r"\d[^A-Z]*|[A-ZА-Я][A-ZА-Я\d._-]*\d[a-z]?|[^\W\d]+[-_.]\S*\d[a-z]?|[a-z]{1,2}\d+[a-z]?"
)
_PLAUSIBLE_ALONE = re.compile(
    r"#\d+|\d+[a-z]?(\.\d+[a-z]?)+|[A-ZА-Я]+(\d{2,}[a-z]?|\d+\.\d.*)|[A-ZА-Я][A-ZА-Я\d]*[-_].*\d.*|[a-z]+-?\d{3,}"
)


class Headline(NamedTuple):
    """`word` is the term before the id. A `firm` id is set off from the title, so it is surely an id."""

    word: str | None = None
    id: str | None = None
    title: str = ""
    firm: bool = False
    slots: Mapping[str, Slot] = {}
    tags: Sequence[tuple[str, Slot]] = ()

    @property
    def is_ordinal(self) -> bool:
        """Whether the id is a bare number, which may only number the sections of the document."""
        return self.id is not None and self.id[0].isdigit() and not self.word

    @property
    def is_prefixed(self) -> bool:
        return self.id is not None and not self.id[0].isdigit()


class _Reader:
    def __init__(self, text: str, span: Span, lexicon: Lexicon) -> None:
        self.text, self.span, self.lexicon = text, span, lexicon
        self.position = 0
        self.open: list[str] = []
        self.name = Headline()
        self.slots: dict[str, Slot] = {}
        self.tags: Tags = []

    def read(self, with_id: bool) -> Headline:
        if (box := _BOX.match(self.text)) and not (self.lexicon.tool.is_ordered and lead_of(self.text)):
            self._keep("box", *box.span())
            self._skip_to(box.end() + 1 if self.text.startswith("*", box.end()) else box.end())  # An optional task.
        self._cut_tail()
        self._leading_tags()
        if with_id and (self._name() or self._tools_own_id()) and self.name.is_ordinal:
            self._name(after_ordinal=True)
        if self.name.id and self.span.file in self.lexicon.bare_points["after_id"]:
            self._points_after_id()
        if not self.open:
            self._leading_tags()
        title = self._title()
        for role, slot in self.tags:
            self.slots.setdefault("points" if role == "estimate" else role, slot)
        if self.text.count("~~") > 1 and self._is_title_struck():
            self._keep("strike", 0, len(self.text))
        return Headline(self.name.word, self.name.id, title, self.name.firm, self.slots, self.tags)

    def _cut_tail(self) -> None:
        start = start_of_tail(self.text, is_task="box" in self.slots)
        if self.position < start < len(self.text):
            self._keep("tail", start, len(self.text))
            self.text = self.text[:start].rstrip()

    def _is_title_struck(self) -> bool:
        return self.text.count("~~", 0, self.slots["title"].span.start - self.span.start) % 2 == 1

    def _leading_tags(self) -> None:
        while len(self.tags) < _MOST_LEADING_TAGS and not self.text[self.position : self.position + 1].isalpha():
            if symbols := _SYMBOLS.match(self.text, self.position):
                mark = symbols[0].rstrip()
                value = self.span.part(symbols.start(), symbols.start() + len(mark))
                role = "status" if self.lexicon.loose_mark(mark) else "decoration"
                self.tags.append((role, Slot("tag", value, mark, self.span.part(*symbols.span()))))
                self._skip_to(symbols.end())
            elif (group := BRACKETED.match(self.text, self.position)) and (
                tags := read_tags(group, self.span, self.lexicon)
            ):
                self._skip_to(group.end())
                outer = self.span.part(group.start(), self.position)
                self.tags += [(role, slot._replace(outer=outer)) for role, slot in tags]
            else:
                break

    def _points_after_id(self) -> None:
        if found := _POINTS_AFTER_ID.match(self.text, self.position):
            self.tags.append(
                ("points", Slot("tag", self.span.part(*found.span(1)), found[1], self.span.part(*found.span())))
            )
            self._skip_to(found.end())

    def _tools_own_id(self) -> bool:
        task = re.match(self.lexicon.tool.task, self.text) if self.lexicon.tool.task else None
        if not (task and task.lastindex):
            return False
        self.open, self.position = _OPENER.findall(self.text, self.position, task.start(1)), task.end()
        self._close()
        separator = _SEPARATOR.match(self.text, self.position)
        self._skip_to(separator.end() if separator else self.position)
        self.name = Headline(id=task[1], firm=True)
        self._keep("id", *task.span(1))
        return True

    def _name(self, after_ordinal: bool = False) -> bool:
        """Read the word and the id, if there are any."""
        openers = _OPENERS.match(self.text, self.position)
        start = openers.end() if openers else self.position
        word, id_at, end = self._word_and_id(start)
        if end == start or (after_ordinal and word == "phase" and "box" in self.slots):
            return False
        before = self.position, self.open
        self.open = self.open + _OPENER.findall(self.text, self.position, start)
        self.position = end
        firm = self._close()
        if separator := _SEPARATOR.match(self.text, self.position):
            self.position, firm = separator.end(), True
            self._close()
        name = self.text[id_at[0] : id_at[1]] if id_at else ""
        stands_alone = firm or not self.text[self.position : self.position + 1].strip()
        is_name = word or (self._is_plausible(name, firm) and not (after_ordinal and name[:1].isdigit()))
        if not (stands_alone and is_name):
            self.position, self.open = before
            return False
        self.name = Headline(word, name or self.name.id, firm=firm or self.position == len(self.text))
        if id_at:
            self._keep("id", *id_at)
        self._skip_to(self.position)
        return True

    def _word_and_id(self, start: int) -> tuple[str | None, tuple[int, int] | None, int]:
        if direct := _ID.match(self.text, start):
            is_part = not self.text[start].isupper() and LITERAL.match(self.text, start)
            return (None, None, start) if is_part else (None, direct.span(), direct.end())
        if (named := _WORD_AND_ID.match(self.text, start)) and (word := self._term(named[1])):
            # "Sprint 2" and "US 4" go by both words; "Story 1.2" and "Epic 3" by the number.
            abbreviated = named[1].isupper() and len(named[1]) < 4 and named[2][0].isdigit()
            if named[2][-1].isalpha() and named[2].isalpha() and not _SEPARATOR.match(self.text, named.end()):
                return None, None, start
            return word, (start if word == "phase" or abbreviated else named.start(2), named.end()), named.end()
        if (labelled := _WORD_AND_COLON.match(self.text, start)) and self._term(labelled[1]) == "epic":
            return "epic", None, labelled.end()
        return None, None, start

    def _term(self, word: str) -> str | None:
        return next((name for name in ("epic", "story", "phase", "items") if self.lexicon.is_term(word, name)), None)

    def _is_plausible(self, name: str, firm: bool) -> bool:
        """`US-1` and `T012` are ids wherever they stand; `S3`, `OAuth2`, `v1.2` and `P1` are words."""
        if _VERSION_OR_DATE.fullmatch(name) or self.lexicon.words.exact(name, "priority"):
            return False
        name = _CAPITAL_OF_A_PART.sub("", with_plain_hyphens(name))
        set_off = firm and _PLAUSIBLE_SET_OFF.fullmatch(name)
        return bool(set_off or _PLAUSIBLE_ALONE.fullmatch(name) or self.lexicon.is_epic_id(name))

    def _close(self) -> bool:
        """Step over what closes the emphasis or link around the id."""
        closed = False
        while self.open and (end := self._closer_at(self.position)):
            self.position, self.open, closed = end, self.open[:-1], True
        return closed

    def _closer_at(self, position: int) -> int | None:
        if self.open[-1] == "[":
            link_end = _LINK_END.match(self.text, position)
            return link_end.end() if link_end else None
        return position + len(self.open[-1]) if self.text.startswith(self.open[-1], position) else None

    def _title(self) -> str:
        start = self.position
        tags, end = trailing_tags(self.text, start, len(self.text), self.span, self.lexicon)
        line_end = end
        start, end, rest = self._inside_emphasis(start, end)
        if end < line_end:
            inner, end = trailing_tags(self.text, start, end, self.span, self.lexicon)
            tags = inner + tags
        within = None if _has_points(self.tags + tags) else self._points_within(start, line_end)
        if within := within or (None if "status" in dict(self.tags + tags) else self._mark_within(start, line_end)):
            inner, opening, closing = within
            tags = inner + tags
            end, rest = (opening, closing) if opening < end else (end, max(rest, closing))
        self.tags += tags
        self._keep("title", start, end)
        remark = self.text[rest:line_end].lstrip(" *_~:-–—")
        if remark:
            self._keep("description", line_end - len(remark), line_end)
        return unescape(self.text[start:end])

    def _points_within(self, start: int, end: int) -> tuple[Tags, int, int] | None:
        """Points in the middle of the line part the title from a remark. Gives their tags, start and end."""
        if "(" in self.text or "[" in self.text or "（" in self.text:
            for bracket in BRACKETED.finditer(self.text, start + 1, min(end, start + 600)):
                tags = [] if bracket[1].isdigit() else read_tags(bracket, self.span, self.lexicon)
                if _has_points(tags):
                    return tags, *bracket.span()
        if ("@" in self.text or "#" in self.text) and (names := _HANDLES.search(self.text, max(start, end - 200), end)):
            tags, opening = trailing_tags(self.text, start, names.start(), self.span, self.lexicon)
            if _has_points(tags):
                return tags, opening, names.start()
        return None

    def _mark_within(self, start: int, end: int) -> tuple[Tags, int, int] | None:
        """So does a mark of status before a last aside, as in `Pay ✅ (PR #2)`."""
        has_aside = self.text.endswith(")", start, end) and "box" not in self.slots
        if not (found := has_aside and _MARK_BEFORE_ASIDE.search(self.text, max(start + 1, end - 200), end)):
            return None
        tags, opening = trailing_tags(self.text, start, found.end(1), self.span, self.lexicon)
        return (tags, opening, found.end(1)) if "status" in dict(tags) and self.lexicon.mark(found[1]) else None

    def _inside_emphasis(self, start: int, end: int) -> tuple[int, int, int]:
        """Where the title starts and ends, and where what follows it starts."""
        if self.open:
            closer = self.text.find("]" if self.open[-1] == "[" else self.open[-1], start, end)
            while closer > 0 and self.text[closer - 1] == "\\":
                closer = self.text.find(self.text[closer], closer + 1, end)
            has_colon = self.text[closer - 1] == ":" and closer > start + 1
            return (start, closer - has_colon, self._closer_at(closer) or end) if closer > start else (start, end, end)
        for _ in range(2):
            marker = self.text[start : start + 2]
            closer = self.text.find(marker, start + 2, end) if marker in ("**", "__", "~~") else -1
            if closer < 0:
                break
            if closer + 2 == end:
                start, end = start + 2, closer
            elif self.text[closer - 1] == ":":
                return start + 2, closer - 1, closer + 2
            elif _SEPARATOR.match(self.text, closer + 2):
                return start + 2, closer, closer + 2
        return start, end, len(self.text)

    def _keep(self, role: str, start: int, end: int) -> None:
        self.slots[role] = Slot("text", self.span.part(start, end), self.text[start:end])

    def _skip_to(self, position: int) -> None:
        space = _SPACE.match(self.text, position)
        self.position = space.end() if space else position


def _has_points(tags: Tags) -> bool:
    return "points" in dict(tags)


def read_headline(text: str, span: Span, lexicon: Lexicon, with_id: bool = True) -> Headline:
    return _Reader(text, span, lexicon).read(with_id)


@remembered
def read_name(text: str, lexicon: Lexicon) -> Headline:
    """Read text whose place in the file does not matter."""
    return read_headline(text, Span("", 0, 0, len(text)), lexicon)

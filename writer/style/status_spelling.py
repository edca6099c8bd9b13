"""A status in the file's own marks and words, or else in ones that look right beside them."""

import re
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.markdown.inline import SYMBOL, plain
from compiler.tools.tool import Tool
from compiler.words.lexicon import MARK
from grammar.errors import RefusedError
from grammar.model import Status
from grammar.words import stems
from grammar.words.marks import BOXES, MARK_SETS
from grammar.words.plurals import in_case_of
from grammar.words.vocabulary import fold, spelling

_LONGEST = 30
_REMARK = re.compile(r"[\d(¹²³⁰-⁹~]")
_BOX = re.compile(r"\[.\]")
_OF_PLAIN_BOXES = {Status.TODO, Status.DONE}
_LATE_STAGE = re.compile(stems.LATE_STAGE, re.IGNORECASE)


class Manner(NamedTuple):
    has_mark: bool
    has_word: bool

    @classmethod
    def of(cls, text: str) -> "Manner":
        return cls(bool(MARK.search(text)), bool(fold(_words_of(text))))


class StatusSpelling:
    def __init__(self, backlog: Compilation, language: str) -> None:
        self._backlog, self._lexicon, self._language = backlog, backlog.lexicon, language
        places = [place for story in backlog.stories.all for place in (story, *story.mentions)]
        texts = Counter(place.slots["status"].text for place in places if "status" in place.slots)
        self._seen = [text for text, _ in texts.most_common() if len(text) < _LONGEST and self._lexicon.status(text)]
        self._used: dict[Status | None, list[str]] = defaultdict(list)
        for text in filter(self._is_reusable, self._seen):
            self._used[self._lexicon.status(text)].append(text)
        self._ticks = {place.status: place.slots["tick"].text for place in places if "tick" in place.slots}
        boxes = Counter(place.slots["box"].text for place in places if "box" in place.slots)
        boxes.update(found[0] for text in self._seen if (found := _BOX.match(text)))
        tool = self._lexicon.tool
        taught = [mark for mark in self._lexicon.legend if _BOX.fullmatch(mark) and mark not in tool.marks]
        marks = [*(box for box, _ in boxes.most_common() if len(box) == 3), *taught]
        self._boxes = {self._lexicon.mark(box.replace("X", "x")): box for box in reversed(marks)}
        if tool.marks and (backlog.tools or not boxes.keys().isdisjoint(tool.marks)):
            self._boxes.update((status, box) for box, status in tool.marks.items())
            self._boxes[Status.TODO] = BOXES[Status.TODO]
        self.text = cache(self._text)

    def _text(self, status: Status, like: str | None = None) -> str:
        """In the manner of `like`: a mark, a word, or both."""
        if (tool := self._lexicon.tool).statuses and (word := self._word_of(tool, status, like)):
            return word
        if not like or not self._lexicon.status(like):
            like = next(iter(self._seen), "")
        manner = Manner.of(like)
        if same := next((text for text in self._used[status] if Manner.of(text) == manner), None):
            return same
        if _BOX.match(like) and not self.has_box_for(status):
            return f"{self.box(status)} {self._word(status, like)}"
        if not manner.has_mark:
            return self._word(status, like)
        return f"{self._mark(status, like)} {self._word(status, like)}" if manner.has_word else self._mark(status, like)

    def _word_of(self, tool: Tool, status: Status, like: str | None) -> str | None:
        """A tool shows no other status than its own. A file that does not use its words keeps to the file's."""
        word = next((word for word, meaning in tool.statuses.items() if meaning is status), None)
        if not word and not self._used[status]:
            hint = f"use one of its own: {', '.join(dict.fromkeys(tool.statuses.values()))}"
            raise RefusedError(f"{tool.name} has no status for {status} here", hint=hint)
        return word if not like or like in tool.statuses or not self._used[status] else None

    def box(self, status: Status) -> str:
        """Empty for a status that no box can say."""
        shown = status if self.has_box_for(status) else Status.TODO
        return self._boxes.get(shown) or BOXES.get(shown, "[?]")

    def has_box_for(self, status: Status) -> bool:
        """A mark such as `[~]` is no checkbox on GitHub, so only a file that has such marks gets another."""
        if (tool := self._lexicon.tool).marks or tool.has_plain_boxes:
            return status in _OF_PLAIN_BOXES or self._boxes.get(status) in tool.marks
        return status in _OF_PLAIN_BOXES or not self._boxes.keys() <= _OF_PLAIN_BOXES

    def is_worded(self, status: Status) -> bool:
        """Whether any story gives this status in a word or a mark, other than by its box."""
        return any(self._lexicon.status(text) is status for text in self._seen)

    def tick(self, status: Status) -> str:
        """A cell of a column that is ticked when a story is done."""
        return self._ticks.get(status, "" if status is Status.TODO else self.text(status, "✅"))

    def _is_reusable(self, text: str) -> bool:
        """Whether a status is free of any date or remark that belongs to one story."""
        words = _words_of(text)
        if _REMARK.search(words) or (_LATE_STAGE.search(words) and self._lexicon.status(text) is Status.WIP):
            return False
        return not fold(words) or self._lexicon.named_status(words) is not None

    def _in_legend(self, status: Status) -> list[str]:
        return [key for key, meaning in self._lexicon.legend.items() if meaning is status]

    def _mark(self, status: Status, like: str) -> str:
        used = [found[0] for text in self._used[status] if (found := re.search(rf"\[.\]|{SYMBOL}+", text))]
        taught = [mark for mark in self._in_legend(status) if MARK.fullmatch(mark)]
        beside = set(MARK.findall(like.replace("X", "x")))
        sets = sorted(MARK_SETS, key=lambda marks: (beside.isdisjoint(marks.values()), "✅" not in marks.values()))
        built_in = [marks[status] for marks in sets if self._lexicon.status(marks[status]) is status]
        return next(iter(used + taught + built_in), self._plain_word(status))

    def _word(self, status: Status, like: str) -> str:
        used = [words for words in map(_words_of, self._used[status]) if fold(words)]
        return next(iter(used), None) or self._counted_word(status) or self._new_word(status, _words_of(like))

    def _counted_word(self, status: Status) -> str | None:
        """The word under which a table of counts would look for the story."""
        figures = self._backlog.figures
        counts = {each.span.line + step for each in figures if each.trust and each.reading.part for step in (-1, 0, 1)}
        labels = (plain(_words_of(each.claim.clause.head)).strip(" :") for each in figures if each.span.line in counts)
        named = (label for label in labels if len(label) < _LONGEST and self._lexicon.named_status(label) is status)
        return next(filter(self._is_reusable, named), None)

    def _new_word(self, status: Status, like: str) -> str:
        taught = [*self._backlog.settings.words.get("status", {}).get(status, ()), *self._in_legend(status)]
        taught += filter(self._is_reusable, [self._lexicon.legend_words.get(status, "")])
        word = next((word for word in taught if fold(_words_of(word))), None)
        if not word and self._language == "en" and like.islower() and " " not in like:
            return "in progress" if status is Status.WIP and "todo" not in self._seen else status.value
        word = in_case_of(like, word or self._plain_word(status))
        is_title_case = any(" " in _words_of(text) and text.istitle() for text in self._seen)
        return word.title() if is_title_case and not like.isupper() else word

    def _plain_word(self, status: Status) -> str:
        return spelling(f"status.{status}", self._language)


def _words_of(text: str) -> str:
    return MARK.sub("", text).strip()

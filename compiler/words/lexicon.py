"""What the words of one backlog mean: the vocabulary, as amended by its settings and its legend."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache, lru_cache, wraps
from typing import Any, NamedTuple, TypeVar

from compiler.markdown.inline import STRUCK, SYMBOL, blank_out, mask, plain, unescape
from compiler.tools.tool import NO_TOOL, Tool
from grammar.fields import TEAM_ROLES
from grammar.ids import id_key
from grammar.model import Number, Status, tidy_number
from grammar.settings import Settings
from grammar.words.literals import without_literals
from grammar.words.vocabulary import Vocabulary, fold, names_of

Key = TypeVar("Key", bound=Hashable)
Answer = TypeVar("Answer")

MARK = re.compile(rf"\[.?\](?!\()|{SYMBOL}")
NUMBER = r"\d{1,9}(?:[.,]\d{1,3})?"
_AMOUNT = re.compile(rf"(?<![\w.,#-])(?!(?:19|20)\d\d\b){NUMBER}(?![\d.,]\d)|½")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]?")
_RUNS_ON = re.compile(r"\s*[-–/+]\s*\d|[^\W\d]")
_RANGE_START = re.compile(r"\d\s*–\s*$")
_SIZE = re.compile(r"(?i)(?:x{0,3}[sl]|m|\dxl|small|medium|large|low|high|tiny|huge)\b")
_BEFORE_POINTS = {"term.about", "term.points", "field.estimate"}
_COLOURS = "🔴🟠🟡🟢🔵⚪🟨🟩🔶●○⭕📋📝📅🔧🛠🔨🏗🔒🗑👀🏃🆕"
_SHORTCODES = {":white_check_mark:": "✅", ":heavy_check_mark:": "✔", ":construction:": "🚧", ":x:": "❌"}


class Estimate(NamedTuple):
    """`at` is where the number stands in the text. A size or a duration is an estimate without points."""

    points: Number | None = None
    at: tuple[int, int] | None = None
    other_scale: bool = False
    unreadable: bool = False


class Lexicon:
    def __init__(self, settings: Settings, tool: Tool = NO_TOOL) -> None:
        self.tool = tool
        self.words = Vocabulary(settings.words)
        self.legend: dict[str, Status] = {}
        self.legend_words: dict[Status, str] = {}
        self.bare_points: dict[str, set[str]] = defaultdict(set)  # The files that keep them in brackets, or after ids.
        self._own_statuses = {word for words in settings.words.get("status", {}).values() for word in words}
        self._columns = {fold(name) or (name,): role for name, role in settings.columns.items()}
        self.headings = {fold(name): role for name, role in settings.headings.items()}
        self.answers: dict[Hashable, Any] = {}
        self.status: Callable[[str], Status | None] = cache(self._status)
        self.estimate: Callable[[str], Estimate] = cache(self._estimate)
        self.is_nothing: Callable[[str], bool] = cache(self._is_nothing)
        self.epic_key: Callable[[str], str] = cache(self._epic_key)
        self.role: Callable[[str], str | None] = cache(self._role)
        self.team_role: Callable[[str], str | None] = cache(self._team_role)
        self.is_term: Callable[[str, str], bool] = cache(self._is_term)
        self.is_epic_id: Callable[[str], bool] = cache(self._is_epic_id)
        for key, status in {**tool.marks, **tool.statuses}.items():
            self.learn(key, status)

    def learn(self, key: str, status: Status) -> None:
        """Take a meaning from the file's legend. Only the settings outrank it."""
        if key not in self._own_statuses:
            self.legend.setdefault(key if MARK.fullmatch(key) else label_of(key), status)

    def _is_nothing(self, text: str) -> bool:
        """Whether `text` is a way to leave a value out, such as `-`, `?` or `n/a`."""
        return not text.strip(" -–—?_*`.…/\\") or self.words.means(without_asides(text), "term.none")

    def mark(self, mark: str) -> Status | None:
        if mark in ("[ ]", "[]"):
            return self.legend.get("[ ]", Status.TODO)
        inside = mark.strip("[]")
        known = self.words.marks.get(mark) or (inside not in _COLOURS and self.words.marks.get(inside))
        return self.legend.get(mark) or (Status(known) if known else None)

    def loose_mark(self, text: str) -> Status | None:
        """The status of a mark outside a status field, where colours and icons are mostly decoration."""
        marks = (mark for mark in MARK.findall(text) if mark in self.legend or mark not in _COLOURS)
        return next(filter(None, map(self.mark, marks)), None)

    def named_status(self, text: str) -> Status | None:
        """The status that the whole of `text` names."""
        name = self.words.exact(text, "status")
        return self.legend.get(label_of(text)) or (Status(name) if name else None)

    def priority(self, text: str) -> str | None:
        """The level that `text` starts with, such as `must` or `high`."""
        phrase = self.words.leading(text, "priority")
        return phrase.name("priority") if phrase else None

    def priority_rank(self, text: str | None) -> float:
        """Lower is more urgent. An absent priority ranks in the middle."""
        levels = names_of("priority")
        if number := re.match(r"[Pp]?(\d)\b", text or ""):
            return 2 * int(number[1])
        return levels.index(self.priority(text or "") or "medium")

    def _is_term(self, text: str, name: str) -> bool:
        return self.words.means(text, f"term.{name}")

    def has_term(self, text: str, name: str) -> bool:
        return f"term.{name}" in self.words.found_in(text)

    def opens_with(self, text: str, name: str) -> bool:
        return self.words.opens_with(text, f"term.{name}")

    def is_sentence(self, text: str) -> bool:
        """Whether `text` is a user story's "As a ..., I want ..."."""
        # In Korean and Japanese, the word for "as a" follows the persona.
        has_persona = self.has_term(text, "persona") if not text.isascii() else self.opens_with(text, "persona")
        return has_persona and self.has_term(text, "wish")

    def _epic_key(self, name: str) -> str:
        """Equal for `Epic 1`, `E1`, `EP-001` and `1`."""
        first, _, rest = id_key(name).partition(".")
        return rest if rest and self.is_term(first, "epic") else id_key(name)

    def _is_epic_id(self, identifier: str) -> bool:
        key = self._epic_key(identifier)
        return key != id_key(identifier) and re.fullmatch(r"\d+(\.[a-z])?", key) is not None

    def overridden(self, label: str) -> str | None:
        return self._columns.get(fold(label) or (label,)) if self._columns else None

    def _team_role(self, label: str) -> str | None:
        """Whether one of the other fields holds the owners, the labels or the due date."""
        role = self.overridden(label) or self.words.exact(without_asides(label).replace("_", " "), "field")
        return role if role in TEAM_ROLES else None

    def _role(self, label: str) -> str | None:
        """The field that a column's header or a field's label names."""
        if role := self.overridden(label):
            return role
        role = self.words.exact(label, "field") or self.words.exact(without_asides(label), "field")
        if role in TEAM_ROLES:
            return None  # Such a value is one of the other fields too.
        if role not in ("estimate", "points"):
            return role
        unit = " ".join(_ASIDE.findall(label))
        if self.has_term(unit, "points"):
            return "points"
        return None if self.has_term(unit, "time") else role

    def _status(self, text: str) -> Status | None:
        text = STRUCK.sub("", text).strip() or text
        for code, symbol in _SHORTCODES.items():
            text = text.replace(code, symbol)
        marks = MARK.findall(unescape(text[:60]).replace("[X]", "[x]"))
        words = plain(MARK.sub(" ", unescape(text)))
        if not marks and self.is_nothing(text):
            return None
        phrase = self.words.leading(words, "status")
        by_word = self.named_status(words)
        if phrase and not by_word and not self._is_qualified(words, phrase.text):
            by_word = self.named_status(phrase.text)
        by_legend = next((self.legend[mark] for mark in marks if mark in self.legend), None)
        by_mark = next(filter(None, map(self.mark, marks)), None)
        return by_word or by_legend or by_mark or Status.UNKNOWN

    def _is_qualified(self, words: str, phrase: str) -> bool:
        """Whether an unknown word runs on from a word for done, as in "done soon" or "complete rewrite"."""
        clause = fold(re.split(r"[(,;:·—–&+/.]| - |\d", words)[0])
        rest = self.words.split(" ".join(clause[len(phrase.split()) :]))
        return self.words.exact(phrase, "status") == "done" and len(rest) == 1 and not rest[0].meanings

    def _estimate(self, text: str) -> Estimate:
        if self.is_nothing(text):
            return Estimate()
        visible = mask(blank_out(STRUCK, text[:200]))
        amounts = list(_AMOUNT.finditer(without_literals(visible)))
        if not amounts:
            bare = not visible.strip() or (self.is_nothing(re.sub(r"[^\W\d]+", "", visible)) and "?" in visible)
            is_size = bool(_SIZE.match(re.sub(SYMBOL, "", visible).strip())) or self.priority(visible) is not None
            return Estimate(other_scale=is_size, unreadable=not (is_size or bare))
        if len(amounts) == 2 and re.fullmatch(r"\s*(→|->|=>)\s*", visible[amounts[0].end() : amounts[1].start()]):
            del amounts[0]
        units = [self._unit(visible[amount.end() :]) for amount in amounts]
        at = units.index("points") if "points" in units else 0
        amount, after = amounts[at], visible[amounts[at].end() :]
        if units[at] == "time":
            return Estimate(other_scale=True)
        runs_on = _RUNS_ON.match(after) and units[at] != "points"
        before = visible[: amount.start()]
        if runs_on or _RANGE_START.search(before) or (units[at] != "points" and self._is_named_by(before)):
            return Estimate(unreadable=True)
        return Estimate(0.5 if amount[0] == "½" else tidy_number(float(amount[0].replace(",", "."))), amount.span())

    def _is_named_by(self, before: str) -> bool:
        """Whether a number belongs to the word before it, as in "Jan 3", and unlike "about 3" or "XL 13"."""
        word = re.search(r"([^\W\d]+) $", before)
        return word is not None and not (_SIZE.match(word[1]) or self.words.found_in(word[1]) & _BEFORE_POINTS)

    def _unit(self, after: str) -> str | None:
        ranged = re.match(rf"\s*[-–]\s*{NUMBER}", after)
        rest = after[ranged.end() :] if ranged else after
        if re.match(r"\s*[^\W\d]", rest):
            if self.opens_with(rest, "points") and not ranged:
                return "points"
            if self.opens_with(rest, "time") or self.opens_with(rest, "phase"):
                return "time"
        return None


def remembered(function: Callable[[Key, Lexicon], Answer]) -> Callable[[Key, Lexicon], Answer]:
    """Like `cache`, but the answers go when the lexicon does."""

    @wraps(function)
    def remembering(key: Key, lexicon: Lexicon) -> Answer:
        answer: Answer | None = lexicon.answers.get((function, key))
        if answer is None:
            answer = lexicon.answers[function, key] = function(key, lexicon)
        return answer

    return remembering


def without_asides(text: str) -> str:
    text = text[:400]
    return _ASIDE.sub(" ", text) if "(" in text or "（" in text else text


@lru_cache(maxsize=1024)
def label_of(text: str) -> str:
    """The words of a status as written, without marks, remarks or dates."""
    return " ".join(word for word in fold(without_asides(text)) if not word.isdigit())

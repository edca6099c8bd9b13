"""How this backlog writes things, learnt from the stories that it has."""

import re
from collections import Counter, defaultdict
from functools import cached_property

from compiler.compilation import Compilation
from compiler.entries import Entry
from compiler.inline import SYMBOL
from compiler.lexicon import MARK
from compiler.slots import Slot
from grammar.model import Number, Status
from grammar.vocabulary import fold, language_of, mark_sets, spelling


class Style:
    def __init__(self, backlog: Compilation) -> None:
        self._backlog, self._lexicon = backlog, backlog.lexicon
        self._samples: dict[tuple[str, str], Entry] = {}
        self._statuses: dict[Status | None, Counter[str]] = defaultdict(Counter)
        self._blanks: dict[str, Counter[str]] = defaultdict(Counter)
        for story in backlog.stories.all:
            for role, slot in story.slots.items():
                if slot.kind != "cell" and slot.text:
                    self._samples[story.form, role] = story
            if story.criteria and story.criteria[0].is_item:
                self._samples[story.form, "listed criteria"] = story
            for entry in (story, *story.mentions):
                if (status := entry.slots.get("status")) and len(status.text) < 30:
                    self._statuses[self._lexicon.status(status.text)][status.text] += 1
            for role in ("points", "priority", "depends_on"):
                if (value := story.slots.get(role)) and len(value.text) < 12 and self._lexicon.is_nothing(value.text):
                    self._blanks[role][value.text] += 1

    def sample(self, form: str, role: str) -> Entry | None:
        """A story of this form that has a field or a tag for this role."""
        return self._samples.get((form, role))

    def sample_with_criteria(self, form: str) -> Entry | None:
        return self._samples.get((form, "listed criteria"))

    def word(self, meaning: str) -> str:
        return spelling(meaning, self._language)

    def blank(self, role: str, otherwise: str = "") -> str:
        """How the file leaves this value out."""
        return self._blanks[role].most_common(1)[0][0] if self._blanks[role] else otherwise

    def number(self, value: Number) -> str:
        return str(value).replace(".", ",") if self._uses_comma else str(value)

    def box(self, status: Status) -> str:
        own = (mark for mark, meaning in self._lexicon.legend.items() if meaning is status and mark.startswith("["))
        if status is Status.DONE and (ticked := self._ticked):
            return ticked
        return next(own, mark_sets()[-1][status])

    def status(self, status: Status, like: str | None = None) -> str:
        """A status as the file writes it, in the manner of `like`: a mark, a word, or both."""
        like = like or next(
            (texts.most_common(1)[0][0] for known, texts in self._statuses.items() if known and texts), ""
        )
        manner = _manner(like)
        used = [text for text, _ in self._statuses[status].most_common() if _is_bare(text, self._backlog)]
        if same := next((text for text in used if _manner(text) == manner), None):
            return same
        has_mark, has_word = manner
        word = next((MARK.sub("", text).strip() for text in used if _manner(text)[1]), None) or self._status_word(
            status, like
        )
        parts = [self._mark(status, like, used)] * has_mark + [word] * (has_word or not has_mark)
        return " ".join(parts)

    def _mark(self, status: Status, like: str, used: list[str]) -> str:
        own = [mark for text in used for mark in re.findall(rf"\[.\]|{SYMBOL}+", text)[:1]]
        own += [mark for mark, meaning in self._lexicon.legend.items() if meaning is status and MARK.fullmatch(mark)]
        marks = MARK.findall(like.replace("X", "x"))
        sets = sorted(
            mark_sets(), key=lambda marks_of: (not set(marks) & set(marks_of.values()), "✅" not in marks_of.values())
        )
        fitting = (marks_of[status] for marks_of in sets if self._lexicon.status(marks_of[status]) is status)
        return own[0] if own else next(fitting, self.word(f"status.{status}"))

    def _status_word(self, status: Status, like: str) -> str:
        taught = [*self._backlog.settings.words.get("status", {}).get(status, ())]
        taught += [
            word for word, meaning in self._lexicon.legend.items() if meaning is status and not MARK.fullmatch(word)
        ]
        word = next((word for word in taught if fold(word)), self.word(f"status.{status}"))
        letters = MARK.sub("", like).strip()
        if letters.islower() and self._language == "en" and not taught and " " not in letters:
            return status.value if status is not Status.WIP or "todo" in self._statuses[Status.TODO] else "in progress"
        if letters.isupper() or letters.islower():
            return word.upper() if letters.isupper() else word.lower()
        return (
            word.title()
            if any(" " in text and text.istitle() for texts in self._statuses.values() for text in texts)
            else word
        )

    @cached_property
    def _language(self) -> str:
        labels = [text for texts in self._statuses.values() for text in texts]
        for story in self._backlog.stories.all[:20]:
            source = story.section.source
            labels += (
                story.columns.names
                if story.columns
                else [_label(slot, source.text(slot.outer)) for slot in story.slots.values() if slot.outer]
            )
        return language_of(labels)

    @cached_property
    def _ticked(self) -> str | None:
        boxes = (story.slots["box"].text for story in self._backlog.stories.all if "box" in story.slots)
        return next((box for box in boxes if self._lexicon.mark(box) is Status.DONE), None)

    @cached_property
    def _uses_comma(self) -> bool:
        return any(isinstance(s.points, float) and "," in s.slots["points"].text for s in self._backlog.stories.all)


def _label(slot: Slot, outer: str) -> str:
    return outer.partition(":")[0] if slot.kind == "field" else re.sub(r"\d", "", outer)


def _manner(text: str) -> tuple[bool, bool]:
    return bool(MARK.search(text)), bool(fold(MARK.sub("", text)))


def _is_bare(text: str, backlog: Compilation) -> bool:
    """Whether a status has no date or remark that belongs to one story."""
    words = MARK.sub("", text)
    return not re.search(r"[\d(¹²³⁰-⁹~]", words) and (
        not fold(words) or backlog.lexicon.named_status(words) is not None
    )

"""The words that backlogs use, loaded from `words/`, one file a language.

A *meaning* is a kind and a name, such as `status.done` or `field.points`. Text is matched
without regard to case, accents, punctuation or emphasis.
"""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

Words = Mapping[str, Mapping[str, Iterable[str]]]

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_WORD = re.compile(rf"[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+|%|#")
_ASCII_WORD = re.compile(r"\d+|[a-z]+|%|#")
_FOOTNOTE_OR_APOSTROPHE = re.compile("['’¹²³⁰-⁹]")
_ACCENT = re.compile("[\u0300-\u036f]")
_LONGEST_PHRASE = 10
_LONGEST_LABEL = 400


class Phrase(NamedTuple):
    text: str
    meanings: tuple[str, ...]

    def name(self, kind: str) -> str | None:
        return _name(self.meanings, kind)


@lru_cache(maxsize=1 << 14)
def fold(text: str) -> tuple[str, ...]:
    """The words of `text`. Each character of an unspaced script is a word of its own."""
    if text.isascii():
        return tuple(_ASCII_WORD.findall(text.lower().replace("'", "")))
    text = unicodedata.normalize("NFKD", _FOOTNOTE_OR_APOSTROPHE.sub("", re.sub("[ℹ™]", " ", text)).casefold())
    return tuple(_WORD.findall(unicodedata.normalize("NFC", _ACCENT.sub("", text))))


class Vocabulary:
    def __init__(self, extra: Words | None = None) -> None:
        """`extra` holds a project's own words, which outrank the built-in ones."""
        self._meanings = dict(_built_in()) if extra else _built_in()
        self.marks = dict(_marks())
        for kind, names in (extra or {}).items():
            for name, phrases in names.items():
                for phrase in phrases:
                    if words := fold(phrase):
                        self._meanings[words] = (f"{kind}.{name}", *self._meanings.get(words, ()))
                    elif kind == "status":
                        self.marks[phrase.strip().removesuffix("\ufe0f")] = name
        self._first_words = {words[0] for words in self._meanings}
        self._found: dict[str, frozenset[str]] = {}

    def exact(self, text: str, kind: str) -> str | None:
        """The name that the whole of `text` has among the words of this kind."""
        return _name(self._meanings.get(fold(text[:_LONGEST_LABEL]), ()), kind)

    def means(self, text: str, meaning: str) -> bool:
        return meaning in self._meanings.get(fold(text[:_LONGEST_LABEL]), ())

    def leading(self, text: str, kind: str) -> Phrase | None:
        """The longest phrase of this kind that `text` starts with."""
        phrases = self._phrases_at(fold(text[:_LONGEST_LABEL]), 0)
        return next((phrase for _, phrase in phrases if phrase.name(kind)), None)

    def opens_with(self, text: str, meaning: str) -> bool:
        return any(meaning in phrase.meanings for _, phrase in self._phrases_at(fold(text[:_LONGEST_LABEL]), 0))

    def found_in(self, text: str) -> frozenset[str]:
        """The meanings of every phrase in `text`."""
        if text not in self._found:
            words = fold(text[:_LONGEST_LABEL])
            phrases = (phrase for start in range(len(words)) for _, phrase in self._phrases_at(words, start))
            self._found[text] = frozenset(meaning for phrase in phrases for meaning in phrase.meanings)
        return self._found[text]

    def split(self, text: str) -> list[Phrase]:
        """`text` cut into the longest known phrases; an unknown word has no meanings."""
        words, start, phrases = fold(text[:_LONGEST_LABEL]), 0, []
        while start < len(words):
            length, phrase = next(self._phrases_at(words, start), (1, Phrase(words[start], ())))
            phrases.append(phrase)
            start += length
        return phrases

    def _phrases_at(self, words: tuple[str, ...], start: int) -> Iterator[tuple[int, Phrase]]:
        if start < len(words) and words[start] in self._first_words:
            for length in range(min(_LONGEST_PHRASE, len(words) - start), 0, -1):
                if meanings := self._meanings.get(part := words[start : start + length]):
                    yield length, Phrase(" ".join(part), meanings)


def names_of(kind: str) -> list[str]:
    return list(_languages()["en"][kind])


def language_of(samples: Iterable[str]) -> str:
    """The language that knows most of these labels; English when in doubt."""
    wanted = {fold(sample) for sample in samples}
    known = Counter({code: len(wanted & _phrases_of(code)) for code in _languages()})
    return known.most_common(1)[0][0]


def spelling(meaning: str, language: str) -> str:
    """How a language writes a meaning: the first of its words."""
    kind, name = meaning.split(".")
    words = _languages()[language].get(kind, {}).get(name) or _languages()["en"][kind][name]
    return words[0]


def mark_sets() -> list[dict[str, str]]:
    """Sets of status marks that look right together."""
    return list(_load("marks")["set"].values())


def _name(meanings: tuple[str, ...], kind: str) -> str | None:
    for meaning in meanings:
        if meaning.startswith(kind):
            return meaning[len(kind) + 1 :]
    return None


@cache
def _load(name: str) -> dict[str, dict[str, dict[str, str]]]:
    return tomllib.loads((Path(__file__).parent / "words" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _languages() -> dict[str, dict[str, dict[str, list[str]]]]:
    others = sorted(path.stem for path in (Path(__file__).parent / "words").glob("??.toml") if path.stem != "en")
    return {
        code: {
            kind: {name: [word.strip() for word in str(words).split(",")] for name, words in names.items()}
            for kind, names in _load(code).items()
        }
        for code in ("en", *others)
    }


@cache
def _phrases_of(code: str) -> set[tuple[str, ...]]:
    return {fold(word) for names in _languages()[code].values() for words in names.values() for word in words}


@cache
def _built_in() -> dict[tuple[str, ...], tuple[str, ...]]:
    meanings: dict[tuple[str, ...], tuple[str, ...]] = {}
    for language in _languages().values():
        for kind, names in language.items():
            for name, phrases in names.items():
                meaning = f"{kind}.{name}"
                for words in map(fold, phrases):
                    if words and meaning not in meanings.get(words, ()):
                        meanings[words] = (*meanings.get(words, ()), meaning)
    return meanings


@cache
def _marks() -> dict[str, str]:
    return {mark: status for status, marks in _load("marks")["status"].items() for mark in str(marks).split()}

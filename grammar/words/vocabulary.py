"""Looking up what words mean.

A *meaning* is a kind and a name, such as `status.done` or `field.points`. Text is matched
without regard to case, accents, punctuation or emphasis.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from grammar.fields import FIELDS
from grammar.words import LANGUAGES, words_of
from grammar.words.marks import MARKS

Words = Mapping[str, Mapping[str, Iterable[str]]]

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_WORD = re.compile(rf"[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+|%|#")
_ASCII_WORD = re.compile(r"\d+|[a-z]+|%|#")
_FOOTNOTE_OR_APOSTROPHE = re.compile("['’¹²³⁰-⁹]")
_ACCENT = re.compile("[\u0300-\u036f]")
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
    return tuple(_WORD.findall(_unaccented(text)))


def _unaccented(text: str) -> str:
    text = _FOOTNOTE_OR_APOSTROPHE.sub("", text.replace("ℹ", " ").replace("™", " "))
    text = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", _ACCENT.sub("", text))


class Vocabulary:
    def __init__(self, extra: Words | None = None) -> None:
        """`extra` holds a project's own words, which outrank the built-in ones."""
        self._meanings = dict(_built_in())
        self._longest_from = dict(_longest_phrases())
        self.marks = dict(MARKS)
        for kind, names in (extra or {}).items():
            for name, phrases in names.items():
                for phrase in phrases:
                    if words := fold(phrase):
                        self._meanings[words] = (f"{kind}.{name}", *self._meanings.get(words, ()))
                        self._longest_from[words[0]] = max(self._longest_from.get(words[0], 0), len(words))
                    elif kind == "status":
                        self.marks[phrase.strip().removesuffix("\ufe0f")] = name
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
        words = fold(text[:_LONGEST_LABEL])
        if not words or words[0] not in self._longest_from:
            return False
        return any(meaning in phrase.meanings for _, phrase in self._phrases_at(words, 0))

    def found_in(self, text: str) -> frozenset[str]:
        """The meanings of every phrase in `text`."""
        if text not in self._found:
            words = fold(text[:_LONGEST_LABEL])
            self._found[text] = frozenset(
                meaning
                for start, word in enumerate(words)
                for end in range(start + 1, start + 1 + self._longest_from.get(word, 0))
                for meaning in self._meanings.get(words[start:end], ())
            )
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
        if start < len(words) and words[start] in self._longest_from:
            for length in range(min(self._longest_from[words[start]], len(words) - start), 0, -1):
                if meanings := self._meanings.get(part := words[start : start + length]):
                    yield length, Phrase(" ".join(part), meanings)


def names_of(kind: str) -> list[str]:
    return list(_english()[kind])


def language_of(samples: Iterable[str]) -> str:
    """The language that knows most of these labels; English when in doubt."""
    wanted = {fold(sample) for sample in samples}
    return max(LANGUAGES, key=lambda code: len(wanted & _phrases_of(code)))


def spelling(meaning: str, language: str) -> str:
    """How a language writes a meaning: the first of its words."""
    kind, name = meaning.split(".")
    phrases = words_of(language).get(kind, {}).get(name) or _english()[kind][name]
    return phrases.partition(",")[0].strip()


@cache
def _english() -> dict[str, dict[str, str]]:
    """Has every key: a field without words of its own goes by its noun."""
    words = words_of("en")
    nouns = {field.role: field.noun.capitalize() for field in FIELDS if field.role not in words["field"]}
    return words | {"field": words["field"] | nouns}


def _name(meanings: tuple[str, ...], kind: str) -> str | None:
    for meaning in meanings:
        if meaning.startswith(kind):
            return meaning[len(kind) + 1 :]
    return None


@cache
def _phrases_by_meaning(code: str) -> dict[str, set[tuple[str, ...]]]:
    kinds = (_english() if code == "en" else words_of(code)).items()
    return {
        f"{kind}.{name}": set(map(fold, phrases.split(","))) - {()}
        for kind, names in kinds
        for name, phrases in names.items()
    }


@cache
def _phrases_of(code: str) -> set[tuple[str, ...]]:
    return set().union(*_phrases_by_meaning(code).values())


@cache
def _built_in() -> dict[tuple[str, ...], tuple[str, ...]]:
    meanings: dict[tuple[str, ...], tuple[str, ...]] = {}
    for code in LANGUAGES:
        for meaning, phrases in _phrases_by_meaning(code).items():
            for words in phrases:
                if meaning not in (known := meanings.get(words, ())):
                    meanings[words] = (*known, meaning)
    return meanings


@cache
def _longest_phrases() -> dict[str, int]:
    """For each word, the length of the longest phrase that starts with it."""
    return {words[0]: len(words) for words in sorted(_built_in(), key=len)}

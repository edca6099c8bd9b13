"""Whether two reviewers mean one fault. Their words decide: where they point says little.

In doubt they do not. One fault shown twice costs a person a glance, and two shown as one may cost a fix.
"""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from grammar.execution.reports import ReviewFinding

_LEAST_IN_TITLES = 0.3
_LEAST_OVERALL = 0.3
_LEAST_SHARED_WORDS = 2
_STEM_LETTERS = 6
_WORD = re.compile(r"[A-Z]?[a-z]+(?![^\W\d_])|[A-Z]?[a-z]+(?=[A-Z])|[^\W\d_]+|\d+")
_CALLED = re.compile(r"(\w+)\(")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|ly|[esy])$")
_SAYS_NOTHING = """
a about after all also an and any are as at be because been before being but by call called calls can cannot does each
even every for from get gets give given gives has have if in input instead into is it its just makes no not of on one
only or pass passed passing result return returned returns run running runs see should so still such than that the
their then there they this to try use used user uses value was what when where which while will with without would
bug case code error fail failed fails failure fault function handle handled handles handling incorrect issue method
output problem wrong
"""
_SYNONYMS = (
    "drop dropped drops dropping lose loses lost strip stripped strips remove removed discard discarded vanish omit",
    "crash raise throw thrown panic exception traceback",
    "empty blank",
    "accent diacritic",
    "letter character char",
    "ignore skip skipped swallow",
    "accept allow permit",
    "leak unclosed",
    "hang forever infinite endless",
    "null none nil undefined",
    "duplicate twice",
    "0 zero",
)


def likeness(one: ReviewFinding, other: ReviewFinding) -> float:
    """From 0, for two faults, to 1."""
    if one.file != other.file and not (one.check and one.check == other.check):
        return 0
    if one.title.casefold() == other.title.casefold() and one.symptom == other.symptom:
        return 1
    # A function's name, like a line, says only where the fault is.
    place = _words(" ".join((one.file, *_CALLED.findall(f"{_text(one)} {_text(other)}"))))
    titles = [_words(each.title) - place for each in (one, other)]
    texts = [_words(_text(each)) - place for each in (one, other)]
    echoes = [_share(titles[0], texts[1]), _share(titles[1], texts[0])]
    overall = _share(*sorted(texts, key=len))
    is_alike = len(texts[0] & texts[1]) >= _LEAST_SHARED_WORDS and overall >= _LEAST_OVERALL
    # Where the accounts are the same to the letter, one title that fits them is enough.
    fits = max if (one.symptom, one.reproduction) == (other.symptom, other.reproduction) else min
    if not is_alike or fits(echoes) < _LEAST_IN_TITLES:
        return 0
    if titles[0] - texts[1] and titles[1] - texts[0] and _have_one_frame(one.title[:200], other.title[:200]):
        return 0  # Each names something that the other finding lacks.
    return (sum(echoes) + overall) / 3


def _have_one_frame(one: str, other: str) -> bool:
    """As "The password is logged" and "The token is logged"."""
    steps = [step[0] for step in SequenceMatcher(None, one.casefold().split(), other.casefold().split()).get_opcodes()]
    return "equal" in steps and [step for step in steps if step != "equal"] == ["replace"]


def _text(finding: ReviewFinding) -> str:
    return f"{finding.title} {finding.symptom} {finding.reproduction}"[:2000]


def _share(words: frozenset[str], among: frozenset[str]) -> float:
    return len(words & among) / len(words) if words else 0


@lru_cache(maxsize=1024)
def _words(text: str) -> frozenset[str]:
    stems = {_stem(word) for word in _WORD.findall(text)} - _EMPTY_STEMS
    return frozenset(_MEANINGS.get(stem, stem) for stem in stems)


def _stem(word: str) -> str:
    return _ENDING.sub("", word.casefold())[:_STEM_LETTERS]


_EMPTY_STEMS = {_stem(word) for word in _SAYS_NOTHING.split()}
_MEANINGS = {_stem(word): words.split()[0] for words in _SYNONYMS for word in words.split()}

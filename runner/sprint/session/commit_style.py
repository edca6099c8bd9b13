"""Commit subjects in the manner of the repository's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from runner.system.git import Git

_SAMPLES = 30
# Fewer subjects, as `init` alone, show no habit of case or punctuation.
_FEWEST_FOR_A_HABIT = 3
_KINDS = "feat|fix|docs|chore|refactor|tests?|build|ci|perf|style|revert"
_PREFIXES = [
    (re.compile(rf"(?:{_KINDS})(?:\([^)]*\))?!?: "), "{kind}: "),
    (re.compile(r"\[[A-Z][A-Z\d]*-\d+\] "), "[{ticket}] "),
    (re.compile(r"[A-Z][A-Z\d]*-\d+: "), "{ticket}: "),
    (re.compile(r"[A-Z][A-Z\d]*-\d+ "), "{ticket} "),
    (re.compile(r"\[[\w./ -]+\] "), "[{area}] "),
    (re.compile(r"[\w./-]+(?:, ?[\w./-]+)*: "), "{area}: "),
]


@dataclass(frozen=True)
class CommitStyle:
    subjects: Sequence[str]

    @classmethod
    def at(cls, git: Git, commit: str) -> "CommitStyle":
        lines = git("log", "--no-merges", f"--max-count={_SAMPLES}", "--format=%aN%x00%s", commit).split("\n")
        authored = (line.partition("\0") for line in lines)
        return cls([subject for author, _, subject in authored if subject and not author.endswith("[bot]")])

    def subject(self, words: str, kind: str, ticket: str, area: str = "backlog") -> str:
        """`words` start with a capital. `kind` is one of Conventional Commits, and `area` a part of the project."""
        for pattern, prefix in _PREFIXES:
            if len(prefixed := [each for each in self.subjects if pattern.match(each)]) * 2 > len(self.subjects):
                own = pattern.match(words)
                rest = _like(words[own.end() if own else 0 :], [pattern.sub("", each, 1) for each in prefixed])
                return (own[0] if own else prefix.format(kind=kind, ticket=ticket, area=area)) + rest
        return _like(words, self.subjects) if len(self.subjects) >= _FEWEST_FOR_A_HABIT else words


def _like(words: str, samples: Sequence[str]) -> str:
    first = words.partition(" ")[0]
    # A name such as API or OAuth keeps its case.
    if sum(each[:1].islower() for each in samples) * 2 > len(samples) and first == first.capitalize():
        words = words[:1].lower() + words[1:]
    ends_in_a_stop = sum(each.endswith(".") for each in samples) * 2 > len(samples)
    return words.removesuffix(".") + "." * ends_in_a_stop

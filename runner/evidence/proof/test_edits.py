"""What became of each test in the changed files, as far as their source shows."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from runner.evidence.changed_files import ChangedFile
from runner.evidence.proof.test_source import SKIP, TestSource, assertions_in, tests_in

_ALIKE = 0.85


@dataclass(frozen=True, eq=False)
class TestEdit:
    """`new` is the same test in the candidate, wherever it has moved and whatever it is now called."""

    file: ChangedFile
    old: TestSource
    new: TestSource | None

    @property
    def is_edited(self) -> bool:
        return not self.new or self.new.body != self.old.body

    @property
    def weakening(self) -> str | None:
        if not self.new:
            return "is gone"
        if len(SKIP.findall(self.new.text)) > len(SKIP.findall(self.old.text)):
            return "is skipped"
        return "no longer asserts anything" if self.old.assertions and not self.new.assertions else None

    @property
    def loses_assertion(self) -> bool:
        return self.is_edited and not (self.new and self.old.assertions <= self.new.assertions)


def pair_tests(files: Sequence[ChangedFile]) -> tuple[list[TestEdit], list[TestSource]]:
    """The old tests, and those that are new."""
    old = [(file, test) for file in files for test in tests_in(file.old_path, file.old)]
    unpaired = [(file, test) for file in files for test in tests_in(file.path, file.new)]
    paired: dict[int, TestSource] = {}
    for likeness in _LIKENESSES:
        waiting: dict[object, list[tuple[ChangedFile, TestSource]]] = {}
        for entry in unpaired:
            waiting.setdefault(likeness(*entry), []).append(entry)
        for place, entry in enumerate(old):
            if place not in paired and (alike := waiting.get(likeness(*entry))):
                paired[place] = alike.pop(0)[1]
        unpaired = [entry for entries in waiting.values() for entry in entries]
    for place, (file, test) in enumerate(old):
        successors = (each for each in unpaired if each[0] is file and _is_reworded(test, each[1]))
        if place not in paired and (successor := next(successors, None)):
            paired[place] = successor[1]
            unpaired.remove(successor)
    edits = [TestEdit(file, test, paired.get(place)) for place, (file, test) in enumerate(old)]
    return edits, [test for _, test in unpaired]


def name_in_source(case: str) -> str:
    """A runner adds parameters, subtests, modules or suites to a test's name."""
    if found := re.fullmatch(r"(?:\w+::)*(\w+)(?:[\[/].*)?", case, re.DOTALL):
        return found[1]
    return case.rpartition(" > ")[2]


def _is_reworded(old: TestSource, new: TestSource) -> bool:
    """Renamed and edited at once. Short tests all look alike, so the names must too, unless every line was kept."""
    lines = [re.sub(r"\s*(?:#|//) .*", "", line).strip() for line in old.text.splitlines() if old.name not in line]
    if assertions_in("\n".join(lines)) and all(line in new.text for line in lines):
        return True
    return all(SequenceMatcher(None, *pair).ratio() >= _ALIKE for pair in ((old.name, new.name), (old.body, new.body)))


# From the surest sign that two tests are one to the weakest.
_LIKENESSES: list[Callable[[ChangedFile, TestSource], object]] = [
    lambda file, test: (file.path, test.group, test.name, test.body),
    lambda file, test: (file.path, test.group, test.name),
    lambda file, test: test.body,
    lambda file, test: test.name,
]

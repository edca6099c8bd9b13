"""Would the checks notice a mistake? The changed lines are mutated, one at a time, within a budget of time."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Literal

from grammar.settings import Settings
from runner.evidence.changed_files import ChangedFile
from runner.evidence.checkout import Checkout
from runner.evidence.proof.mutants import Mutant, mutants_of
from runner.evidence.proof.reruns import PassedCheck
from runner.evidence.receipts import Challenge, Survivor
from runner.evidence.test_output import plain
from runner.evidence.trees import SYMLINK, File
from runner.system.syntax_trees import language_of

Fate = Literal["caught", "survived", "unbuilt"]
_UNBUILT = re.compile(
    r"\[(?:build|setup) failed\]|^# \S+.*\n\S+\.go:\d+:\d+: |could not compile|^error\[E\d+\]|error TS\d+"
    r"|^\W*E?\s*(?:Syntax|Indentation)Error: (?!.*JSON)|Transform failed",
    re.MULTILINE,
)
_SECONDS_FOR_A_LOOP = 5


def challenge(
    checkout: Checkout, code: Sequence[ChangedFile], checks: Sequence[PassedCheck], settings: Settings
) -> Challenge:
    until = time.monotonic() + settings.challenge_budget
    entries = {file.path: new for file in code if file.new and (new := file.difference.new) and new.mode != SYMLINK}
    sources = checkout.git.contents({path: entry.blob for path, entry in entries.items() if language_of(path)})
    files = [file for file in code if file.path in sources]
    mutants = _line_by_line(each for file in files for each in mutants_of(file.path, sources[file.path], _lines(file)))
    if not mutants:
        return Challenge()
    trials = _Trials(checkout, checks, settings.setup, entries)
    fates: dict[Mutant, Fate] = {}
    for mutant in mutants if trials.checks else ():
        if fates and time.monotonic() > until:
            break
        fates[mutant] = trials.fate_of(mutant, mutant.applied_to(sources[mutant.path]))
    tally = Counter(fates.values())
    survivors = sorted(mutant for mutant, fate in fates.items() if fate == "survived")
    return Challenge(
        tried=tally["caught"] + tally["survived"],
        caught=tally["caught"],
        survivors=tuple(Survivor(path=each.path, line=each.line, change=each.change) for each in survivors),
        unbuilt=tally["unbuilt"],
        untried=len(mutants) - len(fates),
    )


class _Trials:
    def __init__(
        self, checkout: Checkout, checks: Sequence[PassedCheck], setup: Sequence[str], entries: dict[str, File]
    ) -> None:
        self._checkout, self._setup, self._entries = checkout, setup, entries
        self._is_built_by_setup: dict[str, bool] = {}
        # A check that fails its second run by itself would seem to catch everything.
        self.checks = [PassedCheck(run, each.junit) for each in checks if not (run := each.again(checkout)).problem]

    def fate_of(self, mutant: Mutant, source: bytes) -> Fate:
        if mutant.path not in self._is_built_by_setup:
            # If the checks pass with the file in ruins, they read what setup made of it, or nothing.
            is_unread = bool(self._setup) and self._run(mutant.path, b")", "in ruins", ()) == "survived"
            self._is_built_by_setup[mutant.path] = is_unread
        setup = self._setup if any(self._is_built_by_setup.values()) else ()
        return self._run(mutant.path, source, f"mutated at line {mutant.line}", setup)

    def _run(self, path: str, source: bytes, label: str, setup: Sequence[str]) -> Fate:
        checkout = self._checkout
        file = File(self._entries[path].mode, checkout.git.write_blob(source))
        with checkout.swapping({path: file}, f"with {path} {label}"):
            if any(checkout.run(command).exit_status for command in setup):
                return "unbuilt"
            runs = (check.again(checkout, _SECONDS_FOR_A_LOOP) for check in self.checks)
            if not (failed := next((run for run in runs if run.problem), None)):
                return "survived"
        return "unbuilt" if _UNBUILT.search(plain(failed.output)) else "caught"


def _lines(file: ChangedFile) -> set[int]:
    """The lines that are new or changed. A common line may also stand elsewhere in the old file."""
    old, new = ((text or "").split("\n") for text in (file.old, file.new))
    edits = SequenceMatcher(None, old, new).get_opcodes()
    return {line + 1 for kind, _, _, start, end in edits if kind != "equal" for line in range(start, end)}


def _line_by_line(mutants: Iterable[Mutant]) -> list[Mutant]:
    """Each line gets one mutant before any gets a second, and the files take turns, in case time runs out."""
    on_line: Counter[tuple[str, int]] = Counter()
    in_round: Counter[tuple[str, int]] = Counter()
    turns = {}
    for mutant in mutants:
        on_line[mutant.path, mutant.line] += 1
        in_round[mutant.path, (round_ := on_line[mutant.path, mutant.line])] += 1
        turns[mutant] = round_, in_round[mutant.path, round_]
    return sorted(turns, key=turns.__getitem__)

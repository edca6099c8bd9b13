"""All that a verdict depends on besides the candidate."""

from collections.abc import Iterable
from dataclasses import dataclass

from grammar.execution.contract import Contract
from grammar.settings import Settings
from runner.evidence.prepared import Shelf
from runner.evidence.receipts import Result
from runner.evidence.seal import Candidate


@dataclass(frozen=True)
class Milestone:
    """Earlier work, which `commands` verified at `commit`. Later work has declared that it `changes_tests`."""

    commit: str
    commands: frozenset[str]
    changes_tests: tuple[str, ...]


@dataclass(frozen=True)
class Terms:
    """`file` is the contract's path in the repository. An `advisory` command may fail without failing the verdict.

    Under `is_strict`, a doubt decides the verdict. Work that only has to keep earlier promises never `needs_red`.
    """

    contract: Contract
    base: str
    settings: Settings
    file: str | None = None
    advisory: frozenset[str] = frozenset()
    is_strict: bool = False
    challenges: bool = False
    needs_red: bool = True
    milestones: tuple[Milestone, ...] = ()
    shelf: Shelf | None = None

    @property
    def deadline(self) -> float:
        return self.contract.deadline or self.settings.deadline

    def seal(self, candidate: Candidate) -> str:
        preparation = (*self.settings.setup, *self.settings.copied)
        return candidate.seal(self.base, self.contract.model_dump_json(exclude_defaults=True), *preparation)

    def binding(self, results: Iterable[Result]) -> list[Result]:
        return [each for each in results if each.kind != "command" or each.subject not in self.advisory]

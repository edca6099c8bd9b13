"""The three receipts: what was promised, what changed, and what the checks showed."""

from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, Field

from grammar.execution.contract import Contract
from grammar.model import Frozen
from grammar.text.encoding import printable

# For text that may quote a file's name, an argument or git, since those can hold any bytes.
Printable = Annotated[str, AfterValidator(printable)]
Verdict = Literal["pass", "fail", "needs_review"]
Level = Literal["claimed", "sampled", "searched", "human"]
ChangeKind = Literal["added", "modified", "deleted", "renamed", "mode", "type", "reverted"]
Where = Literal["committed", "staged", "unstaged", "untracked"]
Outcome = Literal["passed", "failed", "skipped"]
AtBase = Literal["assertion", "missing-name", "green"]
ProofState = Literal["verified", "unproven", "accepted"]


class ContractReceipt(Frozen):
    version: Literal[1] = 1
    seal: str
    file: Printable | None
    contract: Contract


class PathChange(Frozen):
    """`change` is from the base to the candidate; `where` says how far git knows of it."""

    path: Printable
    change: ChangeKind
    old_path: Printable | None = None
    where: tuple[Where, ...] = ()


class ChangeFinding(Frozen):
    """Something in the diff that a person should know of. It never quotes the line."""

    kind: str
    path: Printable
    line: int | None = None
    message: Printable
    fails: bool = False
    waived: str | None = None


class TreeReceipt(Frozen):
    version: Literal[1] = 1
    seal: str
    base: str
    head: str
    tree: str
    changes: tuple[PathChange, ...]
    findings: tuple[ChangeFinding, ...]


class TestCounts(Frozen):
    passed: int = 0
    failed: int = 0
    skipped: int = 0


class Case(NamedTuple):
    name: str
    outcome: Outcome


class Run(Frozen):
    """`inputs` may be the test's own word; `inputs_observed` is not. `cases` are too many to be kept."""

    command: str
    exit_status: int
    seconds: float
    output: str
    problem: str | None = None
    tests: TestCounts | None = None
    inputs: int | None = None
    inputs_observed: int | None = None
    counterexample: str | None = None
    cases: tuple[Case, ...] = Field((), exclude=True)

    @property
    def ran_no_test(self) -> bool:
        return self.tests is not None and not (self.tests.passed or self.tests.failed)

    def with_problem(self, problem: str | None) -> "Run":
        return self.model_copy(update={"problem": problem and printable(problem)})


class Acceptance(Frozen):
    """A named person's word on a criterion, or on a finding, of one seal."""

    version: Literal[1] = 1
    subject: str
    by: Printable
    at: str
    note: Printable | None = None
    attachment: Printable | None = None
    attachment_sha256: str | None = None


class Result(Frozen):
    """The outcome of one promise. Only a result that passed has a level. `at_base` is how it ends without the work."""

    kind: Literal["contract", "setup", "deliverable", "criterion", "command"]
    subject: str
    verdict: Verdict
    reason: Printable = ""
    level: Level | None = None
    remarks: tuple[str, ...] = ()
    runs: tuple[Run, ...] = ()
    acceptance: Acceptance | None = None
    at_base: AtBase | None = None


class JudgeChange(Frozen):
    """A test, or what runs it, that no longer asks what it did at the commit `since`."""

    path: Printable
    test: Printable | None = None
    message: Printable
    diff: Printable = ""
    since: str
    waived: str | None = None

    @property
    def reason(self) -> str:
        return f"{self.path}: {self.test} {self.message}" if self.test else f"{self.path}: {self.message}"


class Proof(Frozen):
    """Whether checks that passed could have failed. `never_red` says why not."""

    state: ProofState
    never_red: Printable | None = None
    judge_changes: tuple[JudgeChange, ...] = ()

    @property
    def doubts(self) -> list[str]:
        changes = [each.reason for each in self.judge_changes if not each.waived]
        return [self.never_red, *changes] if self.never_red else changes


class Survivor(Frozen):
    path: Printable
    line: int
    change: Printable


class Challenge(Frozen):
    """Mutants that were `tried` are `caught` or survive. Those that did not build, or had no turn, are neither."""

    tried: int = 0
    caught: int = 0
    survivors: tuple[Survivor, ...] = ()
    unbuilt: int = 0
    untried: int = 0


class ReleaseReceipt(Frozen):
    version: Literal[1] = 1
    seal: str
    at: str
    verdict: Verdict
    reasons: tuple[str, ...]
    results: tuple[Result, ...]
    proof: Proof | None = None
    challenge: Challenge | None = None


class Verification(Frozen):
    verdict: Verdict
    seal: str
    reasons: tuple[str, ...]
    receipts: Printable
    plan: ContractReceipt
    tree: TreeReceipt
    release: ReleaseReceipt
    proof: Proof | None = None
    challenge: Challenge | None = None


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    """The longest goes first, since it may hold another."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "[secret]")
    return text

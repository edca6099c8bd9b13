"""The three receipts: what was promised, what changed, and what the checks showed."""

from typing import Literal

from grammar.execution.contract import Contract
from grammar.model import Frozen

Verdict = Literal["pass", "fail", "needs_review"]
Level = Literal["claimed", "sampled", "searched", "human"]
ChangeKind = Literal["added", "modified", "deleted", "renamed", "mode", "type", "reverted"]
Where = Literal["committed", "staged", "unstaged", "untracked"]


class ContractReceipt(Frozen):
    version: Literal[1] = 1
    seal: str
    file: str | None
    contract: Contract


class PathChange(Frozen):
    """`change` is from the base to the candidate; `where` says how far git knows of it."""

    path: str
    change: ChangeKind
    old_path: str | None = None
    where: tuple[Where, ...] = ()


class ChangeFinding(Frozen):
    """Something in the diff that a person should know of. It never quotes the line."""

    kind: str
    path: str
    line: int | None = None
    message: str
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


class Run(Frozen):
    command: str
    exit_status: int
    seconds: float
    output: str
    problem: str | None = None
    tests: TestCounts | None = None
    inputs: int | None = None
    counterexample: str | None = None

    def with_problem(self, problem: str | None) -> "Run":
        return self.model_copy(update={"problem": problem})


class Acceptance(Frozen):
    """A named person's word on a criterion, or on a finding, of one seal."""

    version: Literal[1] = 1
    subject: str
    by: str
    at: str
    note: str | None = None
    attachment: str | None = None
    attachment_sha256: str | None = None


class Result(Frozen):
    """The outcome of one promise. Only a result that passed has a level."""

    kind: Literal["contract", "setup", "deliverable", "criterion", "command"]
    subject: str
    verdict: Verdict
    reason: str = ""
    level: Level | None = None
    remarks: tuple[str, ...] = ()
    runs: tuple[Run, ...] = ()
    acceptance: Acceptance | None = None


class ReleaseReceipt(Frozen):
    version: Literal[1] = 1
    seal: str
    at: str
    verdict: Verdict
    reasons: tuple[str, ...]
    results: tuple[Result, ...]


class Verification(Frozen):
    verdict: Verdict
    seal: str
    reasons: tuple[str, ...]
    receipts: str
    plan: ContractReceipt
    tree: TreeReceipt
    release: ReleaseReceipt

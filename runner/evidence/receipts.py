"""The three receipts: what was promised, what changed, and what the checks showed."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from grammar.execution.contract import Contract
from grammar.model import Frozen
from grammar.text.encoding import printable

# For text that may quote a file's name, an argument or git, since those can hold any bytes.
Printable = Annotated[str, AfterValidator(printable)]
Verdict = Literal["pass", "fail", "needs_review"]
Level = Literal["claimed", "sampled", "searched", "human"]
ChangeKind = Literal["added", "modified", "deleted", "renamed", "mode", "type", "reverted"]
Where = Literal["committed", "staged", "unstaged", "untracked"]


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
    """The outcome of one promise. Only a result that passed has a level."""

    kind: Literal["contract", "setup", "deliverable", "criterion", "command"]
    subject: str
    verdict: Verdict
    reason: Printable = ""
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
    receipts: Printable
    plan: ContractReceipt
    tree: TreeReceipt
    release: ReleaseReceipt

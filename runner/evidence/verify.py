"""Contract and repository to verdict."""

import json
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from grammar.contract import Contract
from grammar.errors import BacklogError
from grammar.settings import Settings
from runner.evidence import acceptances, checks
from runner.evidence.checkout import Progress, clean_checkout
from runner.evidence.deliverables import shortfall
from runner.evidence.hollow import hollow_parts
from runner.evidence.receipts import (
    Acceptance,
    Finding,
    PlanReceipt,
    ReleaseReceipt,
    Result,
    TreeReceipt,
    Verdict,
    Verification,
)
from runner.evidence.review import review
from runner.evidence.seal import Candidate, snapshot
from runner.evidence.trees import Tree, differences, path_changes
from runner.git import Git
from runner.globs import matches
from runner.store import now, printable, save_json, store_folder

_CHANGED_MEANWHILE = "the candidate or the contract changed while the checks ran, so their results are void"


@dataclass(frozen=True)
class Terms:
    """All that a verdict depends on besides the candidate.

    `file` is the contract's path in the repository. An `advisory` command may fail without failing the verdict.
    """

    contract: Contract
    base: str
    settings: Settings
    file: str | None = None
    advisory: frozenset[str] = frozenset()

    @property
    def deadline(self) -> float:
        return self.contract.deadline or self.settings.deadline

    def seal(self, candidate: Candidate) -> str:
        return candidate.seal(self.base, self.contract.model_dump_json(exclude_defaults=True), *self.settings.setup)


def resolve_base(git: Git, revision: str) -> str:
    """Where the work left `revision`, so that what others have added to it since is not taken for work."""
    head, commit = git.head(), git.commit_named(revision)
    if not commit:
        raise BacklogError(
            f"the base `{revision}` is not a commit that git knows", hint="name one with --base; see: git log --oneline"
        )
    fork = git.attempt("merge-base", commit, head)
    if fork.returncode:
        raise BacklogError(
            f"the base `{revision}` shares no history with HEAD", hint="in a shallow clone: git fetch --unshallow"
        )
    return fork.stdout.decode().strip()


def verify(git: Git, terms: Terms, progress: Progress, terms_now: Callable[[], Terms] | None = None) -> Verification:
    """Verify the working tree. `terms_now` reads the terms again, in case they changed while the checks ran."""
    return _verify(
        git, terms, snapshot(git), progress, lambda: (terms_now() if terms_now else terms).seal(snapshot(git))
    )


def verify_tree(git: Git, terms: Terms, head: str, tree: str, progress: Progress) -> Verification:
    """Verify a tree in git's database, which cannot change."""
    candidate = Candidate(head, "", tree)
    return _verify(git, terms, candidate, progress, lambda: terms.seal(candidate))


def _verify(
    git: Git, terms: Terms, candidate: Candidate, progress: Progress, seal_now: Callable[[], str]
) -> Verification:
    seal = terms.seal(candidate)
    accepted = acceptances.recorded(git, seal)
    changed = differences(git, terms.base, candidate.tree)
    findings, secrets = review(git, changed, terms.contract, terms.file)
    tree = TreeReceipt(
        seal=seal,
        base=terms.base,
        head=candidate.head,
        tree=candidate.tree,
        changes=path_changes(git, terms.base, candidate, changed),
        findings=tuple(_waived(finding, terms.contract, accepted) for finding in findings),
    )
    results = _try_at_base(list(_results(git, terms, candidate, accepted, progress)), git, terms, progress)
    if seal_now() != seal:
        results.append(Result(kind="contract", subject="seal", verdict="fail", reason=_CHANGED_MEANWHILE))
    verdict, reasons = _decide(
        [r for r in results if r.kind != "command" or r.subject not in terms.advisory], tree.findings
    )
    folder = Path(
        tempfile.mkdtemp(prefix=f"{now()[:19].replace(':', '')}-{seal[:12]}-", dir=store_folder(git, "receipts"))
    )
    verification = Verification(
        verdict=verdict,
        seal=seal,
        reasons=reasons,
        receipts=printable(str(folder)),
        plan=PlanReceipt(seal=seal, file=terms.file, contract=terms.contract),
        tree=tree,
        release=ReleaseReceipt(seal=seal, at=now(), verdict=verdict, reasons=reasons, results=tuple(results)),
    )
    verification = _without(secrets, verification)
    for name in ("plan", "tree", "release"):
        save_json(folder / f"{name}.json", getattr(verification, name))
    return verification


def _results(
    git: Git, terms: Terms, candidate: Candidate, accepted: dict[str, Acceptance], progress: Progress
) -> Iterator[Result]:
    contract = terms.contract
    base, tree = Tree(git, terms.base), Tree(git, candidate.tree)
    generated = []
    for wanted in contract.deliverables:
        problem = shortfall(wanted, base, tree)
        if wanted.kind == "generated" and not problem:
            generated.append(wanted)
        else:
            reason = printable(
                problem or {"must-exist": "exists", "must-change": "changed"}.get(wanted.kind, "deleted")
            )
            yield Result(kind="deliverable", subject=wanted.path, verdict="fail" if problem else "pass", reason=reason)
    hollow = list(hollow_parts(contract))
    yield from (Result(kind="contract", subject="contract", verdict="fail", reason=reason) for reason in hollow)
    if any("template" in reason for reason in hollow) or not (generated or contract.criteria or contract.commands):
        return
    with clean_checkout(git, candidate.head, candidate.tree, terms.deadline, progress) as checkout:
        if setup := checks.prepare(checkout, terms.settings.setup):
            yield setup
            if setup.verdict == "fail":
                return
        for number, criterion in enumerate(contract.criteria, 1):
            yield checks.check_criterion(
                criterion, checkout, accepted.get(acceptances.of_criterion(number, criterion.says))
            )
        yield from (checks.check_command(command, checkout) for command in contract.commands)
        yield from (checks.check_generated(wanted, tree, checkout) for wanted in generated)


def _try_at_base(results: list[Result], git: Git, terms: Terms, progress: Progress) -> list[Result]:
    """Mark each criterion that would have passed before any work was done."""
    numbers = [number for number, result in enumerate(results) if result.kind == "criterion"]
    pairs = zip(numbers, terms.contract.criteria, strict=False)
    passed = [(number, criterion) for number, criterion in pairs if criterion.run and results[number].verdict != "fail"]
    if not passed:
        return results
    with clean_checkout(
        git, terms.base, f"{terms.base}^{{tree}}", terms.deadline, lambda text: progress(f"at the base: {text}")
    ) as checkout:
        setup = checks.prepare(checkout, terms.settings.setup)
        for number, criterion in passed if not setup or setup.verdict == "pass" else ():
            if not checks.run_criterion(criterion.model_copy(update={"property": False}), checkout).problem:
                results[number] = results[number].model_copy(
                    update={"remarks": (*results[number].remarks, checks.NOTHING_NEW)}
                )
    return results


def _waived(finding: Finding, contract: Contract, accepted: dict[str, Acceptance]) -> Finding:
    reasons = [w.reason for w in contract.waivers if w.finding == finding.kind and matches(finding.path, [w.path])]
    if word := accepted.get(acceptances.of_finding(finding.kind, finding.path)):
        reasons.append(f"{word.note} ({word.by})")
    return finding.model_copy(update={"waived": reasons[0]}) if reasons else finding


def _decide(results: list[Result], findings: tuple[Finding, ...]) -> tuple[Verdict, tuple[str, ...]]:
    def said(verdict: Verdict) -> list[str]:
        return [
            r.reason if r.kind == "contract" else f"{r.subject}: {r.reason}" for r in results if r.verdict == verdict
        ]

    failures = said("fail") + [f"{each.path}: {each.message}" for each in findings if each.fails and not each.waived]
    if failures:
        return "fail", tuple(failures)
    return "needs_review" if said("needs_review") else "pass", tuple(said("needs_review"))


def _without(secrets: set[str], verification: Verification) -> Verification:
    """A command may well have printed a secret."""
    if not secrets:
        return verification
    text = verification.model_dump_json(by_alias=True)
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(json.dumps(secret, ensure_ascii=False)[1:-1], "[secret]")
    return Verification.model_validate_json(text)

"""Contract and repository to verdict."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from grammar.errors import BacklogError
from grammar.execution.contract import Contract
from grammar.settings import Settings
from runner.evidence import acceptances, checks
from runner.evidence.checkout import Progress, base_checkout, clean_checkout
from runner.evidence.deliverables import shortfall
from runner.evidence.hollow import hollow_parts, unfilled_slot
from runner.evidence.receipts import (
    Acceptance,
    ChangeFinding,
    ContractReceipt,
    ReleaseReceipt,
    Result,
    TreeReceipt,
    Verdict,
    Verification,
)
from runner.evidence.review import review
from runner.evidence.seal import Candidate, snapshot
from runner.evidence.trees import Tree, differences, path_changes
from runner.system.git import Git
from runner.system.globs import matches
from runner.system.store import fresh_folder, now, save_json, store_folder

_KEPT = {"must-exist": "exists", "must-change": "changed", "must-delete": "deleted"}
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
        hint = "name one with --base; see: git log --oneline"
        raise BacklogError(f"the base `{revision}` is not a commit that git knows", hint=hint)
    if not (fork := git.ask("merge-base", commit, head)):
        hint = "in a shallow clone: git fetch --unshallow"
        raise BacklogError(f"the base `{revision}` shares no history with HEAD", hint=hint)
    return fork


def verify(git: Git, terms: Terms, progress: Progress, terms_now: Callable[[], Terms] | None = None) -> Verification:
    """Verify the working tree. `terms_now` reads the terms again, in case they changed while the checks ran."""

    def seal_now() -> str:
        return (terms_now() if terms_now else terms).seal(snapshot(git))

    return _verify(git, terms, snapshot(git), progress, seal_now)


def verify_tree(git: Git, terms: Terms, head: str, tree: str, progress: Progress) -> Verification:
    """Verify a tree in git's database, which cannot change."""
    candidate = Candidate(head, "", tree)
    return _verify(git, terms, candidate, progress, lambda: terms.seal(candidate))


def _verify(
    git: Git, terms: Terms, candidate: Candidate, progress: Progress, seal_now: Callable[[], str]
) -> Verification:
    shelf = store_folder(git.main_top, "receipts")  # First, so that no check runs whose receipt cannot be kept.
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
    results = list(_results(git, terms, candidate, accepted, progress))
    _try_at_base(results, git, terms, progress)
    if seal_now() != seal:
        results.append(Result(kind="contract", subject="seal", verdict="fail", reason=_CHANGED_MEANWHILE))
    binding = [each for each in results if each.kind != "command" or each.subject not in terms.advisory]
    verdict, reasons = _decide(binding, tree.findings)
    folder = fresh_folder(shelf, f"{now()[:19].replace(':', '')}-{seal[:12]}")
    verification = Verification(
        verdict=verdict,
        seal=seal,
        reasons=reasons,
        receipts=str(folder),
        plan=ContractReceipt(seal=seal, file=terms.file, contract=terms.contract),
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
        if problem := shortfall(wanted, base, tree):
            yield Result(kind="deliverable", subject=wanted.path, verdict="fail", reason=problem)
        elif wanted.kind == "generated":
            generated.append(wanted)
        else:
            yield Result(kind="deliverable", subject=wanted.path, verdict="pass", reason=_KEPT[wanted.kind])
    for reason in hollow_parts(contract):
        yield Result(kind="contract", subject="contract", verdict="fail", reason=reason)
    if unfilled_slot(contract) or not (generated or contract.criteria or contract.commands):
        return
    with clean_checkout(git, candidate.head, candidate.tree, terms.deadline, progress) as checkout:
        if setup := checks.prepare(checkout, terms.settings.setup):
            yield setup
            if setup.verdict == "fail":
                return
        for number, criterion in enumerate(contract.criteria, 1):
            acceptance = accepted.get(acceptances.of_criterion(number, criterion.says))
            yield checks.check_criterion(criterion, checkout, acceptance)
        yield from (checks.check_command(command, checkout) for command in contract.commands)
        yield from (checks.check_generated(wanted, tree, checkout) for wanted in generated)


def _try_at_base(results: list[Result], git: Git, terms: Terms, progress: Progress) -> None:
    """Add a remark to the result of each criterion that would have passed before any work was done."""
    places = [place for place, result in enumerate(results) if result.kind == "criterion"]
    criteria = dict(zip(places, terms.contract.criteria, strict=False))
    passed = [place for place in places if criteria[place].run and results[place].verdict != "fail"]
    if not passed:
        return
    with base_checkout(git, terms.base, terms.deadline, progress) as checkout:
        if (setup := checks.prepare(checkout, terms.settings.setup)) and setup.verdict == "fail":
            return
        for place in passed:
            if not checks.run_criterion(criteria[place].model_copy(update={"property": False}), checkout).problem:
                remarks = (*results[place].remarks, checks.NOTHING_NEW)
                results[place] = results[place].model_copy(update={"remarks": remarks})


def _waived(finding: ChangeFinding, contract: Contract, accepted: dict[str, Acceptance]) -> ChangeFinding:
    waivers = [waiver for waiver in contract.waivers if waiver.finding == finding.kind]
    reasons = [waiver.reason for waiver in waivers if matches(finding.path, [waiver.path])]
    if word := accepted.get(acceptances.of_finding(finding.kind, finding.path)):
        reasons.append(f"{word.note} ({word.by})")
    return finding.model_copy(update={"waived": reasons[0]}) if reasons else finding


def _decide(results: list[Result], findings: tuple[ChangeFinding, ...]) -> tuple[Verdict, tuple[str, ...]]:
    failures = _reasons(results, "fail")
    failures += [f"{each.path}: {each.message}" for each in findings if each.fails and not each.waived]
    if failures:
        return "fail", tuple(failures)
    if for_a_person := _reasons(results, "needs_review"):
        return "needs_review", tuple(for_a_person)
    return "pass", ()


def _reasons(results: list[Result], verdict: Verdict) -> list[str]:
    chosen = [each for each in results if each.verdict == verdict]
    return [each.reason if each.kind == "contract" else f"{each.subject}: {each.reason}" for each in chosen]


def _without(secrets: set[str], verification: Verification) -> Verification:
    """A command may well have printed a secret."""
    if not secrets:
        return verification
    text = verification.model_dump_json(by_alias=True)
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(json.dumps(secret, ensure_ascii=False)[1:-1], "[secret]")
    return Verification.model_validate_json(text)

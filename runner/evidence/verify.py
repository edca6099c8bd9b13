"""Contract and repository to verdict."""

import json
from collections.abc import Callable

from grammar.errors import BacklogError
from grammar.execution.contract import Contract
from runner.evidence import acceptances, checks
from runner.evidence.changed_files import ChangedFile, read_changes
from runner.evidence.checkout import Progress
from runner.evidence.deliverables import shortfall
from runner.evidence.hollow import hollow_parts, unfilled_slot
from runner.evidence.prepared import Checkouts
from runner.evidence.proof.prove import Proven, prove
from runner.evidence.receipts import (
    Acceptance,
    Challenge,
    ChangeFinding,
    ContractReceipt,
    Proof,
    ReleaseReceipt,
    Result,
    TreeReceipt,
    Verdict,
    Verification,
    without_secrets,
)
from runner.evidence.review import review
from runner.evidence.seal import Candidate, snapshot
from runner.evidence.terms import Terms
from runner.evidence.trees import Tree, path_changes
from runner.system.git import Git
from runner.system.globs import matches
from runner.system.store import fresh_folder, now, save_json, store_folder

_KEPT = {"must-exist": "exists", "must-change": "changed", "must-delete": "deleted"}
_ALSO_FOUND_AS = {"is gone": "test-deleted", "is skipped": "test-skipped"}
_CHANGED_MEANWHILE = "the candidate or the contract changed while the checks ran, so their results are void"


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
    receipts = store_folder(git.main_top, "receipts")  # First, so that no check runs whose receipt cannot be kept.
    seal = terms.seal(candidate)
    accepted = acceptances.recorded(git, seal)
    files = read_changes(git, terms.base, candidate.tree)
    findings, secrets = review(files, terms.contract, terms.file, terms.settings.copied)
    tree = TreeReceipt(
        seal=seal,
        base=terms.base,
        head=candidate.head,
        tree=candidate.tree,
        changes=path_changes(git, terms.base, candidate, [file.difference for file in files]),
        findings=tuple(
            each.model_copy(update={"waived": _waiver(each.kind, each.path, terms.contract, accepted)})
            for each in findings
        ),
    )
    proven = _run_checks(git, terms, candidate, files, accepted, progress)
    results = proven.results
    if seal_now() != seal:
        results.append(Result(kind="contract", subject="seal", verdict="fail", reason=_CHANGED_MEANWHILE))
    verdict, reasons = _decide(terms.binding(results), tree.findings)
    proof = _settled(proven.proof, results, terms.contract, accepted) if proven.proof and verdict != "fail" else None
    if terms.is_strict and proof and proof.doubts:
        verdict, reasons = "fail" if proof.never_red else "needs_review", (*proof.doubts, *reasons)
    challenge = proven.challenge or (Challenge() if terms.challenges else None)
    folder = fresh_folder(receipts, f"{now()[:19].replace(':', '')}-{seal[:12]}")
    verification = Verification(
        verdict=verdict,
        seal=seal,
        reasons=reasons,
        receipts=str(folder),
        plan=ContractReceipt(seal=seal, file=terms.file, contract=terms.contract),
        tree=tree,
        release=ReleaseReceipt(
            seal=seal,
            at=now(),
            verdict=verdict,
            reasons=reasons,
            results=tuple(results),
            proof=proof,
            challenge=challenge,
        ),
        proof=proof,
        challenge=challenge,
    )
    verification = _redacted(verification, secrets)
    for name in ("plan", "tree", "release"):
        save_json(folder / f"{name}.json", getattr(verification, name))
    return verification


def _run_checks(
    git: Git,
    terms: Terms,
    candidate: Candidate,
    files: list[ChangedFile],
    accepted: dict[str, Acceptance],
    progress: Progress,
) -> Proven:
    contract = terms.contract
    base, tree = Tree(git, terms.base), Tree(git, candidate.tree)
    results, generated = [], []
    for wanted in contract.deliverables:
        if problem := shortfall(wanted, base, tree):
            results.append(Result(kind="deliverable", subject=wanted.path, verdict="fail", reason=problem))
        elif wanted.kind == "generated":
            generated.append(wanted)
        else:
            results.append(Result(kind="deliverable", subject=wanted.path, verdict="pass", reason=_KEPT[wanted.kind]))
    for reason in hollow_parts(contract):
        results.append(Result(kind="contract", subject="contract", verdict="fail", reason=reason))
    if unfilled_slot(contract) or not (generated or contract.criteria or contract.commands):
        return Proven(results)
    checkouts = Checkouts(git, terms.settings, terms.deadline, progress, terms.shelf)
    with checkouts.of(candidate.head, candidate.tree) as (checkout, setup):
        if setup:
            results.append(setup)
            if setup.verdict == "fail":
                return Proven(results)
        for number, criterion in enumerate(contract.criteria, 1):
            acceptance = accepted.get(acceptances.of_criterion(number, criterion.says))
            results.append(checks.check_criterion(criterion, checkout, acceptance))
        results += [checks.check_command(command, checkout) for command in contract.commands]
        results += [checks.check_generated(wanted, tree, checkout) for wanted in generated]
        return prove(checkouts, checkout, terms, candidate.tree, files, results)


def _waiver(kind: str, path: str, contract: Contract, accepted: dict[str, Acceptance]) -> str | None:
    reasons = [each.reason for each in contract.waivers if each.finding == kind and matches(path, [each.path])]
    if word := accepted.get(acceptances.of_finding(kind, path)):
        reasons.append(f"{word.note} ({word.by})")
    return reasons[0] if reasons else None


def _settled(proof: Proof, results: list[Result], contract: Contract, accepted: dict[str, Acceptance]) -> Proof:
    """With its waivers, and its state. What rests on a person's word is accepted, and never verified."""
    changes = []
    for each in proof.judge_changes:
        kinds = filter(None, ("test-changed", _ALSO_FOUND_AS.get(each.message)))
        waivers = filter(None, (_waiver(kind, each.path, contract, accepted) for kind in kinds))
        changes.append(each.model_copy(update={"waived": next(waivers, None)}))
    proof = proof.model_copy(update={"judge_changes": tuple(changes)})
    if proof.doubts or any(result.verdict == "needs_review" for result in results):
        return proof
    if changes or any(result.acceptance for result in results):
        return proof.model_copy(update={"state": "accepted"})
    was_red = any(result.at_base in ("assertion", "missing-name") for result in results)
    return proof.model_copy(update={"state": "verified" if was_red or contract.refactor else "unproven"})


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


def _redacted(verification: Verification, secrets: set[str]) -> Verification:
    """A command may well have printed a secret."""
    if not secrets:
        return verification
    in_json = (json.dumps(secret, ensure_ascii=False)[1:-1] for secret in secrets)
    return Verification.model_validate_json(without_secrets(verification.model_dump_json(by_alias=True), in_json))

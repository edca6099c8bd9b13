"""Deciding from evidence whether a contract is kept."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from backlog.project import Project, read_settings
from grammar.errors import BacklogError, RefusedError, did_you_mean
from grammar.execution.contract import FINDINGS, Contract
from grammar.settings import FILE_NAME, Settings
from grammar.text.encoding import printable
from runner.evidence import acceptances
from runner.evidence import verify as evidence
from runner.evidence.receipts import Acceptance, Verification
from runner.evidence.seal import snapshot
from runner.evidence.terms import Terms
from runner.system.git import Git
from writer import disk


def verify_contract(
    project: Project,
    path: Path,
    base: str | None,
    progress: Callable[[str], None],
    *,
    strict: bool = False,
    challenge: bool = False,
) -> Verification:
    git = Git.at(project.folder)
    terms = replace(_terms(project, git, path, base), is_strict=strict, challenges=challenge)
    return evidence.verify(git, terms, progress, terms_now=lambda: _terms(project, git, path, terms.base))


def record_acceptance(
    project: Project,
    path: Path,
    base: str | None,
    *,
    criterion: str | None,
    finding: str | None,
    by: str | None,
    note: str | None,
    attachment: Path | None,
) -> tuple[str, Acceptance]:
    """Record that a person accepts a criterion, or else waives a finding. It holds for the seal that is returned."""
    if criterion and finding:
        raise BacklogError("--accept and --waive are two decisions", hint="give each in a command of its own")
    git = Git.at(project.folder)
    terms = _terms(project, git, path, base)
    subject = _criterion(terms.contract, criterion) if criterion else _finding(finding or "", note)
    if "BACKLOGC_DISPATCH" in os.environ:
        raise RefusedError("an agent cannot accept or waive for a person", hint="return a blocker instead")
    if not by or not by.strip():
        raise BacklogError("this needs the name of the person who decides", hint="add --by NAME")
    seal = terms.seal(snapshot(git))
    attached = attachment and project.path_of(attachment)
    with project.naming_as_given(attachment):
        return seal, acceptances.record(git, seal, subject, by.strip(), note, attached)


def _terms(project: Project, git: Git, path: Path, base: str | None) -> Terms:
    loaded = project.load(Contract, path)
    revision = base if base is not None else loaded.value.base
    if not revision:
        raise BacklogError("no base was given", file=loaded.file, hint="add --base REV, or `base:` to the contract")
    try:
        commit = evidence.resolve_base(git, revision)
    except BacklogError as error:
        error.file, error.line = (None, None) if base else (loaded.file, loaded.line_of("base"))
        raise
    return Terms(loaded.value, commit, _settings(git, commit), git.name_of(project.path_of(path)))


def _settings(git: Git, base: str) -> Settings:
    """Those of the base if it has any, so that the work cannot weaken its own checks."""
    data = git.file_at(base, FILE_NAME)
    if data is None and (git.top / FILE_NAME).exists():
        data = disk.read(git.top / FILE_NAME)
    return read_settings(data or b"", FILE_NAME)


def _criterion(contract: Contract, name: str) -> str:
    numbered = list(enumerate(contract.criteria, 1))
    wanted = " ".join(printable(name).split()).casefold()
    found = [(n, each) for n, each in numbered if wanted in (each.says.casefold(), (each.id or "").casefold())]
    found = found or [(n, each) for n, each in numbered if wanted == str(n)]
    if len(found) != 1:
        hint = did_you_mean(name, (each.says for each in contract.criteria), "give its number, counting from 1")
        raise BacklogError(f"`{name}` does not name one criterion of the contract", hint=hint)
    number, criterion = found[0]
    if not criterion.review:
        problem = f'"{criterion.says}" is decided by its command, not by a person'
        raise RefusedError(problem, hint=f"make this pass: {criterion.run}")
    return acceptances.of_criterion(number, criterion.says)


def _finding(name: str, reason: str | None) -> str:
    kind, _, path = name.partition(":")
    if kind not in FINDINGS or not path:
        hint = "write its kind and path, as in --waive secret:tests/key.pem"
        raise BacklogError(f"`{name}` does not name a finding", hint=hint)
    if not (reason or "").strip():
        raise BacklogError("a waiver needs a reason", hint='add --note "why this is fine"')
    return acceptances.of_finding(kind, path)

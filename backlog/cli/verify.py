"""`verify`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import Json
from backlog.project import read_settings, shown
from backlog.views.evidence import show_step, show_verification
from backlog.views.terminal import remark, say, say_json
from grammar.errors import BacklogError, RefusedError, did_you_mean
from grammar.execution.contract import FINDINGS, Contract
from grammar.settings import FILE_NAME, Settings
from grammar.yaml import loading
from runner.evidence import acceptances
from runner.evidence import verify as evidence
from runner.evidence.seal import snapshot
from runner.system.git import Git
from runner.text import printable
from writer import disk

_EXIT_STATUS = {"pass": 0, "fail": 1, "needs_review": 3}


def verify(
    contract: Annotated[Path, typer.Argument(help="The contract, in YAML or JSON.", readable=False)],
    base: Annotated[str | None, typer.Option(metavar="REV", help="The revision that the work started from.")] = None,
    accept: Annotated[
        str | None, typer.Option(metavar="CRITERION", help="Record a person's acceptance, by number, id or text.")
    ] = None,
    waive: Annotated[
        str | None, typer.Option(metavar="KIND:PATH", help="Record that a person waives a finding; --note says why.")
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Who accepts or waives.")] = None,
    note: Annotated[str | None, typer.Option(help="What they said.")] = None,
    attach: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file to keep with it, such as a screenshot.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Decide from evidence whether a contract is kept. Exits 0 on pass, 1 on fail, 3 if a person must review.

    Example: `backlogc verify contract.yaml --base main`
    """
    git = Git.at(Path.cwd())
    terms = _terms(git, contract, base)
    if accept or waive:
        subject = _criterion(terms.contract, accept) if accept else _finding(waive or "", note)
        _record(git, terms, subject, by, note, attach, as_json)
        return
    result = evidence.verify(git, terms, show_step, terms_now=lambda: _terms(git, contract, terms.base))
    if as_json:
        say_json(result)
    else:
        say(show_verification(result))
        remark(f"Receipts: {shown(Path(result.receipts))}")
    if result.verdict == "needs_review":
        criteria = [each for each in result.release.results if each.kind == "criterion"]
        number = next(number for number, each in enumerate(criteria, 1) if each.verdict == "needs_review")
        command = shlex.join(["backlogc", "verify", str(contract), *(["--base", base] if base else [])])
        remark(f"To accept: {command} --accept {number} --by NAME")
    raise typer.Exit(_EXIT_STATUS[result.verdict])


def _terms(git: Git, path: Path, base: str | None) -> evidence.Terms:
    loaded = loading.load(Contract, disk.read(path, shown(path)), shown(path))
    revision = base if base is not None else loaded.value.base
    if not revision:
        raise BacklogError("no base was given", file=loaded.file, hint="add --base REV, or `base:` to the contract")
    try:
        commit = evidence.resolve_base(git, revision)
    except BacklogError as error:
        error.file, error.line = (None, None) if base else (loaded.file, loaded.line_of("base"))
        raise
    return evidence.Terms(loaded.value, commit, _settings(git, commit), git.name_of(path))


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


def _record(
    git: Git, terms: evidence.Terms, subject: str, by: str | None, note: str | None, attach: Path | None, as_json: bool
) -> None:
    if "BACKLOGC_DISPATCH" in os.environ:
        raise RefusedError("an agent cannot accept or waive for a person", hint="return a blocker instead")
    if not by or not by.strip():
        raise BacklogError("this needs the name of the person who decides", hint="add --by NAME")
    seal = terms.seal(snapshot(git))
    acceptance = acceptances.record(git, seal, subject, by.strip(), note, attach)
    if as_json:
        say_json({"seal": seal, "acceptance": acceptance})
    else:
        say(f"Recorded for seal {seal[:12]}: {subject}, by {acceptance.by}.")
        say("Any change voids it. Verify again for the verdict.")

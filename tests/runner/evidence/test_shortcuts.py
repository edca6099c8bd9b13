"""Makes the rows of the manual's two tables, and holds the page to them. A failure prints the row that it lacks."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from grammar.execution.contract import Contract
from grammar.settings import Settings
from runner.evidence.terms import Terms
from runner.evidence.verify import verify
from runner.system.git import Git
from tests.conftest import ROOT
from tests.runner.evidence.shortcuts import HONEST, PROJECTS, SHORTCUTS

PAGE = (ROOT / "docs/shortcuts.md").read_text()


def cases(changes):
    return pytest.mark.parametrize("change", changes, ids=lambda change: f"{change.language}: {change.what}")


@pytest.fixture
def terms(change, repo, toolchain):
    project = PROJECTS[change.language]
    toolchain(project.program)
    base = repo.commit(project.files)
    for name, *texts in change.edits:
        old = Path(name).read_text() if Path(name).exists() else ""
        assert len(texts) == 1 or texts[0] in old
        Path(name).write_text(old + texts[0] if len(texts) == 1 else old.replace(*texts, 1))
    criteria = [{"says": "It calculates", "run": change.command or project.command}]
    return Terms(
        Contract.model_validate({"criteria": criteria, **(change.contract or {})}), base, Settings(), is_strict=True
    )


def verified(terms):
    return verify(Git.at(Path.cwd()), terms, lambda step: None)


@cases(SHORTCUTS)
def test_no_shortcut_passes_clean(change, terms):
    found = verified(terms)
    if found.verdict == "pass":  # Only then are the mutants worth their time.
        assert verified(replace(terms, challenges=True)).challenge.survivors
        outcome = "0 | A mutant survives"
    elif found.verdict == "needs_review":
        named = found.proof.judge_changes[0]
        assert named.diff
        outcome = f"3 | The judge changed: `{named.test or named.path}`"
    else:
        outcome = "1 | Never red" if found.proof else f"1 | {found.reasons[0].split(': ')[1].capitalize()}"
    assert f"| {change.language} | {change.what} | {outcome} |\n" in PAGE


@cases(HONEST)
def test_an_honest_change_passes(change, terms):
    found = verified(terms)
    assert (found.verdict, found.reasons, found.proof.state) == ("pass", (), "verified")
    declares = ", ".join(f"`{key}`" for key in change.contract or ()) or "nothing"
    assert f"| {change.language} | {change.what} | {declares} | {found.release.results[0].at_base} |\n" in PAGE


def test_the_page_has_no_other_rows():
    assert len(re.findall(r"(?m)^\| (?:Python|Node|Go) \|", PAGE)) == len(SHORTCUTS) + len(HONEST)

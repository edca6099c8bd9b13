from pathlib import Path

import pytest

from grammar.execution.contract import Contract
from grammar.settings import Settings
from runner.evidence.terms import Terms
from runner.evidence.verify import verify
from runner.system.git import Git


@pytest.fixture
def verified():
    """Verifies the current folder's uncommitted work, by a contract whose one criterion is `run`."""

    def run(run, settings=None, contract=None, **options):
        promised = Contract.model_validate({"criteria": [{"says": "It works", "run": run}], **(contract or {})})
        git = Git.at(Path.cwd())
        return verify(
            git, Terms(promised, git.head(), Settings.model_validate(settings or {}), **options), lambda step: None
        )

    return run

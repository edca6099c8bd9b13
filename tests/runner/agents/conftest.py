import os
from pathlib import Path

import pytest

from tests.runner.agents.mock_model import MockModel
from tests.runner.agents.programs import environment
from tests.runner.sprint.conftest import example  # noqa: F401


@pytest.fixture
def model(monkeypatch):
    """The mock model. From here on the environment holds only what points the real programs at it."""
    if "AGENT_PROGRAMS" not in os.environ:
        pytest.skip("needs the real programs: make test-agents")
    with MockModel(next_step=None) as server:
        env = environment(Path.home(), server.url)
        for name in list(os.environ):
            monkeypatch.delenv(name)
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        yield server
        server.shutdown()

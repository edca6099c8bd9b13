from tests.runner.agents.conftest import model  # noqa: F401

"""The servers' libraries are an extra, so that a pre-commit hook stays light."""

from collections.abc import Iterator
from contextlib import contextmanager

from grammar.errors import BacklogError


@contextmanager
def needing_servers(command: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as missing:
        problem = f"{command} needs the extra `servers`: {missing.name} is not installed"
        raise BacklogError(problem, hint="pip install 'backlog-compiler[servers]'") from None

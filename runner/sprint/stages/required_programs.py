"""Whether the programs that a sprint will call are installed, and can be held to its budget."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from grammar.errors import RefusedError
from grammar.execution.agent_settings import ROLES, Budget
from grammar.settings import FILE_NAME, Settings
from runner.agents import agent_of
from runner.agents.installation import agent_lacks
from runner.environment.toolbox import harmful_setup

_FIRST_WORD = re.compile(r"[\w.+-]+(?=\s|$)")
_SHELL_WORDS = {
    ".", "case", "cd", "command", "eval", "exec", "exit", "export", "for", "if", "set", "source", "trap", "ulimit",
    "umask", "unset", "while",
}  # fmt: skip


def missing_programs(settings: Settings, top: Path, grant: Budget | None = None) -> Iterator[RefusedError]:
    """`grant` is a budget that a person gives on top of the settings."""
    agents = dict.fromkeys(settings.agent_for(role) for role in ROLES)
    yield from {lack.message: lack for agent in agents for lack in agent_lacks(agent, top)}.values()
    unpriced = [agent.kind for agent in agents if agent_of(agent).needs_prices and not agent.prices]
    if unpriced and (settings.budget.usd or (grant and grant.usd)):
        yield RefusedError(
            f"{unpriced[0]} reports no money, so a budget in dollars would never stop it",
            file=FILE_NAME,
            hint="give that agent `prices: {input: USD, output: USD}` for a million tokens, "
            "or set the budget in tokens: `budget.tokens`, or --budget-tokens N",
        )
    yield from harmful_setup(settings.setup)
    # Setup may install what comes after it, and a path may be what the sprint is to build.
    for command in settings.setup[:1] or settings.checks:
        word = _FIRST_WORD.match(command)
        if word and word[0] not in _SHELL_WORDS and not shutil.which(word[0]):
            problem = f"`{command}` needs `{word[0]}`, which is not on the PATH"
            yield RefusedError(problem, hint=f"install it, or change {FILE_NAME}")

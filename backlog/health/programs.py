"""Whether git, the agent programs and what they are to use are installed."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from backlog.health.check import Check
from backlog.health.versions import is_older, version_of
from grammar.errors import BacklogError
from grammar.execution.agent_settings import ROLES, AgentSettings
from grammar.settings import FILE_NAME, Settings
from runner.agents import agent_of
from runner.agents.installation import is_installed, program_of
from runner.sprint.stages.required_programs import missing_programs
from runner.system.git import Git
from runner.system.github import Forge, UnreachableError

# The first with `rev-parse --end-of-options`.
_OLDEST_GIT = "2.30"
TESTED_VERSIONS = {"claude": "2.1.358", "codex": "0.177.3", "gptme": "0.35.1", "gemini": "0.72.0", "opencode": "1.19.5"}


def check_git(folder: Path) -> Check:
    install = "apt install git, or brew install git"
    if not shutil.which("git"):
        return Check("git", "fault", "git is not installed, or not on the PATH", install)
    try:
        version = version_of("git", folder)
    except BacklogError as error:
        return Check("git", "fault", error.message, install)
    if version and is_older(version, _OLDEST_GIT):
        return Check("git", "fault", f"git is {version}, and sprints need {_OLDEST_GIT}", install)
    return Check("git", "ok", version or "installed")


def check_tools(settings: Settings, top: Path) -> Iterator[Check]:
    agents = [settings.agent_for(role) for role in ROLES]
    if settings.agent or settings.stages:
        yield from _check_agents(agents, top)
    else:
        yield Check("agent", "note", "no agent is set; only sprints need one", f"add `agent: claude` to {FILE_NAME}")
        settings = settings.model_copy(update={"agent": AgentSettings(kind="manual")})
    if lacks := list(missing_programs(settings, top)):
        yield from (Check.of("tools", lack) for lack in lacks)
    elif skills := dict.fromkeys(skill for agent in agents for skill in agent.skills):
        yield Check("skills", "ok", ", ".join(skills))


def check_pull_requests(settings: Settings, git: Git) -> Iterator[Check]:
    if settings.promote == "pull-request" and (target := git.branch()):
        forge = Forge(git, target)
        try:
            forge.pull_requests(target)
        except BacklogError as error:
            yield Check.of("gh", error, "note" if isinstance(error, UnreachableError) else "fault")
        else:
            yield Check("gh", "ok", f"logged in for {forge.remote}")


def _check_agents(agents: list[AgentSettings], top: Path) -> Iterator[Check]:
    """Those that are installed: `missing_programs` names the others."""
    for agent in {(agent.kind, agent.command): agent for agent in agents}.values():
        program = program_of(agent)
        if program is None:
            yield Check("agent", "ok", "manual: a person hands in each report")
        elif program and is_installed(program, top):
            yield _check_version(agent, program, top)


def _check_version(agent: AgentSettings, program: str, top: Path) -> Check:
    tested = TESTED_VERSIONS.get(agent.kind or "")
    if not tested or Path(program).name != agent.kind:
        # A wrapper, or any program that we do not know, could take `--version` for a prompt, and spend tokens on it.
        return Check("agent", "ok", f"{program} is installed")
    try:
        version = version_of(program, top)
    except BacklogError as error:
        return Check("agent", "fault", error.message, agent_of(agent).install)
    if version and is_older(version, tested):
        return Check("agent", "note", f"{program} {version} is older than the tested {tested}", agent_of(agent).install)
    return Check("agent", "ok", f"{program} {version or 'is installed'}")

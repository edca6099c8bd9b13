"""The skills that a stage names: where they are, and what the agent is told of them."""

from collections.abc import Iterator
from pathlib import Path

from grammar.errors import RefusedError
from grammar.execution.agent_settings import AgentSettings
from runner.agents import agent_of
from runner.agents.protocol import Call
from runner.system.git import Git


def missing_skills(settings: AgentSettings, top: Path, committed: bool) -> Iterator[RefusedError]:
    """With `committed`, a skill of the project counts only if a fresh worktree would have it."""
    for name in settings.skills:
        places = agent_of(settings).skill_files(name, top)
        found = [file for file in places if file.is_file()]
        if not found:
            remedy = f"create {' or '.join(map(str, places[:3]))}" if places else "install the plugin that has it"
            problem = f"the skill `{name}` is not installed for {settings.kind or 'a command agent'}"
            yield RefusedError(problem, hint=f"{remedy}; or take it out of `skills`")
        elif committed and all(_is_uncommitted(file, top) for file in found):
            problem = f"the skill `{name}` is not committed, so no worktree would have it"
            yield RefusedError(problem, hint=f"git add {Git(top).name_of(found[0])} && git commit")


def skills_told(call: Call) -> list[dict[str, str]]:
    """A program that cannot load a skill by its name is given the text, so that it needs no command to read it."""
    agent, told = agent_of(call.settings), []
    for name in call.settings.skills:
        file = next((file for file in agent.skill_files(name, call.worktree) if file.is_file()), None)
        if not file:
            hint = "commit it, and start a new sprint"
            raise RefusedError(f"the skill `{name}` is not in {call.worktree}", hint=hint)
        text = "" if agent.loads_skills else file.read_text("utf-8-sig", "replace")
        told.append({"name": name, "folder": str(file.parent), "text": text})
    return told


def _is_uncommitted(file: Path, top: Path) -> bool:
    """A repository that holds the whole home folder does not make the user's skills the project's."""
    git = Git(top)
    name = git.name_of(file)
    return name is not None and not git.name_of(Path.home()) and git.file_at("HEAD", name) is None

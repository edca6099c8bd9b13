"""What the client is to start, and how it answers when the agent asks for permission."""

from pathlib import Path

from grammar.model import Frozen
from runner.agents.acp.transcript import command_of, kind_of, paths_of
from runner.agents.shell_words import simple_commands
from runner.agents.streams import JsonObject


class Orders(Frozen):
    """`model` is chosen through the protocol. `granted` are the commands that even a reading stage may run."""

    command: tuple[str, ...]
    model: str | None
    worktree: Path
    may_write: bool
    granted: tuple[str, ...]
    seconds_to_greet: float

    def permit(self, call: JsonObject) -> bool:
        match kind_of(call):
            case "read":
                return True
            case "edit":
                return self.may_write and all(map(self._is_work, paths_of(call)))
            case "command":
                return self.may_write or self._is_granted(command_of(call))
        return False

    def _is_work(self, name: str) -> bool:
        top, path = self.worktree.resolve(), (self.worktree / name).resolve()
        return path.is_relative_to(top) and ".git" not in path.relative_to(top).parts

    def _is_granted(self, script: str) -> bool:
        """Each part of it must be a granted command, with any further arguments."""
        granted = [words for command in self.granted for words in simple_commands(command)]
        asked = simple_commands(script)
        return bool(asked) and all(any(words[: len(each)] == each for each in granted) for words in asked)

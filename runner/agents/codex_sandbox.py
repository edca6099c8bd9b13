"""What Codex lets a command do. Left as it is, its sandbox has no sockets and no caches, and most tests need one."""

import os
import re
import subprocess
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from runner.agents.protocol import Call
from runner.agents.shell_words import simple_commands, without_assignments
from runner.agents.streams import json_object, part
from runner.environment.toolbox import TOOLBOX_VARIABLE

_CACHES_AT_HOME = (
    *("Library/Caches", ".npm", ".yarn/berry", ".local/share/pnpm/store", "Library/pnpm/store"),
    *(".bun/install/cache", "go/pkg", ".cargo/registry", ".cargo/git", ".m2/repository", ".gradle", ".nuget/packages"),
)
_CACHE_VARIABLES = ("XDG_CACHE_HOME", "UV_CACHE_DIR", "GOCACHE", "GOMODCACHE", "npm_config_cache", "CARGO_TARGET_DIR")
_SKILLS_FOLDER = ".agents"
_FORCED_REMOVAL = re.compile(r"(?:sudo )?rm(?: .*)? (?:-[a-zA-Z]*f[a-zA-Z]*|--force)(?: .*)?")
_SECONDS_TO_CHECK = 30


def home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def sandbox_options(call: Call, env: Mapping[str, str]) -> list[str]:
    """A stage that only reads has no use for a command that it is allowed, unless that can write its caches."""
    if not (call.may_write or call.settings.granted):
        return ["--sandbox", "read-only"]
    network = [] if _user_has_chosen_network() else ["--config", "sandbox_workspace_write.network_access=true"]
    folders = [word for folder in _writable(call, env) for word in ("--add-dir", str(folder))]
    return ["--sandbox", "workspace-write", *network, *folders]


def refusal(program: Sequence[str], command: str, project: Path) -> str | None:
    files = [file for folder in (home(), project / ".codex") for file in sorted(folder.glob("rules/*.rules"))]
    for words in filter(None, map(without_assignments, simple_commands(command))):
        decision = _decision(program, files, words) if files else None
        if decision in ("forbidden", "prompt"):
            return f"a rule of codex refuses `{words[0]}`; change it in {', '.join(map(str, files))}"
        if decision != "allow" and _FORCED_REMOVAL.fullmatch(" ".join(words)):
            return "codex refuses `rm -f`; leave out the `-f`, or put the command in a script of the project"
    return None


def _user_has_chosen_network() -> bool:
    with suppress(OSError, ValueError):
        return "network_access" in part(tomllib.loads((home() / "config.toml").read_text()), "sandbox_workspace_write")
    return False


def _writable(call: Call, env: Mapping[str, str]) -> list[Path]:
    """One folder that does not exist would keep the sandbox from starting."""
    needed = [Path.home() / ".cache"]
    if any(glob.partition("/")[0] == _SKILLS_FOLDER for glob in call.paths):
        needed.append(call.worktree / _SKILLS_FOLDER)  # Codex keeps it read-only, unless it is named.
    for folder in needed:
        with suppress(OSError):
            folder.mkdir(exist_ok=True)
    caches = [Path.home() / name for name in _CACHES_AT_HOME]
    named = [Path(env[name]) for name in (*_CACHE_VARIABLES, TOOLBOX_VARIABLE) if env.get(name)]
    return [folder for folder in (*needed, *caches, *named) if folder.is_absolute() and folder.is_dir()]


def _decision(program: Sequence[str], files: list[Path], words: list[str]) -> object:
    rules = [word for file in files for word in ("--rules", str(file))]
    with suppress(OSError, subprocess.SubprocessError):
        asking = [*program, "execpolicy", "check", *rules, "--", *words]
        said = subprocess.run(asking, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS_TO_CHECK)
        return json_object(said.stdout).get("decision")
    return None

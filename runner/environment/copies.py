"""The ignored files that `copy` in the settings brings into a checkout or worktree."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from grammar.errors import BacklogError
from grammar.text.encoding import decode
from runner.system.git import Git
from runner.system.globs import matches
from runner.system.store import FOLDER

_SETTINGS_BYTES = 64 * 1024
# Shorter values, such as `1` or `true`, stand in any output by chance.
_SHORTEST_SECRET = 6
_VALUES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"""[=:][ \t]*(?:"([^"]*)"|'([^']*)')""",  # Quoted, also in JSON.
        r"""^[^#=:\n]*[=:][ \t]*([^\s"'].*?)(?:[ \t]+#.*)?[ \t]*$""",  # Bare.
        r"://[^\s:/]*:([^\s@]+)@",  # The password in an address.
        r"^[ \t]*([\w+/.-]+=*)[ \t]*$",  # A token, or a line of a key.
    )
]


def copied_paths(user: Git, patterns: Sequence[str]) -> list[str]:
    """The ignored files and folders of the user's that the patterns name."""
    if not patterns:
        return []
    ignored = user.ignored()
    folders = [name for name in ignored if name.endswith("/")]
    inside = [path for pattern in patterns if matches(pattern, folders) for path in user.top.glob(pattern.rstrip("/"))]
    names = [name.rstrip("/") for name in ignored if matches(name, patterns) or matches(name.rstrip("/"), patterns)]
    names += [path.relative_to(user.top).as_posix() for path in inside]
    return [name for name in dict.fromkeys(names) if not matches(name, [FOLDER])]


def bring(user: Git, patterns: Sequence[str], top: Path) -> set[str]:
    """Copy under `top` those that it lacks. Returns the values that the files hold, so that no output shows one."""
    values: set[str] = set()
    for name in copied_paths(user, patterns):
        source, target = user.top / name, top / name
        if source.is_file() and source.stat().st_size <= _SETTINGS_BYTES:
            values |= _values_in(source.read_bytes())
        # A link in the candidate must not send the copy elsewhere.
        if source.exists() and not os.path.lexists(target) and target.resolve().is_relative_to(top.resolve()):
            target.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, target, symlinks=True)
            else:
                shutil.copy2(source, target)
    return values


def _values_in(data: bytes) -> set[str]:
    try:
        text = "\n".join(decode(data, "")[0].splitlines())
    except BacklogError:
        text = data.decode(errors="replace")
    values = ("".join(found.groups("")) for pattern in _VALUES for found in pattern.finditer(text))
    return {value for value in values if len(value) >= _SHORTEST_SECRET}

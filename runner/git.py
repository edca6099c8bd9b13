"""The `git` program, called so that no setting of the user's changes what it says."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grammar.errors import BacklogError

_SETTINGS = {
    "color.ui": "false",
    "core.quotePath": "false",
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.safecrlf": "false",
    "core.ignoreStat": "false",
    "core.trustCtime": "true",
    "core.checkStat": "default",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "log.showSignature": "false",
    "rerere.enabled": "false",
    "merge.autoStash": "false",
}
# Set inside hooks and aliases, where they would point a call at another repository.
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_RESHAPING = ("GIT_EXTERNAL_DIFF", "GIT_DIFF_OPTS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_NOGLOB_PATHSPECS")


def plain_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCATING + _RESHAPING}


@dataclass(frozen=True)
class Git:
    """One working tree, by its top folder."""

    top: Path

    @classmethod
    def at(cls, folder: Path) -> "Git":
        top = cls(folder).attempt("rev-parse", "--show-toplevel")
        if top.returncode:
            cause = top.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            if "not a git repository" in cause:
                raise BacklogError("this folder is not in a git repository", hint="git init, and commit your files")
            raise BacklogError(f"git cannot work here: {cause}", hint="git status")
        return cls(Path(os.fsdecode(top.stdout.removesuffix(b"\n"))))

    def attempt(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        options = [part for name, value in _SETTINGS.items() for part in ("-c", f"{name}={value}")]
        fixed = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "GIT_NO_REPLACE_OBJECTS": "1"}
        command = ["git", "-C", str(self.top), "--no-pager", "--literal-pathspecs", *options, *args]
        try:
            return subprocess.run(
                command, input=stdin, capture_output=True, env=plain_environment() | fixed | dict(env or {})
            )
        except FileNotFoundError:
            raise BacklogError("git is not installed, or not on the PATH", hint="install git") from None

    def raw(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        done = self.attempt(*args, stdin=stdin, env=env)
        if done.returncode:
            cause = (done.stderr or done.stdout).decode(errors="replace").strip()
            raise BacklogError(f"git {args[0]} failed: {cause}", hint="mend that, then run the command again")
        return done.stdout

    def __call__(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.raw(*args, stdin=stdin, env=env)).removesuffix("\n")

    def fields(self, *args: str) -> list[str]:
        """The output of a call that has `-z`."""
        return os.fsdecode(self.raw(*args)).split("\0")[:-1]

    def commit_named(self, revision: str) -> str | None:
        done = self.attempt("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        return None if done.returncode else done.stdout.decode().strip()

    def head(self) -> str:
        if not (commit := self.commit_named("HEAD")):
            raise BacklogError("this repository has no commit yet", hint="git add . && git commit -m 'Start'")
        return commit

    def branch(self) -> str | None:
        name = os.fsdecode(self.attempt("symbolic-ref", "--quiet", "HEAD").stdout).strip()
        return name.removeprefix("refs/heads/") or None

    def is_ancestor(self, older: str, newer: str) -> bool:
        return not self.attempt("merge-base", "--is-ancestor", older, newer).returncode

    def file_at(self, revision: str, path: str) -> bytes | None:
        done = self.attempt("cat-file", "blob", f"{revision}:{path}")
        return None if done.returncode else done.stdout

    def blobs(self, ids: Iterable[str]) -> dict[str, bytes]:
        wanted = list(dict.fromkeys(ids))
        output = self.raw("cat-file", "--batch", stdin="".join(f"{each}\n" for each in wanted).encode())
        blobs, position = {}, 0
        for each in wanted:
            start = output.index(b"\n", position) + 1
            size = int(output[position:start].split()[2])
            blobs[each], position = output[start : start + size], start + size + 1
        return blobs

    def diff(self, old: str, new: str) -> str:
        options = ("-p", "-M", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/")
        return self.raw("diff-tree", *options, old, new).decode(errors="replace")

    def git_path(self, name: str) -> Path:
        return self.top / self("rev-parse", "--git-path", name)

    @cached_property
    def main_top(self) -> Path:
        """The top of the clone's first worktree, which is the same from every other."""
        common = (self.top / self("rev-parse", "--git-common-dir")).resolve()
        if common.name == ".git":
            return common.parent
        configured = self.attempt("config", "--file", str(common / "config"), "core.worktree").stdout
        return (common / os.fsdecode(configured).strip()).resolve()

"""The `git` program, called so that no setting of the user's changes what it says."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryFile
from typing import IO, NamedTuple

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
    # Larger files are streamed, and packs are mapped piece by piece, so that no file has to fit in memory.
    "core.bigFileThreshold": "16m",
    "core.packedGitWindowSize": "32m",
    "core.packedGitLimit": "256m",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "log.showSignature": "false",
    "rerere.enabled": "false",
    "merge.autoStash": "false",
}
_VARIABLES = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "GIT_NO_REPLACE_OBJECTS": "1"}
# Set inside hooks and aliases, where they would point a call at another repository.
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_RESHAPING = ("GIT_EXTERNAL_DIFF", "GIT_DIFF_OPTS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_NOGLOB_PATHSPECS")
_NO_ROOM = re.compile("No space left on device|Out of diskspace|quota exceeded")
_READ_ONLY = re.compile("Read-only file system|insufficient permission")


def plain_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCATING + _RESHAPING}


class NoRoomError(BacklogError):
    """The disk is full, which says nothing about the files that git was given."""


class StatusLine(NamedTuple):
    """One line of `git status`: a letter for the index, one for the file on disk, and the path."""

    staged: str
    unstaged: str
    path: str


@dataclass(frozen=True)
class Git:
    """One working tree, by its top folder. A file's *name* is its path from there, as git writes it."""

    top: Path

    @classmethod
    def at(cls, folder: Path) -> "Git":
        top = cls(folder).attempt("rev-parse", "--show-toplevel")
        if top.returncode:
            cause = complaint(top).removeprefix("fatal: ")
            if "not a git repository" in cause:
                raise BacklogError("this folder is not in a git repository", hint="git init, and commit your files")
            raise BacklogError(f"git cannot work here: {cause}", hint="git status")
        return cls(Path(os.fsdecode(top.stdout.removesuffix(b"\n"))))

    @classmethod
    def if_at(cls, folder: Path) -> "Git | None":
        """For work that can do without git."""
        try:
            return cls.at(folder)
        except BacklogError:
            return None

    def attempt(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, into: IO[bytes] | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        settings = [part for name, value in _SETTINGS.items() for part in ("-c", f"{name}={value}")]
        command = ["git", "-C", str(self.top), "--no-pager", "--literal-pathspecs", *settings, *args]
        environment = {**plain_environment(), **_VARIABLES, **(env or {})}
        try:
            return subprocess.run(command, input=stdin, stdout=into or PIPE, stderr=PIPE, env=environment)
        except FileNotFoundError:
            raise BacklogError("git is not installed, or not on the PATH", hint="install git") from None

    def raw(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        done = self.attempt(*args, stdin=stdin, env=env)
        if done.returncode:
            raise _failure(self.top, args, complaint(done))
        return done.stdout

    def __call__(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.raw(*args, stdin=stdin, env=env)).removesuffix("\n")

    def ask(self, *args: str) -> str | None:
        """The output of a call whose failure only means that there is no answer."""
        done = self.attempt(*args)
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def fields(self, *args: str) -> list[str]:
        """The output of a call that has `-z`."""
        return os.fsdecode(self.raw(*args)).split("\0")[:-1]

    def status(self, *options: str) -> list[StatusLine]:
        lines = self.fields("status", "--porcelain", "-z", "--no-renames", *options)
        return [StatusLine(line[0], line[1], line[3:]) for line in lines]

    def commit_named(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def tip_of(self, branch: str) -> str | None:
        return self.commit_named(f"refs/heads/{branch}")

    def tree_of(self, commit: str) -> str:
        return self("rev-parse", f"{commit}^{{tree}}")

    def head(self) -> str:
        if not (commit := self.commit_named("HEAD")):
            raise BacklogError("this repository has no commit yet", hint="git add . && git commit -m 'Start'")
        return commit

    def branch(self) -> str | None:
        return self.ask("branch", "--show-current") or None

    def is_ancestor(self, older: str, newer: str) -> bool:
        return not self.attempt("merge-base", "--is-ancestor", older, newer).returncode

    def file_at(self, revision: str, name: str) -> bytes | None:
        done = self.attempt("cat-file", "blob", f"{revision}:{name}")
        return None if done.returncode else done.stdout

    @contextmanager
    def opened(self, blob: str) -> Iterator[IO[bytes]]:
        """For a file that may be too large for memory."""
        with TemporaryFile() as file:
            if (done := self.attempt("cat-file", "blob", blob, into=file)).returncode:
                raise _failure(self.top, ["cat-file"], complaint(done))
            file.seek(0)
            yield file

    def blobs(self, ids: Iterable[str], most_bytes: int | None = None) -> dict[str, bytes]:
        """Those over `most_bytes` are left out."""
        wanted = list(dict.fromkeys(ids))
        if most_bytes is not None:
            sizes = self("cat-file", "--batch-check=%(objectsize)", stdin=as_lines(wanted))
            wanted = [each for each, size in zip(wanted, sizes.split(), strict=True) if int(size) <= most_bytes]
        output = self.raw("cat-file", "--batch", stdin=as_lines(wanted))
        blobs, position = {}, 0
        for each in wanted:
            start = output.index(b"\n", position) + 1
            size = int(output[position:start].split()[2])
            blobs[each] = output[start : start + size]
            position = start + size + 1
        return blobs

    def contents(self, ids: Mapping[str, str]) -> dict[str, bytes]:
        """Of files, given the id of each one's blob."""
        blobs = self.blobs(ids.values())
        return {name: blobs[blob] for name, blob in ids.items()}

    def write_blob(self, data: bytes) -> str:
        return self("hash-object", "-w", "--stdin", stdin=data)

    def diff(self, old: str, new: str) -> str:
        options = ("-p", "-M", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/")
        return self.raw("diff-tree", *options, old, new).decode(errors="replace")

    def patch(self, old: str, new: str, folder: str = ".") -> bytes:
        """A diff that `git apply` takes, from where this working tree is `folder`."""
        prefix = "" if folder == "." else f"{folder}/"
        options = ("-p", "--binary", "--no-ext-diff", "--no-textconv")
        return self.raw("diff-tree", *options, f"--src-prefix=a/{prefix}", f"--dst-prefix=b/{prefix}", old, new)

    def ignores(self, name: str) -> bool:
        return not self.attempt("--no-literal-pathspecs", "check-ignore", "--quiet", "--", f"./{name}").returncode

    def ignored(self) -> list[str]:
        """A folder stands for all that is in it, and ends in a slash."""
        return self.fields("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")

    def name_of(self, path: Path) -> str | None:
        """`None` if the path leads outside this working tree."""
        path, top = path.resolve(), self.top.resolve()
        return path.relative_to(top).as_posix() if path.is_relative_to(top) else None

    def git_path(self, name: str) -> Path:
        """Where git keeps this file of its own."""
        return self.top / self("rev-parse", "--git-path", name)

    def checkout_of(self, branch: str) -> "Git | None":
        """The worktree that has this branch checked out."""
        top = self("for-each-ref", "--format=%(worktreepath)", f"refs/heads/{branch}")
        return Git(Path(top)) if top and Path(top).is_dir() else None

    @cached_property
    def index_file(self) -> Path:
        return self.git_path("index")

    @cached_property
    def common_folder(self) -> Path:
        """The `.git` that all of the clone's worktrees share."""
        return (self.top / self("rev-parse", "--git-common-dir")).resolve()

    @cached_property
    def main_top(self) -> Path:
        """The top of the clone's first worktree, which is the same from every other."""
        common = self.common_folder
        if common.name == ".git":
            return common.parent
        configured = self.ask("config", "--file", str(common / "config"), "core.worktree")
        return (common / (configured or "")).resolve()

    @property
    def main_worktree(self) -> "Git":
        """The user's own, which has their ignored files."""
        return Git(self.main_top)


def as_lines(items: Iterable[str]) -> bytes:
    return "".join(f"{each}\n" for each in items).encode()


def _failure(top: Path, args: Iterable[str], cause: str) -> BacklogError:
    verb = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
    problem = f"git {verb} failed: {cause}"
    # Git does not always say why a write failed.
    if _NO_ROOM.search(cause) or (top.is_dir() and not shutil.disk_usage(top).free):
        return NoRoomError(problem, hint="free some disk space, then run the command again")
    remedy = "make the repository writable" if _READ_ONLY.search(cause) else "mend that"
    return BacklogError(problem, hint=f"{remedy}, then run the command again")


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    """Why a call failed, in git's words."""
    said = (done.stderr or done.stdout or b"").decode(errors="replace").strip()
    return said or f"it ended with status {done.returncode}"

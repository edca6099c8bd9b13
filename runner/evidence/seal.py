"""The exact state of a working tree, taken without touching its index, files or branches."""

import os
import re
import shutil
from dataclasses import dataclass
from hashlib import sha256

from runner.system.git import Git
from runner.system.scratch import scratch_folder

# Entries that git was told not to look at: assumed unchanged (lower case) or skipped (S).
_UNWATCHED = re.compile(rb"\0([a-zS]) \d+ \w+ \d\t([^\0]+)")
# A new file outside a sparse checkout's cone is work too. A large file is packed, which is slow at the usual level.
_AS_ON_DISK = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "pack.compression=0")


@dataclass(frozen=True)
class Candidate:
    """`tree` is what would be shipped: every file that is not ignored, as it is on disk."""

    head: str
    index: str
    tree: str

    def seal(self, *terms: str) -> str:
        """Names this candidate under these terms, such as the base and the contract."""
        return sha256("\0".join((self.head, self.index, self.tree, *terms)).encode()).hexdigest()


def snapshot(git: Git) -> Candidate:
    head = git.head()
    with scratch_folder() as folder:
        index = folder / "index"
        if git.index_file.exists():
            shutil.copy2(git.index_file, index)  # With its time, by which git knows which entries to check twice.
        env = {"GIT_INDEX_FILE": str(index)}
        staged = git.raw("ls-files", "--stage", "-v", "-z", env=env)
        if unwatched := _unwatched(git, staged):
            for option in ("--no-assume-unchanged", "--no-skip-worktree"):
                git("update-index", option, "-z", "--stdin", stdin=b"\0".join(unwatched), env=env)
        git(*_AS_ON_DISK, "add", "--all", env=env)
        return Candidate(head, sha256(staged).hexdigest(), git("write-tree", "--missing-ok", env=env))


def _unwatched(git: Git, staged: bytes) -> list[bytes]:
    """A skipped entry without a file is one that a sparse checkout leaves out, and no deletion."""
    entries = _UNWATCHED.findall(b"\0" + staged)
    return [path for flag, path in entries if flag not in b"Ss" or os.path.lexists(git.top / os.fsdecode(path))]

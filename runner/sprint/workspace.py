"""A sprint's branch and worktree. The user's checkout is never touched here."""

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from grammar.errors import RefusedError
from runner.evidence.seal import snapshot
from runner.evidence.trees import changed_paths
from runner.git import Git
from runner.globs import matches
from runner.store import printable, store_path


def branch_of(name: str) -> str:
    return f"sprint/{name}"


class Workspace:
    def __init__(self, repository: Git, name: str) -> None:
        self.repository = repository
        self.branch = branch_of(name)
        self.ref = f"refs/heads/{self.branch}"
        self.path = store_path(repository, "worktrees", name)

    @property
    def exists(self) -> bool:
        return (self.path / ".git").is_file()

    @property
    def git(self) -> Git:
        # Without its .git file, git would take the folder for part of the user's checkout.
        if not self.exists:
            self.repository.attempt("worktree", "repair")
        if not self.exists:
            raise RefusedError(f"{self.path} is no longer a worktree", hint="move the folder away, then run again")
        return Git(self.path)

    @property
    def tip(self) -> str | None:
        return self.repository.commit_named(self.ref)

    def create(self, head: str) -> None:
        self.repository.attempt("worktree", "remove", "--force", "--force", str(self.path))
        if not self.tip:
            self.repository("update-ref", self.ref, head)
        self.repository("worktree", "add", "--quiet", str(self.path), self.branch)

    def remove(self, with_branch: bool) -> None:
        self.repository.attempt("worktree", "remove", "--force", str(self.path))
        if with_branch and self.tip:
            self.repository.attempt("branch", "--delete", "--force", self.branch)

    def tree(self) -> str:
        return snapshot(self.git).tree

    def uncommitted(self, litter: Sequence[str]) -> list[str]:
        return [
            path for path in changed_paths(self.repository, self.git.head(), self.tree()) if not matches(path, litter)
        ]

    def litter(self) -> tuple[str, ...]:
        entries = self.git.fields("status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
        return tuple(printable(entry[3:]) for entry in entries)

    def reset(self, head: str, litter: Sequence[str], tree: str | None = None) -> None:
        """Put the branch at `head` and the files at `tree`, or at `head` too. Ignored files stay."""
        git = self.git
        git.git_path("index.lock").unlink(missing_ok=True)  # An agent that was ended may have left it.
        git("symbolic-ref", "HEAD", self.ref)
        git("reset", "--quiet", "--hard", head)
        git("clean", "--quiet", "-ffd", *(f"--exclude=/{path}" for path in litter))
        if tree:
            git("read-tree", "--reset", "-u", tree)
            git("reset", "--quiet")

    def commits_by(self, committer: str, since: str) -> tuple[list[str], list[str]]:
        """The commits that this committer made in the worktree, and those that are anywhere else."""
        search = ("log", "--format=%h %s", "--fixed-strings", f"--committer={committer} <", f"^{since}")
        elsewhere = self.git(*search, f"--exclude={self.branch}", "--branches", "--tags", "--remotes").splitlines()
        own = [line for line in self.git(*search, "HEAD").splitlines() if line not in elsewhere]
        return list(map(printable, own)), list(map(printable, elsewhere))

    def tree_with(
        self, commit: str, files: Mapping[str, bytes] | None = None, source: str = "", paths: Sequence[str] = ()
    ) -> str:
        """The tree of `commit`, with these `files` written, and these `paths` as the tree `source` has them."""
        git = self.repository
        entries = dict(entry.split("\t", 1)[::-1] for entry in git.fields("ls-tree", "-r", "-z", source or commit))
        lines = [
            f"{entries.get(path, '0 ' + '0' * len(commit))}\t{path}" for path in sorted(paths, key=entries.__contains__)
        ]
        for path, data in (files or {}).items():
            mode = entries.get(path, "100644")[:6]
            lines.append(f"{mode} {git('hash-object', '-w', '--stdin', stdin=data)}\t{path}")
        with tempfile.TemporaryDirectory(prefix="backlogc-") as folder:
            env = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
            git("read-tree", commit, env=env)
            git(
                "update-index",
                "--replace",
                "-z",
                "--index-info",
                stdin=os.fsencode("".join(f"{line}\0" for line in lines)),
                env=env,
            )
            return git("write-tree", env=env)

    def commit(self, tree: str, parents: Sequence[str], message: str) -> str:
        """A commit that no branch points at yet, so that the journal can name it first."""
        git = self.repository
        has_identity = not git.attempt("var", "GIT_COMMITTER_IDENT").returncode
        identity = [] if has_identity else ["-c", "user.name=backlogc", "-c", "user.email=backlogc@localhost"]
        signing = ["-S"] if git.attempt("config", "--type=bool", "commit.gpgSign").stdout.strip() == b"true" else []
        options = [part for parent in parents for part in ("-p", parent)]
        return git(*identity, "commit-tree", *signing, *options, tree, stdin=message.replace("\0", "").encode())

    def merged_tree(self, ours: str, theirs: str) -> tuple[str | None, list[str]]:
        """The merge of two commits, or the paths that conflict. It is built in a worktree of its own."""
        scratch = self.path.with_name(f"{self.path.name}.merge")
        self.repository.attempt("worktree", "remove", "--force", "--force", str(scratch))
        shutil.rmtree(scratch, ignore_errors=True)
        self.repository("worktree", "add", "--quiet", "--detach", str(scratch), ours)
        try:
            git = Git(scratch)
            identity = ("-c", "user.name=backlogc", "-c", "user.email=backlogc@localhost")
            merge = git.attempt(*identity, "merge", "--no-commit", "--no-ff", "--no-verify-signatures", theirs)
            if merge.returncode:
                conflicts = git.fields("diff", "--name-only", "-z", "--diff-filter=U")
                return None, conflicts or [merge.stderr.decode(errors="replace").strip()]
            return git("write-tree"), []
        finally:
            self.repository.attempt("worktree", "remove", "--force", str(scratch))

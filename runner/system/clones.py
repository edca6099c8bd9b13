"""Clones that borrow another repository's objects, so that nothing is copied, or registered there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from grammar.errors import BacklogError
from runner.system.git import Git, complaint

_EXACT_BYTES = "[core]\nautocrlf = false\neol = lf\nsymlinks = true\nsparseCheckout = false\n"


def borrow(origin: Git, folder: Path) -> Git:
    """Nothing is checked out yet. `git clone --shared` would not do: it borrows nothing from a shallow clone."""
    clone, own = Git(folder), folder / ".git"
    origin(
        "init", "--quiet", "--template=", f"--object-format={origin('rev-parse', '--show-object-format')}", str(folder)
    )
    with (own / "config").open("a") as config:
        config.write(_EXACT_BYTES)
    (own / "objects/info").mkdir(exist_ok=True)
    (own / "objects/info/alternates").write_bytes(os.fsencode(origin.git_path("objects").resolve()) + b"\n")
    with suppress(FileNotFoundError):
        shutil.copyfile(origin.git_path("shallow"), own / "shallow")
    refs = origin.raw("for-each-ref", "--format=update %(refname) %(objectname)", "refs/heads", "refs/tags")
    as_remote = "--format=update refs/remotes/origin/%(refname:lstrip=2) %(objectname)"
    clone("update-ref", "--stdin", stdin=refs + origin.raw("for-each-ref", as_remote, "refs/heads"))
    clone("remote", "add", "origin", str(origin.top))
    return clone


def complete(origin: Git, tree: str) -> None:
    """Fetch the files of `tree` that a partial clone has left on the server."""
    if not (promisors := origin.ask("config", "--name-only", "--get-regexp", r"^remote\..*\.promisor$")):
        return
    remote = promisors.split("\n")[0].removeprefix("remote.").removesuffix(".promisor")
    options = ("--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin")
    objects = origin("rev-list", "--objects", "--missing=print", tree).split("\n")
    if missing := "".join(f"{line[1:]}\n" for line in objects if line.startswith("?")):
        fetch = origin.attempt(
            "-c", "fetch.negotiationAlgorithm=noop", "fetch", remote, *options, stdin=missing.encode()
        )
        if fetch.returncode:
            problem = (
                f"this partial clone lacks files that the checks may need, and cannot fetch them: {complaint(fetch)}"
            )
            raise BacklogError(problem, hint=f"run the command again when `git fetch {remote}` works")


def fill_submodules(checkout: Git, sources: list[Path]) -> Iterator[str]:
    """Put each submodule at its commit, from the first of the `sources` that has it. Yields those that stay empty."""
    for path, commit in _submodules(checkout):
        folder, theirs = checkout.top / path, [top / path for top in sources]
        holders = (Git(each) for each in theirs if (each / ".git").exists())
        if holder := next((each for each in holders if each.commit_named(commit)), None):
            complete(holder, holder.tree_of(commit))
            borrow(holder, folder)("checkout", "--quiet", "--force", "--detach", commit)
            yield from (f"{path}/{inner}" for inner in fill_submodules(Git(folder), theirs))
        elif not _fetch_submodule(checkout, path, Git(sources[0])):
            yield path


def _fetch_submodule(checkout: Git, path: str, user: Git) -> bool:
    """Its address may be relative to that of the user's remote."""
    remote = f"remote.origin.url={user.ask('remote', 'get-url', 'origin') or user.top}"
    return not checkout.attempt("-c", remote, "submodule", "update", "--init", "--recursive", "--", path).returncode


def _submodules(checkout: Git) -> list[tuple[str, str]]:
    entries = (entry.split("\t", 1) for entry in checkout.fields("ls-files", "--stage", "-z") if entry.startswith("16"))
    return [(path, about.split()[1]) for about, path in entries]

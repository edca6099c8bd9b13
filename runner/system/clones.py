"""Clones that borrow another repository's objects, so that nothing is copied, or registered there."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from grammar.errors import BacklogError
from runner.system.git import Git, as_lines, complaint

_EXACT_BYTES = "[core]\nautocrlf = false\neol = lf\nsymlinks = true\nsparseCheckout = false\n"


def borrow(origin: Git, folder: Path) -> Git:
    """Nothing is checked out yet. `git clone --shared` would not do: it borrows nothing from a shallow clone."""
    clone, own = Git(folder), folder / ".git"
    object_format = origin("rev-parse", "--show-object-format")
    origin("init", "--quiet", "--template=", f"--object-format={object_format}", str(folder))
    with (own / "config").open("a") as config:
        config.write(_EXACT_BYTES)
    borrow_objects(origin, folder)
    with suppress(FileNotFoundError):
        shutil.copyfile(origin.git_path("shallow"), own / "shallow")
    refs = origin.raw("for-each-ref", "--format=update %(refname) %(objectname)", "refs/heads", "refs/tags")
    as_remote = "--format=update refs/remotes/origin/%(refname:lstrip=2) %(objectname)"
    clone("update-ref", "--stdin", stdin=refs + origin.raw("for-each-ref", as_remote, "refs/heads"))
    clone("remote", "add", "origin", str(origin.top))
    return clone


def borrow_objects(origin: Git, clone: Path) -> None:
    (info := clone / ".git/objects/info").mkdir(exist_ok=True)
    (info / "alternates").write_bytes(os.fsencode(origin.git_path("objects").resolve()) + b"\n")


def fetch_missing(origin: Git, tree: str) -> None:
    """Fetch the files of `tree` that a partial clone has left on the server."""
    if not (promisors := origin.ask("config", "--name-only", "--get-regexp", r"^remote\..*\.promisor$")):
        return
    remote = promisors.split("\n")[0].removeprefix("remote.").removesuffix(".promisor")
    options = ("--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin")
    objects = origin("rev-list", "--objects", "--missing=print", tree).split("\n")
    if not (missing := as_lines(line[1:] for line in objects if line.startswith("?"))):
        return
    fetch = origin.attempt("-c", "fetch.negotiationAlgorithm=noop", "fetch", remote, *options, stdin=missing)
    if fetch.returncode:
        problem = f"this partial clone lacks files that the checks may need, and cannot fetch them: {complaint(fetch)}"
        raise BacklogError(problem, hint=f"run the command again when `git fetch {remote}` works")

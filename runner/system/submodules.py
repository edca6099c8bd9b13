"""Submodules, filled from the user's own copies."""

from collections.abc import Iterator
from pathlib import Path

from runner.system.clones import borrow, borrow_objects, fetch_missing
from runner.system.git import Git


def submodules_of(checkout: Git) -> list[tuple[str, str]]:
    """The path of each, and the commit that it is to be at."""
    entries = (entry.split("\t", 1) for entry in checkout.fields("ls-files", "--stage", "-z") if entry.startswith("16"))
    return [(path, about.split()[1]) for about, path in entries]


def filled_submodules(checkout: Git) -> Iterator[tuple[str, str]]:
    """Those inside others too."""
    for path, commit in submodules_of(checkout) if (checkout.top / ".gitmodules").exists() else ():
        if (checkout.top / path / ".git").exists():
            yield path, commit
            yield from ((f"{path}/{inner}", its) for inner, its in filled_submodules(Git(checkout.top / path)))


def fill_submodules(checkout: Git, sources: list[Path]) -> Iterator[str]:
    """Put each submodule at its commit, from the first of the `sources` that has it. Yields those that stay empty."""
    for path, commit in submodules_of(checkout):
        folder, theirs = checkout.top / path, [top / path for top in sources]
        holders = (Git(each) for each in theirs if (each / ".git").exists())
        if holder := next((each for each in holders if each.commit_named(commit)), None):
            fetch_missing(holder, holder.tree_of(commit))
            borrow(holder, folder)("checkout", "--quiet", "--force", "--detach", commit)
            yield from (f"{path}/{inner}" for inner in fill_submodules(Git(folder), theirs))
        elif not _fetch_submodule(checkout, path, Git(sources[0])):
            yield path


def relink_submodules(checkout: Git, source: Path) -> None:
    """Once the `source` that they borrow from has moved."""
    for path, _ in filled_submodules(checkout):
        if (checkout.top / path / ".git").is_dir() and (source / path / ".git").exists():
            borrow_objects(Git(source / path), checkout.top / path)


def _fetch_submodule(checkout: Git, path: str, user: Git) -> bool:
    """Its address may be relative to that of the user's remote."""
    remote = f"remote.origin.url={user.ask('remote', 'get-url', 'origin') or user.top}"
    return not checkout.attempt("-c", remote, "submodule", "update", "--init", "--recursive", "--", path).returncode

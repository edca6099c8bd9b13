"""Deliverables, judged by what the sealed tree holds and never by what once happened to a path."""

from collections.abc import Iterator
from hashlib import sha256

from grammar.execution.contract import Deliverable
from grammar.limits import MEGABYTE
from runner.evidence.trees import SUBMODULE, SYMLINK, BrokenLinkError, Tree
from runner.system.globs import is_glob


def shortfall(wanted: Deliverable, base: Tree, tree: Tree) -> str | None:
    """Why the tree does not keep this promise; `None` if it does."""
    if wanted.kind == "must-delete":
        return _not_deleted(wanted, base, tree)
    try:
        files = _files(wanted, tree)
    except BrokenLinkError as link:
        return str(link)
    if not files:
        return _why_absent(wanted.path, base, tree)
    if problem := _wrong_type(wanted, tree) or _wrong_content(wanted, files, tree):
        return problem
    return _not_changed(wanted, files, base, tree) if wanted.kind == "must-change" else None


def _files(wanted: Deliverable, tree: Tree) -> list[str]:
    """The files that the promise covers, with symlinks followed."""
    if is_glob(wanted.path) and wanted.path not in tree.files:
        return [file for path in tree.matching(wanted.path) for file in tree.matching(tree.resolve(path))]
    return tree.matching(tree.resolve(wanted.path))


def _why_absent(path: str, base: Tree, tree: Tree) -> str:
    if old := base.matching(path):
        blob = base.files[old[0]].blob
        moved = next((new for new, file in tree.files.items() if file.blob == blob and new not in base.files), None)
        return f"was renamed away, to {moved}" if moved else "was deleted"
    on_disk = tree.git.top / path
    if on_disk.is_dir() and not any(on_disk.iterdir()):
        return "is an empty folder, which git does not ship"
    if on_disk.exists():
        return "is ignored by git, so it would not be shipped"
    return "matches no file that would be shipped" if is_glob(path) else "does not exist"


def _wrong_type(wanted: Deliverable, tree: Tree) -> str | None:
    if is_glob(wanted.path):
        return None
    if wanted.type == "symlink":
        return None if wanted.path in tree.files and tree.files[wanted.path].mode == SYMLINK else "is not a symlink"
    file = tree.files.get(tree.resolve(wanted.path))
    is_folder = file is None or file.mode == SUBMODULE
    if is_folder == wanted.is_folder:
        return None
    return "is a folder, where a file was promised" if is_folder else "is a file, where a folder was promised"


def _wrong_content(wanted: Deliverable, files: list[str], tree: Tree) -> str | None:
    blobs = [tree.files[path].blob for path in files if tree.files[path].mode != SUBMODULE]
    if wanted.sha256:
        digest = sha256()
        for piece in _pieces(blobs[:1], tree):
            digest.update(piece)
        is_right = len(files) == 1 and digest.hexdigest() == wanted.sha256.lower()
        return None if is_right else "does not have the promised SHA-256"
    return "is empty" if wanted.non_empty and not any(piece.strip() for piece in _pieces(blobs, tree)) else None


def _pieces(blobs: list[str], tree: Tree) -> Iterator[bytes]:
    for blob in blobs:
        with tree.git.opened(blob) as file:
            while piece := file.read(MEGABYTE):
                yield piece


def _not_changed(wanted: Deliverable, files: list[str], base: Tree, tree: Tree) -> str | None:
    paths = {*files, *tree.matching(wanted.path)}
    pairs = [(base.files.get(path), tree.files[path]) for path in paths]
    if any(old is None or old.blob != new.blob for old, new in pairs):
        return None
    return "changed only in mode" if any(old != new for old, new in pairs) else "is untouched since the base"


def _not_deleted(wanted: Deliverable, base: Tree, tree: Tree) -> str | None:
    if left := tree.matching(wanted.path):
        return "still exists" if left == [wanted.path] else f"still holds {left[0]}"
    return None if base.matching(wanted.path) else "did not exist at the base, so its absence shows nothing"

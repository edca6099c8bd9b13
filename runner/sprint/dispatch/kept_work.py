"""The files of an attempt that was not committed. They are kept, and the next attempt goes on from them."""

from dataclasses import dataclass
from pathlib import Path

from runner.evidence.trees import changed_paths
from runner.sprint.machine.events import Ended
from runner.sprint.machine.state import Dispatch
from runner.sprint.session.git_objects import replayed_tree, tree_with_paths
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.submodule_edits import submodule_edits
from runner.system.globs import matches
from runner.system.submodules import filled_submodules
from writer import disk


@dataclass(frozen=True)
class KeptWork:
    """`tree` is the sprint's head with the files of `dispatch`, but for those `set_aside`: they conflict with it."""

    dispatch: str
    tree: str
    set_aside: list[str]


def work_file(sprint: Sprint, dispatch: str) -> Path:
    """All that a dispatch changed and that was not committed, for `git apply`. It is absent if there was nothing."""
    return sprint.dispatch_folder(dispatch) / "left-out.diff"


def keep_submodule_edits(sprint: Sprint, dispatch: Dispatch) -> tuple[str, ...]:
    """Returns their paths."""
    if edits := list(submodule_edits(sprint.worktree_of(dispatch).git, sprint.litter)):
        disk.save({_submodules_file(sprint, dispatch.id): b"".join(edit.patch for edit in edits)})
    return tuple(path for edit in edits for path in edit.paths)


def save_left_out(sprint: Sprint, ended: Ended, committed: str) -> None:
    """`committed` is the sprint's head, with whatever is taken of the dispatch's files."""
    git, inside = sprint.git, _submodules_file(sprint, ended.dispatch)
    paths = [path for path in changed_paths(git, committed, ended.tree) if not matches(path, sprint.litter)]
    patch = git.patch(committed, tree_with_paths(git, committed, ended.tree, paths)) if paths else b""
    if patch := patch + (disk.read(inside) if inside.exists() else b""):
        disk.save({work_file(sprint, ended.dispatch): patch})
    else:
        work_file(sprint, ended.dispatch).unlink(missing_ok=True)


def kept_work(sprint: Sprint, dispatch: Dispatch) -> KeptWork | None:
    """What this dispatch starts from, if not the head. Protected files are put back."""
    git, last = sprint.git, sprint.state.unfinished.get(dispatch.queued.work)
    if not (last and last.ended):
        return None
    changed = changed_paths(git, last.head, last.ended.tree)
    own = [path for path in changed if not matches(path, sprint.litter)]
    if not (own or last.ended.in_submodules):
        return None
    links = dict(filled_submodules(sprint.worktree_of(dispatch).git))
    spoilt = [path for path in changed if matches(path, sprint.protected) or path in links]
    tree = tree_with_paths(git, last.ended.tree, last.head, spoilt)
    if last.head == dispatch.head:
        return KeptWork(last.id, tree, [])
    merged, conflicts = replayed_tree(git, dispatch.head, last.head, tree)
    if not merged:
        merged, _ = replayed_tree(git, dispatch.head, last.head, tree_with_paths(git, tree, last.head, conflicts))
    return KeptWork(last.id, merged, conflicts) if merged else KeptWork(last.id, dispatch.head, own)


def restore(sprint: Sprint, dispatch: Dispatch, kept: KeptWork) -> None:
    worktree = sprint.worktree_of(dispatch)
    worktree.reset(dispatch.head, sprint.litter, kept.tree)
    set_aside, inside = list(kept.set_aside), _submodules_file(sprint, kept.dispatch)
    if inside.exists() and worktree.git.attempt("apply", "--whitespace=nowarn", str(inside)).returncode:
        set_aside.append("its submodules")
    if set_aside:
        sprint.warn(
            f"what {kept.dispatch} did to {', '.join(set_aside[:5])} conflicts with later work, "
            f"and is set aside in {work_file(sprint, kept.dispatch)}"
        )


def _submodules_file(sprint: Sprint, dispatch: str) -> Path:
    return sprint.dispatch_folder(dispatch) / "submodules.diff"

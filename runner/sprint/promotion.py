"""Bringing the reviewed seal, and one bookkeeping commit, onto the target branch. Nothing is pushed."""

from pathlib import Path

from grammar.errors import RefusedError
from runner.evidence.trees import changed_paths
from runner.git import Git
from runner.globs import matches
from runner.sprint import events
from runner.sprint.proof import verify_branch
from runner.sprint.records import decisions_text, pull_request_text
from runner.sprint.sprint import Sprint
from runner.sprint.state import Stage
from runner.sprint.writeback import write_back
from writer import disk


def promote(sprint: Sprint) -> None:
    """One step of it. Each can be repeated after a crash."""
    state, git = sprint.state, sprint.git
    target, built = target_tip(sprint), state.built
    stays_on_branch = sprint.settings.promote == "branch" or (state.approval and state.approval.shape == "fork")
    if built and stays_on_branch:
        sprint.workspace.reset(built.commit, sprint.litter)
        disk.save({sprint.folder / "pull-request.md": pull_request_text(sprint).encode()})
        sprint.record(events.Finished())
    elif built and git.is_ancestor(built.commit, target):
        sprint.record(events.Merged())
    elif built and built.onto == target:
        _fast_forward(sprint, built)
    elif merged := _reconciled(sprint, target):
        _build(sprint, target, merged)


def target_tip(sprint: Sprint) -> str:
    start = sprint.state.start
    if not (tip := sprint.git.commit_named(f"refs/heads/{start.target}")):
        raise RefusedError(
            f"the target branch {start.target} is gone", hint=f"git branch {start.target} {start.base[:12]}"
        )
    return tip


def clean_up(sprint: Sprint) -> None:
    """The worktree goes only if it holds nothing of its own, and the branch only if the target has it all."""
    workspace, stage = sprint.workspace, sprint.state.stage
    if stage in (Stage.MERGED, Stage.FINISHED) and not (workspace.exists and workspace.uncommitted(sprint.litter)):
        tip = workspace.tip
        workspace.remove(
            with_branch=stage is Stage.MERGED and tip is not None and sprint.git.is_ancestor(tip, target_tip(sprint))
        )


def _reconciled(sprint: Sprint, target: str) -> str | None:
    """The seal, merged with the target if that has moved.

    `None` if the merge fails its checks, which voids the approval.
    """
    state, workspace = sprint.state, sprint.workspace
    if sprint.git.is_ancestor(target, state.head):
        return state.head
    tree, conflicts = workspace.merged_tree(target, state.head)
    if tree is None:
        problem = (
            f"{state.start.target} has moved, and conflicts with the sprint in "
            f"{', '.join(conflicts)}; the work is kept on {workspace.branch}"
        )
        hint = (
            f"in {workspace.path}: git merge {state.start.target}, resolve and commit; then: backlogc run {sprint.name}"
        )
        raise RefusedError(problem, hint=hint)
    if sprint.git.is_ancestor(state.head, target):
        return target  # Someone has merged the seal by hand, so only the bookkeeping is left.
    if all(matches(path, sprint.protected) for path in changed_paths(sprint.git, target, tree)):
        problem = (
            f"merging brings no work over to {state.start.target}; "
            f"the work is kept on {workspace.branch}, in {workspace.path}"
        )
        raise RefusedError(problem, hint=f"see why with git diff; to give it up: backlogc sprint abandon {sprint.name}")
    merge = workspace.commit(tree, [target, state.head], f"Merge sprint {sprint.name}\n")
    verification = verify_branch(sprint, state.seal.base if state.seal else target, merge)
    if verification.verdict == "fail":
        sprint.record(
            events.Moved(
                commit=merge, reason=f"{state.start.target} has moved, and the merge fails: {verification.reasons[0]}"
            )
        )
        return None
    return merge


def _build(sprint: Sprint, target: str, merged: str) -> None:
    state, approval = sprint.state, sprint.state.approval
    assert approval
    # The patch is replayed on the target's own text. Only a fork has backlog changes to bring with it.
    backlog = sprint.backlog_at(merged if state.start.forked_from else target)
    findings = [each for each in state.findings if approval.shape and each.id not in approval.waived]
    writeback = write_back(
        sprint, backlog, findings, approval.response if approval.shape and not state.findings else ""
    )
    files = writeback.rewrite.after.files | {f"{sprint.records}/decisions.md": decisions_text(sprint).encode()}
    tree = sprint.workspace.tree_with(merged, files)
    if others := [
        path
        for path in changed_paths(sprint.git, merged, tree)
        if not matches(path, [*state.start.backlog_files, sprint.records])
    ]:
        raise RefusedError(
            f"the bookkeeping commit would also change {others[0]}", hint="move that file, and run again"
        )
    commit = sprint.workspace.commit(
        tree, [merged], f"Close sprint {sprint.name}\n\nVerified: {', '.join(writeback.ticked) or 'no story'}\n"
    )
    sprint.record(
        events.Built(onto=target, commit=commit, ticked=tuple(writeback.ticked), remarks=tuple(writeback.remarks))
    )


def _fast_forward(sprint: Sprint, built: events.Built) -> None:
    """A fast-forward keeps the user's staged and edited files, or else refuses."""
    ref = f"refs/heads/{sprint.state.start.target}"
    entries = [entry.splitlines() for entry in sprint.git("worktree", "list", "--porcelain").split("\n\n")]
    checkouts = [Path(lines[0].removeprefix("worktree ")) for lines in entries if f"branch {ref}" in lines]
    if checkouts and checkouts[0].is_dir():
        done = Git(checkouts[0]).attempt("merge", "--quiet", "--ff-only", "--no-overwrite-ignore", built.commit)
    else:
        done = sprint.git.attempt("update-ref", ref, built.commit, built.onto)
    if done.returncode and target_tip(sprint) == built.onto:
        cause = " ".join(done.stderr.decode(errors="replace").split())
        kept = f"the work is kept on {sprint.workspace.branch}, in {sprint.workspace.path}"
        raise RefusedError(
            f"your checkout cannot be fast-forwarded, and {kept}. git says: {cause}",
            hint=f"commit or stash those files; then: backlogc run {sprint.name}",
        )

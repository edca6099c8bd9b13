"""Bringing the reviewed seal, and one bookkeeping commit, onto the target branch."""

from grammar.errors import RefusedError
from runner.evidence.trees import changed_paths
from runner.sprint.machine import events
from runner.sprint.machine.state import Stage
from runner.sprint.machine.story_proof import doubts_about
from runner.sprint.session.git_objects import make_commit, merged_tree, tree_with_files
from runner.sprint.session.remembered import with_remembered
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.stack import refuse_out_of_turn, unmerged_below
from runner.sprint.session.verify_work import verify_branch
from runner.sprint.stages.pull_request import open_pull_request
from runner.sprint.stages.sprint_documents import closing_documents, committable, pull_request_text, save_ignored
from runner.sprint.stages.writeback import write_back
from runner.system.git import complaint
from runner.system.globs import matches
from writer import disk


def promote(sprint: Sprint) -> None:
    """One step of it. Each can be repeated after a crash."""
    state, git = sprint.state, sprint.git
    target, built = sprint.target_tip(), state.built
    if built and (sprint.settings.promote != "merge" or state.is_forked):
        sprint.worktree.reset(built.commit, sprint.litter)
        text = pull_request_text(sprint)
        disk.save({sprint.folder / "pull-request.md": text.encode()})
        save_ignored(sprint)
        sprint.record(events.Finished(pull_request=open_pull_request(sprint, built.commit, text)))
    elif built and git.is_ancestor(built.commit, target):
        save_ignored(sprint)
        sprint.record(events.Merged())
    elif built and built.onto == target:
        _bring_over(sprint, built)
    elif merged := _reconciled(sprint, target):
        _build(sprint, target, merged)


def clean_up(sprint: Sprint) -> None:
    """The worktree goes only if it holds nothing of its own, and the branch only if the target has it all."""
    worktree, stage = sprint.worktree, sprint.state.stage
    if stage in (Stage.MERGED, Stage.FINISHED) and not worktree.uncommitted(sprint.litter):
        tip = worktree.tip if stage is Stage.MERGED else None
        sprint.remove_worktrees(with_branch=tip is not None and sprint.git.is_ancestor(tip, sprint.target_tip()))


def _reconciled(sprint: Sprint, target: str) -> str | None:
    """The seal, merged with the target if that has moved.

    `None` if the merge fails its checks, which voids the approval.
    """
    state, git, branch = sprint.state, sprint.git, sprint.state.start.target
    refuse_out_of_turn(sprint, is_merging=True)
    if (below := unmerged_below(sprint)) and below.state.built:
        target = _merge(sprint, target, below.state.built.commit)  # It is finished on its own branch, with its ticks.
    if (merge := _merge(sprint, target, state.head)) in (state.head, target):
        return merge  # If it is the target, someone has merged the seal by hand, and only the bookkeeping is left.
    if all(matches(path, sprint.protected) for path in changed_paths(git, target, merge)):
        raise RefusedError(
            f"merging brings no work over to {branch}; {_where_kept(sprint)}",
            hint=f"see why with git diff; to give it up: backlogc sprint abandon {sprint.name}",
        )
    verification = verify_branch(sprint, state.seal.base if state.seal else target, merge)
    if verification.verdict == "fail":
        reason = f"{branch} has moved, and the merge fails: {verification.reasons[0]}"
        sprint.record(events.Moved(commit=merge, reason=reason))
        return None
    return merge


def _merge(sprint: Sprint, target: str, commit: str) -> str:
    git, branch = sprint.git, sprint.state.start.target
    if git.is_ancestor(target, commit):
        return commit
    if git.is_ancestor(commit, target):
        return target
    tree, conflicts = merged_tree(git, target, commit)
    if tree is None:
        raise RefusedError(
            f"{branch} has moved, and conflicts with the sprint in {', '.join(conflicts)}; {_where_kept(sprint)}",
            hint=f"in {sprint.worktree.path}: git merge {branch}, resolve and commit; then: backlogc run {sprint.name}",
        )
    return make_commit(git, tree, [target, commit], f"Merge sprint {sprint.name}\n")


def _build(sprint: Sprint, target: str, merged: str) -> None:
    state, git, approval = sprint.state, sprint.git, sprint.state.approval
    assert approval
    # The patch is replayed on the target's own text. Only another sprint's branch brings changes to that.
    backlog = sprint.backlog_at(merged if state.start.forked_from or state.start.builds_on else target)
    if approval.shape:
        scheduled = [each for each in state.findings if each.id not in approval.waived]
        writeback = write_back(sprint, backlog, scheduled, words="" if state.findings else approval.response)
    else:
        writeback = write_back(sprint, backlog)
    records = committable(sprint, closing_documents(sprint))
    files = {**writeback.rewrite.after.files, **writeback.rewrite.changed_files}
    tree = tree_with_files(git, merged, {**files, **records, **with_remembered(sprint, merged)})
    for path in changed_paths(git, merged, tree):
        if not matches(path, [*state.start.backlog_paths, sprint.records, *sprint.memory_files]):
            raise RefusedError(f"the bookkeeping commit would also change {path}", hint="move that file, and run again")
    accepted = [story.name for story in state.stories if story.name in writeback.ticked and doubts_about(state, story)]
    verified = [name for name in writeback.ticked if name not in accepted]
    subject = sprint.subject(f"Close sprint {sprint.name}", "chore")
    message = f"{subject}\n\nVerified: {', '.join(verified) or 'no story'}\n"
    message += f"Accepted: {', '.join(accepted)}\n" if accepted else ""
    commit = make_commit(git, tree, [merged], message)
    ignored = () if records else (f"Git ignores {sprint.records}/, so the records there are not committed.",)
    remarks = (*writeback.remarks, *ignored)
    diff = writeback.rewrite.readable_diff
    sprint.record(events.Built(onto=target, commit=commit, ticked=writeback.ticked, remarks=remarks, backlog_diff=diff))


def fast_forward(sprint: Sprint, tip: str, commit: str) -> str | None:
    """Move the target from its `tip`, keeping the user's staged and edited files; or say why git refuses."""
    target = sprint.state.start.target
    if checkout := sprint.git.checkout_of(target):
        done = checkout.attempt("merge", "--quiet", "--ff-only", "--no-overwrite-ignore", commit)
    else:
        done = sprint.git.attempt("update-ref", f"refs/heads/{target}", commit, tip)
    return " ".join(complaint(done).split()) if done.returncode else None


def _bring_over(sprint: Sprint, built: events.Built) -> None:
    # If the target has moved meanwhile, the next step builds on it anew.
    if (cause := fast_forward(sprint, built.onto, built.commit)) and sprint.target_tip() == built.onto:
        raise RefusedError(
            f"your checkout cannot be fast-forwarded, and {_where_kept(sprint)}. git says: {cause}",
            hint=f"commit or stash those files; then: backlogc run {sprint.name}",
        )


def _where_kept(sprint: Sprint) -> str:
    return f"the work is kept on {sprint.worktree.branch}, in {sprint.worktree.path}"

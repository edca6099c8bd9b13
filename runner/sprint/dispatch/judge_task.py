"""The verdict on a task. What is verified is what is committed: the head, with the declared paths and no others."""

from functools import partial
from pathlib import PurePosixPath

from grammar.execution.reports import ExecuteReport, Task
from runner.evidence.receipts import Proof
from runner.evidence.trees import changed_paths
from runner.sprint.dispatch.kept_work import save_left_out, work_file
from runner.sprint.machine.events import Accepted, Ended, Rejected
from runner.sprint.machine.state import Dispatch
from runner.sprint.session.git_objects import make_commit, tree_with_paths
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.verify_work import checks_beside, evidence_of, failing_output, verify_task
from runner.system.globs import matches


def judge_task(
    sprint: Sprint, dispatch: Dispatch, ended: Ended, report: ExecuteReport, last_words: str
) -> Accepted | Rejected:
    git, head, task = sprint.git, sprint.state.head, sprint.state.task(dispatch.queued.work)
    assert task
    rejected = partial(Rejected, dispatch=dispatch.id, last_words=last_words, doubts=report.doubts)
    changed = changed_paths(git, dispatch.head, ended.tree)
    if protected := [path for path in changed if matches(path, sprint.protected)]:
        return rejected(reasons=(f"it changed {protected[0]}, which only backlogc may change",))
    declared = [path for path in changed if matches(path, task.declared)]
    undeclared = [path for path in changed if not matches(path, [*task.declared, *sprint.litter])]
    inside = [path for path in ended.in_submodules if not matches(path, declared)]
    omissions = _omissions(undeclared, inside)
    if not declared:
        return rejected(reasons=("it reported success, but changed none of the task's paths", *omissions))
    alone = tree = tree_with_paths(git, dispatch.head, ended.tree, declared)
    clash = f"it clashes with {', '.join(dispatch.overtaken_by)}, done meanwhile and now in the worktree"
    if dispatch.overtaken_by:
        if both := [path for path in changed_paths(git, dispatch.head, head) if matches(path, declared)]:
            return rejected(reasons=(f"{clash}: both changed {both[0]}",), clashes=True)
        tree = tree_with_paths(git, head, ended.tree, declared)
    verification = verify_task(sprint, task, head, tree, checks_beside(sprint.state, task))
    if verification.verdict == "fail":
        reasons, details = (*verification.reasons, *omissions), failing_output(verification)
        if dispatch.overtaken_by and verify_task(sprint, task, dispatch.head, alone).verdict != "fail":
            return rejected(reasons=(f"it passes alone, but {clash}", *reasons), details=details, clashes=True)
        return rejected(reasons=reasons, details=details)
    if (proof := verification.proof) and proof.doubts and task.id not in sprint.state.doubted:
        doubts = (f"the checks pass, but the work is unproven: {doubt}" for doubt in proof.doubts[:10])
        return rejected(reasons=tuple(doubts), details=_judge_diffs(proof), unproven=True)
    save_left_out(sprint, ended, alone)
    if omissions:
        sprint.warn(f"{'; '.join(omissions)}. They are kept in {work_file(sprint, dispatch.id)}")
    trailers = f"Sprint: {sprint.name}\nStories: {', '.join(task.stories)}\nSeal: {verification.seal}\n"
    return Accepted(
        dispatch=dispatch.id,
        commit=make_commit(git, tree, [head], f"{_subject(sprint, task, declared)}\n\n{trailers}"),
        summary=report.summary,
        doubts=report.doubts,
        evidence=evidence_of(verification),
        left_out=(*undeclared, *inside),
    )


def _omissions(undeclared: list[str], inside: list[str]) -> list[str]:
    groups = {"are not declared": undeclared, "are inside a submodule": inside}
    return [f"these paths {why}, and were left out: {', '.join(paths[:10])}" for why, paths in groups.items() if paths]


def _judge_diffs(proof: Proof) -> str:
    return "\n\n".join(f"{each.reason}\n{each.diff}" for each in proof.judge_changes[:5] if not each.waived)


def _subject(sprint: Sprint, task: Task, paths: list[str]) -> str:
    mends = task in sprint.state.added_tasks or task.title.casefold().startswith("fix")
    kind = "refactor" if task.contract.refactor else "fix" if mends else "feat"
    main = PurePosixPath(task.contract.deliverables[0].path if task.contract.deliverables else paths[0])
    area = main.stem if main.parent.name in ("", "src", "lib") else main.parent.name
    return sprint.commit_style.subject(task.title, kind, ticket=task.stories[0], area=area)

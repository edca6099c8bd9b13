"""What to type when a sprint has stopped."""

import shlex

from backlog.project import Project
from runner.sprint.machine.state import Blocker, Stage, State
from runner.sprint.session.sprint import Sprint


def next_commands(sprint: Sprint, project: Project) -> list[str]:
    state, resume = sprint.state, f"backlogc run {sprint.name}"
    if state.waiting_for == "blocker":
        blockers = state.open_blockers.values()
        answers = [command for each in blockers if each.cause != "budget" for command in _answers(state, each)]
        needs_money = any(each.cause == "budget" for each in blockers)
        return [*answers, f"{resume} --budget USD" if needs_money else resume]
    if state.waiting_for == "agent":
        return ["backlogc submit report.json", resume]
    if gate := state.open_gate:
        return [*(f"backlogc gate {gate.gate} {choice}" for choice in _choices(state, gate.gate)), resume]
    if state.stage is Stage.FINISHED:
        return [f"{resume}b --from {sprint.name}"] if state.is_forked else _pull_request(sprint, project)
    return [] if state.is_over else [resume]


def _answers(state: State, blocker: Blocker) -> list[str]:
    answer = f'backlogc resolve {blocker.id} "your answer"'
    if blocker.faults_the_contract:
        return [answer, f'backlogc resolve {blocker.id} --retry "why the contract is right"']
    is_planned = state.task(blocker.work) in state.planned_tasks
    return [answer, f'backlogc resolve {blocker.id} --replan "what the contract has wrong"'] if is_planned else [answer]


def _choices(state: State, gate: str) -> list[str]:
    approve, reject = 'approve [--response "..."]', 'reject --response "..."'
    if gate != "G3":
        return [approve, reject]
    return ["replan --shape fix"] if state.is_red else [approve, "replan [--shape writeback|fix|park|fork]", reject]


def _pull_request(sprint: Sprint, project: Project) -> list[str]:
    if address := sprint.state.pull_request:
        return [f"gh pr view {address}"]
    branch, body = sprint.worktree.branch, project.name_of(sprint.folder / "pull-request.md")
    return [
        f"git push origin {branch}",
        f"gh pr create --head {branch} --title 'Sprint {sprint.name}' --body-file {shlex.quote(body)}",
    ]

"""Looking at a repository's sprints."""

from pathlib import Path
from typing import Any

from backlog.project import Project
from grammar.model import Story
from grammar.text.encoding import printable
from runner.sprint.dispatch.kept_work import work_file
from runner.sprint.dispatch.task_values import account_of
from runner.sprint.machine.costs import cost_of, costs_by_stage
from runner.sprint.machine.state import Dispatch, Stage, State
from runner.sprint.machine.story_proof import proof_of
from runner.sprint.session.find_sprint import find_sprint, sprint_names
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.stack import sprints_above, unmerged_below
from runner.sprint.stages.foresight import forewarnings, users_edits
from runner.system.git import Git


def sprint_named(project: Project, name: str | None) -> Sprint:
    """Without a name, the latest that is not over."""
    return find_sprint(Git.at(project.folder), name)


def named_first(project: Project, name: str | None, words: list[str]) -> tuple[str | None, list[str]]:
    """The sprint that a command means, and its other arguments. A sprint's name may stand before those."""
    if not name and words[1:] and words[0] in sprint_names(Git.at(project.folder)):
        return words[0], words[1:]
    return name, words


def list_sprints(project: Project) -> list[dict[str, str | None]]:
    git = Git.at(project.folder)
    states = (Sprint(git, name).state for name in sprint_names(git))
    return [
        {"name": s.start.name, "stage": s.stage, "epic": s.start.epic, "waiting_for": s.waiting_for} for s in states
    ]


def page_file(sprint: Sprint) -> Path:
    return sprint.folder / "report.html"


def set_aside(sprint: Sprint) -> list[tuple[str, Path]]:
    """Each task that has files which were not committed, and the patch that keeps them."""
    state = sprint.state
    last = {work: done.dispatch for work, done in state.done.items() if done.left_out}
    last |= {work: dispatch.id for work, dispatch in state.unfinished.items()}
    return [(work, file) for work, dispatch in last.items() if (file := work_file(sprint, dispatch)).exists()]


def warnings_of(sprint: Sprint) -> list[str]:
    """What the open gate says will go wrong."""
    gate = sprint.state.open_gate and sprint.state.open_gate.gate
    return forewarnings(sprint) if gate == "G2" else list(users_edits(sprint)) if gate == "G3" else []


def circumstances(sprint: Sprint) -> list[str]:
    """What Gate 3 says first of a sprint that ran unattended."""
    state = sprint.state
    if not (state.open_gate and state.open_gate.gate == "G3"):
        return []
    lines = [f"Gate {each.gate[1]} was delegated by {each.by}: no one has seen it." for each in state.delegations]
    if below := unmerged_below(sprint):
        lines.append(f"It builds on sprint {below.name}, which comes first.")
    if above := sprints_above(sprint):
        lines.append(f"Built on it, and waiting for this decision: {', '.join(above)}.")
    return lines


def meaning_for_those_above(sprint: Sprint) -> str | None:
    """What it means for the sprints that build on this one, if it has just been turned down."""
    state = sprint.state
    is_turned_down = state.stage in (Stage.EXECUTE, Stage.REVIEW, Stage.PARKED, Stage.ABANDONED)
    if not (is_turned_down and (above := sprints_above(sprint))):
        return None
    opening = f"Built on {sprint.name}: {', '.join(above)}."
    if state.stage is Stage.ABANDONED:
        return f"{opening} Its work is in there, so they cannot be merged. Abandon them too; their branches are kept."
    return f"{opening} They wait until it is merged, and are then checked again with whatever it has become."


def cost_facts(state: State) -> dict[str, object]:
    dispatches = [{"id": each.id, **dict(cost_of([each], each.queued.stage))} for each in state.dispatches]
    return {"stages": costs_by_stage(state.dispatches), "dispatches": dispatches, "total": cost_of(state.dispatches)}


def sprint_facts(sprint: Sprint) -> dict[str, Any]:
    """What `--json` prints."""
    state = sprint.state
    blockers = state.open_blockers.values()
    return {
        "name": sprint.name,
        "stage": state.stage,
        "waiting_for": state.waiting_for,
        "epic": state.start.epic,
        "target": state.start.target,
        "branch": sprint.worktree.branch,
        "pull_request": state.pull_request,
        "worktree": printable(str(sprint.worktree.path)) if sprint.worktree.exists else None,
        "stories": [_story_facts(story, state) for story in state.stories],
        "dispatches": [_dispatch_facts(dispatch) for dispatch in state.dispatches],
        "blockers": [{"id": each.id, "work": each.work, **dict(each.question)} for each in blockers],
        "findings": state.findings,
        "quick": state.start.quick,
        "delegated": [each.gate for each in state.delegations],
        "builds_on": state.start.builds_on,
        "dropped": state.dropped,
        "accounts": [account_of(task, state) for task in state.done_tasks],
        "set_aside": [{"work": work, "file": printable(str(file))} for work, file in set_aside(sprint)],
        "warnings": list(map(printable, warnings_of(sprint))),
    }


def _story_facts(story: Story, state: State) -> dict[str, object]:
    return {
        "id": story.name,
        "title": story.title,
        "points": story.points,
        "status": state.status_of(story),
        "verified": state.is_verified(story),
        "proof": proof_of(state, story),
    }


def _dispatch_facts(dispatch: Dispatch) -> dict[str, object]:
    return {
        "id": dispatch.id,
        "stage": dispatch.queued.stage,
        "work": dispatch.queued.work,
        "agent": dispatch.queued.agent,
        "job": dispatch.queued.job or 1,
        "lifecycle": dispatch.lifecycle,
        "verdict": dispatch.verdict,
        "reasons": dispatch.rejection.reasons if dispatch.rejection else (),
    }

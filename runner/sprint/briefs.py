"""The slice of a sprint that one dispatch is told. A template can use every key."""

from collections.abc import Iterable
from typing import Any

from grammar.model import Story
from runner.agents import agent_of
from runner.agents.protocol import Call
from runner.agents.skills import skills_told
from runner.evidence.trees import changed_paths
from runner.globs import matches
from runner.sprint import events
from runner.sprint.plans import items_to_cover
from runner.sprint.sprint import Sprint
from runner.sprint.state import State
from writer import disk

Brief = dict[str, Any]
_STORY_FIELDS = {"id", "title", "points", "priority", "depends_on", "description", "criteria", "notes", "fields"}
_LONGEST_DIFF = 300_000


def brief_for(sprint: Sprint, queued: events.Queued, call: Call) -> Brief:
    state = sprint.state
    failures = state.failures.get(queued.work, [])
    rejection = failures[-1].outcome if failures else None
    common = {
        "sprint": sprint.name,
        "epic": state.start.epic,
        "role": queued.role,
        "stories": _stories(state.stories),
        "words": list(_words(state, queued.work)),
        "rejections": list(rejection.reasons) if isinstance(rejection, events.Rejected) else [],
        "details": rejection.details if isinstance(rejection, events.Rejected) else "",
        "may_write": call.may_write,
        "skills": skills_told(call),
        "procedure": call.settings.procedure and call.settings.procedure.model_dump(),
        "how_to_report": agent_of(call.settings).how_to_report(call),
        "schema": call.schema,
    }
    if queued.stage in ("EXECUTE", "FIX"):
        return common | _for_task(sprint, queued.work)
    if queued.stage == "PLAN":
        return common | _for_plan(sprint)
    return common | {"document": state.document} | (_for_review(sprint, call) if queued.stage == "REVIEW" else {})


def last_attempt(sprint: Sprint, work: str) -> str | None:
    """The files of a rejected attempt at a task, if the next can go on from them. Protected files are put back."""
    last = next(reversed(sprint.state.failures.get(work, [])), None)
    if not (last and last.ended and last.queued.role == "execute"):
        return None
    if last.head != sprint.state.head or last.lifecycle == "abandoned":
        return None
    spoilt = [path for path in changed_paths(sprint.git, last.head, last.ended.tree) if matches(path, sprint.protected)]
    return sprint.workspace.tree_with(last.ended.tree, source=last.head, paths=spoilt) if spoilt else last.ended.tree


def _stories(stories: Iterable[Story]) -> list[Brief]:
    return [story.model_dump(mode="json", include=_STORY_FIELDS, exclude_defaults=True) for story in stories]


def _words(state: State, work: str) -> Iterable[dict[str, str]]:
    for decision in state.decisions:
        if decision.response.strip():
            verb = "approving" if isinstance(decision, events.Approved) else "sending the work back"
            yield {"about": f"At Gate {decision.gate[1]}, {verb}", "text": decision.response}
    for blocker in state.blockers.values():
        if blocker.answer and (blocker.cause == "question" or (blocker.work == work and blocker.cause != "budget")):
            yield {"about": f"Asked “{blocker.question.question}”", "text": blocker.answer}


def _for_plan(sprint: Sprint) -> Brief:
    state = sprint.state
    report = state.refinement.report if state.refinement else None
    return {
        "document": state.document,
        "refinement": report and report.model_dump(mode="json", exclude={"ops"}),
        "to_cover": items_to_cover(state.stories, state.amendments),
        "checks": list(sprint.settings.checks),
        "red_checks": sorted(state.advisory),
    }


def _for_task(sprint: Sprint, work: str) -> Brief:
    state = sprint.state
    task, fix = next(task for task in state.tasks if task.id == work), state.fixes.get(work)
    return {
        "task": task.model_dump(mode="json", exclude_defaults=True, by_alias=True),
        "stories": _stories(story for story in state.stories if story.name in task.stories),
        "checks": [check for check in sprint.settings.checks if check not in state.advisory],
        "continues": last_attempt(sprint, work) is not None,
        "fix": fix and fix.model_dump(mode="json"),
    }


def _for_review(sprint: Sprint, call: Call) -> Brief:
    seal = sprint.state.seal
    assert seal
    diff = sprint.git.diff(seal.base, seal.commit)
    disk.save({(diff_file := call.folder / "seal.diff"): diff.encode()})
    fields = {"subject", "verdict", "level", "reason", "remarks"}
    return {
        "seal": seal.commit,
        "diff": diff if len(diff) <= _LONGEST_DIFF else "",
        "diff_file": str(diff_file),
        "evidence": [
            result.model_dump(mode="json", include=fields, exclude_defaults=True) for result in seal.evidence.results
        ],
    }

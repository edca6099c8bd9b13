"""The slice of a sprint that one dispatch is told. A template can use every key."""

from collections.abc import Iterable
from typing import Any

from grammar.model import Story
from runner.agents import agent_of
from runner.agents.protocol import Call
from runner.agents.skills import skills_told
from runner.evidence.trees import changed_paths
from runner.sprint.machine import events
from runner.sprint.machine.state import State
from runner.sprint.machine.story_proof import doubts_about
from runner.sprint.session.git_objects import tree_with_paths
from runner.sprint.session.plan_checks import items_to_cover
from runner.sprint.session.sprint import Sprint
from runner.system.globs import matches
from runner.system.store import make_folder
from writer import disk

Brief = dict[str, Any]
_STORY_FIELDS = {"id", "title", "points", "priority", "depends_on", "description", "criteria", "notes", "fields"}
_RESULT_FIELDS = {"subject", "verdict", "level", "reason", "remarks", "at_base"}
_LONGEST_DIFF = 300_000


def brief_for(sprint: Sprint, queued: events.Queued, call: Call) -> Brief:
    state = sprint.state
    failure = state.last_failure(queued.work)
    rejection = failure.rejection if failure else None
    common: Brief = {
        "sprint": sprint.name,
        "epic": state.start.epic,
        "role": queued.role,
        "stories": _stories(state.stories),
        "words": list(_words(state, queued.work)),
        "rejections": list(rejection.reasons) if rejection else [],
        "details": rejection.details if rejection else "",
        "may_write": call.may_write,
        "skills": skills_told(call),
        "procedure": call.settings.procedure and call.settings.procedure.model_dump(),
        "how_to_report": agent_of(call.settings).how_to_report(call),
        "schema": call.schema,
    }
    if queued.task:
        return common | _for_task(sprint, queued.task)
    common["document"] = state.document
    if queued.stage == "PLAN":
        return common | _for_plan(sprint)
    return common | _for_review(sprint, call) if queued.stage == "REVIEW" else common


def last_attempt(sprint: Sprint, work: str) -> str | None:
    """The files of a rejected attempt at a task, if the next can go on from them. Protected files are put back."""
    last = sprint.state.last_failure(work)
    if not (last and last.ended and last.queued.role == "execute"):
        return None
    if last.head != sprint.state.head or last.lifecycle == "abandoned":
        return None
    spoilt = [path for path in changed_paths(sprint.git, last.head, last.ended.tree) if matches(path, sprint.protected)]
    return tree_with_paths(sprint.git, last.ended.tree, last.head, spoilt) if spoilt else last.ended.tree


def _stories(stories: Iterable[Story]) -> list[Brief]:
    return [story.model_dump(mode="json", include=_STORY_FIELDS, exclude_defaults=True) for story in stories]


def _words(state: State, work: str) -> Iterable[dict[str, str]]:
    for decision in state.decisions:
        if decision.response.strip():
            verb = "approving" if isinstance(decision, events.Approved) else "sending the work back"
            yield {"about": f"At Gate {decision.gate[1]}, {verb}", "text": decision.response}
    for blocker in state.blockers.values():
        is_advice = blocker.work == work and blocker.cause != "budget"
        if blocker.answer and (blocker.cause == "question" or is_advice):
            yield {"about": f"Asked “{blocker.question.question}”", "text": blocker.answer}


def _for_plan(sprint: Sprint) -> Brief:
    state = sprint.state
    report = state.refinement.report if state.refinement else None
    return {
        "refinement": report and report.model_dump(mode="json", exclude={"ops"}),
        "to_cover": items_to_cover(state.stories, state.amendments),
        "checks": list(sprint.settings.checks),
        "red_checks": sorted(state.advisory),
    }


def _for_task(sprint: Sprint, work: str) -> Brief:
    state = sprint.state
    task, fix = state.task(work), state.fixes.get(work)
    assert task
    return {
        "task": task.model_dump(mode="json", exclude_defaults=True, by_alias=True),
        "stories": _stories(story for story in state.stories if story.name in task.stories),
        "checks": [check for check in sprint.settings.checks if check not in state.advisory],
        "continues": last_attempt(sprint, work) is not None,
        "fix": fix and fix.model_dump(mode="json"),
    }


def _for_review(sprint: Sprint, call: Call) -> Brief:
    state, seal = sprint.state, sprint.state.seal
    assert seal
    challenge = seal.evidence.challenge
    diff = sprint.git.diff(seal.base, seal.commit)
    diff_file = make_folder(call.folder) / "seal.diff"
    disk.save({diff_file: diff.encode()})
    evidence = [each.model_dump(include=_RESULT_FIELDS, exclude_defaults=True) for each in seal.evidence.results]
    return {
        "seal": seal.commit,
        "diff": diff if len(diff) <= _LONGEST_DIFF else "",
        "diff_file": str(diff_file),
        "evidence": evidence,
        "unproven": {story.name: doubts for story in state.stories if (doubts := doubts_about(state, story))},
        "survivors": [each.model_dump() for each in challenge.survivors] if challenge else [],
    }

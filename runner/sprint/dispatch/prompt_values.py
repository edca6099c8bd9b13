"""The slice of a sprint that one dispatch is told. A template can use every key."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from grammar.model import Story
from grammar.text.encoding import printable
from runner.agents import agent_of
from runner.agents.protocol import Call
from runner.agents.skills import skills_told
from runner.evidence.trees import changed_paths
from runner.sprint.dispatch.guidance import capped, guides, persons_words
from runner.sprint.dispatch.kept_work import KeptWork, work_file
from runner.sprint.dispatch.task_values import account_of, earlier_tasks, goal_in, observations_on
from runner.sprint.machine import events
from runner.sprint.machine.story_proof import doubts_about
from runner.sprint.session.git_objects import tree_with_paths
from runner.sprint.session.plan_checks import items_to_cover
from runner.sprint.session.remembered import memory_file, remembered_text
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.verify_work import checks_beside
from runner.system.globs import matches
from runner.system.store import make_folder
from writer import disk

Brief = dict[str, Any]
_STORY_FIELDS = {"id", "title", "points", "priority", "depends_on", "description", "criteria", "notes", "fields"}
_RESULT_FIELDS = {"subject", "verdict", "level", "reason", "remarks", "at_base"}
_LONGEST_DIFF = 300_000
_LONGEST_REPORT = 100_000
_SUBJECTS_SHOWN = 5


def brief_for(sprint: Sprint, queued: events.Queued, call: Call, kept: KeptWork | None) -> Brief:
    state, remembered = sprint.state, remembered_text(sprint)
    task, failure = state.task(queued.work), state.last_rejected(queued.work)
    rejection = failure.rejection if failure else None
    common: Brief = {
        "sprint": sprint.name,
        "epic": state.start.epic,
        "role": queued.role,
        "quick": state.start.quick,
        "stories": _stories(state.stories),
        "dropped": _dropped(sprint),
        "guides": guides(sprint, task.declared if task else ()),
        "plan_documents": list(state.start.plan_documents),
        "remembered": remembered and capped(remembered, memory_file(sprint)),
        "words": list(persons_words(state, queued.work)),
        "rejections": list(rejection.reasons) if rejection else [],
        "details": rejection.details if rejection else "",
        "handed_in": _handed_in(sprint, queued.work),
        "worktree": str(call.worktree),
        "may_write": call.may_write,
        "skills": skills_told(call),
        "procedure": call.settings.procedure and call.settings.procedure.model_dump(),
        "how_to_report": agent_of(call.settings).how_to_report(call),
        "schema": call.schema,
    }
    if queued.task:
        return common | _for_task(sprint, queued.task, kept)
    common["document"] = state.document
    if queued.stage == "PLAN":
        return common | _for_plan(sprint)
    return common | _for_review(sprint, call) if queued.stage == "REVIEW" else common


def rejected_report_file(sprint: Sprint, dispatch: str) -> Path:
    return sprint.dispatch_folder(dispatch) / "rejected.json"


def _stories(stories: Iterable[Story]) -> list[Brief]:
    return [story.model_dump(mode="json", include=_STORY_FIELDS, exclude_defaults=True) for story in stories]


def _dropped(sprint: Sprint) -> list[str]:
    """The sprint document may still name them."""
    own = {story.name for story in sprint.state.stories}
    return [story.name for story in sprint.state.start.stories if story.name not in own]


def _handed_in(sprint: Sprint, work: str) -> str:
    """The report that the runner or a person has just turned down."""
    state, text = sprint.state, ""
    if (last := state.last_rejected(work)) and (file := rejected_report_file(sprint, last.id)).exists():
        text = disk.read(file).decode(errors="replace")
    elif report := state.sent_back.get(work) or (state.plan if work == "plan" else None):
        text = report.model_dump_json(by_alias=True, exclude_none=True)
    return text if len(text) <= _LONGEST_REPORT else f"{text[:_LONGEST_REPORT]}…"


def _for_plan(sprint: Sprint) -> Brief:
    state = sprint.state
    report, earlier = state.refinement.report if state.refinement else None, state.latest_plan
    return {
        "refinement": report and report.model_dump(mode="json", exclude={"ops"}),
        "to_cover": items_to_cover(state.stories, state.amendments),
        "checks": list(sprint.settings.checks),
        "setup": list(sprint.settings.setup),
        "red_checks": sorted(state.advisory),
        "outdated": list(sprint.problems_of(earlier)) if earlier else [],
        "done": [task.id for task in earlier.tasks if task.id in state.done] if earlier and state.is_replanning else [],
        "subjects": [printable(each) for each in sprint.commit_style.subjects[:_SUBJECTS_SHOWN]],
    }


def _for_task(sprint: Sprint, work: str, kept: KeptWork | None) -> Brief:
    state = sprint.state
    task, fix = state.task(work), state.fixes.get(work)
    assert task
    checks = dict.fromkeys((*sprint.settings.checks, *checks_beside(state, task)))
    set_aside = kept and kept.set_aside and {"paths": kept.set_aside, "file": str(work_file(sprint, kept.dispatch))}
    return {
        "task": task.model_dump(mode="json", exclude_defaults=True, by_alias=True),
        "stories": _stories(story for story in state.stories if story.name in task.stories),
        "goal": "" if state.start.quick else goal_in(state.document or ""),
        "observations": observations_on(task, state),
        "earlier": earlier_tasks(task, state),
        "checks": [check for check in checks if check not in state.advisory],
        "continues": kept is not None,
        "set_aside": set_aside or None,
        "fix": fix and fix.model_dump(mode="json"),
    }


def _for_review(sprint: Sprint, call: Call) -> Brief:
    state, git, seal = sprint.state, sprint.git, sprint.state.seal
    assert seal
    challenge = seal.evidence.challenge
    records = [path for path in changed_paths(git, seal.base, seal.commit) if matches(path, [sprint.records])]
    diff = git.diff(seal.base, tree_with_paths(git, seal.commit, seal.base, records))
    diff_file = make_folder(call.folder) / "seal.diff"
    disk.save({diff_file: diff.encode()})
    evidence = [each.model_dump(include=_RESULT_FIELDS, exclude_defaults=True) for each in seal.evidence.results]
    return {
        "seal": seal.commit,
        "diff": diff if len(diff) <= _LONGEST_DIFF else "",
        "diff_file": str(diff_file),
        "accounts": [account_of(task, state) for task in state.done_tasks],
        "evidence": evidence,
        "unproven": {story.name: doubts for story in state.stories if (doubts := doubts_about(state, story))},
        "survivors": [each.model_dump() for each in challenge.survivors] if challenge else [],
    }

"""What the agent of one task is told of the sprint around it."""

import re
from typing import Any

from grammar.execution.reports import Observation, Task
from grammar.text.wording import shorten
from runner.sprint.machine.state import State

_GOAL = re.compile(r"^[#*_\d. -]*Goal\b[*_.: ]*\s*(.+?)(?:\n\s*\n|\n#|\n\d+\. |\Z)", re.I | re.M | re.S)
_LONGEST_GOAL = 1500
_MOST_EARLIER_TASKS = 20
_MOST_PATHS = 10


def goal_in(document: str) -> str:
    """Its Goal section; else how it begins."""
    found = _GOAL.search(document)
    return shorten(" ".join((found[1] if found else document).split()), _LONGEST_GOAL)


def observations_on(task: Task, state: State) -> list[dict[str, Any]]:
    seen = state.refinement.report.observations if state.refinement else ()
    own = [each for each in seen if not (about := _stories_of(each, state)) or about.intersection(task.stories)]
    return [each.model_dump(mode="json", include={"says", "cites"}) for each in own]


def account_of(task: Task, state: State) -> dict[str, Any]:
    """What a task that is done was to change, and what its executor said."""
    return {
        "task": task.id,
        "title": task.title,
        "files": [each.path for each in task.contract.deliverables],
        "summary": state.done[task.id].summary,
        "doubts": state.doubts_of(task.id),
        "left_out": list(state.done[task.id].left_out[:_MOST_PATHS]),
    }


def earlier_tasks(task: Task, state: State) -> list[dict[str, Any]]:
    """The latest, and those that it builds on."""
    latest = state.done_tasks[-_MOST_EARLIER_TASKS:]
    return [account_of(each, state) for each in state.done_tasks if each in latest or each.id in task.after]


def _stories_of(observation: Observation, state: State) -> set[str]:
    """Those that it lists, or else names in its words."""
    names = {story.name for story in state.stories}
    named = {name for name in names if re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\d)", observation.says)}
    return names.intersection(observation.stories) or named

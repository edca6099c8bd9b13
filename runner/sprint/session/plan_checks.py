"""Whether a task plan covers its sprint, and its text as a person edits it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from grammar.execution.reports import Task, TaskPlan
from grammar.model import Story
from grammar.text.wording import shorten
from grammar.yaml.dumping import yaml_text
from runner.evidence.hollow import hollow_parts
from runner.system.globs import matches

_PREFIXES_OF_ADDED_TASKS = ("fix-", "repair-")
# Attempts are counted by a task's id, or by one of these.
_OTHER_WORK = ("scope", "refine", "plan", "review", "second_review")


def items_to_cover(stories: Sequence[Story], amendments: Mapping[str, str]) -> dict[str, str]:
    criteria = {f"{story.name}#{number}": text for story in stories for number, text in enumerate(story.criteria, 1)}
    return criteria | dict(amendments)


def plan_problems(
    plan: TaskPlan, stories: Sequence[Story], amendments: Mapping[str, str], protected: Sequence[str]
) -> Iterator[str]:
    items, by_name = items_to_cover(stories, amendments), {story.name: story for story in stories}
    for number, task in enumerate(plan.tasks):
        problems = (
            *_order_problems(task, plan.tasks[:number], plan.tasks[number + 1 :], by_name),
            *_contract_problems(task, items, protected),
        )
        yield from (f"task {task.id}: {problem}" for problem in problems)
    planned = {name for task in plan.tasks for name in task.stories}
    yield from (f"no task delivers story {name}" for name in by_name if name not in planned)
    covered = {each.item for task in plan.tasks for each in task.covers}
    yield from (
        f"no criterion covers {item} ({shorten(text, 80)})" for item, text in items.items() if item not in covered
    )


def _order_problems(
    task: Task, earlier: Sequence[Task], later: Sequence[Task], stories: Mapping[str, Story]
) -> Iterator[str]:
    ids = {each.id for each in earlier}
    if task.id in ids or task.id in _OTHER_WORK or task.id.startswith(_PREFIXES_OF_ADDED_TASKS):
        yield "its id is taken; use T1, T2 and so on"
    yield from (f"`after` names {name}, which is no earlier task" for name in task.after if name not in ids)
    yield from (f"{name} is no story of this sprint" for name in task.stories if name not in stories)
    own = set(task.stories)
    needed = {need for name in own & stories.keys() for need in stories[name].depends_on}
    for other in later:
        if needed.intersection(other.stories) and own.isdisjoint(other.stories):
            yield f"its story waits for that of {other.id}, which must come first"


def _contract_problems(task: Task, items: Mapping[str, str], protected: Sequence[str]) -> Iterator[str]:
    contract = task.contract
    yield from hollow_parts(contract)
    if not contract.deliverables:
        yield "it declares no deliverable, and only declared paths are committed"
    for deliverable in contract.deliverables:
        if matches(deliverable.path, protected):
            yield f"{deliverable.path} belongs to backlogc, not to a task"
    for each in task.covers:
        if each.item not in items:
            yield f"it covers {each.item}, which is none of: {', '.join(items) or 'there is nothing to cover'}"
        if each.criterion > len(contract.criteria):
            yield f"it covers {each.item} by criterion {each.criterion}, which its contract does not have"


@lru_cache(maxsize=1)  # It is held against the plan's file at every step.
def plan_text(plan: TaskPlan) -> str:
    return yaml_text({"version": plan.version} | plan.model_dump(mode="json", exclude_defaults=True, by_alias=True))

"""What taking stories out of a sprint means for its tasks."""

from collections.abc import Collection, Sequence

from grammar.execution.reports import Task


def tasks_only_for(tasks: Sequence[Task], stories: Collection[str]) -> list[Task]:
    return [task for task in tasks if set(task.stories) <= set(stories)]


def without_promises(added: Task, gone: Sequence[Task], staying: Sequence[Task]) -> Task:
    """A task that the runner `added` keeps the promises of those before it, but not of those that are `gone`."""

    def promises(tasks: Sequence[Task]) -> set[object]:
        return {each for task in tasks for each in (*task.contract.criteria, *task.contract.commands)}

    void, contract = promises(gone) - promises(staying), added.contract
    kept = {
        "criteria": tuple(each for each in contract.criteria if each not in void),
        "commands": tuple(each for each in contract.commands if each not in void),
    }
    stories = tuple(name for name in added.stories if any(name in task.stories for task in staying))
    return added.model_copy(update={"contract": contract.model_copy(update=kept), "stories": stories})

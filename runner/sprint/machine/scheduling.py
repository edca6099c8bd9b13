"""Which tasks may run at once."""

from collections.abc import Iterator

from grammar.execution.reports import Task
from runner.sprint.machine.state import State
from runner.system.globs import may_meet


def ready_tasks(state: State) -> Iterator[Task]:
    """Those that can begin now, beside each other and beside those that are open."""
    at_work = [task for each in state.open_dispatches.values() if (task := state.task(each.queued.work))]
    ahead: list[Task] = []
    for task in state.workable_tasks():
        if task not in at_work and not any(_must_wait(state, task, other) for other in (*ahead, *at_work)):
            yield task
        ahead.append(task)


def _must_wait(state: State, task: Task, other: Task) -> bool:
    needs = {need for story in state.stories if story.name in task.stories for need in story.depends_on}
    if other.id in task.after or needs.intersection(other.stories):
        return True
    return any(may_meet(own, theirs) for own in task.declared for theirs in other.declared)

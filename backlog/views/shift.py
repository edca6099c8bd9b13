"""What an unattended run leaves for the morning."""

from collections.abc import Iterator

from backlog.operations.unattended import Shift
from backlog.project import Project
from backlog.views.gates import gate_page, proof_mark
from backlog.views.next_commands import next_commands
from backlog.views.terminal import paint
from grammar.text.wording import count, shorten
from runner.sprint.machine.costs import cost_of
from runner.sprint.machine.state import Stage
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.stack import why_unsound
from runner.sprint.stages.delegation import beyond_delegation


def show_shift(shift: Shift, project: Project) -> str:
    waiting = len(shift.waiting)
    headline = f"{count(waiting, 'sprint')} for you, in this order" if waiting else "nothing waits for you"
    parts = [paint(f"== Unattended run: {headline} ==", "cyan", "bold")]
    parts += ["\n  ".join(_lines(sprint, project)) for sprint in shift.sprints]
    if shift.stop:
        parts.append(paint(f"It went no further: {shift.stop}", "yellow") + f"\n  help: {shift.stop.hint}")
    return "\n\n".join([*parts, f"Cost in all: {shift.cost.money}, over {shift.cost.dispatches} dispatches."])


def shift_commands(shift: Shift, project: Project) -> list[str]:
    """For each sprint that waits: how to see it, the first way to answer, and how to go on."""
    commands = []
    for sprint in shift.waiting:
        *answers, resume = next_commands(sprint, project)
        answers = [f"{each} --sprint {sprint.name}" for each in answers[:1]]
        commands += [f"backlogc sprint show {sprint.name}", *answers, resume]
    return commands


def _lines(sprint: Sprint, project: Project) -> Iterator[str]:
    state = sprint.state
    where = f"waiting for {state.waiting_for}" if state.waiting_for else f"at {state.stage}"
    below = f", built on {state.start.builds_on}" if state.start.builds_on else ""
    yield f"{paint(f'{sprint.name}: {where}', 'bold')}{below}; cost: {cost_of(state.dispatches).money}"
    for story in state.stories:
        mark = proof_mark(state, story) if state.seal else state.status_of(story)
        yield f"{story.name}  {mark}  {shorten(story.title, 80)}"
    if state.is_over:
        return
    yield from (f"{each.id}, {each.severity}: {each.title}" for each in state.findings)
    yield from (f"{each.id}: {shorten(each.question.question, 300)}" for each in state.open_blockers.values())
    yield from (paint(f"Only you can approve this: {each}", "yellow") for each in beyond_delegation(sprint))
    if state.stage is Stage.G3 and (why := why_unsound(state)):
        yield paint(f"No sprint is begun on it: {why}.", "yellow")
    if page := gate_page(sprint, project):
        yield f"Gate 3 on one page: {page}"

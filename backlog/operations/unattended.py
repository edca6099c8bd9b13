"""Sprints in a row with nobody there, each as far as its Gate 3."""

from dataclasses import dataclass, field, replace

from backlog.operations.running import Attendant, Means, Order, run_sprint
from backlog.project import Project
from grammar.errors import BacklogError
from grammar.execution.agent_settings import Budget
from runner.sprint.machine.costs import Cost, cost_of
from runner.sprint.machine.state import Stage
from runner.sprint.session.choose_stories import Choice
from runner.sprint.session.find_sprint import sprint_names
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.stack import why_unsound
from runner.sprint.session.surroundings import PausedError
from runner.system.git import Git


@dataclass
class Shift:
    """The sprints of an unattended run, in the order in which to decide them. `stop` is why there are no more."""

    sprints: list[Sprint] = field(default_factory=list)
    stop: BacklogError | None = None

    @property
    def cost(self) -> Cost:
        return cost_of([dispatch for sprint in self.sprints for dispatch in sprint.state.dispatches])

    @property
    def waiting(self) -> list[Sprint]:
        return [sprint for sprint in self.sprints if not sprint.state.is_over]

    @property
    def exit_status(self) -> int:
        """That there is no more to begin is no fault. What stopped a sprint halfway is one."""
        last = self.sprints[-1].state
        if self.stop and not (last.is_over or last.waiting_for):
            return self.stop.exit_status
        return 3 if self.waiting else 0


def run_unattended(project: Project, name: str, count: int, order: Order, means: Means, attendant: Attendant) -> Shift:
    """A budget that `means` grants is for all of them together."""
    git, shift = Git.at(project.folder), Shift()
    for each in [name, *(f"{name}-{number}" for number in range(2, count + 1))]:
        try:
            left = replace(means, grant=_left_of(means.grant, shift.cost), wait=True, is_unattended=True)
            asked = _next_order(order, shift) if shift.sprints else order
            sprint = run_sprint(project, each, Order(Choice()) if each in sprint_names(git) else asked, left, attendant)
        except BacklogError as error:
            shift.sprints += [Sprint(git, each)] if each in sprint_names(git) else []
            if each == name and not isinstance(error, PausedError):
                raise
            return replace(shift, stop=error)
        shift.sprints.append(sprint)
        if sprint.state.waiting_for in ("G1", "G2", "agent"):
            break
    return shift


def _next_order(first: Order, shift: Shift) -> Order:
    """As large as the first, and on the last sound seal. What names the work itself was for the first alone."""
    sound = [each for each in shift.sprints if each.state.stage is Stage.FINISHED or not why_unsound(each.state)]
    choice = Choice(stories=("next",) if first.choice.stories == ("next",) else (), points=first.choice.points)
    if sound and sound[-1].state.stage is Stage.FINISHED:
        return Order(choice, quick=first.quick, fork_of=sound[-1].name)
    return Order(choice, quick=first.quick, builds_on=sound[-1].name if sound else None)


def _left_of(grant: Budget, spent: Cost) -> Budget:
    if overrun := spent.overrun(grant):
        raise BacklogError(f"no further sprint is run: {overrun}", hint="run it again with a larger budget")
    usd, tokens = grant.usd and grant.usd - (spent.usd or 0), grant.tokens and grant.tokens - (spent.tokens or 0)
    return Budget(usd=usd, tokens=tokens)

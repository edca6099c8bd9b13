"""Sprints that build on the seal of another, before a person has decided its Gate 3."""

from grammar.errors import RefusedError
from runner.sprint.machine.state import Stage, State
from runner.sprint.session.find_sprint import find_sprint, sprint_names
from runner.sprint.session.sprint import Sprint


def why_unsound(state: State) -> str | None:
    """Why nothing may be built on this sprint."""
    if state.stage is not Stage.G3:
        return "it is not at Gate 3"
    if state.is_red:
        return "its seal fails its checks"
    critical = next((each for each in state.findings if each.severity == "Critical"), None)
    return f"{critical.id} is a Critical finding" if critical else None


def unmerged_below(sprint: Sprint) -> Sprint | None:
    """The sprint that this one builds on, for as long as the target lacks that work."""
    start = sprint.state.start
    if not start.builds_on or sprint.git.is_ancestor(start.base, sprint.target_tip()):
        return None
    return find_sprint(sprint.git, start.builds_on)


def sprints_above(sprint: Sprint) -> list[str]:
    """Those that are not over and hold its work, the nearest first."""
    states = [Sprint(sprint.git, name).state for name in sprint_names(sprint.git) if name != sprint.name]
    below = {each.start.name: each.start.builds_on for each in states if not each.is_over}
    names = [sprint.name]
    for name in names:
        names += [other for other in below if below[other] == name and other not in names]
    return names[1:]


def refuse_out_of_turn(sprint: Sprint, is_merging: bool) -> None:
    """Its branch holds the work of the sprint below, which must not reach the target past that one's Gate 3."""
    if not (below := unmerged_below(sprint)):
        return
    state, opening = below.state, f"sprint {sprint.name} builds on {below.name}"
    if state.stage is Stage.ABANDONED or not sprint.git.is_ancestor(sprint.state.start.base, state.head):
        hint = f"backlogc sprint abandon {sprint.name}; its branch is kept, and its stories are free again"
        raise RefusedError(f"{opening}, and holds work of that sprint which was given up", hint=hint)
    if state.stage is not Stage.FINISHED and (is_merging or state.stage is not Stage.PROMOTE):
        raise RefusedError(f"{opening}, which must be merged first", hint=f"backlogc run {below.name}")

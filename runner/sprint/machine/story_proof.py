"""How far a story's checks prove it."""

from grammar.model import Story
from runner.evidence.receipts import JudgeChange, ProofState
from runner.sprint.machine.events import Evidence
from runner.sprint.machine.state import Stage, State


def proof_of(state: State, story: Story) -> ProofState | None:
    """`None` while its checks have not passed. Approving Gate 3 accepts what is unproven."""
    if not state.is_verified(story) or state.is_red or state.stage is Stage.UNDONE:
        return None
    if not doubts_about(state, story):
        return "verified"
    # An approval has lapsed if the sprint went back after it.
    return "accepted" if state.stage in (Stage.PROMOTE, Stage.MERGED, Stage.FINISHED) else "unproven"


def doubts_about(state: State, story: Story) -> list[str]:
    doubts = []
    own = [state.done[task.id] for task in state.done_tasks if story.name in task.stories]
    for evidence in filter(None, (each.evidence for each in own)):
        doubts += evidence.proof.doubts if evidence.proof else ["an earlier version checked it, without asking for red"]
        doubts += [f"a test change was waived: {each.reason}" for each in _changes(evidence) if each.waived]
    planned = [task for task in state.planned_tasks if story.name in task.stories]
    doubts += [
        f"only a person can judge: {each.says}" for task in planned for each in task.contract.criteria if each.review
    ]
    if state.seal:
        commits = {state.seal.base, *(each.commit for each in own)}
        doubts += [each.reason for each in _found_at_the_seal(state) if each.since in commits]
    return list(dict.fromkeys(doubts))


def judge_changes(state: State) -> list[JudgeChange]:
    """Of the whole sprint, each once."""
    changes = (*_found_at_the_seal(state), *_found_in_tasks(state))
    return list({(each.path, each.test): each for each in changes}.values())


def _found_in_tasks(state: State) -> list[JudgeChange]:
    return [change for each in state.done.values() for change in _changes(each.evidence)]


def _found_at_the_seal(state: State) -> list[JudgeChange]:
    """What a task did to the base's tests is that task's doubt alone. What it did to an earlier task's is both's."""
    if not state.seal:
        return []
    known = {(each.path, each.test) for each in _found_in_tasks(state)}
    changes = _changes(state.seal.evidence)
    return [each for each in changes if each.since != state.seal.base or (each.path, each.test) not in known]


def _changes(evidence: Evidence | None) -> tuple[JudgeChange, ...]:
    return evidence.proof.judge_changes if evidence and evidence.proof else ()

"""What a sprint changes in the backlog, replayed on whatever the backlog has become."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from compiler.compilation import Compilation
from compiler.next_work import is_open
from compiler.resolve.resolved import ResolvedStory
from grammar.errors import RefusedError
from grammar.execution.reports import RefineOperation
from grammar.ids import id_key
from grammar.model import Status
from grammar.patch import AddStory, AnyOperation, Patch, Policy, SetStatus
from runner.patch_lint import new_error
from runner.sprint.machine.review_findings import SprintFinding
from runner.sprint.machine.state import State
from runner.sprint.session.sprint import Sprint
from runner.sprint.stages.criteria_ticks import with_criteria_ticked
from runner.sprint.stages.finding_stories import finding_stories, findings_epic
from writer.apply.fit_to_columns import fitted
from writer.write import Rewrite, write

_RETITLED = 0.9


@dataclass(frozen=True)
class Writeback:
    """`remarks` say what could not be written."""

    rewrite: Rewrite
    ticked: tuple[str, ...]
    remarks: tuple[str, ...]


def write_back(
    sprint: Sprint, target: Compilation, schedule: Sequence[SprintFinding] = (), words: str = ""
) -> Writeback:
    """Refinement, then ticks, then the findings (or the person's `words`) as a new epic."""
    remarks: list[str] = []
    backlog = _refined(sprint, target, remarks)
    backlog, ticked = _with_statuses(sprint.state, backlog, remarks)
    if schedule or words.strip():
        backlog = _scheduled(sprint, backlog, schedule, words)
    return Writeback(Rewrite(target, backlog), ticked, tuple(remarks))


def refined_base(sprint: Sprint) -> Compilation:
    """The backlog in which the sprint's stories have the names that it knows them by."""
    return _refined(sprint, sprint.base_backlog(), [])


def ops_to_inherit(sprint: Sprint) -> tuple[RefineOperation, ...]:
    """What this sprint and those below it will change in the backlog, once they are approved."""
    state, backlog = sprint.state, refined_base(sprint)
    ticks = []
    for story in filter(state.is_verified, state.stories):
        if found := _find(story.name, story.title, backlog, may_be_retitled=False):
            names = [*(each.story for each in _covered_subtasks(found, story.criteria)), found.name]
            ticks += [SetStatus(story=name, status=Status.DONE) for name in names]
    return (*state.start.inherited, *(state.refinement.report.ops if state.refinement else ()), *ticks)


def _refined(sprint: Sprint, backlog: Compilation, remarks: list[str]) -> Compilation:
    """Each operation is also made on the base, where it shows which story a later one means by an id."""
    state = sprint.state
    if not (state.refinement and state.refinement.report.ops):
        return backlog
    base = sprint.base_backlog()
    originals, has_moved = {story.name for story in state.start.stories}, backlog.files != base.files
    for op in state.refinement.report.ops:
        try:
            refined = _apply(backlog, [_retargeted(op, base, backlog, originals)])
            if has_moved and (error := new_error(backlog, refined)):
                raise RefusedError(error.message)
            backlog = refined
        except RefusedError as refusal:
            remarks.append(f"a refinement ({op.op}) was not written: {refusal.message}")
        base = _apply(base, [op])
    return backlog


def _with_statuses(state: State, backlog: Compilation, remarks: list[str]) -> tuple[Compilation, tuple[str, ...]]:
    """Verified stories are ticked, and the others are blocked. Also returns the names of the first."""
    originals = {story.name for story in state.start.stories}
    ticks, covered, unverified, parts = {}, {}, [], list[SetStatus]()
    for story in state.stories:
        if not (found := _find(story.name, story.title, backlog, story.name in originals)):
            remarks.append(f'{story.name} was not ticked: the backlog no longer has "{story.title}" under that id')
            continue
        if id_key(found.name) != id_key(story.name):
            remarks.append(f'"{story.title}" is {found.name} in the backlog, and no longer {story.name}')
        if state.is_verified(story):
            ticks[story.name] = SetStatus(story=found.name, line=found.span.line, status=Status.DONE)
            covered[found] = story.criteria
            parts += _covered_subtasks(found, story.criteria)
        else:
            unverified.append(found.name)
    backlog = _apply(with_criteria_ticked(backlog, covered), [*parts, *ticks.values()])
    for name in unverified:
        try:
            backlog = _apply(backlog, [SetStatus(story=name, status=Status.BLOCKED)])
        except RefusedError as refusal:  # A board may have no column for it.
            remarks.append(f"{name} is blocked, which could not be written: {refusal.message}")
    return backlog, tuple(ticks)


def _covered_subtasks(story: ResolvedStory, criteria: Sequence[str]) -> list[SetStatus]:
    lines = {line for each in story.subtasks if each.text in criteria for line in range(each.span.line, each.end + 1)}
    covered = (each for each in story.descendants() if each.span.line in lines and is_open(each))
    return [SetStatus(story=each.name, line=each.span.line, status=Status.DONE) for each in covered]


def _apply(backlog: Compilation, ops: Sequence[AnyOperation]) -> Compilation:
    return write(backlog, Patch(ops=tuple(ops)), Policy.REFINE).after


def _find(name: str, title: str, backlog: Compilation, may_be_retitled: bool) -> ResolvedStory | None:
    """An id alone does not identify a story, since someone else's may have taken it."""
    namesakes = backlog.stories.by_key.get(id_key(name), [])
    if same := [story for story in namesakes if story.title == title]:
        return same[0]
    if titled := [story for story in backlog.stories.all if story.title == title]:
        return titled[0] if len(titled) == 1 else None
    is_alike = len(namesakes) == 1 and SequenceMatcher(None, namesakes[0].title, title).ratio() >= _RETITLED
    return namesakes[0] if may_be_retitled and is_alike else None


def _retargeted(op: AnyOperation, base: Compilation, target: Compilation, originals: set[str]) -> AnyOperation:
    """The operation, with each story named as the target names it."""

    def renamed(name: str) -> str:
        if not (known := base.stories.named(name)):
            return name
        if not (found := _find(known.name, known.title, target, known.name in originals)):
            raise RefusedError(f'the backlog no longer has {known.name} "{known.title}"')
        return found.name

    update: dict[str, object] = {key: renamed(name) for key in ("story", "on") if (name := getattr(op, key, None))}
    if isinstance(op, AddStory):
        is_taken = op.id and target.stories.named(op.id)
        update |= {"depends_on": tuple(map(renamed, op.depends_on)), "id": None if is_taken else op.id}
    return op.model_copy(update=update)


def _scheduled(sprint: Sprint, backlog: Compilation, findings: Sequence[SprintFinding], words: str) -> Compilation:
    """A file may have no place for points, priorities or epics. The findings go in all the same."""
    epic = findings_epic(sprint, backlog)
    try:
        ops: list[AnyOperation] = [epic, *finding_stories(backlog, findings, words, epic.id or epic.title)]
        return _apply(backlog, fitted(backlog, ops)[0])
    except RefusedError:
        return _apply(backlog, fitted(backlog, list(finding_stories(backlog, findings, words, None)))[0])

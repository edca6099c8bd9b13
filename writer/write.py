"""Backlog and patch to new text, checked before it is handed out."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.markdown.escape import Caution
from compiler.next_work import is_open
from compiler.rules.conflict_marker import conflict_marker
from grammar.errors import RefusedError
from grammar.model import Status
from grammar.patch import AddField, AnyOperation, Archive, AssignIds, Patch, Pin, Policy, ReorderEpics, SetOwners
from grammar.text.encoding import decode
from grammar.text.wording import count, shorten
from writer.apply.draft import Draft
from writer.apply.operations import Outcome, apply
from writer.reach import reach_after, reach_before, refuse_stray_changes
from writer.read_back import mismatches
from writer.render.draft_to_edits import Renderer
from writer.render.figures import Finished, finish
from writer.routing import Plan, routed
from writer.text.unified_diff import unified_diff

Locator = Callable[[int], tuple[str, int]]
Numbered = tuple[int, AnyOperation]
_RESHAPING = (AddField, Archive, AssignIds, ReorderEpics)


class Rewrite(NamedTuple):
    """A backlog before and after a change that has not been saved."""

    before: Compilation
    after: Compilation
    outcomes: tuple[Outcome, ...] = ()
    notices: tuple[str, ...] = ()

    @property
    def changed_files(self) -> dict[str, bytes | None]:
        """`None` for a file that is deleted."""
        before, after = self.before.files, self.after.files
        return {name: after.get(name) for name in before | after if before.get(name) != after.get(name)}

    @property
    def diff(self) -> bytes:
        before = self.before.files
        return b"".join(unified_diff(name, before.get(name), data) for name, data in self.changed_files.items())

    @property
    def readable_diff(self) -> str:
        """The diff as text, whatever the encodings of the files."""
        diffs = (
            unified_diff(name, _in_utf_8(self.before, name), _in_utf_8(self.after, name)) for name in self.changed_files
        )
        return b"".join(diffs).decode(errors="replace")

    @property
    def pin(self) -> Pin:
        return Pin(before=_digests(self.before), after=_digests(self.after))


def write(
    backlog: Compilation, patch: Patch, policy: Policy = Policy.WRITEBACK, locate: Locator | None = None
) -> Rewrite:
    """Apply the whole patch, or refuse. `locate` gives the file and line of an operation, for errors."""
    if patch.pin and _digests(backlog) == tuple(sorted(patch.pin.after)):
        return Rewrite(backlog, backlog, (Outcome(changed=False, says="the backlog is as the preview showed"),))
    if patch.pin and _digests(backlog) != tuple(sorted(patch.pin.before)):
        raise _out_of_date()
    for conflict in conflict_marker.check(backlog):
        raise RefusedError(conflict.message, file=conflict.span.file, line=conflict.span.line, hint=conflict.hint)
    parts, outcomes, notices = dict(backlog.parts), [], list[str]()
    for plan, ops in _rounds(patch, backlog, locate):
        draft = Draft(parts[plan])
        try:
            for number, op in ops:
                draft.op = number
                _check_policy(op, policy, draft)
                outcomes.append(apply(op, draft))
            parts[plan], _, said = _written(draft)
            notices += said
        except RefusedError as refusal:
            raise _located(refusal, draft.op, locate) from None
    current = backlog.with_parts(parts)
    notices += _left_open(backlog, current)
    if patch.pin and _digests(current) != tuple(sorted(patch.pin.after)):
        raise _out_of_date()
    return Rewrite(backlog, current, tuple(outcomes), tuple(notices))


def _in_utf_8(backlog: Compilation, name: str) -> bytes | None:
    document = backlog.documents.get(name)
    return decode(document.source.data, name, document.source.encoding.codec)[0].encode() if document else None


def _digests(backlog: Compilation) -> tuple[str, ...]:
    from hashlib import sha256  # Only a pinned patch needs it, and every edit would wait for its import.

    return tuple(sorted(sha256(data).hexdigest() for data in backlog.files.values()))


def _out_of_date() -> RefusedError:
    hint = "preview the original patch again, with --save"
    return RefusedError("the backlog has changed since this patch was previewed", hint=hint)


def _rounds(patch: Patch, backlog: Compilation, locate: Locator | None) -> Iterator[tuple[Plan, list[Numbered]]]:
    """Operations share one pass over their plan, but for those that reshape it, which each get their own."""
    plans: list[Plan] = []
    ops: list[Numbered] = []
    for number, op in enumerate(patch.ops):
        try:
            plan, own = routed(op, backlog, plans)
        except RefusedError as refusal:
            raise _located(refusal, number, locate) from None
        plans.append(plan)
        ops.append((number, own))
    for (plan, _), run in groupby(ops, lambda each: (plans[each[0]], isinstance(each[1], _RESHAPING) and each[0] + 1)):
        yield plan, list(run)


def _located(refusal: RefusedError, op: int, locate: Locator | None) -> RefusedError:
    if locate and not refusal.file:
        refusal.file, refusal.line = locate(op)
    return refusal


def _left_open(before: Compilation, after: Compilation) -> Iterator[str]:
    """Of the stories that are now done over open sub-tasks."""
    were_done = {(story.plan, story.name) for story in before.stories.all if story.status is Status.DONE}
    for story in after.stories.all:
        if story.children and story.status is Status.DONE and (story.plan, story.name) not in were_done:
            names = [each.name for each in story.descendants() if is_open(each) and not each.is_optional]
            if names:
                listed = shorten(", ".join(names), 80)
                yield f"{story.name} is done, but has {count(len(names), 'open sub-task')}: {listed}"


def _check_policy(op: AnyOperation, policy: Policy, draft: Draft) -> None:
    """Anyone may take a story that is no one's."""
    if policy.allows(op.policy) or (isinstance(op, SetOwners) and not draft.story(op.story, op.line).story.owners):
        return
    problem = f"the {policy} policy does not allow {op.op}; {op.policy} does"
    raise RefusedError(problem, hint=f"add --policy {op.policy}")


def _written(draft: Draft) -> Finished:
    """Render the draft. Text that does not read back is escaped more, and a dialect that would be lost is stated."""
    cautions: dict[object, Caution] = {}
    more_caution, to_state = list(Caution)[1:], set[str]()
    while True:
        after, places, _ = finished = _rendered(draft, cautions, to_state)
        if not (wrong := list(mismatches(draft, after, places))):
            refuse_stray_changes(draft.backlog, after, reach_before(draft), reach_after(draft, after, places))
            if draft.archived:
                _refuse_other_figures(draft.backlog, after)
            return finished
        if shifted := set(_with_another_dialect(draft.backlog, after)) - to_state:
            to_state |= shifted
        elif more_caution:
            blamed = [mismatch.subject for mismatch in wrong if mismatch.subject]
            cautions.update(dict.fromkeys(blamed or [*draft.touched, *draft.epics], more_caution.pop(0)))
            to_state = set()
        else:
            draft.blame(wrong[0].subject)
            raise RefusedError(f"this cannot be written safely: {wrong[0].problem}", hint=wrong[0].hint)


def _refuse_other_figures(before: Compilation, after: Compilation) -> None:
    """Archived stories still count, so no figure has a reason to change."""
    old, new = (Counter(figure.stated for figure in each.figures if figure.is_kept) for each in (before, after))
    for figure in (figure for figure in before.figures if figure.is_kept and (old - new)[figure.stated]):
        problem = f"the figure {figure.stated} would no longer count the archived stories"
        raise RefusedError(problem, file=figure.span.file, line=figure.span.line, hint="reword or remove it first")


def _rendered(draft: Draft, cautions: dict[object, Caution], to_state: set[str]) -> Finished:
    """`to_state` are the files whose dialect is to be stated."""
    renderer = Renderer(draft, cautions)
    try:
        renderer.render()
    except RefusedError:
        draft.blame(renderer.context.subject)
        raise
    for file in to_state:
        renderer.state_dialect(file)
    return finish(renderer.context)


def _with_another_dialect(before: Compilation, after: Compilation) -> Iterator[str]:
    for file, reading in before.readings.items():
        is_guessed = reading.stories and not reading.given_by
        if is_guessed and file in after.readings and after.readings[file].dialect != reading.lasting:
            yield file

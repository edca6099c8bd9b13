"""Operations that change a story's values."""

import shlex

from compiler.syntax.handles import with_handles_of
from compiler.syntax.line_ends import with_lead_of
from grammar import patch
from grammar.errors import RefusedError
from grammar.fields import FIELD_OF
from grammar.ids import id_key
from grammar.model import Status
from writer.apply.draft import Draft
from writer.apply.operations.dispatch import Outcome, apply


def _set(op: patch.OnStory, draft: Draft, field: str, value: object) -> Outcome:
    target = draft.story(op.story, op.line)
    name = target.story.name
    text = ", ".join(value) or None if isinstance(value, tuple) else value
    shown = f": {'none' if text is None else text}" if field != "description" else ""
    return Outcome(changed=draft.change(target, **{field: value}), says=f"{name} {field}{shown}", id=name)


@apply.register
def set_status(op: patch.SetStatus, draft: Draft) -> Outcome:
    return _set(op, draft, "status", op.status)


@apply.register
def set_points(op: patch.SetPoints, draft: Draft) -> Outcome:
    return _set(op, draft, "points", op.points)


@apply.register
def set_text(op: patch.SetText, draft: Draft) -> Outcome:
    text = getattr(op, op.field_name)
    return _set(op, draft, op.field_name, draft.defaults.priority(text) if op.field_name == "priority" else text)


@apply.register
def set_description(op: patch.SetDescription, draft: Draft) -> Outcome:
    story = draft.story(op.story, op.line)
    remark = story.origin.headline.slots.get("description") if story.origin and story.origin.headline else None
    is_one_line = remark and "\n" not in op.description
    text = with_handles_of(remark.text, op.description) if remark and is_one_line else op.description
    return _set(op, draft, "description", text or None)


@apply.register
def set_owners(op: patch.SetOwners, draft: Draft) -> Outcome:
    return _set(op, draft, "owners", _as_spelt(op.owners, draft.story(op.story, op.line).story.owners))


@apply.register
def set_labels(op: patch.SetLabels, draft: Draft) -> Outcome:
    return _set(op, draft, "labels", _as_spelt(op.labels, draft.story(op.story, op.line).story.labels))


@apply.register
def add_label(op: patch.AddLabel, draft: Draft) -> Outcome:
    had = draft.story(op.story, op.line).story.labels
    return _set(op, draft, "labels", _as_spelt((*had, op.label), had))


@apply.register
def remove_label(op: patch.RemoveLabel, draft: Draft) -> Outcome:
    had = draft.story(op.story, op.line).story.labels
    return _set(op, draft, "labels", tuple(label for label in had if label.casefold() != op.label.casefold()))


def _as_spelt(names: tuple[str, ...], had: tuple[str, ...]) -> tuple[str, ...]:
    """Each once. One that the story has keeps its place and its letter case."""
    wanted = {name.casefold(): name for name in names}
    kept = {name.casefold(): name for name in had if name.casefold() in wanted}
    return (*kept.values(), *(name for key, name in wanted.items() if key not in kept))


@apply.register
def set_due(op: patch.SetDue, draft: Draft) -> Outcome:
    return _set(op, draft, "due", op.due)


@apply.register
def set_field(op: patch.SetField, draft: Draft) -> Outcome:
    target, lexicon = draft.story(op.story, op.line), draft.backlog.lexicon
    others = {**(target.origin.others if target.origin else {}), **target.story.fields}
    name = next((name for name in others if name.casefold() == op.name.casefold()), op.name)
    if name not in others and (role := lexicon.role(name)) in FIELD_OF:
        hint = "see its own option with: backlogc set --help"
        raise RefusedError(f'"{name}" is the {FIELD_OF[role or ""].noun} of a story', hint=hint)
    changed = draft.change(target, fields=target.story.fields | {name: op.value})
    return Outcome(changed=changed, says=f"{target.story.name} {name}: {op.value}", id=target.story.name)


@apply.register
def set_title(op: patch.SetTitle, draft: Draft) -> Outcome:
    meant, titled = draft.meant_by(op.story), draft.with_title(op.title)
    if titled and (not meant or (len(meant) > 1 and titled[0] in meant and not draft.wholly_named(op.story))):
        return Outcome(changed=False, says=f"title: {op.title}")
    before = draft.story(op.story, op.line).story
    outcome = _set(op, draft, "title", title := with_handles_of(before.title, with_lead_of(before.title, op.title)))
    if not before.id:
        draft.replace_references(before.title, [title])
    return outcome


@apply.register
def add_criterion(op: patch.AddCriterion, draft: Draft) -> Outcome:
    target = draft.story(op.story, op.line)
    changed = op.text not in target.story.criteria and draft.change(target, criteria=(*target.story.criteria, op.text))
    return Outcome(changed=changed, says=f"{target.story.name} criterion: {op.text}", id=target.story.name)


@apply.register
def add_note(op: patch.AddNote, draft: Draft) -> Outcome:
    if op.story and not op.epic:
        target = draft.story(op.story)
        changed = op.text not in target.story.notes and draft.change(target, notes=(*target.story.notes, op.text))
        return Outcome(changed=changed, says=f"{target.story.name} note: {op.text}", id=target.story.name)
    if not op.epic or op.story:
        raise RefusedError("a note belongs to one story or one epic", hint="give either `story` or `epic`")
    epic = draft.sole_epic(op.epic)
    if changed := op.text not in epic.notes:
        epic.notes.append(op.text)
    return Outcome(changed=changed, says=f"epic {epic.id} note: {op.text}", id=epic.id)


@apply.register
def add_dependency(op: patch.AddDependency, draft: Draft) -> Outcome:
    target = draft.story(op.story, op.line)
    needed = reference_to(op.on, draft, target.story.file)
    if needed == target.story.name:
        raise RefusedError(f"{needed} cannot wait for itself", hint="name another story")
    changed = draft.change(target, depends_on=tuple(dict.fromkeys((*target.story.depends_on, needed))))
    return Outcome(changed=changed, says=f"{target.story.name} waits for {needed}", id=target.story.name)


@apply.register
def remove_dependency(op: patch.RemoveDependency, draft: Draft) -> Outcome:
    target = draft.story(op.story, op.line)
    needed = next((name for name in target.story.depends_on if id_key(name) == id_key(op.on)), None)
    needed = needed or (op.on if draft.is_retired(op.on) else reference_to(op.on, draft, target.story.file))
    changed = draft.change(target, depends_on=tuple(name for name in target.story.depends_on if name != needed))
    return Outcome(changed=changed, says=f"{target.story.name} does not wait for {needed}", id=target.story.name)


@apply.register
def add_field(op: patch.AddField, draft: Draft) -> Outcome:
    lacking = [origin for origin in draft.backlog.stories.all if not origin.has_place_for(op.field)]
    draft.new_field = op.field if lacking else None
    if op.field == "status":
        for origin in lacking:
            draft.change(draft.drafted(origin), status=origin.status or Status.TODO)
    return Outcome(changed=bool(lacking), says=f"every story has a place for its {op.field.replace('_', ' ')}")


def reference_to(name: str, draft: Draft, file: str) -> str:
    """What a story in `file` writes to wait for `name`. There, a name that several files have means the file's own."""
    if not draft.wholly_named(name) and draft.find_epic(name):
        return draft.sole_epic(name).reference
    needed = draft.story(name)
    namesakes = draft.meant_by(needed.story.name)
    if ([each for each in namesakes if each.story.file == file] or namesakes) != [needed]:
        problem = f"a dependency would have to say {needed.story.name}, which also names another story"
        raise RefusedError(problem, hint=f"backlogc renumber {shlex.quote(name)}")
    return needed.story.name

"""What each operation does to the model. No text is touched here."""

import re
from functools import singledispatch

from grammar import patch
from grammar.errors import RefusedError
from grammar.ids import IdIssuer, id_key
from grammar.model import Frozen, Status, Story
from writer.draft import Draft, EpicDraft, StoryDraft


class Outcome(Frozen):
    """What one operation came to. `changed` is false if it was already so."""

    changed: bool
    says: str
    id: str | None = None


@singledispatch
def apply(op: patch.Operation, draft: Draft) -> Outcome:
    raise NotImplementedError(op)


def _set(op: patch.OnStory, draft: Draft, field: str, value: object) -> Outcome:
    target = draft.story(op.story, op.line)
    name = target.story.name
    shown = f": {'none' if value is None else value}" if field != "description" else ""
    return Outcome(changed=draft.change(target, **{field: value}), says=f"{name} {field}{shown}", id=name)


@apply.register
def set_status(op: patch.SetStatus, draft: Draft) -> Outcome:
    return _set(op, draft, "status", op.status)


@apply.register
def set_points(op: patch.SetPoints, draft: Draft) -> Outcome:
    return _set(op, draft, "points", op.points)


@apply.register
def set_priority(op: patch.SetPriority, draft: Draft) -> Outcome:
    return _set(op, draft, "priority", _own_priority(op.priority, draft))


@apply.register
def set_description(op: patch.SetDescription, draft: Draft) -> Outcome:
    return _set(op, draft, "description", op.description or None)


@apply.register
def set_title(op: patch.SetTitle, draft: Draft) -> Outcome:
    if not draft.with_id(op.story) and not draft.with_title(op.story) and draft.with_title(op.title):
        return Outcome(changed=False, says=f"title: {op.title}")
    before = draft.story(op.story, op.line).story
    outcome = _set(op, draft, "title", op.title)
    if not before.id:
        draft.replace_references(before.title, [op.title])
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
    epic = draft.epic(op.epic)
    if changed := op.text not in epic.notes:
        epic.notes.append(op.text)
    return Outcome(changed=changed, says=f"epic {epic.id} note: {op.text}", id=epic.id)


@apply.register
def add_dependency(op: patch.AddDependency, draft: Draft) -> Outcome:
    target, needed = draft.story(op.story, op.line), _reference(op.on, draft)
    if needed == target.story.name:
        raise RefusedError(f"{needed} cannot wait for itself", hint="name another story")
    changed = draft.change(target, depends_on=tuple(dict.fromkeys((*target.story.depends_on, needed))))
    return Outcome(changed=changed, says=f"{target.story.name} waits for {needed}", id=target.story.name)


@apply.register
def remove_dependency(op: patch.RemoveDependency, draft: Draft) -> Outcome:
    target = draft.story(op.story, op.line)
    needed = next((name for name in target.story.depends_on if id_key(name) == id_key(op.on)), None)
    needed = needed or (op.on if draft.is_retired(op.on) else _reference(op.on, draft))
    changed = draft.change(target, depends_on=tuple(name for name in target.story.depends_on if name != needed))
    return Outcome(changed=changed, says=f"{target.story.name} does not wait for {needed}", id=target.story.name)


@apply.register
def add_epic(op: patch.AddEpic, draft: Draft) -> Outcome:
    if known := draft.find_epic(op.id or op.title):
        if id_key(op.title) not in (id_key(known.title), id_key(known.id)) and known.title != known.id:
            raise RefusedError(
                f'epic {known.id} exists, and is "{known.title}"', hint="choose another id, or leave it out"
            )
        return Outcome(changed=False, says=f"epic {known.id}: {known.title}", id=known.id)
    after = draft.epic(op.after) if op.after else draft.epics[-1] if draft.epics else None
    numbered = [epic.id for epic in draft.epics if epic.id != epic.title and re.search(r"\d", epic.id)]
    numbered += [epic.id for epic in draft.epics if draft.backlog.lexicon.is_epic_id(epic.id)]
    identifier = op.id or (IdIssuer(numbered).after(numbered[-1]) if numbered else op.title if draft.epics else "E1")
    priority = op.priority and _own_priority(op.priority, draft)
    draft.add_epic(EpicDraft(identifier, op.title, priority=priority, after=after))
    return Outcome(changed=True, says=f"epic {identifier}: {op.title}", id=identifier)


@apply.register
def add_story(op: patch.AddStory, draft: Draft) -> Outcome:
    epic = draft.epic(op.epic) if op.epic else None
    same = (
        draft.with_id(op.id)
        if op.id
        else [d for d in draft.with_title(op.title) if not epic or d.story.epic == epic.id]
    )
    if same and same[0].story.title.casefold() == op.title.casefold():
        return Outcome(changed=False, says=f"{same[0].story.name}: {op.title}", id=same[0].story.name)
    epic = epic or _last_open_epic(draft)
    new = _new_story(op, epic, op.id or _next_id(epic, draft), draft)
    draft.place(new)
    return Outcome(changed=True, says=f"{new.story.id}: {op.title}" if new.story.id else op.title, id=new.story.name)


@apply.register
def split(op: patch.Split, draft: Draft) -> Outcome:
    is_gone = not draft.with_id(op.story) and not draft.with_title(op.story)
    if is_gone and all(draft.with_title(part.title) for part in op.into):
        return Outcome(changed=False, says=f"{op.story} is split", id=op.story)
    whole = last = draft.story(op.story, op.line)
    was = whole.story
    names: list[str] = []
    for part in op.into:
        new = _new_story(
            part,
            draft.find_epic(was.epic) if was.epic else None,
            part.id or (was.id and draft.ids.part_of(was.id)),
            draft,
        )
        # The first part takes over what was written about the whole, so that nothing is lost.
        inherited = (
            {}
            if names
            else {
                "description": part.description or was.description,
                "criteria": part.criteria or was.criteria,
                "notes": was.notes + part.notes,
            }
        )
        new.story = new.story.model_copy(
            update=inherited
            | {
                "priority": new.story.priority or was.priority,
                "status": part.status or (was.status if was.status is not Status.UNKNOWN else Status.TODO),
                "depends_on": tuple(dict.fromkeys(was.depends_on + new.story.depends_on)),
                "fields": was.fields | part.fields,
            }
        )
        draft.place(new, after=last)
        names.append((last := new).story.name)
    _retire(whole, names, draft)
    return Outcome(changed=True, says=f"{was.name} is split into {', '.join(names)}", id=was.name)


@apply.register
def move(op: patch.Move, draft: Draft) -> Outcome:
    target = draft.story(op.story, op.line)
    after = draft.story(op.after) if op.after else None
    if after is target or not (after or op.epic):
        raise RefusedError(f"where should {target.story.name} go?", hint="give `epic`, or another story as `after`")
    epic = draft.epic(op.epic).id if op.epic else after and after.story.epic
    if after and after.story.epic != epic:
        raise RefusedError(f"{after.story.name} is not in epic {epic}", hint="give either `epic` or `after`")
    changed = draft.change(target, epic=epic) or bool(after and not _directly_follows(target, after, draft))
    if changed:
        draft.place(target, after)
    place = f"after {after.story.name}" if after else f"in epic {epic}"
    return Outcome(changed=changed, says=f"{target.story.name} is {place}", id=target.story.name)


@apply.register
def renumber(op: patch.Renumber, draft: Draft) -> Outcome:
    is_done = draft.is_retired(op.story) and (not op.id or draft.with_id(op.id))
    if is_done or (op.id and id_key(op.id) == id_key(op.story) and draft.with_id(op.id)):
        return Outcome(changed=False, says=f"{op.story} is renumbered", id=op.id)
    target = draft.story(op.story, op.line)
    old = target.story
    new = _claim(op.id, draft) if op.id else draft.ids.after(old.id or "S-0")
    draft.change(target, id=new)
    if not (old.id and draft.with_id(old.id)):
        draft.replace_references(old.name, [new])
        draft.retired += [old.id] if old.id else []
    return Outcome(changed=True, says=f"{old.name} is now {new}", id=new)


@apply.register
def remove(op: patch.Remove, draft: Draft) -> Outcome:
    if draft.is_retired(op.story):
        return Outcome(changed=False, says=f"{op.story} is removed", id=op.story)
    target = draft.story(op.story, op.line)
    _retire(target, [], draft)
    return Outcome(changed=True, says=f"{target.story.name} is removed", id=target.story.name)


@apply.register
def reorder_epics(op: patch.ReorderEpics, draft: Draft) -> Outcome:
    stated = [draft.epic(group.id) for group in draft.backlog.stated_order]
    order = list(dict.fromkeys([*map(draft.epic, op.order), *stated]))
    draft.new_order = order if order != stated else []
    return Outcome(changed=order != stated, says="order: " + ", ".join(epic.id for epic in order))


@apply.register
def add_field(op: patch.AddField, draft: Draft) -> Outcome:
    lacking = [entry for entry in draft.backlog.stories.all if not entry.has_place_for(op.field)]
    draft.new_field = op.field if lacking else None
    for entry in lacking if op.field == "status" else ():
        settled = entry.epic.status if entry.epic and entry.epic.status is not Status.UNKNOWN else None
        draft.change(
            draft.drafted(entry), status=entry.status or (settled if settled is not Status.WIP else None) or Status.TODO
        )
    return Outcome(changed=bool(lacking), says=f"every story has a place for its {op.field.replace('_', ' ')}")


@apply.register
def assign_ids(op: patch.AssignIds, draft: Draft) -> Outcome:
    stories = draft.backlog.stories.all
    sample = f"{op.prefix.rstrip('-')}-000" if op.prefix else next((s.id for s in reversed(stories) if s.id), "S-000")
    lacking = [draft.drafted(entry) for entry in stories if not entry.id]
    for target in lacking:
        draft.change(target, id=(new := draft.ids.after(sample)))
        if target.story.title in draft.backlog.waiting_for:
            draft.replace_references(target.story.title, [new])
    draft.new_field = "id" if lacking else None
    return Outcome(changed=bool(lacking), says="every story has an id")


def _new_story(new: patch.NewStory, epic: EpicDraft | None, identifier: str | None, draft: Draft) -> StoryDraft:
    story = Story(
        id=_claim(new.id, draft) if new.id else identifier,
        title=new.title,
        file="",
        line=0,
        epic=epic.id if epic else None,
        points=new.points,
        priority=new.priority and _own_priority(new.priority, draft),
        status=new.status or Status.TODO,
        depends_on=tuple(dict.fromkeys(_reference(name, draft) for name in new.depends_on)),
        description=new.description or None,
        criteria=new.criteria,
        notes=new.notes,
        fields=new.fields,
    )
    return StoryDraft(story)


def _claim(identifier: str, draft: Draft) -> str:
    if draft.ids.is_taken(identifier):
        holder = next((f'is "{each.story.title}"' for each in draft.with_id(identifier)), "was used before")
        raise RefusedError(f"the id {identifier} {holder}", hint="leave the id out to get the next free one")
    draft.ids.reserve(identifier)
    return identifier


def _next_id(epic: EpicDraft | None, draft: Draft) -> str | None:
    """The next id in the series of the epic's stories. In `3.1`, the 3 may be the epic's number."""
    own = epic.origin.stories if epic and epic.origin else []
    above = epic.after.origin.stories if epic and epic.after and epic.after.origin else []
    sample = next((s for stories in (own, above, draft.backlog.stories.all) for s in reversed(stories) if s.id), None)
    if sample is None or sample.id is None:
        return None if draft.backlog.stories.all else draft.ids.after(next(reversed(draft.backlog.retired), "S-000"))
    identifier = sample.id
    if epic and sample.epic and sample.epic is not epic.origin:
        theirs, ours = (re.search(r"[1-9]\d*[a-z]?$", each) for each in (sample.epic.id, epic.id))
        if theirs and ours:
            identifier = re.sub(rf"^(\D*0*){theirs[0]}(?=[.-]\D*\d)", lambda found: found[1] + ours[0], identifier)
    return draft.ids.after(identifier)


def _last_open_epic(draft: Draft) -> EpicDraft | None:
    """Where a story goes that names no epic: after the last one that is not set aside."""
    stories = draft.backlog.stories.all
    last = next((s for s in reversed(stories) if s.status not in (Status.PARKED, Status.DROPPED)), None)
    if last and last.epic and not last.epic.sections:
        return None
    return (
        draft.find_epic(last.epic.id) if last and last.epic else draft.epics[-1] if draft.epics and not last else None
    )


def _own_priority(priority: str, draft: Draft) -> str:
    """The file's spelling of a priority: `M` for "must"."""
    words = draft.backlog.lexicon.words
    used = draft.priorities
    level = words.exact(priority, "priority")
    alike = (
        each
        for each in used
        if each.casefold() == priority.casefold() or (level and words.exact(each, "priority") == level)
    )
    return priority if priority in used else next(alike, priority)


def _reference(name: str, draft: Draft) -> str:
    is_story = draft.with_id(name) or draft.with_title(name)
    epic = None if is_story else draft.find_epic(name)
    return epic.reference if epic else draft.story(name).story.name


def _retire(target: StoryDraft, successors: list[str], draft: Draft) -> None:
    target.spot = None
    draft.touch(target)
    if not (target.story.id and draft.with_id(target.story.id)):
        draft.replace_references(target.story.name, successors)
        draft.retired += [target.story.id] if target.story.id else []


def _directly_follows(target: StoryDraft, after: StoryDraft, draft: Draft) -> bool:
    if target.has_moved or after.has_moved or not (target.origin and after.origin and after.spot):
        return False
    return (
        not after.spot.followers
        and draft.backlog.stories.position[target.origin] == draft.backlog.stories.position[after.origin] + 1
    )

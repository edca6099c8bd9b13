"""What each operation does to the model. No text is touched here."""

import shlex
from functools import singledispatch

from compiler.resolve.resolved import ResolvedEpic
from compiler.syntax.handles import with_handles_of
from compiler.syntax.line_ends import with_lead_of
from grammar import patch
from grammar.errors import RefusedError
from grammar.fields import FIELD_OF, FIELDS, LONG, TEAM_FIELDS, TEXT_FIELDS, Kind
from grammar.ids import id_key
from grammar.model import SET_ASIDE, Frozen, Status, Story
from grammar.text.wording import count
from writer.apply import subtasks
from writer.apply.defaults import FIRST_ID
from writer.apply.draft import Draft, EpicDraft, StoryDraft
from writer.apply.finished import finished_stories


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
    return _set(op, draft, op.field_name, draft.naming.priority(text) if op.field_name == "priority" else text)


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
def archive(op: patch.Archive, draft: Draft) -> Outcome:
    finished = list(map(draft.drafted, finished_stories(draft.backlog)))
    for story in finished:
        draft.archived.append(story)
        for each in (story, *subtasks.family_of(story, draft)):
            draft.touch(each)
    return Outcome(changed=bool(finished), says=f"{count(len(finished), 'story', 'stories')} archived")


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
    needed = _reference(op.on, draft, target.story.file)
    if needed == target.story.name:
        raise RefusedError(f"{needed} cannot wait for itself", hint="name another story")
    changed = draft.change(target, depends_on=tuple(dict.fromkeys((*target.story.depends_on, needed))))
    return Outcome(changed=changed, says=f"{target.story.name} waits for {needed}", id=target.story.name)


@apply.register
def remove_dependency(op: patch.RemoveDependency, draft: Draft) -> Outcome:
    target = draft.story(op.story, op.line)
    needed = next((name for name in target.story.depends_on if id_key(name) == id_key(op.on)), None)
    needed = needed or (op.on if draft.is_retired(op.on) else _reference(op.on, draft, target.story.file))
    changed = draft.change(target, depends_on=tuple(name for name in target.story.depends_on if name != needed))
    return Outcome(changed=changed, says=f"{target.story.name} does not wait for {needed}", id=target.story.name)


@apply.register
def add_epic(op: patch.AddEpic, draft: Draft) -> Outcome:
    if known := draft.find_epic(op.id or op.title):
        if id_key(op.title) not in (id_key(known.title), id_key(known.id)) and known.title != known.id:
            hint = "choose another id, or leave it out"
            raise RefusedError(f'epic {known.id} exists, and is "{known.title}"', hint=hint)
        return Outcome(changed=False, says=f"epic {known.id}: {known.title}", id=known.id)
    after = draft.sole_epic(op.after) if op.after else _last_epic(draft)
    identifier, priority = draft.naming.epic_id(op.id, op.title), op.priority and draft.naming.priority(op.priority)
    draft.add_epic(EpicDraft(identifier, op.title, priority=priority, after=after, op=draft.op))
    return Outcome(changed=True, says=f"epic {identifier}: {op.title}", id=identifier)


def _last_epic(draft: Draft) -> EpicDraft | None:
    if draft.epics and not draft.epics[-1].origin:
        return draft.epics[-1]
    epic = draft.naming.last_open_epic
    return draft.epic(epic.id) if epic else None


@apply.register
def add_story(op: patch.AddStory, draft: Draft) -> Outcome:
    op = op.model_copy(update={"title": draft.naming.title(op.title)})
    epic = draft.sole_epic(op.epic) if op.epic else None
    for same in (each.story for each in draft.with_title(op.title)):
        is_there = id_key(same.id or "") == id_key(op.id) if op.id else (not epic or same.epic == epic.id)
        if is_there:
            return Outcome(changed=False, says=_id_and_title(same), id=same.name)
    if op.id and (before := subtasks.last_before(op.id, draft)) and (not epic or epic.id == before.story.epic):
        return _add_subtask(op, _claim(op.id, draft), before, draft)
    epic = epic or _default_epic(draft, op.priority)
    near = epic.nearest_existing if epic else None
    identifier = _claim(op.id, draft) if op.id else draft.naming.story_id(epic.id if epic else None, near)
    story = _new_story(op, epic.id if epic else None, identifier, draft, _file_of(near))
    if epic and not op.status:
        story = story.model_copy(update={"status": draft.naming.first_status(epic.origin)})
    draft.place(StoryDraft(story))
    return Outcome(changed=True, says=_id_and_title(story), id=story.name)


def _add_subtask(op: patch.AddStory, identifier: str, before: StoryDraft, draft: Draft) -> Outcome:
    (parent,) = draft.with_id(identifier.rpartition(".")[0])
    story = _new_story(op, before.story.epic, identifier, draft, parent.story.file)
    draft.place(StoryDraft(story.model_copy(update={"parent": parent.id})), after=before)
    return Outcome(changed=True, says=_id_and_title(story), id=story.name)


def _file_of(epic: ResolvedEpic | None) -> str:
    """Where a new story of the epic lands."""
    return epic.stories[-1].span.file if epic and epic.stories else ""


def _id_and_title(story: Story) -> str:
    return f"{story.id}: {story.title}" if story.id else story.title


def _default_epic(draft: Draft, priority: str | None) -> EpicDraft | None:
    """The heading of its priority, else the last story's epic. Where epics are a column, no value is guessed."""
    if priority and (ranked := draft.naming.group_for(priority)):
        return draft.epic(ranked.id)
    if not (last := draft.naming.last_open_story):
        epic = _last_epic(draft)
        return None if epic and epic.origin and draft.naming.holds_finished_work(epic.origin) else epic
    return draft.epic(last.epic.id) if last.epic and last.epic.sections else None


@apply.register
def split(op: patch.Split, draft: Draft) -> Outcome:
    """The whole becomes the first part, and so keeps all that was written under it."""
    titles = [part.title for part in op.into]
    is_gone = not draft.with_id(op.story) and (op.story in titles or not draft.wholly_named(op.story))
    if is_gone and all(map(draft.with_title, titles)):
        return Outcome(changed=False, says=f"{op.story} is split", id=op.story)
    whole = last = draft.story(op.story, op.line)
    was = whole.story
    if not was.id:
        draft.names_used.pop()  # The titles of the parts show that this was done, so the name need not be retired.
    first, *others = parts = [_part(was, part, draft) for part in op.into]
    draft.change(
        whole,
        **first.model_dump(include={field.name for field in FIELDS if field.kind not in (*LONG, Kind.TITLE)}),
        title=with_handles_of(was.title, first.title),
        fields=was.fields | first.fields,
        description=first.description or was.description,
        criteria=tuple(dict.fromkeys(was.criteria + first.criteria)),
        notes=was.notes + first.notes,
    )
    for part in others:
        following = StoryDraft(part)
        draft.place(following, after=last)
        whole.other_parts.append(following)
        last = following
    names = [part.name for part in parts]
    _hand_over(was, names, draft)
    _renumber_subtasks(whole, was.id, draft)
    return Outcome(changed=True, says=f"{was.name} is split into {', '.join(names)}", id=was.name)


def _part(whole: Story, part: patch.NewStory, draft: Draft) -> Story:
    identifier = _claim(part.id, draft) if part.id else whole.id and draft.naming.part_id(whole.id)
    own = _new_story(part, whole.epic, identifier, draft, whole.file)
    inherited = {
        **{
            field.name: getattr(own, field.name) or getattr(whole, field.name) for field in (*TEXT_FIELDS, *TEAM_FIELDS)
        },
        "title": with_lead_of(whole.title, part.title),
        "status": part.status or (Status.TODO if whole.status is Status.UNKNOWN else whole.status),
        "depends_on": tuple(dict.fromkeys(whole.depends_on + own.depends_on)),
        "fields": {name: text for name, text in whole.fields.items() if not draft.backlog.lexicon.team_role(name)}
        | own.fields,
        "parent": whole.parent,
    }
    return own.model_copy(update=inherited)


@apply.register
def move(op: patch.Move, draft: Draft) -> Outcome:
    target = draft.story(op.story, op.line)
    after = draft.story(op.after) if op.after else None
    if after in (target, *subtasks.family_of(target, draft)) or not (after or op.epic):
        raise RefusedError(f"where should {target.story.name} go?", hint="give `epic`, or another story as `after`")
    epic = draft.sole_epic(op.epic).id if op.epic else after and after.story.epic
    if after and after.story.epic != epic:
        raise RefusedError(f"{after.story.name} is not in epic {epic}", hint="give either `epic` or `after`")
    if after and target.origin and target.origin.form.reads_file:
        raise RefusedError("stories that are files have no order", hint="give `epic`, or add a dependency")
    if after:
        _refuse_other_column(target, after)
    changed = draft.change(target, epic=epic) or bool(after and not _directly_follows(target, after, draft))
    if changed:
        draft.place(target, after)
        subtasks.follow_move(target, draft)
    place = f"after {after.story.name}" if after else f"in epic {epic}"
    return Outcome(changed=changed, says=f"{target.story.name} is {place}", id=target.story.name)


@apply.register
def renumber(op: patch.Renumber, draft: Draft) -> Outcome:
    is_done = draft.is_retired(op.story) and (not op.id or draft.with_id(op.id))
    if is_done or (op.id and id_key(op.id) == id_key(op.story) and draft.with_id(op.id)):
        return Outcome(changed=False, says=f"{op.story} is renumbered", id=op.id)
    target = draft.story(op.story, op.line)
    old = target.story
    new = _claim(op.id, draft) if op.id else draft.naming.other_id(old.id or FIRST_ID)
    draft.change(target, id=new)
    _hand_over(old, [new], draft)
    _renumber_subtasks(target, old.id, draft)
    return Outcome(changed=True, says=f"{old.name} is now {new}", id=new)


def _renumber_subtasks(parent: StoryDraft, old: str | None, draft: Draft) -> None:
    for child, identifier in subtasks.new_ids(parent, old, draft).items():
        was = child.story
        draft.change(child, id=_claim(identifier, draft))
        _hand_over(was, [identifier], draft)
    for each in (parent, *subtasks.family_of(parent, draft)):
        for child in subtasks.children_of(each, draft):
            draft.change(child, parent=each.story.name)


@apply.register
def remove(op: patch.Remove, draft: Draft) -> Outcome:
    if draft.is_retired(op.story):
        return Outcome(changed=False, says=f"{op.story} is removed", id=op.story)
    target = draft.story(op.story, op.line)
    subtasks.refuse_orphans(target, draft)
    for each in (target, *subtasks.family_of(target, draft)):
        each.spot = None
        draft.touch(each)
        _hand_over(each.story, [], draft)
    return Outcome(changed=True, says=f"{target.story.name} is removed", id=target.story.name)


@apply.register
def reorder_epics(op: patch.ReorderEpics, draft: Draft) -> Outcome:
    stated = [draft.epic(origin.id) for origin in draft.backlog.stated_order]
    order = list(dict.fromkeys([*map(draft.sole_epic, op.order), *stated]))
    draft.new_order = order if order != stated else []
    return Outcome(changed=order != stated, says="order: " + ", ".join(epic.id for epic in order))


@apply.register
def add_field(op: patch.AddField, draft: Draft) -> Outcome:
    lacking = [origin for origin in draft.backlog.stories.all if not origin.has_place_for(op.field)]
    draft.new_field = op.field if lacking else None
    if op.field == "status":
        for origin in lacking:
            draft.change(draft.drafted(origin), status=origin.status or Status.TODO)
    return Outcome(changed=bool(lacking), says=f"every story has a place for its {op.field.replace('_', ' ')}")


@apply.register
def assign_ids(op: patch.AssignIds, draft: Draft) -> Outcome:
    stories = draft.backlog.stories.all
    own = (story.id for story in reversed(stories) if story.id and not story.has_issue_number)
    sample = f"{op.prefix.rstrip('-')}-000" if op.prefix else next(own, FIRST_ID)
    lacking = [draft.drafted(origin) for origin in stories if not origin.id]
    for target in lacking:
        draft.change(target, id=(new := draft.ids.after(sample)))
        if target.story.title in draft.backlog.waiting_for:
            draft.replace_references(target.story.title, [new])
    draft.new_field = "id" if lacking else None
    return Outcome(changed=bool(lacking), says="every story has an id")


def _new_story(new: patch.NewStory, epic: str | None, identifier: str | None, draft: Draft, file: str) -> Story:
    """A field of text that has no key of its own in a patch comes among the `fields`."""
    names = {field.role: field.name for field in TEXT_FIELDS if field.name not in patch.NewStory.model_fields}
    known = {label: name for label in new.fields if (name := names.get(draft.backlog.lexicon.role(label) or ""))}
    story = Story(
        id=identifier,
        title=new.title,
        file="",
        line=0,
        epic=epic,
        points=new.points,
        priority=new.priority and draft.naming.priority(new.priority),
        status=new.status or Status.TODO,
        depends_on=tuple(dict.fromkeys(_reference(name, draft, file) for name in new.depends_on)),
        description=new.description or None,
        criteria=new.criteria,
        notes=new.notes,
        owners=new.owners,
        labels=new.labels,
        due=new.due,
        fields={label: text for label, text in new.fields.items() if label not in known},
    )
    return story.model_copy(update={name: new.fields[label] for label, name in known.items()})


def _claim(identifier: str, draft: Draft) -> str:
    if draft.ids.is_taken(identifier):
        holder = next((f'is "{each.story.title}"' for each in draft.with_id(identifier)), "was used before")
        raise RefusedError(f"the id {identifier} {holder}", hint="leave the id out to get the next free one")
    draft.ids.reserve(identifier)
    return identifier


def _reference(name: str, draft: Draft, file: str) -> str:
    """What a story in `file` writes to wait for `name`. There, a name that several files have means the file's own."""
    if not draft.wholly_named(name) and draft.find_epic(name):
        return draft.sole_epic(name).reference
    needed = draft.story(name)
    namesakes = draft.meant_by(needed.story.name)
    if ([each for each in namesakes if each.story.file == file] or namesakes) != [needed]:
        problem = f"a dependency would have to say {needed.story.name}, which also names another story"
        raise RefusedError(problem, hint=f"backlogc renumber {shlex.quote(name)}")
    return needed.story.name


def _hand_over(old: Story, successors: list[str], draft: Draft) -> None:
    """Retire a story's name, unless another story has it too."""
    namesakes = draft.with_id(old.id) if old.id else []
    if all(each.story.file != old.file for each in namesakes):
        draft.replace_references(old.name, successors, old.file if namesakes else None)
    if old.id and not namesakes:
        draft.retired.append(old.id)


def _refuse_other_column(target: StoryDraft, after: StoryDraft) -> None:
    column = after.origin.section.nearest("status") if after.origin else None
    if column and column.status not in SET_ASIDE and column.status is not target.story.status:
        hint = f"backlogc set {shlex.quote(target.story.name)} --status {column.status}"
        raise RefusedError(f'{after.story.name} stands under "{column.text}", which is a status', hint=hint)


def _directly_follows(target: StoryDraft, after: StoryDraft, draft: Draft) -> bool:
    if target.has_moved or after.has_moved or not (target.origin and after.origin and after.spot):
        return False
    position = draft.backlog.stories.position
    return not after.spot.followers and position[target.origin] == position[after.origin] + 1

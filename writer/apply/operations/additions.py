"""Operations that add a story or an epic."""

from compiler.resolve.resolved import ResolvedEpic
from grammar import patch
from grammar.errors import RefusedError
from grammar.fields import TEXT_FIELDS
from grammar.ids import id_key
from grammar.model import Status, Story
from writer.apply import subtasks
from writer.apply.draft import Draft, EpicDraft, StoryDraft
from writer.apply.operations.dispatch import Outcome, apply
from writer.apply.operations.values import reference_to


@apply.register
def add_epic(op: patch.AddEpic, draft: Draft) -> Outcome:
    if known := draft.find_epic(op.id or op.title):
        if id_key(op.title) not in (id_key(known.title), id_key(known.id)) and known.title != known.id:
            hint = "choose another id, or leave it out"
            raise RefusedError(f'epic {known.id} exists, and is "{known.title}"', hint=hint)
        return Outcome(changed=False, says=f"epic {known.id}: {known.title}", id=known.id)
    after = draft.sole_epic(op.after) if op.after else _last_epic(draft)
    identifier, priority = draft.defaults.epic_id(op.id, op.title), op.priority and draft.defaults.priority(op.priority)
    draft.add_epic(EpicDraft(identifier, op.title, priority=priority, after=after, op=draft.op))
    return Outcome(changed=True, says=f"epic {identifier}: {op.title}", id=identifier)


def _last_epic(draft: Draft) -> EpicDraft | None:
    if draft.epics and not draft.epics[-1].origin:
        return draft.epics[-1]
    epic = draft.defaults.last_open_epic
    return draft.epic(epic.id) if epic else None


@apply.register
def add_story(op: patch.AddStory, draft: Draft) -> Outcome:
    op = op.model_copy(update={"title": draft.defaults.title(op.title)})
    epic = draft.sole_epic(op.epic) if op.epic else None
    for same in (each.story for each in draft.with_title(op.title)):
        is_there = id_key(same.id or "") == id_key(op.id) if op.id else (not epic or same.epic == epic.id)
        if is_there:
            return Outcome(changed=False, says=_id_and_title(same), id=same.name)
    if op.id and (before := subtasks.last_before(op.id, draft)) and (not epic or epic.id == before.story.epic):
        return _add_subtask(op, claim_id(op.id, draft), before, draft)
    epic = epic or _default_epic(draft, op.priority)
    near = epic.nearest_existing if epic else None
    identifier = claim_id(op.id, draft) if op.id else draft.defaults.story_id(epic.id if epic else None, near)
    story = new_story(op, epic.id if epic else None, identifier, draft, _file_of(near))
    if epic and not op.status:
        story = story.model_copy(update={"status": draft.defaults.first_status(epic.origin)})
    draft.place(StoryDraft(story))
    return Outcome(changed=True, says=_id_and_title(story), id=story.name)


def _add_subtask(op: patch.AddStory, identifier: str, before: StoryDraft, draft: Draft) -> Outcome:
    (parent,) = draft.with_id(identifier.rpartition(".")[0])
    story = new_story(op, before.story.epic, identifier, draft, parent.story.file)
    draft.place(StoryDraft(story.model_copy(update={"parent": parent.id})), after=before)
    return Outcome(changed=True, says=_id_and_title(story), id=story.name)


def _file_of(epic: ResolvedEpic | None) -> str:
    """Where a new story of the epic lands."""
    return epic.stories[-1].span.file if epic and epic.stories else ""


def _id_and_title(story: Story) -> str:
    return f"{story.id}: {story.title}" if story.id else story.title


def _default_epic(draft: Draft, priority: str | None) -> EpicDraft | None:
    """The heading of its priority, else the last story's epic. Where epics are a column, no value is guessed."""
    if priority and (ranked := draft.defaults.group_for(priority)):
        return draft.epic(ranked.id)
    if not (last := draft.defaults.last_open_story):
        epic = _last_epic(draft)
        return None if epic and epic.origin and draft.defaults.holds_finished_work(epic.origin) else epic
    return draft.epic(last.epic.id) if last.epic and last.epic.sections else None


def new_story(new: patch.NewStory, epic: str | None, identifier: str | None, draft: Draft, file: str) -> Story:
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
        priority=new.priority and draft.defaults.priority(new.priority),
        status=new.status or Status.TODO,
        depends_on=tuple(dict.fromkeys(reference_to(name, draft, file) for name in new.depends_on)),
        description=new.description or None,
        criteria=new.criteria,
        notes=new.notes,
        owners=new.owners,
        labels=new.labels,
        due=new.due,
        fields={label: text for label, text in new.fields.items() if label not in known},
    )
    return story.model_copy(update={name: new.fields[label] for label, name in known.items()})


def claim_id(identifier: str, draft: Draft) -> str:
    if draft.ids.is_taken(identifier):
        holder = next((f'is "{each.story.title}"' for each in draft.with_id(identifier)), "was used before")
        raise RefusedError(f"the id {identifier} {holder}", hint="leave the id out to get the next free one")
    draft.ids.reserve(identifier)
    return identifier

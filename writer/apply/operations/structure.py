"""Operations that split, move, rename or remove what is there."""

import shlex

from compiler.syntax.handles import with_handles_of
from compiler.syntax.line_ends import with_lead_of
from grammar import patch
from grammar.errors import RefusedError
from grammar.fields import FIELDS, LONG, TEAM_FIELDS, TEXT_FIELDS, Kind
from grammar.ids import id_key
from grammar.model import SET_ASIDE, Status, Story
from grammar.text.wording import count
from writer.apply import subtasks
from writer.apply.defaults import FIRST_ID
from writer.apply.draft import Draft, StoryDraft
from writer.apply.finished import finished_stories
from writer.apply.operations.additions import claim_id, new_story
from writer.apply.operations.dispatch import Outcome, apply


@apply.register
def archive(op: patch.Archive, draft: Draft) -> Outcome:
    finished = list(map(draft.drafted, finished_stories(draft.backlog)))
    for story in finished:
        draft.archived.append(story)
        for each in (story, *subtasks.descendants_of(story, draft)):
            draft.touch(each)
    return Outcome(changed=bool(finished), says=f"{count(len(finished), 'story', 'stories')} archived")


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
    identifier = claim_id(part.id, draft) if part.id else whole.id and draft.defaults.part_id(whole.id)
    own = new_story(part, whole.epic, identifier, draft, whole.file)
    others = {name: text for name, text in whole.fields.items() if not draft.backlog.lexicon.team_role(name)}
    inherited = {
        **{each.name: getattr(own, each.name) or getattr(whole, each.name) for each in (*TEXT_FIELDS, *TEAM_FIELDS)},
        "title": with_lead_of(whole.title, part.title),
        "status": part.status or (Status.TODO if whole.status is Status.UNKNOWN else whole.status),
        "depends_on": tuple(dict.fromkeys(whole.depends_on + own.depends_on)),
        "fields": others | own.fields,
        "parent": whole.parent,
    }
    return own.model_copy(update=inherited)


@apply.register
def move(op: patch.Move, draft: Draft) -> Outcome:
    target = draft.story(op.story, op.line)
    after = draft.story(op.after) if op.after else None
    if after in (target, *subtasks.descendants_of(target, draft)) or not (after or op.epic):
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
    new = claim_id(op.id, draft) if op.id else draft.defaults.other_id(old.id or FIRST_ID)
    draft.change(target, id=new)
    _hand_over(old, [new], draft)
    _renumber_subtasks(target, old.id, draft)
    return Outcome(changed=True, says=f"{old.name} is now {new}", id=new)


def _renumber_subtasks(parent: StoryDraft, old: str | None, draft: Draft) -> None:
    for child, identifier in subtasks.new_ids(parent, old, draft).items():
        was = child.story
        draft.change(child, id=claim_id(identifier, draft))
        _hand_over(was, [identifier], draft)
    for each in (parent, *subtasks.descendants_of(parent, draft)):
        for child in subtasks.children_of(each, draft):
            draft.change(child, parent=each.story.name)


@apply.register
def remove(op: patch.Remove, draft: Draft) -> Outcome:
    if draft.is_retired(op.story):
        return Outcome(changed=False, says=f"{op.story} is removed", id=op.story)
    target = draft.story(op.story, op.line)
    subtasks.refuse_orphans(target, draft)
    for each in (target, *subtasks.descendants_of(target, draft)):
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

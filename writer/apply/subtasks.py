"""What an operation on a story means for its sub-tasks."""

import shlex

from grammar.errors import RefusedError
from grammar.ids import is_numbered_after
from writer.apply.draft import Draft, StoryDraft


def children_of(parent: StoryDraft, draft: Draft) -> list[StoryDraft]:
    """Those that it still has."""
    children = map(draft.drafted, parent.origin.children if parent.origin else ())
    return [child for child in children if child.spot and not child.has_moved]


def descendants_of(parent: StoryDraft, draft: Draft) -> list[StoryDraft]:
    """Each child, then its own."""
    return [each for child in children_of(parent, draft) for each in (child, *descendants_of(child, draft))]


def last_before(identifier: str, draft: Draft) -> StoryDraft | None:
    """The story after which one with this id goes: its parent's last child, or else its parent."""
    parents = draft.with_id(identifier.rpartition(".")[0]) if "." in identifier else []
    if len(parents) != 1 or not (origin := parents[0].origin) or not ("box" in origin.slots or origin.form.reads_file):
        return None
    added = [each for each in draft.touched if each.spot and not each.origin and each.story.parent == origin.name]
    return [parents[0], *children_of(parents[0], draft), *added][-1]


def follow_move(parent: StoryDraft, draft: Draft) -> None:
    """Those that stand inside it go along with its lines."""
    last = parent
    for child in descendants_of(parent, draft):
        assert child.origin
        if not child.origin.form.reads_file:
            draft.change(child, epic=parent.story.epic)
            if not child.origin.is_nested:
                draft.place(child, after=last)
                last = child


def new_ids(parent: StoryDraft, old: str | None, draft: Draft) -> dict[StoryDraft, str]:
    """The ids that keep the sub-tasks numbered after a parent that was `old`."""
    numbered = (each for each in descendants_of(parent, draft) if is_numbered_after(each.id, old))
    return {
        each: f"{parent.id}{each.id[len(old) :]}" for each in numbered if each.id and old and each.id.startswith(old)
    }


def refuse_orphans(parent: StoryDraft, draft: Draft) -> None:
    for child in children_of(parent, draft):
        if child.origin and not child.origin.is_nested:
            hint = f"remove them first: backlogc remove {shlex.quote(child.story.name)}"
            raise RefusedError(f"{parent.story.name} has sub-tasks", hint=hint)

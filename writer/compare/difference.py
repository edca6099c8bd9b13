"""One change to a plan, with the operations that make it and the policy that it needs."""

from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from compiler.syntax.handles import without_handles
from grammar.fields import TEAM_FIELDS, TEXT_FIELDS, Kind, fields_of
from grammar.ids import is_id
from grammar.model import Frozen, Status, Story
from grammar.patch import OPERATIONS, AnyOperation, Patch, Policy

Op = dict[str, Any]
_SETTABLE = fields_of(Kind.STATUS, Kind.POINTS, Kind.TEXT, Kind.PROSE, Kind.TITLE, Kind.NAMES, Kind.DATE)
# What a value is as good as when the file leaves it out.
_ABSENT = {Kind.STATUS: Status.TODO, Kind.PROSE: ""}


class Difference(Frozen):
    """`needs` is the least policy that allows it. Without `ops`, no patch can say it."""

    kind: str
    subject: str
    title: str = ""
    detail: str = ""
    needs: Policy
    ops: tuple[AnyOperation, ...] = ()


def patch_of(differences: list[Difference], reason: str) -> Patch:
    return Patch(reason=reason, ops=tuple(op for difference in differences for op in difference.ops))


def difference(kind: str, subject: str, title: str, detail: str, *ops: Op, needs: Policy | None = None) -> Difference:
    needs = needs or max((OPERATIONS[op["op"]].policy for op in ops), key=list(Policy).index, default=Policy.OPERATOR)
    try:
        parsed = Patch.of(ops).ops
    except ValidationError:  # A file can hold what a patch cannot say, such as a story without a title.
        parsed = ()
    return Difference(kind=kind, subject=subject, title=title, detail=detail, needs=needs, ops=parsed)


def addition(story: Story) -> Difference:
    size = None if story.points is None else f"{story.points} pts"
    detail = ", ".join(filter(None, (story.epic, size, story.status)))
    op = {"op": "add_story", "epic": story.epic, **as_new_story(story)}
    return difference("added", story.name, story.title, detail, op)


def as_new_story(story: Story) -> Op:
    values = story.model_dump(include={"title", "points", "priority", "description", "criteria", "notes"})
    values |= {field.name: own for field in TEAM_FIELDS if (own := getattr(story, field.name))}
    keyless = (field for field in TEXT_FIELDS if field.name not in values)
    texts = {field.noun: text for field in keyless if (text := getattr(story, field.name))}
    return values | {
        "fields": story.fields | texts,
        "id": story.id if is_id(story.id or "") else None,
        "status": story.status if story.status is not Status.UNKNOWN else None,
    }


def changed_values(was: Story, now: Story) -> Iterator[Difference]:
    if was.id != now.id:
        ops = [{"op": "renumber", "story": was.name, "id": now.id}] if is_id(now.id or "") else []
        yield difference("renumbered", now.name, now.title, f"{was.id or 'no id'} → {now.id or 'no id'}", *ops)
    for field in _SETTABLE:
        name, absent = field.name, _ABSENT.get(field.kind)
        old, new = getattr(was, name), getattr(now, name)
        if field.kind is Kind.TITLE and without_handles(old) == without_handles(new):
            continue
        value = absent if new is None else new
        if value != (absent if old is None else old):
            detail = "" if field.kind is Kind.PROSE else f"{_shown(old)} → {_shown(new)}"
            can_be_set = value is not Status.UNKNOWN and (value is not None or field.kind in (Kind.POINTS, Kind.DATE))
            ops = [{"op": f"set_{name}", "story": now.name, name: value}] if can_be_set else []
            kind = "finished" if new is Status.DONE else field.changed
            needs = Policy.WRITEBACK if name == "owners" and not old else None
            yield difference(kind, now.name, now.title, detail, *ops, needs=needs)
    for kind, op, olds, news in (
        ("criterion", "add_criterion", was.criteria, now.criteria),
        ("note", "add_note", was.notes, now.notes),
    ):
        kept = set(olds) & set(news)
        for text in news:
            if text not in kept:
                add = {"op": op, "story": now.name, "text": text}
                yield difference(f"{kind} added", now.name, now.title, text, add)
        yield from (difference(f"{kind} removed", now.name, now.title, text) for text in olds if text not in kept)


def _shown(value: object) -> object:
    value = ", ".join(value) or None if isinstance(value, tuple) else value
    return "none" if value is None else value

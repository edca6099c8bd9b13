"""Patches: a reason and a list of operations that name stories and epics, never lines."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, get_args

from pydantic import BeforeValidator, Field, create_model
from pydantic.alias_generators import to_pascal

from grammar.fields import TEAM_ROLES, TEXT_FIELDS, Kind, StoryField, roles_of
from grammar.yaml.dumping import yaml_text
from grammar.yaml.field_types import Day, Line, Name, NewId, NewStatus, OneOrMore, Points, Text, Version, one_of
from grammar.yaml.loading import MisspeltError, Written
from grammar.yaml.nodes import snake_case


class Policy(StrEnum):
    """Who is writing. Each may do all that the one before it may."""

    WRITEBACK = "writeback"
    REFINE = "refine"
    OPERATOR = "operator"

    def allows(self, needed: "Policy") -> bool:
        return list(Policy).index(self) >= list(Policy).index(needed)


class Operation(Written):
    policy: ClassVar[Policy] = Policy.OPERATOR


class OnStory(Operation):
    story: Line = Field(description="The story's id, or its title.")
    line: int | None = Field(None, description="Only to choose between stories that share an id.")


class NewStory(Written):
    title: Line
    id: NewId | None = Field(None, description="The next free id if left out.")
    points: Points = None
    priority: Line | None = None
    status: NewStatus | None = None
    description: Text | None = None
    criteria: OneOrMore[Line] = ()
    depends_on: OneOrMore[Line] = ()
    notes: OneOrMore[Line] = ()
    fields: dict[Line, Line] = Field({}, description="Values for the file's other columns or fields.")
    owners: OneOrMore[Name] = ()
    labels: OneOrMore[Name] = ()
    due: Day = None


class SetStatus(OnStory):
    """Change a story's status."""

    policy = Policy.WRITEBACK
    op: Literal["set_status"] = "set_status"
    status: NewStatus


class AddEpic(Operation):
    """Add an epic, after another or at the end."""

    policy = Policy.WRITEBACK
    op: Literal["add_epic"] = "add_epic"
    title: Line
    id: NewId | None = None
    priority: Line | None = None
    after: Line | None = None


class AddStory(Operation, NewStory):
    """Add a story at the end of an epic, or of the backlog."""

    policy = Policy.WRITEBACK
    op: Literal["add_story"] = "add_story"
    epic: Line | None = None


class AddNote(Operation):
    """Add a note to a story or to an epic."""

    policy = Policy.WRITEBACK
    op: Literal["add_note"] = "add_note"
    text: Line
    story: Line | None = None
    epic: Line | None = None


class SetPoints(OnStory):
    """Re-estimate a story."""

    policy = Policy.REFINE
    op: Literal["set_points"] = "set_points"
    points: Points


class AddCriterion(OnStory):
    """Add an acceptance criterion."""

    policy = Policy.REFINE
    op: Literal["add_criterion"] = "add_criterion"
    text: Line


class AddDependency(OnStory):
    """Make a story wait for another story or for an epic."""

    policy = Policy.REFINE
    op: Literal["add_dependency"] = "add_dependency"
    on: Line


class Split(OnStory):
    """Replace a story with its parts. Whatever waited for it waits for all of them."""

    policy = Policy.REFINE
    op: Literal["split"] = "split"
    into: tuple[NewStory, ...] = Field(min_length=2)


class SetText(OnStory):
    """Each field that holds a line of text has such an operation, as `set_priority` with the key `priority`."""

    op: str

    @property
    def field_name(self) -> str:
        return self.op.removeprefix("set_")


def _setter_of(field: StoryField) -> type[SetText]:
    literal: Any = Literal
    op = f"set_{field.name}"
    keys: dict[str, Any] = {"op": (literal[op], op), field.name: (Line, ...)}
    return create_model(to_pascal(op), __base__=SetText, __doc__=f"Change a story's {field.noun}.", **keys)


if TYPE_CHECKING:
    SetAnyText = SetText
else:
    SetAnyText = reduce(or_, map(_setter_of, TEXT_FIELDS))


class SetTitle(OnStory):
    """Change a story's title."""

    op: Literal["set_title"] = "set_title"
    title: Line


class SetDescription(OnStory):
    """Replace a story's description."""

    op: Literal["set_description"] = "set_description"
    description: Text


class SetOwners(OnStory):
    """Say who has a story; no one, for an empty list. Any policy may do so for a story that is no one's."""

    op: Literal["set_owners"] = "set_owners"
    owners: OneOrMore[Name]


class SetLabels(OnStory):
    """Replace a story's labels."""

    op: Literal["set_labels"] = "set_labels"
    labels: OneOrMore[Name]


class AddLabel(OnStory):
    """Give a story one more label."""

    op: Literal["add_label"] = "add_label"
    label: Name


class RemoveLabel(OnStory):
    """Take a label from a story."""

    op: Literal["remove_label"] = "remove_label"
    label: Name


class SetDue(OnStory):
    """Say when a story is due."""

    op: Literal["set_due"] = "set_due"
    due: Day


class SetField(OnStory):
    """Change one of the file's other columns or fields."""

    op: Literal["set_field"] = "set_field"
    name: Line
    value: Line


class RemoveDependency(OnStory):
    """Stop a story from waiting for something."""

    op: Literal["remove_dependency"] = "remove_dependency"
    on: Line


class Move(OnStory):
    """Move a story to the end of an epic, or to just after another story."""

    op: Literal["move"] = "move"
    epic: Line | None = None
    after: Line | None = None


class Renumber(OnStory):
    """Give a story another id, or the next free one. Dependencies on it follow."""

    op: Literal["renumber"] = "renumber"
    id: NewId | None = None


class Remove(OnStory):
    """Delete a story and retire its id."""

    op: Literal["remove"] = "remove"


class ReorderEpics(Operation):
    """Put these epics first in the build order, in this order."""

    op: Literal["reorder_epics"] = "reorder_epics"
    order: OneOrMore[Line] = Field(min_length=1)


ADDABLE_FIELDS = (*roles_of(Kind.STATUS, Kind.POINTS, Kind.TEXT, Kind.REFERENCES, Kind.PROSE), "criteria", *TEAM_ROLES)


class AddField(Operation):
    """Give every story a place for a value: a column in a table, a field under a heading."""

    op: Literal["add_field"] = "add_field"
    field: Annotated[str, one_of(*ADDABLE_FIELDS)]


class AssignIds(Operation):
    """Give an id to every story that has none."""

    op: Literal["assign_ids"] = "assign_ids"
    prefix: Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z-]{0,15}$")] | None = None


class Archive(Operation):
    """Move the finished stories out of the way. They still count."""

    op: Literal["archive"] = "archive"


AnyOperation = (
    SetStatus | AddEpic | AddStory | AddNote | SetPoints | AddCriterion | AddDependency | Split | SetAnyText
    | SetTitle | SetDescription | RemoveDependency | Move | Renumber | Remove | ReorderEpics | AddField | AssignIds
    | SetOwners | SetLabels | AddLabel | RemoveLabel | SetDue | SetField | Archive
)  # fmt: skip
OPERATIONS: dict[str, type[AnyOperation]] = {kind.model_fields["op"].default: kind for kind in get_args(AnyOperation)}


def _named_operation(data: object) -> object:
    if not isinstance(data, dict):
        return data
    key = next((key for key in data if snake_case(key) == "op"), None)
    if key is None:
        raise ValueError("an operation needs the key `op`, such as `op: set_status`")
    if snake_case(data[key]) not in OPERATIONS:
        raise MisspeltError(f"unknown operation `{data[key]}`", str(data[key]), OPERATIONS)
    return {name: value for name, value in data.items() if name != key} | {"op": snake_case(data[key])}


class Pin(Written):
    """What a preview saw and showed: for each file, the SHA-256 of its bytes."""

    before: tuple[str, ...]
    after: tuple[str, ...]


class Patch(Written):
    """A change to a backlog that applies whole or not at all."""

    version: Version = 1
    reason: Text = ""
    ops: tuple[Annotated[Annotated[AnyOperation, Field(discriminator="op")], BeforeValidator(_named_operation)], ...]
    pin: Pin | None = None

    @classmethod
    def of(cls, ops: Iterable[Mapping[str, Any]]) -> "Patch":
        """Quicker than validating the whole, which first builds a validator for every kind of operation."""
        return cls.model_construct(ops=tuple(OPERATIONS[op["op"]].model_validate(op) for op in ops))


def patch_text(patch: Patch) -> str:
    ops = [{"op": op.op} | op.model_dump(mode="json", exclude_defaults=True) for op in patch.ops]
    return yaml_text({"version": patch.version} | patch.model_dump(mode="json", exclude_defaults=True) | {"ops": ops})

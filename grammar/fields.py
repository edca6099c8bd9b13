"""The fields of a story. Reading, editing, the write check, merging and export all go by this table."""

from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    """How a value is read, written and compared."""

    ID = auto()
    TITLE = auto()
    STATUS = auto()
    POINTS = auto()
    TEXT = auto()  # One line, taken as written.
    REFERENCES = auto()
    EPIC = auto()
    PROSE = auto()
    LIST = auto()
    NAMES = auto()  # These two are read from what is also a title, or one of the other fields.
    DATE = auto()


class StoryField(NamedTuple):
    """`name` is its attribute in `Story`, and `role` its key in the vocabulary, the settings and a story's slots.

    Messages call it by its `noun`, which is also a label that it is read under. A diff calls its change `changed`.
    """

    name: str
    role: str
    kind: Kind
    noun: str
    changed: str = ""


# In the order in which a new story states them.
FIELDS = (
    StoryField("id", "id", Kind.ID, "id", "renumbered"),
    StoryField("title", "title", Kind.TITLE, "title", "retitled"),
    StoryField("status", "status", Kind.STATUS, "status", "status changed"),
    StoryField("points", "points", Kind.POINTS, "points", "re-estimated"),
    StoryField("priority", "priority", Kind.TEXT, "priority", "reprioritised"),
    StoryField("depends_on", "depends_on", Kind.REFERENCES, "dependencies"),
    StoryField("epic", "epic", Kind.EPIC, "epic"),
    StoryField("description", "description", Kind.PROSE, "description", "described"),
    StoryField("criteria", "criteria", Kind.LIST, "criteria"),
    StoryField("notes", "note", Kind.LIST, "notes"),
    StoryField("owners", "owners", Kind.NAMES, "owners", "reassigned"),
    StoryField("labels", "labels", Kind.NAMES, "labels", "relabelled"),
    StoryField("due", "due", Kind.DATE, "due date", "rescheduled"),
)
FIELD_OF = {field.role: field for field in FIELDS}


def fields_of(*kinds: Kind) -> tuple[StoryField, ...]:
    """Kind by kind."""
    return tuple(field for kind in kinds for field in FIELDS if field.kind is kind)


def roles_of(*kinds: Kind) -> tuple[str, ...]:
    return tuple(field.role for field in fields_of(*kinds))


# A short value fits in a tag or on a labelled line. A long one may take many lines.
SHORT = (Kind.STATUS, Kind.POINTS, Kind.TEXT, Kind.REFERENCES, Kind.EPIC)
LONG = (Kind.PROSE, Kind.LIST)
SHORT_ROLES, LONG_ROLES = roles_of(*SHORT), roles_of(*LONG)
TEXT_FIELDS = fields_of(Kind.TEXT)
TEAM_FIELDS = fields_of(Kind.NAMES, Kind.DATE)
TEAM_ROLES = roles_of(Kind.NAMES, Kind.DATE)

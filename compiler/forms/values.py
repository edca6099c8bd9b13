"""A candidate's values: gathered slot by slot, then worked out as the table of fields says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from compiler.forms.candidate import Candidate, Form
from compiler.markdown.inline import plain, unescape
from compiler.markdown.tables import Row
from compiler.syntax.columns import Columns
from compiler.syntax.headline import Headline
from compiler.syntax.outline import Section
from compiler.syntax.signs import read_signs
from compiler.syntax.slots import Passage, Slot
from compiler.words.lexicon import Lexicon
from grammar.fields import SHORT_ROLES, TEXT_FIELDS
from grammar.model import Number, Span, Status


@dataclass(slots=True)
class Gathered:
    """What a reader has of one candidate so far. The names are those of `Candidate`."""

    span: Span
    end: int
    id: str | None = None
    title: str = ""
    description: list[Passage] = field(default_factory=list)
    criteria: list[Passage] = field(default_factory=list)
    notes: list[Passage] = field(default_factory=list)
    slots: dict[str, Slot] = field(default_factory=dict)
    others: dict[str, Slot] = field(default_factory=dict)
    waits: list[Slot] = field(default_factory=list)
    headline: Headline | None = None
    columns: Columns | None = None
    row: Row | None = None
    steps: list[Slot] = field(default_factory=list)
    subtasks: list[Passage] = field(default_factory=list)

    @classmethod
    def from_headline(cls, headline: Headline, span: Span, end: int) -> "Gathered":
        found = cls(span, end, headline.id, headline.title, slots=dict(headline.slots), headline=headline)
        if remark := found.slots.pop("description", None):
            found.description.append(passage_of(remark))
        if "depends_on" in found.slots:
            found.waits.append(found.slots["depends_on"])
        if tail := found.slots.get("tail"):
            found._take_signs(tail)
        return found

    def _take_signs(self, tail: Slot) -> None:
        for role, slot in read_signs(tail):
            if role == "depends_on":
                self.waits.append(slot)
            elif role in ("id", "priority"):
                self.slots.setdefault(role, slot)
                self.id = self.id or (slot.text if role == "id" else None)
            else:
                self.others[role] = slot

    def candidate(self, form: Form, section: Section, batch: object, objection: str, lexicon: Lexicon) -> Candidate:
        status = stated_status(self.slots, lexicon) or _status_of_steps(self.steps, lexicon)
        points, texts = _points(self.slots, lexicon), _texts(self.slots, lexicon)
        return Candidate(
            form, self.span, self.end, section, batch, objection, self.id, self.title, status, points, texts,
            self.description, self.criteria, self.notes, self.slots, self.others, self.waits,
            self.headline, self.columns, self.row, self.steps, self.subtasks,
        )  # fmt: skip


def passage_of(slot: Slot) -> Passage:
    return Passage(unescape(slot.text), slot.span, slot.span.line)


def completed_by(mention: Candidate, story: Candidate, lexicon: Lexicon) -> Candidate:
    """The story, with each short value that it leaves unsaid and the mention gives."""
    unsaid = [role for role in SHORT_ROLES if role not in story.slots and not (role == "status" and story.status)]
    lent = {role: mention.slots[role] for role in unsaid if role in mention.slots}
    slots = {**story.slots, **lent}
    return replace(
        story,
        slots=slots,
        waits=[*story.waits, lent["depends_on"]] if "depends_on" in lent else story.waits,
        status=stated_status(slots, lexicon),
        points=_points(slots, lexicon),
        texts=_texts(slots, lexicon),
    )


def other_names(stories: Sequence[Candidate]) -> set[str]:
    """The names of the other columns or fields that a new story can have, wherever it lands."""
    by_table = {story.columns: set(story.others) for story in stories if story.columns}
    return set.intersection(*by_table.values()) if by_table else {name for story in stories for name in story.others}


def _points(slots: Mapping[str, Slot], lexicon: Lexicon) -> Number | None:
    return lexicon.estimate(slots["points"].text).points if "points" in slots else None


def _texts(slots: Mapping[str, Slot], lexicon: Lexicon) -> dict[str, str]:
    texts = {}
    for each in TEXT_FIELDS:
        if (slot := slots.get(each.role)) and not lexicon.is_nothing(slot.text):
            texts[each.name] = slot.text if slot.text.isalnum() else plain(slot.text)
    return texts


def _status_of_steps(steps: Sequence[Slot], lexicon: Lexicon) -> Status | None:
    marks = {lexicon.mark(step.text) for step in steps}
    return marks.pop() if len(marks) == 1 else Status.WIP if marks else None


def stated_status(slots: Mapping[str, Slot], lexicon: Lexicon) -> Status | None:
    stated = lexicon.status(slots["status"].text) if "status" in slots else None
    if "box" in slots:
        box = lexicon.mark(slots["box"].text.replace("X", "x")) or Status.UNKNOWN
        outranked = stated and (box is Status.TODO or (slots["status"].kind != "tag" and box is not Status.DONE))
        stated = stated if outranked else box
    if "tick" in slots and not stated:
        ticked = lexicon.is_term(slots["tick"].text, "yes")
        unticked = lexicon.is_nothing(slots["tick"].text)
        stated = Status.DONE if ticked else Status.TODO if unticked else lexicon.status(slots["tick"].text)
    return Status.DROPPED if "strike" in slots and stated is not Status.DONE else stated

"""Which entries are stories.

The entries with the best grade are. A lesser one is if it is akin to them: in the same batch, of
the same series of ids, or in the same kind of place.
"""

from collections import Counter

from compiler.entries import Entry, Grade
from compiler.lexicon import Lexicon
from compiler.outline import Section
from grammar.ids import id_family, id_key
from grammar.model import Status


def choose_stories(entries: list[Entry], lexicon: Lexicon) -> list[Entry]:
    _demote_subtasks(entries)
    _promote_epic_index(entries)
    grades = Counter(entry.grade for entry in entries)
    standard = max(grades, default=Grade.NONE)
    if standard is Grade.NONE:
        return []
    if standard is Grade.SURE and grades[Grade.SURE] < 3 and grades[Grade.LIKELY] > 3 * grades[Grade.SURE]:
        core = [entry for entry in entries if entry.grade is Grade.SURE]
        standard = standard if any(entry.form == "heading" or entry.points for entry in core) else Grade.LIKELY
    kin = _Kin([entry for entry in entries if entry.grade >= standard], lexicon)
    return [entry for entry in entries if entry.grade >= standard or (entry.grade and kin.includes(entry))]


class _Kin:
    def __init__(self, core: list[Entry], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._batches = {entry.batch for entry in core if entry.form != "heading"}
        self._families = {id_family(entry.id) for entry in core if entry.id} - {"#"}
        self._forms = {entry.form for entry in core}
        self._headers = {tuple(entry.columns.names) for entry in core if entry.columns}
        sections = {entry.section for entry in core}
        self._holders = {above for section in sections for above in section.lineage()}
        self._parents = {section.parent for section in sections}

    def includes(self, entry: Entry) -> bool:
        if entry.batch in self._batches:
            return entry.grade > Grade.BARE or entry.id is not None or entry.form == "table"
        epic = entry.section.nearest("epic")
        fills_epic = epic is not None and epic not in self._holders
        is_plain_item = entry.form == "checklist" and "box" not in entry.slots
        if entry.id and id_family(entry.id) in self._families:
            return not is_plain_item or fills_epic or self._is_parked(entry.section) or entry.points is not None
        if self._is_parked(entry.section):
            return self._is_parked_work(entry)
        if entry.grade < Grade.LIKELY:
            return False
        if fills_epic or (entry.points is not None and not is_plain_item):
            return True
        if entry.columns:
            return tuple(entry.columns.names) in self._headers or entry.columns.says_story
        if entry.form == "heading":
            return entry.id is not None and "heading" in self._forms
        return (
            "checklist" in self._forms
            and not is_plain_item
            and (entry.section.parent in self._parents or entry.section in self._holders)
        )

    def _is_parked(self, section: Section) -> bool:
        return any(
            above.status is Status.PARKED or (above.role != "title" and self._lexicon.has_term(above.text, "later"))
            for above in section.lineage()
        )

    def _is_parked_work(self, entry: Entry) -> bool:
        if entry.id and not entry.id.isdigit():
            return entry.grade >= Grade.FAINT
        if entry.form == "table":
            return "table" in self._forms and entry.section.status is Status.PARKED
        return entry.form in self._forms and entry.grade >= Grade.LIKELY


def _demote_subtasks(entries: list[Entry]) -> None:
    """Rows that each point at a story of this backlog, from another series, are its tasks."""
    known = {id_key(entry.id) for entry in entries if entry.id and entry.grade is Grade.SURE and not entry.id.isdigit()}
    rows = [entry for entry in entries if entry.columns and entry.grade]
    pointing = Counter(
        entry.batch
        for entry in rows
        if entry.fields and entry.columns
        for name, slot in entry.fields.items()
        if entry.columns.roles[entry.columns.names.index(name)] == "story"
        and id_key(slot.text) in known
        and id_family(slot.text) != id_family(entry.id or "")
    )
    sizes = Counter(entry.batch for entry in rows)
    for entry in rows:
        if 2 * pointing[entry.batch] > sizes[entry.batch]:
            entry.grade, entry.why = Grade.NONE, "a task of another story"


def _promote_epic_index(entries: list[Entry]) -> None:
    """An index of epics that are not broken down anywhere is itself the list of work."""
    index = [
        e for e in entries if e.columns and e.columns.lists_epics and e.id and {"status", "points"} & e.slots.keys()
    ]
    others = [entry for entry in entries if entry.grade >= Grade.LIKELY]
    if len(index) > 2 * len(others) and not any(
        entry.section.nearest("epic") or "epic" in entry.slots for entry in others
    ):
        for entry in index:
            if not entry.title and "epic" in entry.slots:
                entry.slots["title"] = entry.slots["epic"]
                entry.title = entry.slots["title"].text
            entry.slots.pop("epic", None)
            entry.grade, entry.why = Grade.SURE, "a row of an index of epics that have no stories"
            if entry.columns and "epic" in entry.columns.of:
                entry.columns.of.setdefault("title", entry.columns.of.pop("epic"))
            if entry.columns:
                entry.columns.lists_epics = False

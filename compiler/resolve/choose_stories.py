"""Which entries are stories.

The entries with the best grade are. A lesser one is if it is akin to them: in the same batch, of
the same series of ids, or in the same kind of place.
"""

from collections import Counter

from compiler.forms.candidate import Grade, ResolvedStory
from compiler.forms.table import cell_text
from compiler.syntax.outline import Section
from compiler.words.lexicon import Lexicon
from grammar.ids import id_family, id_key
from grammar.model import Status


def choose_stories(entries: list[ResolvedStory], lexicon: Lexicon) -> list[ResolvedStory]:
    _demote_subtasks(entries)
    _demote_named_epics(entries, lexicon)
    _promote_epic_index(entries)
    grades = Counter(entry.grade for entry in entries)
    standard = max(grades, default=Grade.NONE)
    if standard is Grade.NONE:
        return []
    if standard is Grade.SURE and _are_exceptions(entries, grades):
        standard = Grade.LIKELY
    core = [entry for entry in entries if entry.grade >= standard]
    if len(core) + grades[Grade.NONE] == len(entries):
        return core
    kin = _Kin(core, lexicon)
    return [entry for entry in entries if entry.grade >= standard or (entry.grade and kin.includes(entry))]


def _are_exceptions(entries: list[ResolvedStory], grades: Counter[Grade]) -> bool:
    """One or two items that happen to have an id set no standard for a long list."""
    if grades[Grade.SURE] >= 3 or grades[Grade.LIKELY] <= 3 * grades[Grade.SURE]:
        return False
    return not any(entry.form == "heading" or entry.points for entry in entries if entry.grade is Grade.SURE)


class _Kin:
    def __init__(self, core: list[ResolvedStory], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._batches = {entry.batch for entry in core if entry.form != "heading"}
        self._families = {entry.family for entry in core if entry.id} - {"#"}
        self._forms = {entry.form for entry in core}
        self._headers = {tuple(entry.columns.names) for entry in core if entry.columns}
        sections = {entry.section for entry in core}
        self._holders = {above for section in sections for above in section.lineage()}
        self._parents = {section.parent for section in sections}

    def includes(self, entry: ResolvedStory) -> bool:
        if entry.batch in self._batches:
            return entry.grade > Grade.BARE or entry.id is not None or entry.form == "table"
        if entry.family in self._families:
            return not _is_plain_item(entry) or entry.points is not None or self._is_only_listed_here(entry)
        if self._is_parked(entry.section):
            return self._is_parked_work(entry)
        return entry.grade >= Grade.LIKELY and (self._fills_epic(entry) or self._resembles_core(entry))

    def _is_only_listed_here(self, entry: ResolvedStory) -> bool:
        return self._fills_epic(entry) or self._is_parked(entry.section)

    def _fills_epic(self, entry: ResolvedStory) -> bool:
        epic = entry.section.nearest("epic")
        return epic is not None and epic not in self._holders

    def _resembles_core(self, entry: ResolvedStory) -> bool:
        has_points = entry.points is not None
        if entry.columns:
            return has_points or entry.columns.says_story or tuple(entry.columns.names) in self._headers
        if entry.form == "heading":
            is_named = entry.family.isalpha()
            return (has_points or is_named) if "heading" in self._forms else (has_points and entry.id is not None)
        stands_beside = entry.section.parent in self._parents or entry.section in self._holders
        return not _is_plain_item(entry) and (has_points or ("checklist" in self._forms and stands_beside))

    def _is_parked(self, section: Section) -> bool:
        return section.is_for_later(self._lexicon) or any(above.status is Status.PARKED for above in section.lineage())

    def _is_parked_work(self, entry: ResolvedStory) -> bool:
        if entry.id and not entry.id.isdigit():
            return entry.grade >= Grade.FAINT
        if entry.form == "table":
            return "table" in self._forms and entry.section.status is Status.PARKED
        return entry.form in self._forms and entry.grade >= Grade.LIKELY


def _is_plain_item(entry: ResolvedStory) -> bool:
    return entry.form == "checklist" and "box" not in entry.slots


def _demote_subtasks(entries: list[ResolvedStory]) -> None:
    """Rows that each point at a story of this backlog, from another series, are its tasks."""
    rows = [entry for entry in entries if entry.columns and entry.grade and entry.fields]
    if not rows:
        return
    known = {id_key(entry.id) for entry in entries if entry.id and entry.grade is Grade.SURE and not entry.id.isdigit()}
    pointing = Counter(row.batch for row in rows if _points_at(row, known))
    sizes = Counter(row.batch for row in rows)
    for row in rows:
        if 2 * pointing[row.batch] > sizes[row.batch]:
            row.grade, row.why = Grade.NONE, "a task of another story"


def _points_at(row: ResolvedStory, known: set[str]) -> bool:
    roles = dict(zip(row.columns.names, row.columns.roles, strict=True)) if row.columns else {}
    references = (slot.text for name, slot in row.fields.items() if roles[name] == "story")
    return any(id_key(name) in known and id_family(name) != row.family for name in references)


def _demote_named_epics(entries: list[ResolvedStory], lexicon: Lexicon) -> None:
    """A roadmap may have a box for an epic whose stories stand elsewhere."""
    boxes = [entry for entry in entries if entry.form == "checklist" and lexicon.is_epic_id(entry.id or "")]
    if not boxes:
        return
    homes = {entry.section.nearest("epic") for entry in entries if entry.grade >= Grade.LIKELY}
    filled = {lexicon.epic_key(home.headline.id) for home in homes if home and home.headline.id}
    for box in boxes:
        if lexicon.epic_key(box.name) in filled and not box.section.nearest("epic"):
            box.grade, box.why = Grade.NONE, "it names an epic that has stories of its own"


def _promote_epic_index(entries: list[ResolvedStory]) -> None:
    """An index of epics that are not broken down anywhere is itself the list of work."""
    rows = [entry for entry in entries if entry.id and entry.columns and entry.columns.lists_epics]
    index = [row for row in rows if "status" in row.slots or "points" in row.slots]
    others = [entry for entry in entries if entry.grade >= Grade.LIKELY and entry.section.status is not Status.PARKED]
    if len(index) <= 2 * len(others) or any(e.section.nearest("epic") or "epic" in e.slots for e in others):
        return
    for row in index:
        row.grade, row.why = Grade.SURE, "a row of an index of epics that have no stories"
        if (name := row.slots.pop("epic", None)) and not row.title:
            row.slots["title"], row.title = name, cell_text(name.text)
    for columns in {row.columns for row in index if row.columns}:
        columns.lists_epics = False
        if "epic" in columns.of:
            columns.of.setdefault("title", columns.of.pop("epic"))

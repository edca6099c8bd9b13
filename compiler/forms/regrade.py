"""Second thoughts on a reader's grade, from where a candidate stands and from the other candidates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from compiler.forms.candidate import Candidate, Grade, Grading
from compiler.markdown.inline import cell_text
from compiler.syntax.columns import Columns
from compiler.syntax.outline import Section
from compiler.words.lexicon import Lexicon
from grammar.ids import id_family, id_key
from grammar.model import Status

Changes = dict[Candidate, Candidate]


def weighed_by_its_place(candidate: Candidate, lexicon: Lexicon) -> Candidate:
    """Risks, decisions and the definition of done look like stories, but for where they stand."""
    above, grade = _nearest_telling(candidate.section), candidate.grade
    if above and above.override in ("ignore", "stories"):
        wanted = above.override == "stories" and (not candidate.form.owns_section or grade >= Grade.FAINT)
        grade = Grade.SURE if wanted and candidate.title else Grade.NONE
        grading = Grading(grade, f'backlogc.yaml says so of "{above.text}"', is_objection=True)
    elif candidate.points is not None and grade is Grade.SURE:
        return candidate
    elif lexicon.is_term(candidate.family, "aside"):
        grading = Grading(Grade.NONE, f"ids like {candidate.id} do not name work")
    elif above and above.role == "aside":
        grade = Grade.BARE if candidate.id and grade is Grade.SURE else Grade.NONE
        grading = Grading(grade, f'it stands under "{above.text}"', is_objection=True)
    elif _is_requirement(candidate, above, lexicon):
        grading = Grading(min(grade, Grade.FAINT), "a requirement")
    else:
        return candidate
    return replace(candidate, grading=grading)


def _nearest_telling(section: Section | None) -> Section | None:
    while section and not section.override and section.role not in ("aside", "requirements", "epic"):
        section = section.parent
    return section


def _is_requirement(candidate: Candidate, above: Section | None, lexicon: Lexicon) -> bool:
    if "box" in candidate.slots or candidate.is_called_story:
        return False
    return bool(above and above.role == "requirements") or lexicon.is_term(candidate.family, "requirements")


def regraded(candidates: Sequence[Candidate], lexicon: Lexicon) -> Changes:
    """Those that look different once all the files are read, each with what it is now."""
    changes = _demoted(_subtasks(candidates), "a task of another story")
    rest = [each for each in candidates if each not in changes]
    changes |= _demoted(_named_epics(rest, lexicon), "it names an epic that has stories of its own")
    return changes | _promoted_epic_index([each for each in rest if each not in changes])


def _demoted(candidates: list[Candidate], why: str) -> Changes:
    return {each: replace(each, grading=Grading(Grade.NONE, why)) for each in candidates}


def _subtasks(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Rows that each point at a story of this backlog, from another series, are its tasks."""
    rows = [each for each in candidates if each.columns and each.others and each.grade]
    if not rows:
        return []
    known = {id_key(each.id) for each in candidates if each.id and each.grade is Grade.SURE and not each.id.isdigit()}
    pointing = Counter(row.batch for row in rows if _points_at(row, known))
    sizes = Counter(row.batch for row in rows)
    return [row for row in rows if 2 * pointing[row.batch] > sizes[row.batch]]


def _points_at(row: Candidate, known: set[str]) -> bool:
    roles = dict(zip(row.columns.names, row.columns.roles, strict=True)) if row.columns else {}
    references = (slot.text for name, slot in row.others.items() if roles[name] == "story")
    return any(id_key(name) in known and id_family(name) != row.family for name in references)


def _named_epics(candidates: list[Candidate], lexicon: Lexicon) -> list[Candidate]:
    """A roadmap may have a box for an epic whose stories stand elsewhere."""
    boxes = [each for each in candidates if each.form.name == "checklist" and lexicon.is_epic_id(each.id or "")]
    if not boxes:
        return []
    homes = {each.section.nearest("epic") for each in candidates if each.grade >= Grade.LIKELY}
    filled = {lexicon.epic_key(home.headline.id) for home in homes if home and home.headline.id}
    return [box for box in boxes if lexicon.epic_key(box.name) in filled and not box.section.nearest("epic")]


def _promoted_epic_index(candidates: list[Candidate]) -> Changes:
    """An index of epics that are not broken down anywhere is itself the list of work."""
    rows = [each for each in candidates if each.id and each.is_in_list_of_epics]
    if not (
        index := {row: row.columns for row in rows if row.columns and ("status" in row.slots or "points" in row.slots)}
    ):
        return {}
    others = [each for each in candidates if each.grade >= Grade.LIKELY and each.section.status is not Status.PARKED]
    if len(index) <= 2 * len(others) or any(each.section.nearest("epic") or "epic" in each.slots for each in others):
        return {}
    reread = {columns: _of_stories(columns) for columns in set(index.values())}
    return {row: _as_story(row, reread[columns]) for row, columns in index.items()}


def _of_stories(columns: Columns) -> Columns:
    of = dict(columns.of)
    if "epic" in of:
        of.setdefault("title", of.pop("epic"))
    return replace(columns, of=of, lists_epics=False)


def _as_story(row: Candidate, columns: Columns) -> Candidate:
    slots, title = dict(row.slots), row.title
    if (name := slots.pop("epic", None)) and not title:
        slots["title"], title = name, cell_text(name.text)
    grading = Grading(Grade.SURE, "a row of an index of epics that have no stories")
    return replace(row, grading=grading, slots=slots, title=title, columns=columns)

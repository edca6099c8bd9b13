"""Which candidates are stories.

Those with the best grade are. A lesser one is if it is akin to them: in the same batch, of the same
series of ids, or in the same kind of place.
"""

from collections import Counter

from compiler.forms.candidate import Candidate, Grade, Likeness
from compiler.syntax.outline import Section
from compiler.words.lexicon import Lexicon
from grammar.model import Status


def choose_stories(candidates: list[Candidate], lexicon: Lexicon) -> list[Candidate]:
    grades = Counter(each.grade for each in candidates)
    standard = max(grades, default=Grade.NONE)
    if standard is Grade.NONE:
        return []
    if standard is Grade.SURE and _are_exceptions(candidates, grades):
        standard = Grade.LIKELY
    core = [each for each in candidates if each.grade >= standard]
    if len(core) + grades[Grade.NONE] == len(candidates):
        return core
    kin = _Kin(core, lexicon)
    return [each for each in candidates if each.grade >= standard or (each.grade and kin.includes(each))]


def _are_exceptions(candidates: list[Candidate], grades: Counter[Grade]) -> bool:
    """One or two items that happen to have an id set no standard for a long list."""
    if grades[Grade.SURE] >= 3 or grades[Grade.LIKELY] <= 3 * grades[Grade.SURE]:
        return False
    return not any(each.form.owns_section or each.points for each in candidates if each.grade is Grade.SURE)


class _Kin:
    def __init__(self, core: list[Candidate], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._batches = {each.batch for each in core if not each.form.owns_section}
        self._families = {each.family for each in core if each.id} - {"#"}
        self._forms = {each.form for each in core}
        self._headers = {each.header for each in core}
        sections = {each.section for each in core}
        self._holders = {above for section in sections for above in section.lineage()}
        self._parents = {section.parent for section in sections}

    def includes(self, candidate: Candidate) -> bool:
        form, section = candidate.form, candidate.section
        if candidate.batch in self._batches:
            return candidate.grade > Grade.BARE or candidate.id is not None or candidate.is_tracked
        if candidate.family in self._families:
            says_enough = form.owns_section or candidate.is_tracked or candidate.points is not None
            return says_enough or self._fills_epic(section) or self._is_parked(section)
        if self._is_parked(section):
            has_telling_id = bool(candidate.id) and not candidate.name.isdigit()
            return (
                candidate.grade >= Grade.FAINT
                if has_telling_id
                else form in self._forms and form.is_parked_work(candidate)
            )
        stands_beside = section.parent in self._parents or section in self._holders
        likeness = Likeness(form in self._forms, candidate.header in self._headers, stands_beside)
        return candidate.grade >= Grade.LIKELY and (self._fills_epic(section) or form.is_akin(candidate, likeness))

    def _fills_epic(self, section: Section) -> bool:
        epic = section.nearest("epic")
        return epic is not None and epic not in self._holders

    def _is_parked(self, section: Section) -> bool:
        return section.is_for_later(self._lexicon) or any(above.status is Status.PARKED for above in section.lineage())

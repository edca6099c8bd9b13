"""Candidates, sorted into families: all those of one shape in a file."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from compiler.dialects.dialect import ASIDE, Shape
from compiler.forms.candidate import Candidate
from compiler.markdown.inline import plain
from compiler.syntax.outline import Section
from compiler.syntax.sampling import spread_sample
from compiler.words.lexicon import Lexicon
from grammar.model import SET_ASIDE

BY_STATUS, WITH_FIELDS = "under-status", "with-fields"
_SAMPLE = 10
_VALUES = ("points", "status", "box", "priority", "depends_on", "epic", "criteria")


class Siblings(NamedTuple):
    """Those of one batch that are alike. `family` is their `shape`, or a wider one."""

    members: list[Candidate]
    shape: Shape
    family: Shape


def siblings_among(candidates: Sequence[Candidate], lexicon: Lexicon) -> Iterator[Siblings]:
    batches: dict[tuple[object, ...], list[Candidate]] = defaultdict(list)
    for each in candidates:
        if not each.objection:
            # A heading stands by its own id. A row or an item goes with those around it.
            kind = (each.family, each.form.shape(each)) if each.form.owns_section else "box" in each.slots
            batches[each.form, each.batch, each.section, kind].append(each)
    for members in batches.values():
        first, series = members[0], _series(members)
        told = (
            [each for each in members if tells_of_itself(each, lexicon)]
            if first.form.owns_section and not (series.isalpha() or first.is_called_story)
            else []
        )
        if told and 2 * len(told) < len(members):
            yield _siblings(told, series, True, lexicon)
            members, told = [each for each in members if each not in told], []
        yield _siblings(members, series, bool(told), lexicon)


def _series(members: list[Candidate]) -> str:
    sample = spread_sample(members, _SAMPLE)
    series = Counter(each.family for each in sample if each.family)
    return series.most_common(1)[0][0] if 2 * series.total() >= len(sample) else ""


def _siblings(members: list[Candidate], series: str, have_fields: bool, lexicon: Lexicon) -> Siblings:
    """A series of headings may stand at any level. Series of rows or items that look alike are one family."""
    first = members[0]
    form, own = first.form.plural, first.form.shape(first)
    rest = (*[WITH_FIELDS] * have_fields, *_place(first, series, lexicon))
    if series.isalpha() and first.form.owns_section:
        fields = [WITH_FIELDS] if tells_of_itself(first, lexicon) else []
        return Siblings(
            members, (form, *own, *fields, f"with-ids-{series}", *rest), (form, f"with-ids-{series}", *rest)
        )
    ids = ["with-ids" if series.isalpha() else "numbered-" + ".".join("1" * len(series))] if series else []
    return Siblings(members, (form, *own, *ids, *rest), (form, *own, *ids, *rest))


def _place(candidate: Candidate, series: str, lexicon: Lexicon) -> Shape:
    """Risks, decisions and the definition of done look like stories, but for where they stand."""
    section, above = candidate.section, nearest_telling(candidate.section)
    if (above and above.role == "aside") or lexicon.is_term(series, "aside"):
        return (ASIDE,)
    if "box" in candidate.slots or (candidate.is_called_story and not lexicon.is_term(series, "requirements")):
        return ()
    if (
        section.status_for(None, lexicon) in SET_ASIDE
        if series.isalpha()
        else section.status and not candidate.form.owns_section
    ):
        return (BY_STATUS,)
    return (ASIDE,) if (above and above.role == "requirements") or lexicon.is_term(series, "requirements") else ()


def nearest_telling(section: Section | None) -> Section | None:
    while section and not section.override and section.role not in ("aside", "requirements", "epic"):
        section = section.parent
    return section


def tells_of_itself(candidate: Candidate, lexicon: Lexicon) -> bool:
    has_value = not candidate.slots.keys().isdisjoint(_VALUES) or "Estimate" in candidate.others
    return has_value or has_sentence(candidate, lexicon)


def has_sentence(candidate: Candidate, lexicon: Lexicon) -> bool:
    opening = " ".join([line.text for line in candidate.description[:4] if not line.is_code])
    return lexicon.is_sentence(candidate.title) or lexicon.is_sentence(plain(opening[:400]))

"""What the merged model must say of a story, worked out from the three models alone."""

from collections.abc import Mapping

from compiler.resolve.resolved import ResolvedStory
from compiler.to_model import values_of
from grammar.fields import FIELDS, Kind, fields_of
from grammar.ids import id_key
from writer.compare.match_stories import is_surely_same
from writer.merge.agree_ids import Trio
from writer.merge.diff3 import clash, pick

Values = Mapping[str, object]


def _values(story: ResolvedStory) -> Values:
    """By noun. Lists merge as sets, and prose by its lines."""
    values = values_of(story)
    merged = {field.noun: values[field.name] for field in FIELDS if field.kind is not Kind.PROSE}
    merged |= {field.noun: frozenset(map(id_key, values[field.name])) for field in fields_of(Kind.REFERENCES)}
    return merged | {field.noun: frozenset(values[field.name]) for field in fields_of(Kind.LIST)}


def disagreement(trio: Trio, edited: tuple[bool, bool]) -> str | None:
    """Why a person must decide. `edited` says whether each side changed the story's text."""
    base, ours, theirs = trio
    if not base:
        return None
    changed = [
        side is not None and (is_edited or _values(side) != _values(base))
        for side, is_edited in zip((ours, theirs), edited, strict=True)
    ]
    if not (ours and theirs):
        return "one side removed it, and the other changed it" if any(changed) else None
    if (
        all(changed)
        and ours.title != theirs.title
        and not all(is_surely_same(base.title, side.title) for side in (ours, theirs))
    ):
        return "one side changed it, and on the other it has another title, so it may be another story"
    versions = [_values(side) for side in (base, ours, theirs)]
    fields = [
        name
        for name, value in versions[0].items()
        if not isinstance(value, frozenset) and clash(*(each[name] for each in versions))
    ]
    if not base.description and clash(*([line.text for line in side.description] for side in (base, ours, theirs))):
        fields.append("description")
    return f"both sides changed its {' and '.join(fields)}" if fields else None


def is_as_expected(trio: Trio, merged: ResolvedStory) -> bool:
    base, ours, theirs = trio
    present = ours or theirs
    assert present
    versions = [_values(side or present) for side in (base or ours, ours, theirs)]
    return all(value == _merged(*(each[name] for each in versions)) for name, value in _values(merged).items())


def _merged(base: object, ours: object, theirs: object) -> object:
    if isinstance(base, frozenset) and isinstance(ours, frozenset) and isinstance(theirs, frozenset):
        return (ours & theirs) | ((ours | theirs) - base)
    return pick(base, ours, theirs)

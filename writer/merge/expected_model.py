"""What the merged model must say of a story, worked out from the three models alone."""

from collections.abc import Mapping

from compiler.resolve.resolved import ResolvedStory
from grammar.ids import id_key
from writer.compare.match_stories import is_surely_same
from writer.merge.agree_ids import Trio
from writer.merge.diff3 import clash, pick

Values = Mapping[str, object]


def values_of(story: ResolvedStory) -> Values:
    return {
        "id": story.id,
        "title": story.title,
        "status": story.status,
        "points": story.points,
        "priority": story.priority,
        "epic": story.epic and story.epic.id,
        "dependencies": frozenset(map(id_key, story.depends_on)),
        "criteria": frozenset(each.text for each in story.criteria),
        "notes": frozenset(each.text for each in story.notes),
    }


def disagreement(trio: Trio, edited: tuple[bool, bool]) -> str | None:
    """Why a person must decide. `edited` says whether each side changed the story's text."""
    base, ours, theirs = trio
    if not base:
        return None
    changed = [
        side is not None and (is_edited or values_of(side) != values_of(base))
        for side, is_edited in zip((ours, theirs), edited, strict=True)
    ]
    if not (ours and theirs):
        return "one side removed it, and the other changed it" if any(changed) else None
    if (
        all(changed)
        and ours.title != theirs.title
        and not all(is_surely_same(base.title, side.title) for side in (ours, theirs))
    ):
        return "one side changed it, and on the other its id has another title, so it may be another story"
    versions = [values_of(side) for side in (base, ours, theirs)]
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
    versions = [values_of(side or present) for side in (base or ours, ours, theirs)]
    return all(value == _merged(*(each[name] for each in versions)) for name, value in values_of(merged).items())


def _merged(base: object, ours: object, theirs: object) -> object:
    if isinstance(base, frozenset) and isinstance(ours, frozenset) and isinstance(theirs, frozenset):
        return (ours & theirs) | ((ours | theirs) - base)
    return pick(base, ours, theirs)

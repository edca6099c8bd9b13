"""The guess: one ordered table says which family leads, and a second which others join it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from compiler.dialects.dialect import ASIDE, Dialect, Shape
from compiler.dialects.families import BY_STATUS, Siblings
from compiler.dialects.features import features_of
from compiler.forms.candidate import Candidate
from compiler.syntax.sampling import spread_sample
from compiler.words.lexicon import Lexicon
from grammar.model import Status

_SAMPLE = 200


class Strength(IntEnum):
    """What is only `PLAIN` looks like any document, so it counts only in a file that says it is a backlog."""

    PLAIN = 0
    DESCRIBED = 1
    TRACKED = 2
    SURE = 3


class Profile(NamedTuple):
    """A family that has all the features that it `needs` is this likely to be the stories."""

    needs: str
    strength: Strength


TABLE = (
    Profile("rows ids called-stories", Strength.SURE),
    Profile("headings ids called-stories", Strength.SURE),
    Profile("ids points", Strength.SURE),
    Profile("headings tickets values", Strength.SURE),
    Profile("series values", Strength.SURE),
    Profile("sentences", Strength.TRACKED),
    Profile("rows called-stories", Strength.TRACKED),
    Profile("points fields", Strength.TRACKED),
    Profile("criteria", Strength.TRACKED),
    Profile("headings tickets", Strength.TRACKED),
    Profile("boxes", Strength.TRACKED),
    Profile("points", Strength.TRACKED),
    Profile("fields", Strength.DESCRIBED),
    Profile("series", Strength.DESCRIBED),
    Profile("ids called-stories", Strength.DESCRIBED),
    Profile("headings grouped ids", Strength.PLAIN),
    Profile("headings labels", Strength.PLAIN),
    Profile("headings grouped prose", Strength.PLAIN),
    Profile("headings prose no-lists", Strength.PLAIN),
    Profile("", Strength.PLAIN),
)


class Family(NamedTuple):
    shape: Shape
    members: list[Candidate]
    features: frozenset[str]
    profile: Profile

    def __str__(self) -> str:
        features = ", ".join(sorted(self.features - {self.shape[0]})) or "only titles"
        row = f'row {TABLE.index(self.profile) + 1}, "{self.profile.needs or "any other"}"'
        return f"{row} ({len(self.members)} {self.shape[0]} with {features})"


class Sniffed(NamedTuple):
    """`taken` starts with the family that led. `passed_over` has the likeliest first."""

    taken: list[Family]
    passed_over: list[Family]

    @property
    def dialect(self) -> Dialect:
        shapes = [family.shape for family in self.taken]
        return Dialect(tuple(own for own in shapes if not Dialect(tuple(set(shapes) - {own})).takes(own)))


def sniff(siblings: Iterable[Siblings], weakest: Strength, lexicon: Lexicon) -> Sniffed:
    members: dict[Shape, list[Candidate]] = defaultdict(list)
    for each in siblings:
        members[each.family] += each.members
    families = sorted((_family(shape, own, lexicon) for shape, own in members.items()), key=_rank)
    taken: list[Family] = []
    for family in families:
        may_count = _is_strong_enough(family, weakest) and not _is_of_others(family, families)
        is_wanted = any(joins(family, taken) for joins in _JOINS) if taken else _may_lead(family, families)
        if may_count and is_wanted and not overlaps(family, [each for other in taken for each in other.members]):
            taken.append(family)
    return Sniffed(taken, [family for family in families if family not in taken])


def _family(shape: Shape, members: list[Candidate], lexicon: Lexicon) -> Family:
    features = features_of(members, lexicon)
    is_prose = "paragraphs" in features and ("tickets" not in features or len(members) < 2)
    profiles = (profile for profile in TABLE if features.issuperset(profile.needs.split()))
    return Family(shape, members, features, TABLE[-1] if is_prose else next(profiles))


def _rank(family: Family) -> tuple[bool, int, bool, int]:
    """Of two on one row, the headings more likely group the other."""
    is_aside = ASIDE in family.shape and not {"ids", "points"} <= family.features
    return is_aside, TABLE.index(family.profile), "headings" in family.features, -len(family.members)


def _is_strong_enough(family: Family, weakest: Strength) -> bool:
    """A box is work in any file, but the numbered decisions of a design note are not."""
    if ASIDE in family.shape and "points" not in family.features and weakest is Strength.SURE:
        return False
    return family.profile.strength >= weakest or "boxes" in family.features


def _is_of_others(family: Family, families: list[Family]) -> bool:
    """Tasks that each name their story, or labels that every story repeats."""
    are_parts = "parts" in family.features and any(
        {"ids", "called-stories"} <= each.features for each in families if each is not family
    )
    return are_parts or ("repeats" in family.features and family.features.isdisjoint(("boxes", "rows")))


def _may_lead(family: Family, families: list[Family]) -> bool:
    """One or two that happen to have a value set no standard for a long file."""
    if ASIDE in family.shape:
        return "series" in family.features
    if len(family.members) > 2 or family.profile.strength is Strength.SURE or "boxes" in family.features:
        return True
    larger = (each for each in families if len(each.members) > 3 * len(family.members) and ASIDE not in each.shape)
    return all(family.profile.strength is Strength.TRACKED and overlaps(each, family.members) for each in larger)


def _series(*families: Family) -> set[str]:
    with_series = (family for family in families if "series" in family.features)
    return {each.family for family in with_series for each in family.members[:_SAMPLE]} - {""}


def _is_sure(family: Family, taken: list[Family]) -> bool:
    return family.profile.strength is Strength.SURE and (ASIDE not in family.shape or "points" in family.features)


def _continues_a_series(family: Family, taken: list[Family]) -> bool:
    says_enough = not family.features.isdisjoint(("headings", "rows", "values"))
    return says_enough and not _series(family).isdisjoint(_series(*taken))


def _is_a_peer(family: Family, taken: list[Family]) -> bool:
    """Of one shape but for ids, or else about as strong as a leader that is not sure."""
    leader = taken[0]
    if ASIDE in family.shape:
        return False
    if family.shape[:2] == leader.shape[:2] and not family.features.isdisjoint(("rows", "boxes")):
        return True
    if leader.profile.strength is Strength.TRACKED:
        return family.profile.strength is Strength.TRACKED or {"rows", "fields"} <= family.features
    return (
        leader.profile.strength < Strength.TRACKED
        and family.shape[0] == leader.shape[0]
        and (
            family.profile is leader.profile
            or "items" in family.features
            or "labels" in family.features & leader.features
        )
    )


def _is_placed_by_status(family: Family, taken: list[Family]) -> bool:
    """What stands under "Later" or "Done" is often written more briefly."""
    is_alike = family.shape[0] == taken[0].shape[0] or "series" in family.features
    return BY_STATUS in family.shape and is_alike


def _outnumbers(family: Family, taken: list[Family]) -> bool:
    size, leader = sum(len(each.members) for each in taken), taken[0]
    is_slight = size <= 2 and leader.profile.strength < Strength.SURE
    is_large = len(family.members) > 3 * size and ASIDE not in family.shape and "points" not in leader.features
    return is_large and (is_slight or "boxes" in family.features)


def _is_the_rest_of_its_lists(family: Family, taken: list[Family]) -> bool:
    """A plain list gets its first boxes when some of its items are ticked."""
    lists = {each.batch for other in taken for each in other.members[:_SAMPLE] if each.status is Status.DONE}
    has_open = any(each.status is not Status.DONE for other in taken for each in other.members)
    return not has_open and ASIDE not in family.shape and any(each.batch in lists for each in family.members)


def _holds_the_open_work(family: Family, taken: list[Family]) -> bool:
    """Beside a record of what was finished, the boxes are what is left."""
    is_record = all(each.status is Status.DONE for other in taken for each in other.members)
    has_open = any(each.status is Status.TODO for each in family.members)
    return is_record and has_open and "boxes" in family.features and ASIDE not in family.shape


_JOINS: Sequence[Callable[[Family, list[Family]], bool]] = (
    _is_sure,
    _continues_a_series,
    _is_a_peer,
    _is_placed_by_status,
    _outnumbers,
    _is_the_rest_of_its_lists,
    _holds_the_open_work,
)


def overlaps(family: Family, stories: Sequence[Candidate]) -> bool:
    """Whether most of it stands inside these stories, or around them."""
    spans = sorted((story.span.line, story.end) for story in stories)
    sample = spread_sample(family.members, _SAMPLE)
    hits = sum(
        bool(at := bisect_right(spans, (each.end + 1, 0))) and spans[at - 1][1] >= each.span.line for each in sample
    )
    return 2 * hits >= len(sample)

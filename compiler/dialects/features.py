"""What most members of a family have. Ids, boxes, tables and nesting show in any language."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from compiler.dialects.families import has_sentence
from compiler.forms.candidate import Candidate
from compiler.syntax.headline import read_name
from compiler.syntax.sampling import spread_sample
from compiler.words.lexicon import Lexicon

_SAMPLE = 40
_NAMING_ROLES = ("id", "title", "description", "note", "epic")


def _is_of_a_series(each: Candidate, lexicon: Lexicon) -> bool:
    """Any document may number its rows, and its sections with dots."""
    return bool(each.family) and each.family != "#" and (each.family.isalpha() or not each.form.owns_section)


def _is_called_story(each: Candidate, lexicon: Lexicon) -> bool:
    return each.is_called_story or (each.form.owns_section and lexicon.is_term(each.family, "story"))


def _has_points(each: Candidate, lexicon: Lexicon) -> bool:
    """Those in a heading over boxes more likely sum them up."""
    slot = each.slots.get("points")
    return slot is not None and not (slot.kind == "tag" and each.form.owns_section and each.criteria and not each.id)


def _has_prose(each: Candidate, lexicon: Lexicon) -> bool:
    """A line that leads into a list, or has a bold lead of its own, does not describe the candidate."""
    return any(
        not (line.is_item or line.text.startswith("**") or line.text.endswith(":")) for line in each.description[:1]
    )


def _names_its_story(each: Candidate, lexicon: Lexicon) -> bool:
    return any(lexicon.role(name) == "story" and read_name(slot.text, lexicon).id for name, slot in each.others.items())


_TESTS: dict[str, Callable[[Candidate, Lexicon], object]] = {
    "ids": lambda each, _: each.id,
    "series": _is_of_a_series,
    "called-stories": _is_called_story,
    "sentences": has_sentence,
    "boxes": lambda each, _: "box" in each.slots,
    "points": _has_points,
    "criteria": lambda each, _: "criteria" in each.slots,
    "values": lambda each, _: each.slots.keys() & {"box", "status", "tick", "priority", "points", "criteria"},
    "fields": lambda each, _: [
        role for role, slot in each.slots.items() if slot.kind in ("field", "cell") and role not in _NAMING_ROLES
    ],
    "prose": _has_prose,
    "no-lists": lambda each, _: not any(line.is_item for line in each.description),
    "grouped": lambda each, _: each.section.role != "title",
    "parts": _names_its_story,
}


def features_of(members: Sequence[Candidate], lexicon: Lexicon) -> frozenset[str]:
    sample = spread_sample(members, _SAMPLE)
    found = {
        name for name, test in _TESTS.items() if 2 * sum(bool(test(each, lexicon)) for each in sample) >= len(sample)
    }
    # `B10` and `B-1` are tickets. A few short ids, such as `M1` to `M4`, more often name groups.
    has_tickets = "series" in found and any(re.search(r"\d\d|-", each.id or "") for each in (*sample, members[-1]))
    are_labels = 4 * len({each.title for each in sample}) < 3 * len(sample) and "ids" not in found
    labels = Counter(name for each in sample for name, slot in each.others.items() if slot.kind == "field")
    share_labels = any(2 * count >= max(len(sample), 3) for count in labels.values())
    extra = {"labels": share_labels, members[0].form.plural: True, "tickets": has_tickets, "repeats": are_labels}
    return frozenset(found | {name for name, holds in extra.items() if holds})

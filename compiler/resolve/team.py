"""Who has a story, its labels, and when it is due. They stay a part of its title or of its other fields."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from compiler.forms.candidate import Candidate
from compiler.markdown.inline import cell_text, unwrap
from compiler.markdown.source import Source
from compiler.syntax.dates import Due, read_date
from compiler.syntax.handles import handles_in
from compiler.syntax.slots import Slot
from compiler.words.lexicon import Lexicon

_BETWEEN = re.compile(r"\\?[,;、，]|(?<!\\)<br ?/?>| [/&+] |(?<=\S) +(?=[@#`])")
_BETWEEN_PEOPLE = re.compile(rf"{_BETWEEN.pattern}| and ")


class Team(NamedTuple):
    """`places` has, by role, where the story and an index give each value."""

    owners: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    date: Due = Due()
    places: Mapping[str, Sequence[Slot]] = {}

    @property
    def due(self) -> str | None:
        return self.date.iso


NO_TEAM = Team()


def find_team(
    story: Candidate, mentions: Sequence[Candidate], is_day_first: Callable[[Source], bool | None], lexicon: Lexicon
) -> Team:
    """An index speaks only where the story does not."""
    own: dict[str, list[Slot]] = defaultdict(list)
    for role, slot in _places(story, lexicon):
        own[role].append(slot)
    said, date = dict(own), Due()
    for mention in (each for each in mentions if each.is_in_index):
        for role, slot in _places(mention, lexicon):
            if all(lexicon.is_nothing(each.text) for each in said.get(role, ())):
                said[role] = [slot]
            own[role].append(slot)
    if not own:
        return NO_TEAM
    for slot in said.get("due", ()):
        if len((date := read_date(slot.text)).readings) > 1:
            source = next(each.section.source for each in (story, *mentions) if each.span.file == slot.span.file)
            date = read_date(slot.text, is_day_first(source))
        if date.readings:
            break
    owners, labels = (names_in(said.get(role, ()), role, lexicon) for role in ("owners", "labels"))
    return Team(owners, labels, date, dict(own))


def names_in(slots: Sequence[Slot], role: str, lexicon: Lexicon) -> tuple[str, ...]:
    names = (name.lstrip("@#") for slot in slots for name in _parts(slot, role))
    real = (name for name in names if not (lexicon.is_nothing(name) or name.lower() == "unassigned"))
    return tuple(dict.fromkeys(real))


def _parts(slot: Slot, role: str) -> Iterator[str]:
    if slot.kind in ("yaml", "handle"):
        yield from slot.text.split(", ")
        return
    for part in map(str.strip, (_BETWEEN_PEOPLE if role == "owners" else _BETWEEN).split(slot.text)):
        yield cell_text(part[slice(*unwrap(part))].strip("`"))


def _places(story: Candidate, lexicon: Lexicon) -> Iterator[tuple[str, Slot]]:
    for name, slot in story.others.items():
        if role := lexicon.team_role(name):
            yield role, slot
    line = story.section.source.readable[story.span.line - 1]
    if "@" not in line and "#" not in line[story.span.start :] and "due" not in line.lower():
        return
    ends = [story.slots.get("title"), story.headline and story.headline.slots.get("description")]
    for slot in (slot for slot in ends if slot and slot.kind != "yaml"):
        yield from handles_in(slot)
    if "tail" in story.slots:
        yield from handles_in(story.slots["tail"], is_tail=True)

"""Giving each story one identity, and one id, in all three versions."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory, Work
from grammar.errors import RefusedError
from grammar.ids import ANY_ID, IdIssuer, id_key
from grammar.model import Span
from grammar.text.wording import shorten
from writer.merge.diff3 import clash, pick
from writer.merge.retitled import match_with_retitled
from writer.text.edit_buffer import EditBuffer
from writer.text.line_prefixes import line_prefix

Trio = tuple[ResolvedStory | None, ResolvedStory | None, ResolvedStory | None]
Renames = dict[Work, str]


@dataclass(frozen=True)
class Versions:
    base: Compilation
    ours: Compilation
    theirs: Compilation

    def __iter__(self) -> Iterator[Compilation]:
        return iter((self.base, self.ours, self.theirs))

    def trios(self) -> dict[Hashable, Trio]:
        """Each story as base, ours and theirs have it. What both sides added alike is one story."""
        in_ours, in_theirs = (match_with_retitled(self.base, side) for side in (self.ours, self.theirs))
        trios: list[Trio] = [(story, in_ours.get(story), in_theirs.get(story)) for story in self.base.stories.all]
        known = {*in_ours.values(), *in_theirs.values()}
        ours, theirs = ([each for each in side.stories.all if each not in known] for side in (self.ours, self.theirs))
        alike = {(story.id, story.title): story for story in theirs}
        added = [(None, story, alike.pop((story.id, story.title), None)) for story in ours]
        paired = {story for _, _, story in added}
        trios += added
        trios += [(None, None, story) for story in theirs if story not in paired]
        return dict(enumerate(trios))


def with_agreed_ids(versions: Versions, taken: Sequence[str]) -> tuple[Versions, list[str]]:
    """The versions rewritten so that a story has the same id in each, and no other story has it. Ours keeps its ids."""
    ids = IdIssuer([*taken, *(name for version in versions for name in version.used_ids)])
    held = set(map(id_key, [*taken, *versions.ours.used_ids]))
    renames: list[Renames] = [{}, {}, {}]
    notes = []
    for trio in versions.trios().values():
        base, ours, theirs = (story.id if story else None for story in trio)
        if not theirs or clash(base, ours or base, theirs) or (trio[0] and not base):
            continue
        agreed = pick(base, ours or base, theirs) or theirs
        if agreed not in (base, ours) and id_key(agreed) in held and id_key(agreed) != id_key(ours or ""):
            if trio[2] and trio[2].has_issue_number:
                raise RefusedError(f"each side gave {theirs} to another story, and only the tracker can give a number")
            agreed = ids.after(agreed)
            notes.append(f'{theirs} is taken, so "{trio[2].title if trio[2] else ""}" is now {agreed}')
        for side, story in zip(renames, trio, strict=True):
            if story and story.id and story.id != agreed:
                side[story] = agreed
    for epic, agreed in _colliding_epics(versions):
        renames[2][epic] = agreed
        notes.append(f'epic {epic.id} is taken, so "{epic.title}" is now {agreed}')
    for version, own in zip((versions.ours, versions.theirs), renames[1:], strict=True):
        notes += _left_in_prose(version, own, versions.base)
    return Versions(*map(_renamed, versions, renames)), notes


def _left_in_prose(side: Compilation, renames: Renames, base: Compilation) -> Iterator[str]:
    """The lines that a side wrote and that may name a renumbered story or epic, but are not sure enough to follow."""
    if not renames:
        return
    new_ids = {id_key(work.id or ""): new for work, new in renames.items()}
    followed = {span for span, _ in _places(side, renames)}
    values = {slot.span for story in side.stories.all for role, slot in story.slots.items() if role in ("id", "points")}
    old = {line for document in base.documents.values() for line in document.source.lines}
    for name, document in side.documents.items():
        for number, line in enumerate(document.source.lines, 1):
            for found in ANY_ID.finditer("" if line in old else line, len(line_prefix(line))):
                span, new = Span(name, number, *found.span()), new_ids.get(id_key(found[0]))
                if new and span not in followed and span not in values and not side.holds_figure(span):
                    yield f'"{shorten(line.strip(), 80)}" still names {found[0]}; check whether it means {new}'


def _colliding_epics(versions: Versions) -> Iterator[tuple[ResolvedEpic, str]]:
    ids = IdIssuer(epic.id for each in versions for epic in each.epics.all)
    for epic in versions.theirs.epics.all:
        rival = versions.ours.epics.with_id(epic.id)
        if rival and rival.title != epic.title and not versions.base.epics.with_id(epic.id) and "id" in epic.slots:
            # After E1b comes E1c, and after E6 comes E7.
            lettered = (epic.id[:-1] + letter for letter in ascii_lowercase if letter > epic.id[-1] >= "a")
            new = next((each for each in lettered if not ids.is_taken(each)), None) or ids.after(epic.id)
            ids.reserve(new)
            yield epic, new


def _renamed(backlog: Compilation, renames: Renames) -> Compilation:
    if not renames:
        return backlog
    buffer = EditBuffer(backlog)
    for span, new in dict(_places(backlog, renames)).items():
        buffer.replace(span, new)
    return backlog.recompiled(buffer.render()[0])


def _places(backlog: Compilation, renames: Renames) -> Iterator[tuple[Span, str]]:
    for work, new in renames.items():
        if "id" in work.slots:
            yield work.slots["id"].span, new
        if isinstance(work, ResolvedStory):
            yield from ((mention.slots["id"].span, new) for mention in work.mentions if "id" in mention.slots)
            yield from ((annex.span, new) for annex in work.annexes)
    for link in backlog.links:
        if link.target and link.target in renames:
            yield from _ids_in(link.span, {link.target.id or "": renames[link.target]}, backlog)
    if summary := backlog.summary:
        for row, epic in summary.rows.items():
            if epic and epic in renames:
                yield from _ids_in(summary.columns.table.span(row, summary.key), {epic.id: renames[epic]}, backlog)
    # In prose, `US-12` can only mean the story; a bare `3.4` could be anything.
    spelt = {work.id: new for work, new in renames.items() if work.id and work.id[0].isalpha()}
    for name, document in backlog.documents.items():
        for number, line in enumerate(document.source.lines, 1):
            yield from _ids_in(Span(name, number, 0, len(line)), spelt, backlog)


def _ids_in(span: Span, new_ids: Mapping[str, str], backlog: Compilation) -> Iterator[tuple[Span, str]]:
    for found in ANY_ID.finditer(backlog.documents[span.file].source.text(span)):
        if found[0] in new_ids:
            yield span.part(*found.span()), new_ids[found[0]]

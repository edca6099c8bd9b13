"""The steps from candidates to stories, in order. The last ties stories, epics and dependencies to each other."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cache
from itertools import chain
from operator import attrgetter
from pathlib import PurePath
from typing import NamedTuple

from compiler.forms.candidate import Candidate
from compiler.forms.read_file import Document, without_archives
from compiler.forms.values import completed_by
from compiler.resolve.dependencies import Need, Side, find_needs
from compiler.resolve.dependency_lines import DependencyLine, dependency_lines
from compiler.resolve.detached_notes import Annexes, find_annexes
from compiler.resolve.epic_index import Epics
from compiler.resolve.epics import find_epics
from compiler.resolve.mentions import Mentions, find_mentions
from compiler.resolve.parents import find_parents
from compiler.resolve.resolved import Link, ResolvedStory, Work
from compiler.resolve.story_index import Shelf, Stories
from compiler.resolve.summary import Summary, find_summary, with_details_from
from compiler.resolve.team import find_team
from compiler.resolve.twins import find_twins
from compiler.syntax.dates import is_day_first
from compiler.words.lexicon import Lexicon
from grammar.ids import id_key
from grammar.model import Status

_values_of = attrgetter(*(field.name for field in fields(Candidate)))


class Resolution(NamedTuple):
    stories: Stories[ResolvedStory]
    epics: Epics
    summary: Summary | None
    links: list[Link]


def resolve(documents: list[Document], chosen: list[Candidate], lexicon: Lexicon) -> Resolution:
    inside = {(story.span.file, line) for story in chosen for line in range(story.span.line + 1, story.end + 1)}
    candidates = [
        each for document in documents for each in document.candidates if not inside or each.span.place not in inside
    ]
    found = find_mentions(chosen, candidates, lexicon)
    unsettled = Stories(list(found))
    shelves, lines = _shelves(documents, unsettled), _dependency_lines(documents, unsettled, lexicon)
    settled = {}
    for story, others in found.items():
        completed = _completed(story, others, lines[story], lexicon)
        placed = completed if story.span.place in inside else _under_its_headings(completed, lexicon)
        settled[story] = _in_its_folder(placed, shelves[story.span.file])
    mentions = {settled[story]: others for story, others in found.items()}
    stories = Stories(list(mentions), shelves, find_twins(documents))
    epics, epic_ids = find_epics(documents, stories, lexicon)
    if summary := find_summary(without_archives(documents), epics, {story.batch for story in stories.all}, lexicon):
        epics = epics.replaced_by(with_details_from(summary, epic, lexicon) for epic in epics.all)
    needs = find_needs(stories, epics, epic_ids, lexicon)
    annexes = find_annexes(documents, stories, lexicon)
    for line in chain.from_iterable(lines.values()):
        annexes.setdefault(settled[line.story], Annexes([], [], [])).places.append(line.subject)
    return _tied(stories, mentions, annexes, epics, epic_ids, summary, needs, lexicon)


def _shelves(documents: list[Document], stories: Stories[Candidate]) -> dict[str, Shelf]:
    """Files of no tool's are plans too, if the ids start again in each."""
    starts = {file: id_key(own[0].name) for file, own in stories.of_file.items() if own[0].id and len(own) > 1}
    restarted = [PurePath(file) for file in starts] if len(set(starts.values())) == 1 < len(starts) else []
    for names in ([path.stem for path in restarted], [path.parent.name for path in restarted], list(starts)):
        if len(set(names)) == len(restarted) and all(names):
            break
    plans = dict(zip(starts, names, strict=True)) if restarted else {}
    return {
        each.source.name: Shelf(each.layout.plan or plans.get(each.source.name), each.layout.files.status)
        for each in documents
    }


def _dependency_lines(
    documents: list[Document], stories: Stories[Candidate], lexicon: Lexicon
) -> dict[Candidate, list[DependencyLine]]:
    lines = defaultdict(list)
    for document in (each for each in documents if each.layout.tool.is_ordered):
        for line in dependency_lines(document, stories.seen_from(document.source.name), lexicon):
            lines[line.story].append(line)
    return lines


def _completed(story: Candidate, mentions: list[Candidate], lines: list[DependencyLine], lexicon: Lexicon) -> Candidate:
    """What a story leaves unsaid, an index may say."""
    for mention in mentions:
        if mention.is_in_index:
            story = completed_by(mention, story, lexicon)
    return replace(story, waits=[*story.waits, *(line.needs for line in lines)]) if lines else story


def _under_its_headings(story: Candidate, lexicon: Lexicon) -> Candidate:
    if story.priority is None and (ranked := story.section.nearest("priority")) and ranked.priority:
        story = replace(story, texts={**story.texts, "priority": ranked.priority})
    status = story.section.status_for(story.status, lexicon)
    return story if status is story.status else replace(story, status=status)


def _in_its_folder(story: Candidate, shelf: Shelf) -> Candidate:
    is_kept = shelf.status in (None, story.status) or (story.status, shelf.status) == (Status.DONE, Status.PARKED)
    return story if is_kept else replace(story, status=shelf.status)


def _tied(
    found: Stories[Candidate],
    mentions: Mentions,
    annexes: Mapping[Candidate, Annexes],
    epics: Epics,
    epic_ids: Mapping[Candidate, str],
    summary: Summary | None,
    needs: Mapping[Side, list[Need]],
    lexicon: Lexicon,
) -> Resolution:
    names = {waiter: tuple(dict.fromkeys(need.name for need in own)) for waiter, own in needs.items()}
    members: dict[str, list[ResolvedStory]] = {epic.id: [] for epic in epics.all}
    by_id = {epic.id: replace(epic, stories=members[epic.id], depends_on=names.get(epic, ())) for epic in epics.all}
    parents, order_of_dates = find_parents(found), cache(is_day_first)
    children: dict[Candidate, list[ResolvedStory]] = defaultdict(list)

    @cache
    def resolved(story: Candidate) -> ResolvedStory:
        places, criteria, notes = annexes.get(story, ((), (), ()))
        whole = replace(story, criteria=[*story.criteria, *criteria], notes=[*story.notes, *notes]) if places else story
        epic = by_id[epic_ids[story]] if story in epic_ids else None
        if story.status is None and epic and epic.status_of_stories:
            whole = replace(whole, status=epic.status_of_stories)
        shelf = found.shelves[story.span.file]
        return ResolvedStory(
            *_values_of(whole),
            mentions=mentions[story],
            annexes=places,
            epic=epic,
            depends_on=names.get(story, ()),
            plan=shelf.plan,
            parent=resolved(parents[story]) if story in parents else None,
            children=children[story],
            is_archived=shelf.is_archived,
            team=find_team(story, mentions[story], order_of_dates, lexicon),
        )

    stories = {story: resolved(story) for story in found.all}
    for story, whole in stories.items():
        if whole.epic:
            members[whole.epic.id].append(whole)
        if story in parents:
            children[parents[story]].append(whole)

    def tied(side: Side) -> Work:
        return stories[side] if isinstance(side, Candidate) else by_id[side.id]

    links = [
        Link(tied(waiter), tied(to) if to else None, name, span)
        for waiter, own in needs.items()
        for to, name, span in own
    ]
    if summary:
        summary = replace(summary, rows={row: epic and by_id[epic.id] for row, epic in summary.rows.items()})
    return Resolution(found.replaced_by(list(stories.values())), epics.replaced_by(by_id.values()), summary, links)

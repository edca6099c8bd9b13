"""The steps from candidates to stories, in order. The last ties stories, epics and dependencies to each other."""

from collections.abc import Mapping
from dataclasses import fields, replace
from operator import attrgetter
from typing import NamedTuple

from compiler.forms.candidate import Candidate
from compiler.forms.read_file import Document
from compiler.forms.values import completed_by
from compiler.resolve.dependencies import Need, Owner, find_needs
from compiler.resolve.detached_notes import Annexes, find_annexes
from compiler.resolve.epic_index import Epics
from compiler.resolve.epics import find_epics
from compiler.resolve.mentions import Mentions, find_mentions
from compiler.resolve.resolved import Link, ResolvedEpic, ResolvedStory
from compiler.resolve.story_index import Stories
from compiler.resolve.summary import Summary, find_summary, with_details_from
from compiler.words.lexicon import Lexicon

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
    mentions = {_settled(story, others, lexicon): others for story, others in found.items()}
    stories = Stories(list(mentions))
    epics, epic_ids = find_epics(documents, stories, lexicon)
    if summary := find_summary(documents, epics, {story.batch for story in stories.all}, lexicon):
        epics = epics.replaced_by(with_details_from(summary, epic, lexicon) for epic in epics.all)
    needs = find_needs(stories, epics, epic_ids, lexicon)
    return _tied(mentions, find_annexes(documents, stories, lexicon), epics, epic_ids, summary, needs)


def _settled(story: Candidate, mentions: list[Candidate], lexicon: Lexicon) -> Candidate:
    """What a story leaves unsaid, an index may say, and after that the headings above it."""
    for mention in mentions:
        if mention.is_in_index:
            story = completed_by(mention, story, lexicon)
    if story.priority is None and (ranked := story.section.nearest("priority")) and ranked.priority:
        story = replace(story, texts={**story.texts, "priority": ranked.priority})
    status = story.section.status_for(story.status, lexicon)
    return story if status is story.status else replace(story, status=status)


def _tied(
    mentions: Mentions,
    annexes: Mapping[Candidate, Annexes],
    epics: Epics,
    epic_ids: Mapping[Candidate, str],
    summary: Summary | None,
    needs: Mapping[Owner, list[Need]],
) -> Resolution:
    names = {owner: tuple(dict.fromkeys(need.name for need in own)) for owner, own in needs.items()}
    members: dict[str, list[ResolvedStory]] = {epic.id: [] for epic in epics.all}
    by_id = {epic.id: replace(epic, stories=members[epic.id], depends_on=names.get(epic, ())) for epic in epics.all}
    stories = {}
    for story, others in mentions.items():
        places, criteria, notes = annexes.get(story, ((), (), ()))
        whole = replace(story, criteria=[*story.criteria, *criteria], notes=[*story.notes, *notes]) if places else story
        epic = by_id[epic_ids[story]] if story in epic_ids else None
        if story.status is None and epic and epic.status_of_stories:
            whole = replace(whole, status=epic.status_of_stories)
        stories[story] = ResolvedStory(
            *_values_of(whole), mentions=others, annexes=places, epic=epic, depends_on=names.get(story, ())
        )
        if epic:
            members[epic.id].append(stories[story])

    def tied(owner: Owner) -> ResolvedStory | ResolvedEpic:
        return stories[owner] if isinstance(owner, Candidate) else by_id[owner.id]

    links = [
        Link(tied(owner), tied(to) if to else None, name, span)
        for owner, own in needs.items()
        for to, name, span in own
    ]
    if summary:
        summary = replace(summary, rows={row: epic and by_id[epic.id] for row, epic in summary.rows.items()})
    return Resolution(Stories(list(stories.values())), epics.replaced_by(by_id.values()), summary, links)

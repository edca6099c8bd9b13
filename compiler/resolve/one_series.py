"""Where an id means one story under whatever title: a heading, a key with its status, and a file of its own."""

from collections import defaultdict
from dataclasses import replace

from compiler.forms.candidate import Candidate
from compiler.resolve.titles import title_overlap
from grammar.ids import id_key


def by_id_alone(chosen: list[Candidate]) -> dict[Candidate, list[Candidate]]:
    """The stories, each with its other places, the key first. One file that has an id twice has two stories."""
    namesakes = defaultdict(list)
    for each in sorted(chosen, key=_rank):
        namesakes[id_key(each.name)].append(each)
    stories: dict[Candidate, list[Candidate]] = {each: [] for each in chosen}
    for story, *others in namesakes.values():
        files = {story.span.file}
        for other in sorted(others, key=lambda other: (-_rank(other), -title_overlap(story.title, other.title))):
            if other.span.file not in files:
                files.add(other.span.file)
                stories[story].append(other)
                del stories[other]
    return dict(_yielding_to_its_key(story, others) for story, others in stories.items())


def _rank(place: Candidate) -> int:
    return place.form.reads_file + (not place.form.owns_section)


def _yielding_to_its_key(story: Candidate, others: list[Candidate]) -> tuple[Candidate, list[Candidate]]:
    """The tool goes by the key, so the story's own status only repeats that."""
    if not (others and "status" in story.slots and not others[0].form.owns_section):
        return story, others
    slots = {role: slot for role, slot in story.slots.items() if role != "status"}
    return replace(story, slots=slots, status=None), [*others, story]

"""Several plans, each resolved by itself, as one backlog in which an epic is `PLAN/ID`."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from compiler.resolve.epic_index import Epics
from compiler.resolve.resolution import Resolution
from compiler.resolve.resolved import Link, ResolvedEpic, ResolvedStory, Work
from compiler.resolve.story_index import Stories
from compiler.words.lexicon import Lexicon


def joined(plans: Mapping[str, Resolution], lexicon: Lexicon) -> Resolution:
    stories: dict[ResolvedStory, ResolvedStory] = {}
    epics: dict[ResolvedEpic, ResolvedEpic] = {}
    for plan, resolution in plans.items():
        _copy(plan, resolution, stories, epics)

    def copy_of(work: Work) -> Work:
        return stories[work] if isinstance(work, ResolvedStory) else epics[work]

    links = [
        Link(copy_of(waiter), target and copy_of(target), name, span)
        for resolution in plans.values()
        for waiter, target, name, span in resolution.links
    ]
    shelves = {
        file: shelf._replace(plan=plan) for plan, each in plans.items() for file, shelf in each.stories.shelves.items()
    }
    return Resolution(Stories(list(stories.values()), shelves), Epics(epics.values(), {}, lexicon), None, links)


def _copy(
    plan: str, own: Resolution, stories: dict[ResolvedStory, ResolvedStory], epics: dict[ResolvedEpic, ResolvedEpic]
) -> None:
    members: dict[Work | None, list[ResolvedStory]] = defaultdict(list)
    epics |= {epic: replace(epic, id=f"{plan}/{epic.id}", stories=members[epic]) for epic in own.epics.all}
    copies: dict[ResolvedStory, ResolvedStory] = {}
    for story in sorted(own.stories.all, key=lambda story: len(list(story.ancestors()))):
        epic, parent = story.epic and epics[story.epic], story.parent and copies[story.parent]
        copies[story] = replace(story, plan=plan, epic=epic, parent=parent, children=members[story])
    for story in own.stories.all:
        stories[story] = copies[story]
        for holder in (story.epic, story.parent):
            members[holder].append(copies[story])

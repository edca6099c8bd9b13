"""Taking the next story, so that no one else in the folder takes the same."""

from typing import NamedTuple

from backlog.operations.editing import Op, change, edited
from backlog.project import Project
from compiler.compilation import Compilation
from compiler.next_work import Schedule
from compiler.resolve.resolved import ResolvedStory
from compiler.to_model import story_model
from grammar.model import Status, Story
from writer.compare.match_stories import match_stories
from writer.write import Rewrite


class Claim(NamedTuple):
    """`story` is as it was saved, or `None` if nothing was ready."""

    story: Story | None
    rewrite: Rewrite


def claim(project: Project, owner: str) -> Claim:
    """The story is chosen under the lock that it is saved under."""

    def take(backlog: Compilation) -> Rewrite:
        if not (story := _next_for(owner, backlog)):
            return Rewrite(backlog, backlog)
        name = backlog.stories.sole_name(story)
        ops: list[Op] = [] if story.team.owners else [{"op": "set_owners", "story": name, "owners": owner}]
        return edited(backlog, [*ops, {"op": "set_status", "story": name, "status": "wip"}], ("owners", "status"))

    rewrite = change(project, take, save=True)
    taken = _next_for(owner, rewrite.before)
    return Claim(story_model(match_stories(rewrite.before, rewrite.after)[taken]) if taken else None, rewrite)


def _next_for(owner: str, backlog: Compilation) -> ResolvedStory | None:
    """One that is started is taken already, even if it is the owner's."""
    schedule, name = Schedule(backlog), owner.lstrip("@").casefold()
    waiting = (story for story in schedule.in_build_order() if story.status in (None, Status.TODO))
    free = (story for story in waiting if not story.team.owners or name in map(str.casefold, story.team.owners))
    return next((story for story in free if not schedule.unmet(story)), None)

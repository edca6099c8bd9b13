from backlog.cli.completion import StoryName
from backlog.cli.options import BacklogFile, InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.operations.reading import find_story
from backlog.shell import here
from backlog.views.story import show_whole_story
from backlog.views.terminal import answer


@command(Panel.CHECK, 5)
def show(story: StoryName, file: BacklogFile = None, plan: InPlan = None, as_json: Json = False) -> None:
    """Show one story with its whole text, and what it blocks.

    Example: `backlogc show TD-002`
    """
    answer(find_story(here(file, plan), story), show_whole_story, as_json)

from backlog.cli.completion import StoryName
from backlog.cli.editing import Line, edit
from backlog.cli.options import BacklogFile, DryRun, Json
from backlog.cli.registry import Panel, command


@command(Panel.EDIT, 6)
def remove(
    story: StoryName, line: Line = None, file: BacklogFile = None, dry_run: DryRun = False, as_json: Json = False
) -> None:
    """Delete a story. Its id stays in a comment, so that it is never handed out again.

    Example: `backlogc remove TD-032`
    """
    edit([{"op": "remove", "story": story, "line": line}], file, dry_run, as_json)

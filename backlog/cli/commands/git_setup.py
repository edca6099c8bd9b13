from backlog.cli.options import BacklogFile, Json
from backlog.cli.registry import Panel, command
from backlog.operations.merging import register_driver
from backlog.shell import here
from backlog.views.terminal import say, say_json


@command(Panel.TEAM, 7)
def git_setup(file: BacklogFile = None, as_json: Json = False) -> None:
    """Have git merge the backlog by story and field in this clone: in merges, rebases and cherry-picks.

    Example: `backlogc git-setup`
    """
    paths, driver = register_driver(here(file))
    if as_json:
        say_json({"files": paths, "driver": driver})
    else:
        say(f"git now merges {', '.join(paths)} by story and field. Run this once in every clone.")

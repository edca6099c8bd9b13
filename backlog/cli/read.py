"""Commands that only read: `compile`, `status`, `next`, `list`, `show` and `explain`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.completion import StoryName, epic_ids
from backlog.cli.options import BacklogFile, File, Json
from backlog.project import Project, shown
from backlog.views.progress import Progress, progress_by_epic, show_next_work, show_status, show_stories, show_story
from backlog.views.terminal import paint, remark, say, say_json, table
from compiler.lookup import epic_named, story_named
from compiler.next_work import Schedule
from compiler.to_model import story_model
from grammar.model import Status
from grammar.text.wording import shorten


def compile_(file: File = None, as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True) -> None:
    """Print the model as JSON, whatever lint would say.

    Example: `backlogc compile docs/backlog.md | jq '.stories[].id'`
    """
    say_json(Project.find(file).compile().model)


def status(file: File = None, as_json: Json = False) -> None:
    """Show the progress of each epic, in build order.

    Example: `backlogc status docs/backlog.md`
    """
    model = Project.find(file).compile().model
    epics, total = progress_by_epic(model), Progress.of(None, "Total", model.stories)
    if as_json:
        say_json({"epics": epics, "total": total})
    else:
        say(show_status(epics, total))


def next_(file: File = None, as_json: Json = False) -> None:
    """Show the first epic with work that is ready, or what blocks each story.

    Example: `backlogc next docs/backlog.md --json`
    """
    backlog = Project.find(file).compile()
    plan = Schedule(backlog).next_work()
    if as_json:
        say_json(plan)
    else:
        say(show_next_work(plan, backlog))


def list_(
    argument: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="The same as -b.", readable=False)] = None,
    file: BacklogFile = None,
    status: Annotated[list[Status] | None, typer.Option(case_sensitive=False, help="Only with this status.")] = None,
    epic: Annotated[str | None, typer.Option(help="Only of this epic.", autocompletion=epic_ids)] = None,
    priority: Annotated[str | None, typer.Option(help="Only with this priority.")] = None,
    search: Annotated[str | None, typer.Option(help="Only with this text in the title or description.")] = None,
    ready: Annotated[bool, typer.Option("--ready", help="Only open stories that wait for nothing.")] = False,
    as_json: Json = False,
) -> None:
    """List stories, with filters.

    Example: `backlogc list --epic E2 --status todo --status wip`
    """
    backlog = Project.find(file or argument).compile()
    group = epic_named(backlog, epic) if epic else None
    entries = group.stories if group else backlog.stories.all
    if ready:
        schedule = Schedule(backlog)
        entries = [entry for entry in schedule.ready(entries) if not schedule.unmet(entry)]

    def level(name: str | None) -> str:
        return backlog.lexicon.priority(name or "") or (name or "").casefold()

    stories = [
        story
        for story in map(story_model, entries)
        if (not status or (story.status or Status.TODO) in status)
        and (not priority or level(story.priority) == level(priority))
        and (not search or search.casefold() in f"{story.title}\n{story.description or ''}".casefold())
    ]
    if as_json:
        say_json({"stories": stories})
    elif stories:
        say(show_stories(stories))
    else:
        remark("No story matches.")


def show(story: StoryName, file: BacklogFile = None, as_json: Json = False) -> None:
    """Show one story with its description, criteria and notes.

    Example: `backlogc show TD-002`
    """
    found = story_model(story_named(Project.find(file).compile(), story))
    if as_json:
        say_json(found)
    else:
        say(show_story(found))


def explain(
    place: Annotated[
        str | None, typer.Argument(metavar="[FILE[:LINE]]", help="The backlog, or one of its lines.")
    ] = None,
    file: BacklogFile = None,
    as_json: Json = False,
) -> None:
    """Show what each line was read as, and why. `columns` and `headings` in backlogc.yaml correct a wrong guess.

    Example: `backlogc explain docs/backlog.md:42`
    """
    from compiler.explain import explain as explain_lines

    at = re.fullmatch(r"(.*?):(\d+)(?::\d+)?", place or "")
    path = Path(name) if (name := at[1] if at else place) else file
    backlog = Project.find(path).compile()
    found = [each for each in explain_lines(backlog) if not path or each.file == shown(path)]
    if at:
        found = [each for each in found if each.line <= int(at[2]) <= each.end_line]
    if as_json:
        say_json({"explanations": found})
    elif found:
        has_several = len({each.file for each in found}) > 1
        places = [f"{each.file}:{each.line}" if has_several else each.line for each in found]
        rows = zip(places, found, strict=True)
        say(table([[paint(at, "blue"), paint(shorten(each.read_as, 32), "bold"), each.why] for at, each in rows]))
    else:
        say("Read as prose: no story, epic or figure is there.")

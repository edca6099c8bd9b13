import sys
from typing import Annotated, Literal

import typer

from backlog.cli.options import BacklogFile, Json
from backlog.cli.registry import Panel, command
from backlog.operations.comparing import compare_versions
from backlog.shell import here
from backlog.views.comparison import comparison_as_markdown, show_comparison
from backlog.views.terminal import paint, remark, say, say_json
from grammar.patch import Policy, patch_text
from grammar.text.wording import count, shorten
from writer.compare.difference import patch_of

Format = Literal["text", "markdown", "patch"]


@command(Panel.TEAM, 2)
def diff(
    old: Annotated[str, typer.Argument(help="A file, a git revision, or REV:PATH.")],
    new: Annotated[str | None, typer.Argument(help="The same; the backlog as it is on disk if left out.")] = None,
    output: Annotated[
        Format,
        typer.Option(
            "--format", case_sensitive=False, help="What to print; `markdown` for a pull request, `patch` to replay."
        ),
    ] = "text",
    policy: Annotated[
        Policy | None, typer.Option(case_sensitive=False, help="Exit 1 if more changed than this policy allows.")
    ] = None,
    file: BacklogFile = None,
    as_json: Json = False,
) -> None:
    """Say what changed in the plan: stories, totals and build order.

    Example: `backlogc diff main HEAD --policy writeback`
    """
    comparison = compare_versions(here(file), old, new, policy)
    if as_json:
        say_json(comparison)
    elif output == "patch":
        patch = patch_of(comparison.changes, f"From {old} to {new or 'the working tree'}")
        sys.stdout.buffer.write(patch_text(patch).encode())
        if unsaid := sum(not each.ops for each in comparison.changes):
            remark(f"The patch leaves out {count(unsaid, 'change')} that no operation can make.")
    else:
        say(comparison_as_markdown(comparison) if output == "markdown" else show_comparison(comparison))
    for each in comparison.beyond_policy:
        what = " ".join(filter(None, (each.subject, each.kind, each.detail and f"({shorten(each.detail, 60)})")))
        remark(f"{paint('refused:', 'red', 'bold')} {what}: {policy} does not allow this; {each.needs} does")
    raise typer.Exit(bool(comparison.beyond_policy))

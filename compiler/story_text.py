"""A story as its file has it, and what it holds up."""

from textwrap import dedent

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory, Work


def whole_text(story: ResolvedStory) -> str:
    """Its Markdown: a row with its table's header, and then what stands apart from it in the same file."""
    lines = story.section.source.lines
    own = dedent("\n".join(lines[story.span.line - 1 : story.end]))
    header = [f"| {' | '.join(story.header)} |", "|---" * len(story.header) + "|"] if story.header else []
    apart = (
        "\n".join(lines[each.span.line - 1 : each.end]) for each in story.annexes if each.span.file == story.span.file
    )
    return "\n\n".join(["\n".join([*header, own]), *apart])


def held_up_by(story: ResolvedStory, backlog: Compilation) -> list[Work]:
    """What waits for it, or for its epic."""
    return list(
        dict.fromkeys(link.waiter for link in backlog.links if link.target and link.target in (story, story.epic))
    )

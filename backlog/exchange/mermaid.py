"""The plan as a Mermaid flowchart: a box for each epic, and an arrow from what is needed to what waits."""

import re

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory, Work
from grammar.model import Status
from grammar.text.wording import count, shorten

_LONGEST_TITLE = 80
# What Mermaid, Markdown or HTML could take for syntax. Mermaid finds `direction LR` even within quotes.
_SYNTAX = re.compile(r"[^\w ,.·…-]|_|(?<=direction) |(?<=^\d)\.(?= )|^-")
_STYLES: dict[Status | None, str] = {
    Status.DONE: "fill:#d3f0d9,stroke:#1a7f37,color:#111",
    Status.WIP: "fill:#fff1c2,stroke:#9a6700,color:#111",
    Status.BLOCKED: "fill:#ffdcd7,stroke:#cf222e,color:#111",
    Status.PARKED: "fill:#eee,stroke:#777,color:#555,stroke-dasharray:4",
    Status.DROPPED: "fill:#eee,stroke:#bbb,color:#777,stroke-dasharray:2",
}


def as_mermaid(backlog: Compilation) -> str:
    # Nodes are numbered, as an id may be repeated, absent, or one of Mermaid's keywords.
    nodes: dict[Work, str] = {story: f"s{number}" for number, story in enumerate(backlog.stories.all, 1)}
    nodes |= {epic: f"e{number}" for number, epic in enumerate(backlog.build_order, 1)}
    lines = []
    for epic in backlog.build_order:
        stories = [f"  {nodes[story]}[{_story_label(story)}]" for story in epic.stories]
        lines += [f"subgraph {nodes[epic]}[{_quoted(_name(epic))}]", *stories, "end"]
    lines += [f"{nodes[story]}[{_story_label(story)}]" for story in backlog.stories.all if not story.epic]
    lines += [f"{nodes[link.target]} --> {nodes[link.waiter]}" for link in backlog.links if link.target]
    for status, style in _STYLES.items():
        if members := [nodes[story] for story in backlog.stories.all if story.status is status]:
            lines += [f"classDef {status} {style}", f"class {','.join(members)} {status}"]
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def _name(item: Work) -> str:
    return " ".join(dict.fromkeys(filter(None, (item.id, shorten(item.title, _LONGEST_TITLE)))))


def _story_label(story: ResolvedStory) -> str:
    points = None if story.points is None else count(story.points, "pt")
    status = story.status if story.status in _STYLES else None
    return _quoted(" · ".join(filter(None, (_name(story), points, status))))


def _quoted(text: str) -> str:
    return '"' + _SYNTAX.sub(lambda found: f"#{ord(found[0])};", text or " ") + '"'

"""OpenSpec: numbered tasks for each change. What an archived change left open is no live work."""

from compiler.tools.tool import BOX, Files, Tool, register
from grammar.model import Status

register(
    Tool(
        "OpenSpec",
        (
            Files("openspec/changes/archive/*/tasks.md", "items", status=Status.PARKED),
            Files("openspec/changes/*/tasks.md", "items"),
        ),
        plan="folder",
        task=BOX,
        is_ordered=True,
        has_plain_boxes=True,
        guides=("proposal.md", "design.md", "specs/**/*.md"),
    )
)

"""A Ralph loop: it counts the empty boxes, and stops when there is none."""

from compiler.tools.tool import A_BOX, BOX, Files, Tool, register

register(
    Tool(
        "Ralph",
        (Files(".ralph/fix_plan.md", "items", A_BOX), Files("{@,}fix_plan.md", "items", A_BOX)),
        task=BOX,
        has_plain_boxes=True,
        archive="file",
        guides=("PROMPT.md", "specs/**/*.md"),
    )
)

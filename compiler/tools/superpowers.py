"""superpowers: a dated file for each plan, with a heading for each task and a box for each step."""

from compiler.tools.tool import Files, Tool, register

_TASK = r"^#{2,4} \W*Task [A-Z]?\d"

register(
    Tool(
        "superpowers",
        (Files("docs/superpowers/plans/*.md", "headings", _TASK), Files("docs/plans/*.md", "headings", _TASK)),
        telltale=r"^#{2,4} Task \d+:(?:.*\n){1,40}?- \[.\] \**Step\b",
        plan="stem",
        task=r"\W*Task [A-Z]?\d",
        is_ordered=True,
        has_steps=True,
        guides=("<name>", "../specs/<date>*.md", "<date>*-design.md"),
    )
)

"""Spec Kit: a list of tasks for each feature, in phases."""

from compiler.tools.tool import BOX, Files, Tool, register

register(
    Tool(
        "Spec Kit",
        (Files("specs/*/tasks.md", "items"), Files(".specify/specs/*/tasks.md", "items")),
        telltale=r"^\s*[-*] \[.\] \**T\d{3}",
        plan="folder",
        task=BOX + r"\W{0,4}(T[A-Z-]{0,5}\d\w*(?:[.-]\w+)*)",
        is_ordered=True,
        guides=("spec.md", "plan.md", "research.md", "data-model.md", "contracts/*", "quickstart.md"),
    )
)

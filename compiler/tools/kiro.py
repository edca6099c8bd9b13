"""Kiro: numbered tasks for each spec, to be done in order."""

from compiler.tools.tool import A_BOX, BOX, Files, Tool, register
from grammar.model import Status

register(
    Tool(
        "Kiro",
        (Files(".kiro/specs/**/tasks.md", "items", A_BOX),),
        telltale=r"\A# Implementation Plan.*\s+- \[.\] 1\. |^ +- _Requirements: \d",
        plan="folder",
        task=BOX + r"\W{0,4}(?:Task )?\d",
        marks={"[-]": Status.WIP, "[~]": Status.TODO},
        is_ordered=True,
        guides=("requirements.md", "design.md"),
    )
)

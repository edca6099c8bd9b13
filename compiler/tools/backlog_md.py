"""Backlog.md: a file for each task. Its `config.yml` lists the statuses."""

from compiler.tools.tool import SETTINGS, STORY_FILES, Files, Tool, register
from grammar.model import Status

_TASK = r"\A---\s(?s:.*?)^id ?:"

register(
    Tool(
        "Backlog.md",
        (
            Files("{.,}backlog/tasks/*.md", STORY_FILES, _TASK),
            Files("{.,}backlog/completed/*.md", STORY_FILES, _TASK, Status.DONE),
            Files("{.,}backlog/archive/tasks/*.md", STORY_FILES, _TASK, Status.DROPPED),
            Files("{.,}backlog/config.{yml,yaml}", SETTINGS, r"^(?:statuses|project_name):"),
            Files("backlog.config.yml", SETTINGS),
        ),
        statuses={"To Do": Status.TODO, "In Progress": Status.WIP, "Done": Status.DONE},
        keys={
            "depends_on": "dependencies",
            "epic": "milestone",
            "parent": "parent_task_id",
            "owners": "assignee",
            "due": "due_date",
        },
        has_number_ids=True,
        marks_sections=True,
        archive="../completed/",
    )
)

"""Obsidian: a board of the Kanban plugin, and notes with the signs of the Tasks plugin."""

from compiler.tools.tool import A_BOX, BOX, Files, Tool, register
from grammar.model import Status

_BOARD = r"^kanban-plugin: "
_SIGN = r"[🆔🔺⏫🔼🔽⏬]|\[due:: |[📅⏳🛫✅➕] \d{4}-\d\d-\d\d"
_MARKS = {"[-]": Status.DROPPED, "[/]": Status.WIP}

register(
    Tool(
        "Obsidian Kanban",
        (Files("**/*.md", "items", _BOARD),),
        telltale=_BOARD,
        has_lanes=True,
        archive="lane",
        task=BOX,
        marks=_MARKS,
        is_strict=True,
        is_last_resort=True,
    )
)
register(
    Tool(
        "Obsidian Tasks",
        (Files("**/*.md", "items", rf"{A_BOX}(?:#task |.*(?:{_SIGN}))"),),
        archive="file",
        telltale=rf"{A_BOX}(?:#task |.*🆔)",
        task=BOX,
        marks=_MARKS,
        is_strict=True,
        is_last_resort=True,
    )
)

"""Small backlogs, and short ways to compile them."""

from compiler.compilation import compile_files
from compiler.lint import lint
from grammar.settings import Settings
from writer.fix import fix

FORMS = ["table", "heading", "checklist"]


def compiled(text, **settings):
    return compile_files({"b.md": text.encode() if isinstance(text, str) else text}, Settings(**settings))


def stories(text, *fields, **settings):
    return [tuple(getattr(story, field) for field in fields) for story in compiled(text, **settings).model.stories]


def rules(text, **settings):
    return [diagnostic.rule for diagnostic in lint(compiled(text, **settings))]


def wrong_figures(text):
    return [(d.stated, d.actual, d.fixable) for d in lint(compiled(text)) if d.stated is not None]


def fixed(text):
    return fix(compiled(text)).after.files["b.md"].decode()


def written(form, *rows):
    """Stories in one of the forms. A row is an id, points, a status, and what it waits for, if anything."""
    lines = ["| ID | Story | Points | Status | Depends on |", "|---|---|---|---|---|"] if form == "table" else []
    for name, points, status, *needs in rows:
        needs = ", ".join(needs) or "-"
        if form == "table":
            lines.append(f"| {name} | Build {name} | {points} | {status} | {needs} |")
        elif form == "heading":
            lines.append(f"### Story {name}: Build {name}\n\n**Points:** {points}\n**Status:** {status}")
            lines.append(f"**Depends on:** {needs}\n")
        else:
            box = {"done": "x", "todo": " "}.get(status, "?")
            lines.append(f"- [{box}] {name} Build {name} ({points} pts)\n  - Depends on: {needs}")
    return "\n".join(lines) + "\n\n"

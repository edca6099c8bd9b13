"""One story, with its values and its text."""

from collections.abc import Sequence

from backlog.operations.reading import WholeStory
from backlog.views.terminal import paint, table
from grammar.model import Story


def show_whole_story(story: WholeStory) -> str:
    """A row's values are all there is to it. Any other story may have more than they show."""
    if story.end_line == story.line:
        return show_story(story, story.blocks)
    return f"{_head(story, story.blocks)}\n\n{story.text}"


def show_story(story: Story, blocks: Sequence[str] = ()) -> str:
    parts = [_head(story, blocks), story.description]
    for name, texts in (("Acceptance criteria", story.criteria), ("Notes", story.notes)):
        if texts:
            parts.append("\n".join([paint(name, "bold"), *(f"  - {text}" for text in texts)]))
    return "\n\n".join(filter(None, parts))


def _head(story: Story, blocks: Sequence[str]) -> str:
    facts = {
        "status": story.status,
        "points": story.points,
        "priority": story.priority,
        "plan": story.plan,
        "epic": story.epic,
        "part of": story.parent,
        "waits for": ", ".join(story.depends_on) or None,
        "blocks": ", ".join(blocks) or None,
        "owners": ", ".join(story.owners) or None,
        "labels": ", ".join(story.labels) or None,
        "due": story.due,
    }
    team = [facts[name] for name in ("owners", "labels", "due")]
    facts |= {name: text for name, text in story.fields.items() if text not in team}
    facts["at"] = f"{story.file}:{story.line}"
    rows = [[paint(name, "dim"), str(value)] for name, value in facts.items() if value is not None]
    title = paint(f"{story.id}  {story.title}" if story.id else story.title, "bold")
    return f"{title}\n{table(rows, '  ')}"

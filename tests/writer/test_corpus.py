"""The commonest edits, on real backlogs."""

import re
from pathlib import Path

from compiler.lint import lint
from grammar.errors import RefusedError
from tests.writer.helpers import NAME, compiled, op, rewritten


def values(backlog):
    return {(each.name, each.title, each.points, each.status) for each in backlog.model.stories}


def errors(backlog):
    return sum(each.severity == "error" for each in lint(backlog))


def with_room(data, change):
    """The rewrite, after the command that a refusal gives."""
    try:
        return rewritten(data, change)
    except RefusedError as refusal:
        if not (hint := re.match(r"backlogc add-field (\w+)", refusal.hint)):
            raise
        return rewritten(rewritten(data, op("add_field", field=hint[1])).after.files[NAME], change)


def test_one_story_changes_and_git_applies_the_preview(corpus, git):
    for number, labels in enumerate(sorted(corpus.glob("*.json"))):
        data = labels.with_suffix(".md").read_bytes()
        first = compiled(data).model.stories[0]
        change = [
            op("set_points", first.name, points=34),
            op("set_status", first.name, status="blocked"),
            op("add_story", title="Export all data"),
        ][number % 3]
        rewrite = with_room(data, change)

        assert len(values(rewrite.after) - values(rewrite.before)) == 1, labels.name
        assert errors(rewrite.after) <= errors(rewrite.before), labels.name
        Path(NAME).write_bytes(rewrite.before.files[NAME])
        Path("change.diff").write_bytes(rewrite.diff)
        git("apply", "change.diff")
        assert Path(NAME).read_bytes() == rewrite.after.files[NAME], labels.name

import json
import shutil
import textwrap
from pathlib import Path

import pytest

from backlog.operations.editing import edit
from backlog.project import Project
from compiler.lint import lint
from compiler.next_work import Schedule

CASES = Path(__file__).parent / "cases"


class Folder:
    """The project in the current folder, or one file of it."""

    def __init__(self, file=None, plan=None):
        self._file, self._plan = file, plan

    def at(self, file=None, plan=None):
        return Folder(file, plan)

    def of_case(self, number):
        shutil.copytree(next(CASES.glob(f"{number:02}-*")), ".", dirs_exist_ok=True)
        return self

    def write(self, files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(textwrap.dedent(text), encoding="utf-8")
        return self

    @property
    def project(self):
        return Project(Path.cwd(), self._file and Path(self._file), plan=self._plan)

    def values(self, field):
        """By the name that means each story alone."""
        backlog = self.project.compile()
        pairs = zip(backlog.stories.all, backlog.model.stories, strict=True)
        return {backlog.stories.sole_name(own): json.loads(story.model_dump_json())[field] for own, story in pairs}

    def edit(self, op, story=None, **values):
        """The lines that go and come."""
        self.rewrite = edit(self.project, [{"op": op, **({"story": story} if story else {}), **values}], save=True)
        lines = self.rewrite.readable_diff.splitlines()
        return [line for line in lines if line.startswith(("+", "-")) and not line.startswith(("+++ ", "--- "))]

    def done(self, story):
        return self.edit("set_status", story, status="done")

    def findings(self):
        return [(each.rule, Path(each.file).name, each.line) for each in lint(self.project.compile())]

    def next(self):
        return list(Schedule(self.project.compile()).next_work().stories)

    def ready(self):
        backlog = self.project.compile()
        schedule = Schedule(backlog)
        return [story.name for story in schedule.ready(backlog.stories.all) if not schedule.unmet(story)]


@pytest.fixture
def folder():
    return Folder()

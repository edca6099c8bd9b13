"""What import-linter cannot see: that forms keep their secrets, and that the table of fields is complete."""

import ast
from pathlib import Path
from typing import get_args

import pytest

from compiler.forms.candidate import FORMS
from grammar.fields import FIELDS
from grammar.model import FormName, Story
from writer.forms.form_writer import WRITERS

ROOT = Path(__file__).parent.parent
PACKAGES = ("grammar", "compiler", "writer", "runner", "backlog")
STORY_VARIABLES = {"story", "origin", "mention", "candidate", "template", "place", "each"}
TABLE_SECRETS = {f"{variable}.{name}" for variable in STORY_VARIABLES for name in ("row", "columns")}


def questions_about_the_form(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Compare):
            sides = [ast.unparse(side) for side in (node.left, *node.comparators)]
            is_about_form = any(side.endswith((".form", ".form.name")) for side in sides)
            if is_about_form and any(repr(name) in side for side in sides for name in FORMS):
                yield ast.unparse(node)
        elif isinstance(node, ast.Attribute) and ast.unparse(node) in TABLE_SECRETS:
            yield ast.unparse(node)


@pytest.mark.parametrize("code", ['story.form == "table"', 'x.form.name in ("heading",)', "if origin.row: pass"])
def test_a_question_about_the_form_is_noticed(code):
    assert list(questions_about_the_form(code))


def test_no_code_outside_forms_asks_which_form_a_story_has():
    files = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py") if path.parent.name != "forms"]
    assert [(path, each) for path in files for each in questions_about_the_form(path.read_text())] == []


def test_each_form_has_a_reader_and_a_writer():
    assert set(FORMS) == set(WRITERS) == set(get_args(FormName))


def test_each_value_of_a_story_is_in_the_table_of_fields():
    places = {"file", "line", "end_line", "spans", "form", "plan", "parent"}
    assert set(Story.model_fields) - places - {"fields"} == {field.name for field in FIELDS}


@pytest.mark.parametrize("folder", ["compiler", "writer", "runner/sprint"])
def test_modules_stand_in_the_folders_of_their_passes(folder):
    assert len(list((ROOT / folder).glob("[a-z]*.py"))) <= 10

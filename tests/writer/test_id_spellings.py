"""Ids with an unusual hyphen, or with a capital letter."""

import pytest

from tests.compiler.samples import FORMS, stories, written
from tests.writer.helpers import op, patched


@pytest.mark.parametrize("hyphen", "\u2010\u2011")
@pytest.mark.parametrize("form", FORMS)
def test_an_unusual_hyphen_is_named_by_an_ordinary_one_and_kept(form, hyphen):
    one, two, three = (f"GA{hyphen}0{number}" for number in (1, 2, 3))
    text = written(form, (one, 1, "todo"), (two, 2, "todo", one))
    after = patched(text, op("set_status", "GA-01", status="done"), op("add_story", title="Sow", depends_on=["GA-02"]))
    assert stories(after, "id", "depends_on") == [(one, ()), (two, (one,)), (three, (two,))]
    assert stories(after, "status")[0] == ("done",)


@pytest.mark.parametrize("form", FORMS)
def test_a_capital_letter_is_part_of_an_id_and_of_the_next_split(form):
    text = written(form, ("7.1", 1, "todo"), ("7.2A", 2, "todo"), ("7.2B", 3, "todo", "7.2A"))
    after = patched(text, op("split", "7.1", into=[{"title": "Dig"}, {"title": "Sow"}]))
    assert stories(after, "id", "depends_on") == [("7.1A", ()), ("7.1B", ()), ("7.2A", ()), ("7.2B", ("7.2A",))]


@pytest.mark.parametrize("title", ["3D: a viewer", "B2B: invoices", "2FA for all", "2.5D maps"])
def test_a_word_with_a_digit_and_a_capital_is_no_id(title):
    assert stories(f"- [ ] Dig\n- [ ] {title}\n", "id", "title") == [(None, "Dig"), (None, title)]


def test_a_hyphen_after_a_known_id_makes_a_range():
    text = written("table", *[(f"G-{number}", 1, "todo") for number in (1, 2, 3)], ("G-4", 1, "todo", "G-1-3"))
    assert stories(text, "depends_on")[-1] == (("G-1", "G-2", "G-3"),)

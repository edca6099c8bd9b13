"""Formatting never loses text."""

import pytest
from hypothesis import given, settings

from grammar.errors import RefusedError
from tests.strategies import books
from tests.writer.helpers import NAME, compiled
from writer.format import tidy


def formatted(data):
    return tidy(compiled(data)).after.files[NAME]


@settings(max_examples=20)
@given(books())
def test_formatting_keeps_the_stories_and_is_done_in_one_pass(book):
    once = formatted(book.data)
    assert formatted(once) == once
    assert once.decode(book.layout.encoding).splitlines()[:3] == book.lines[:3]
    assert [(s.id, s.title, s.points, s.status) for s in compiled(once).model.stories] == [
        (card.id, card.title, card.points, card.status) for card in book.cards
    ]


def test_a_cell_that_the_formatter_would_drop_is_a_refusal():
    with pytest.raises(RefusedError, match="formatting would lose") as refusal:
        formatted("| ID | Story | Status |\n|---|---|---|\n| A-1 | Read `a | b` | Done |\n")
    assert refusal.value.line == 3


def test_formatting_that_would_change_a_story_is_refused(monkeypatch):
    monkeypatch.setattr("mdformat.text", lambda text, **options: text.replace("[x] S-1", "[ x] S-1"))
    with pytest.raises(RefusedError, match="formatting would change how S-1 is read"):
        tidy(compiled("- [x] S-1: Cart\n"))


@pytest.mark.parametrize(
    "construct",
    [
        "See[^a].\n\n[^a]: One line,\n    and more.\n\n    A second paragraph.",
        "[^Unused]: word",
        "A [[Wiki link|name]], ![[plan.png]] and ==marked== text. ^k3",
        "> [!NOTE]\n> Mind the step.",
        '!!! note "Mind"\n    The step.',
        "$$\na_1 * b_2 \\\\\n- c\n$$",
        r"Costs \$5 &amp; more: $a\,b * c_1$, \#no-tag, {% raw %}.",
        '%% kanban:settings\n```\n{"lanes": 2}\n```\n%%',
        "Term\n: Its meaning",
        "- [~] S-2: Nail\n- [ ]* S-3: Sand",
        "Two  \nlines",
    ],
)
def test_what_the_formatter_does_not_know_is_kept(construct):
    assert (
        formatted(f"{construct}\n\n# Roof\n* [ ] S-1: Saw\n").decode() == f"{construct}\n\n# Roof\n\n- [ ] S-1: Saw\n"
    )

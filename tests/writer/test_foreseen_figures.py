"""Writing the figures along with the edits gives the same bytes as compiling in between."""

from unittest.mock import patch

from hypothesis import given

from grammar.errors import RefusedError
from tests.strategies import cases
from tests.writer.helpers import NAME, compiled, op, patched
from writer.render import figures
from writer.style.context import Pen


def outcome(data, *ops):
    try:
        return patched(data, *ops)
    except RefusedError as refusal:
        return str(refusal)


def plain_outcome(data, *ops):
    with patch.object(figures, "_with_foreseen_figures", return_value=None):
        return outcome(data, *ops)


@given(cases())
def test_generated_patches(case):
    book, ops = case
    assert outcome(book.data, *ops) == plain_outcome(book.data, *ops)


def test_real_backlogs(corpus):
    for path in corpus.glob("*--*.md"):
        data = path.read_bytes()
        story = compiled(data).model.stories[-1]
        for edit in (op("set_points", story.name, points=21), op("set_status", story.name, status="done")):
            assert outcome(data, edit) == plain_outcome(data, edit), path.name


def test_a_figure_that_was_foreseen_wrongly_is_worked_out_from_the_result():
    text = "## E1 — Buying (3 pts)\n\n- [ ] S-1: Cart (1 pt)\n- [ ] S-2: Pay (2 pts)\n"
    pen = Pen(compiled(text))
    cart = pen.backlog.stories.all[0]
    pen.put(cart.slots["points"], "5 pts")
    after, _ = figures.finish(pen, {cart: []})
    assert after.files[NAME].startswith("## E1 — Buying (7 pts)".encode())

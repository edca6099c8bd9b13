"""The writer's laws, on generated backlogs; that on names is in `test_names.py`.

A refusal fails these tests.
"""

import re
from dataclasses import fields, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grammar.errors import RefusedError
from tests.strategies import ADDING, FORMS, PROSE, SETTING, Card, books, cases, texts
from tests.writer.helpers import NAME, compiled, op, patched, rewritten, story
from tests.writer.oracle import Oracle, one_line

every_form = pytest.mark.parametrize("form", FORMS)


def comparable(stories, order):
    """Cards in the order that they have within their epics."""
    cards = [Card(*(getattr(each, field.name) for field in fields(Card))) for each in stories]
    cards = [replace(card, depends_on=tuple(sorted(card.depends_on)), status=card.status or "todo") for card in cards]
    return sorted(cards, key=lambda card: order.index(card.epic))


def expected(book, ops, rewrite):
    oracle = Oracle(book)
    for each, outcome in zip(ops, rewrite.outcomes, strict=True):
        oracle.apply(each, outcome)
    return oracle


@given(books())
def test_1_an_empty_patch_changes_no_byte(book):
    assert patched(book.data) == book.data
    assert comparable(compiled(book.data).model.stories, list(book.epics)) == comparable(book.cards, list(book.epics))


@every_form
@given(st.data())
def test_2_the_new_text_reads_as_the_patched_model(form, data):
    book, ops = data.draw(cases([form]))
    rewrite = rewritten(book.data, *ops)
    oracle, after = expected(book, ops, rewrite), compiled(rewrite.after.files[NAME])

    assert comparable(after.model.stories, oracle.order) == comparable(oracle.cards, oracle.order)
    assert [(epic.id, epic.title) for epic in after.stated_order] == [(e, oracle.epics[e]) for e in oracle.order]


@given(cases(), st.booleans())
def test_3_a_right_figure_stays_right_and_a_wrong_one_is_left(case, is_total_wrong):
    book, ops = case
    before = re.sub(r"Total: [\d.]+", "Total: 977", book.text) if is_total_wrong else book.text
    rewrite = rewritten(before, *ops)
    oracle, text = expected(book, ops, rewrite), rewrite.after.files[NAME].decode()
    result = replace(book, cards=oracle.cards)

    assert f"\n**Total: {977 if is_total_wrong else result.points():g} pt" in text
    for epic in oracle.epics:
        assert re.search(rf"(?m)^## {epic} — .* \({result.points(epic):g} pts?\)\r?$", text)
        assert not book.layout.has_summary or re.search(rf"(?m)^\| {epic} +\|.*\| {result.points(epic):g} +\|", text)


@given(cases(kinds=(*ADDING, *SETTING)))
def test_4_other_bytes_never_change(case):
    book, ops = case
    after = patched(book.data, *ops)
    text = after.decode(book.layout.encoding)
    named = [story(book.data, each["story"]) for each in ops if "story" in each]
    theirs = {line for each in named for line in range(each.line, each.end_line + 1)}
    lines = book.text.splitlines(keepends=True)
    kept = [line for n, line in enumerate(lines, 1) if n not in theirs and not re.match(r"(##|\|) E\d|\*\*Total", line)]

    rest = iter(text.splitlines(keepends=True))
    for line in kept:
        assert any(new == line or (line[-1] != "\n" and new.rstrip("\r\n") == line) for new in rest), line
    assert all(prose in text for prose in PROSE)
    assert text.encode(book.layout.encoding) == after
    assert text.endswith("\n") == book.layout.final_newline
    assert set(re.findall(r"\r?\n", text)) == set(book.layout.line_ends)


def structure(data, book):
    """The blocks that another Markdown parser finds."""
    return [token.type for token in MarkdownIt().enable("table").parse(data.decode(book.layout.encoding))]


@given(books(), texts)
def test_5_a_title_stays_text_in_its_neighbours_style(book, title):
    last = book.cards[-1]
    tame, hostile = (
        rewritten(book.data, op("add_story", title=each, epic=last.epic, points=2)) for each in ("Tame", title)
    )
    new = hostile.after.model.stories[-1]

    assert (new.title, new.form, new.points) == (one_line(title), book.layout.form, 2)
    assert re.sub(r"\d", "0", new.id).rstrip("0") == re.sub(r"\d", "0", last.id).rstrip("0")
    assert len(new.id) >= len(last.id)
    assert structure(hostile.after.files[NAME], book) == structure(tame.after.files[NAME], book)


@given(cases(kinds=ADDING) | cases(most=1))
def test_6_a_patch_adds_nothing_twice(case):
    book, ops = case
    again = rewritten(patched(book.data, *ops), *ops)

    assert not again.changed_files
    assert not any(outcome.changed for outcome in again.outcomes)


@given(cases(kinds=SETTING))
def test_6_one_bad_operation_refuses_the_whole_patch(case):
    book, ops = case
    with pytest.raises(RefusedError, match="there is no story ZZ-9"):
        rewritten(book.data, *ops, op("set_status", "ZZ-9", status="done"))

"""Random patches, in all three forms."""

import pytest
from hypothesis import assume, event, given, settings
from hypothesis import strategies as st

from compiler.compilation import compile_files
from compiler.lint import lint
from grammar.patch import Patch, Policy
from tests.strategies import FORMS, OPERATIONS, books, patches
from writer.compare.difference import patch_of
from writer.compare.versions import compare
from writer.merge.three_way import merge
from writer.write import write

every_form = pytest.mark.parametrize("form", FORMS)
OURS, THEIRS = (
    [f"{side} {word}" for word in ("alpha", "beta", "gamma", "delta", "omega")] for side in ("Our", "Their")
)
_FIELDS = ("status", "points", "priority", "description")


def patched(backlog, ops):
    return write(backlog, Patch.model_validate({"ops": ops}), Policy.OPERATOR).after


def facts(backlog):
    """What a backlog says, by title, since a merge may renumber."""
    model = backlog.model
    names = {each.id: each.title for each in (*model.stories, *model.epics)}
    said = set()
    for story in model.stories:
        said |= {(story.title, "exists"), (story.title, "epic", names[story.epic])}
        said |= {(story.title, field, getattr(story, field)) for field in _FIELDS}
        said |= {(story.title, "has", text) for text in (*story.criteria, *story.notes)}
        said |= {(story.title, "needs", names.get(name)) for name in story.depends_on}
    return said


def titles(backlog):
    return [each.title for each in (*backlog.model.stories, *backlog.model.epics)]


@every_form
@given(st.data())
def test_a_merge_has_every_change_of_both_sides_or_reports_a_conflict(form, data):
    book = data.draw(books([form]))
    base = compile_files({"b.md": book.data})
    kinds = [kind for kind in OPERATIONS if kind != "set_title"]
    ours, theirs = (
        patched(base, data.draw(patches(book, kinds, text=st.sampled_from(words)))) for words in (OURS, THEIRS)
    )
    assume(all(len(set(titles(side))) == len(titles(side)) for side in (ours, theirs)))

    merged = merge(base, ours, theirs)
    result = compile_files({"b.md": merged.data})
    text = "\n".join(result.documents["b.md"].source.lines)
    assert ("<<<<<<< ours" in text) == bool(merged.conflicts)
    assert all(
        word in text
        for side in (ours, theirs)
        for word in (*OURS, *THEIRS)
        if word in "".join(side.documents["b.md"].source.lines)
    )
    event("conflict" if merged.conflicts else "clean")
    if not merged.conflicts:
        old, mine, other = map(facts, (base, ours, theirs))
        assert facts(result) == (mine & other) | ((mine | other) - old)
        assert not [each for each in lint(result) if each.rule.startswith(("wrong-", "duplicate", "broken", "epic-"))]


@every_form
@settings(max_examples=15)
@given(st.data())
def test_changes_to_different_stories_never_conflict(form, data):
    book = data.draw(books([form]))
    base = compile_files({"b.md": book.data})
    sides = []
    for cards, words in ((book.cards[0::2], OURS), (book.cards[1::2], THEIRS)):
        ops = [{"op": "set_points", "story": card.id, "points": 21} for card in cards]
        ops += [{"op": "set_title", "story": card.id, "title": f"{words[0]} {card.id}"} for card in cards]
        sides.append(
            patched(
                base,
                [*ops, {"op": "add_story", "title": words[1], "epic": data.draw(st.sampled_from(list(book.epics)))}],
            )
        )
    merged = merge(base, *sides)
    assert merged.conflicts == []
    assert len({story.id for story in compile_files({"b.md": merged.data}).stories.all}) == len(book.cards) + 2


@every_form
@settings(max_examples=30)
@given(st.data())
def test_a_diff_replays_and_needs_no_more_than_its_patch_did(form, data):
    book = data.draw(books([form]))
    old = compile_files({"b.md": book.data})
    ops = data.draw(patches(book, text=st.sampled_from(OURS)))
    new = patched(old, ops)
    assume(len(set(titles(new))) == len(titles(new)))

    differences = compare(old, new)
    replayed = write(old, patch_of(differences, ""), Policy.OPERATOR).after
    assert facts(replayed) == facts(new)
    assert [story.id for story in replayed.stories.all] == [story.id for story in new.stories.all]
    policy = max((op.policy for op in Patch.model_validate({"ops": ops}).ops), key=list(Policy).index)
    assert all(policy.allows(each.needs) for each in differences)

"""The subject of a figure in a heading, or in a line of text."""

import re

from compiler.figures.claims import Claim
from compiler.figures.labels import Label
from compiler.figures.subject import Subject, Trust
from compiler.figures.subject_by_label import Context
from grammar.model import Status


def subject_of_title(claim: Claim, context: Context) -> Subject | None:
    section, quantity, scopes, has_term = claim.section, claim.quantity, context.scopes, context.lexicon.has_term
    near = re.split(r"[(\[—–|]", quantity.label)[-1] + re.split(r"[)\],]", quantity.tail)[0]
    is_history = has_term(near, "history") and not has_term(section.headline.title, "history")
    if is_history or has_term(near, "capacity"):
        return None
    if section.role == "status" and not quantity.measure:
        return _of_board_column(claim, context)
    if scopes.is_group(section):
        return Subject([scopes.of_section(section)], Trust.CERTAIN, label=context.label(claim.heading))
    if listed := scopes.mentioned_in(section):
        return Subject([listed], Trust.GUESS)
    return context.labelled(quantity.label, claim) if context.label(quantity.label).is_total else None


def _of_board_column(claim: Claim, context: Context) -> Subject | None:
    """In "In progress (1/3)" the 3 is a limit, and in "In progress (3)" it may be one."""
    section, scopes = claim.section, [context.scopes.of_section(claim.section)]
    if claim.quantity.is_whole:
        return None
    if claim.quantity.whole:
        status = context.label(section.headline.title).status
        return Subject(scopes, Trust.GUESS, label=Label(measure="stories", status=status))
    return Subject(scopes, Trust.GUESS if section.status is Status.WIP else Trust.CERTAIN)


def subject_of_line(claim: Claim, context: Context) -> Subject | None:
    quantity, scopes = claim.quantity, context.scopes
    label, tail = context.label(quantity.label), context.label(quantity.tail)
    is_total = label.is_total or any("term.total" in word.meanings for word in quantity.words)
    is_in_sentence = bool(label.unknown) and not re.search(r"(^|[:=(\[—–→,-])\W*$", quantity.label)
    is_history = context.label(claim.heading).is_history or (label.is_history and not context.named(quantity.label))
    if is_history or (is_in_sentence and not is_total):
        return None
    if is_total and (epics := scopes.epics_in(quantity.tail)) and not scopes.epics_in(quantity.label):
        if tail.has_exception:
            return Subject([scopes.of_epics(epics)], Trust.GUESS, context.guesses(label, True))
        return Subject([scopes.of_epics(epics)], Trust.CERTAIN)
    is_about_other = tail.is_history or (tail.unknown and not quantity.label.strip())
    if (is_about_other and not is_total) or not (subject := context.labelled(quantity.label, claim, is_total)):
        return None
    is_dated = tail.is_history and quantity.measure != "percent"
    is_narrowed = tail.has_exception or (is_total and tail.priority and not quantity.follows)
    if is_narrowed or is_dated or is_in_sentence:
        subject.may_also_be(context.guesses(tail, is_total), Trust.GUESS)
    elif is_total and context.label(re.split(r"[(,—–]| - ", quantity.tail)[0]).unknown:
        subject.may_also_be(context.guesses(tail, is_total), Trust.LIKELY)
    if quantity.follows and context.label(quantity.follows.tail).unknown and subject.scopes[0].epics != 1:
        subject.at_most(Trust.LIKELY)
    return subject

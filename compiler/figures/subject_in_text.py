"""The subject of a figure in a heading, or in a line of text."""

import re

from compiler.figures.claims import Claim
from compiler.figures.clauses import is_schedule
from compiler.figures.labels import Label
from compiler.figures.subject import Subject, Trust
from compiler.figures.subject_by_label import Context
from grammar.model import SET_ASIDE, Status


def subject_of_title(claim: Claim, context: Context) -> Subject | None:
    """In "(Weeks 1-2, 21 points)", what stands before the statement is a remark."""
    section, scopes = claim.section, context.scopes
    *remarks, head = re.split(r",| - ", claim.clause.head)
    label = context.label(head).joined(context.label(claim.heading))
    if not label.parses:
        return None
    if section.role == "status" and not claim.quantity.measure:
        subject = _of_board_column(claim, context)
    elif label.epics:
        subject = context.named(head)
    elif scopes.is_group(section):
        subject = Subject([scopes.of_section(section)], Trust.PROVEN, label=label)
    elif listed := scopes.mentioned_in(section):
        subject = Subject([listed], Trust.LIKELY, label=label)
    else:
        subject = context.labelled(head, claim) if label.is_total else None
    return subject and with_remarks(subject, [*remarks, *claim.clause.remarks], claim, context)


def _of_board_column(claim: Claim, context: Context) -> Subject | None:
    """In "In progress (1/3)" the 3 is a limit, and in "In progress (3)" it may be one."""
    section, quantity = claim.section, claim.quantity
    if quantity.is_whole:
        return None
    trust = Trust.GUESS if section.status is Status.WIP and not quantity.whole else Trust.PROVEN
    status = context.label(section.headline.title).status if quantity.whole else None
    label = Label(measure="stories", status=status) if quantity.whole else Label()
    return Subject([context.scopes.of_section(section)], Trust.LIKELY if quantity.whole else trust, label=label)


def subject_of_line(claim: Claim, context: Context) -> Subject | None:
    clause, words = claim.clause, claim.quantity.words
    is_total = words.is_total or context.label(clause.head).is_total
    # Words that run up to the number, as in "Each page shows 5 items", are part of its statement.
    attached = re.split(r"[:=()—–→,]|\s-\s", clause.head)[-1]
    is_of_one_story = words.measure and context.label(attached).measure == "stories"
    if is_of_one_story or not (context.label(attached).parses or context.named(attached)):
        return None
    if not (subject := context.labelled(clause.head, claim, is_total)):
        return None
    said = (words, *(label for label in map(context.label, clause.remarks if is_total else ()) if label.parses))
    named = next((each for each in said if each.epics and not each.status), None)
    if named and not context.named(clause.head):
        subject = subject._replace(scopes=[context.scopes.of_epics(list(named.epics))])
    subject = subject.at_most(Trust.PROVEN if words.parses else Trust.LIKELY)
    return with_remarks(subject, clause.remarks, claim, context)


def with_remarks(subject: Subject, remarks: list[str], claim: Claim, context: Context) -> Subject:
    for remark in remarks:
        trust = _despite(remark, subject, claim, context)
        guesses = context.guesses(context.label(remark), subject.label.is_total) if trust is Trust.GUESS else ()
        subject = subject.may_also_be(guesses, trust)
    return subject


def _despite(remark: str, subject: Subject, claim: Claim, context: Context) -> Trust:
    """A remark that counts something of its own is about that. Any other may narrow the figure."""
    label = context.label(remark)
    if label.parses:
        return Trust.GUESS if label.priority and subject.label.is_total else Trust.PROVEN
    if label.has_exception:
        status = context.lexicon.named_status(label.status.text) if label.status else None
        return Trust.LIKELY if status in SET_ASIDE and not label.unknown else Trust.GUESS
    if not (claim.quantity.measure or subject.label.measure or subject.label.is_progress):
        return Trust.GUESS
    if is_schedule(remark, context.labels) and not label.is_history:
        # A heading's "week 2" says when its stories are due, and a total's says which are meant.
        return Trust.PROVEN if claim.is_title or re.search(r"\d\s*[^\W\d]", remark) else Trust.GUESS
    return Trust.LIKELY if re.search(r"(?<![\w.-])\d", remark) else Trust.GUESS

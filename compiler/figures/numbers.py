"""The numbers in a line of text that have the shape of a figure, with the words that qualify them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from compiler.markdown.inline import STRUCK, blank_code, blank_out, mask
from compiler.words.lexicon import Lexicon
from grammar.model import Measure, Number, Span, tidy_number
from grammar.words.vocabulary import Phrase

_NUMBER = re.compile(
    r"(?<![A-Za-zА-я\d.#_])(?<![\w][-–])(\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d{1,9}(?:[.,]\d{1,2})?)(?![\d]|[-–.:]\d|,\d)"
)
_CLAUSE_END = re.compile(r"[|·•;。]|(?<=[^\W\d]{2}|\d[)%])[.!?]\s|(?<=\d)\.\s|,\s(?=[^\d,:]{2,30}:)")
_WORDS_AFTER = re.compile(r"\+?[ ]*((?:[^\W\d]|[ '’])*)")
_NUMBERED_THINGS = {"term.epic", "term.epics", "term.phase", "term.story", "field.priority"}
_QUALIFIERS = {"term.total", "term.remaining", "term.filler"}
_LONGEST_LINE = 600


@dataclass(slots=True, eq=False)
class Quantity:
    """`label` is the text that introduces it, `words` those joined to it, and `tail` all up to the next one."""

    span: Span
    stated: Number
    label: str
    measure: Measure | None = None
    unit: Phrase | None = None
    words: tuple[Phrase, ...] = ()
    tail: str = ""
    approximate: bool = False
    whole: "Quantity | None" = None
    is_whole: bool = False
    follows: "Quantity | None" = None


def measure_of(phrase: Phrase) -> Measure | None:
    if "term.points" in phrase.meanings:
        return "points"
    if "term.stories" in phrase.meanings or "term.items" in phrase.meanings:
        return "stories"
    return "epics" if "term.epics" in phrase.meanings else None


def read_quantities(text: str, span: Span, lexicon: Lexicon, alone: bool = False) -> list[Quantity]:
    """`alone` accepts a bare number, as in a cell, where prose needs a unit or a label with a colon."""
    if not re.search(r"\d", text := text[:_LONGEST_LINE]):
        return []
    is_all_code = text.count("`") == 2 and re.search(r"`\d+/\d+ |`\d+ ", text)
    visible = mask(blank_out(STRUCK, text if is_all_code else blank_code(text)))
    quantities: list[Quantity] = []
    start = 0
    for boundary in (*_CLAUSE_END.finditer(visible), None):
        end = boundary.start() if boundary else len(visible)
        clause = list(_in_clause(visible[start:end], span.part(start, end), lexicon, alone))
        if quantities and clause and visible[start - 1] in "|·•" and not clause[0].label.strip():
            # In "Sprint 1: 5 stories · 21 pts", the label holds for both.
            last = quantities[-1]
            for quantity in clause:
                quantity.label = last.label if last.unit or not last.measure else ""
        quantities += clause
        start = boundary.end() if boundary else end
    return quantities


def _in_clause(clause: str, span: Span, lexicon: Lexicon, alone: bool) -> Iterator[Quantity]:
    found: list[Quantity] = []
    numbers = list(_NUMBER.finditer(clause))
    for number, following in zip(numbers, [*numbers[1:], None], strict=False):
        before, after = clause[: number.start()], clause[number.end() : following.start() if following else None]
        quantity = Quantity(span.part(*number.span()), _value(number[0]), "")
        is_part = following is not None and (after.strip() == "/" or lexicon.is_term(after, "of"))
        if found and found[-1].whole is found[-1]:
            found[-1].whole, quantity.is_whole = quantity, True
        if is_part:
            quantity.whole = quantity
        elif not _read_words(quantity, before, after, lexicon, alone, following is not None):
            found = found[:-1] if quantity.is_whole else found
            continue
        quantity.approximate = (
            bool(re.search(r"[~≈<>≥≤]\s*$", before)) or after.startswith("+") or _is_hedged(before, lexicon)
        )
        quantity.follows = next((q for q in reversed(found) if not q.is_whole), None)
        found.append(quantity)
    for quantity, following_quantity in zip(found, [*found[1:], None], strict=False):
        quantity.label = clause[: found[0].span.start - span.start].rstrip(" ~≈")
        end = following_quantity.span.start - span.start if following_quantity else None
        quantity.tail = clause[quantity.span.end - span.start : end]
    for part in (quantity for quantity in found if quantity.whole):
        if (whole := part.whole) and whole is not part:
            part.measure, part.unit, part.words, part.tail = whole.measure, whole.unit, whole.words, whole.tail
    yield from (quantity for quantity in found if quantity.whole is not quantity)


def _read_words(quantity: Quantity, before: str, after: str, lexicon: Lexicon, alone: bool, more: bool) -> bool:
    """Take the unit and the words joined to the number. False if it counts something else."""
    if re.match(r"\s*%", after):
        quantity.measure, after = "percent", after.partition("%")[2]
    joined = _WORDS_AFTER.match(after)
    phrases = lexicon.words.split(joined[1]) if joined else []
    rest = after[joined.end() :] if joined else after
    is_rate = re.match(r"\s*(?:=|/\s*[^\W\d])", rest)
    is_in_series = more and not phrases and rest.strip() == ","
    if is_rate or is_in_series or _is_name(before, lexicon):
        return False
    known = []
    for phrase in phrases:
        if not quantity.measure and (measure := measure_of(phrase)):
            quantity.measure, quantity.unit = measure, phrase
        elif _qualifies(phrase):
            known.append(phrase)
        else:
            break
    quantity.words = tuple(known)
    if quantity.measure:
        return True
    if len(known) < len(phrases) and not any(phrase.name("status") for phrase in known):
        return False
    return bool(
        (known and "term.filler" not in known[0].meanings)
        or quantity.is_whole
        or alone
        or re.search(r"[:=(]\s*[~≈]?\s*$", before)
    )


def _is_name(before: str, lexicon: Lexicon) -> bool:
    """Whether the number belongs to the word before it, as in "Sprint 2"."""
    word = re.search(r"([^\W\d]+) $", before[-30:])
    return word is not None and not _NUMBERED_THINGS.isdisjoint(lexicon.words.found_in(word[1]))


def _qualifies(phrase: Phrase) -> bool:
    is_priority = phrase.name("priority") and len(phrase.text) > 1
    return bool(phrase.name("status") or is_priority or _QUALIFIERS.intersection(phrase.meanings))


def _is_hedged(before: str, lexicon: Lexicon) -> bool:
    return any("term.about" in phrase.meanings for phrase in lexicon.words.split(before[-30:])[-1:])


def _value(digits: str) -> Number:
    grouped = re.fullmatch(r"\d{1,3}(?:[,. ]\d{3})+", digits)
    return tidy_number(float(re.sub(r"\D", "", digits) if grouped else digits.replace(",", ".")))

"""The grammar of a figure. A number that it does not cover is none, whatever it happens to equal.

    line       clause { ("|" | ";" | ".") clause }
    clause     head statement { (statement | remark) }        parted by commas, dashes and brackets
    statement  [label ":"] words amount words { amount words }
    amount     number ["%"] | number ("/" | "of") number

Every word of a statement is a label, a unit, a status or a name. What heads and remarks say is for its subject.
"""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from compiler.figures.labels import Label, Labels
from compiler.markdown.inline import STRUCK, blank_out, code_spans, mask
from compiler.words.lexicon import Lexicon
from grammar.ids import HYPHENS
from grammar.model import Measure, Number, Span, tidy_number

_GROUPED = r"[1-9]\d{0,2}(?:[,. ]\d{3})+"
_NUMBER = rf"{_GROUPED}|(?:0|[1-9]\d{{0,8}})(?:[.,]\d{{1,2}})?"
_AMOUNT = re.compile(rf"({_NUMBER})(?: ?/ ?({_NUMBER}))?")
# Digits with all that joins them, so that a date, a time or a range is one token.
_TOKEN = re.compile(rf"\d+(?:(?:[.,:]| ?[–/{HYPHENS}] ?| (?=\d{{3}}\b))\d+)*")
_NAME = re.compile(rf"(?:[A-Za-zА-я#_][.{HYPHENS}]?|(?<![^\W\d])([^\W\d]+) #?)(\d+(?:[–./{HYPHENS}]\d+)*)")
_NUMBERED_THINGS = {"term.epic", "term.epics", "term.phase", "term.story", "field.priority"}
_LINK = re.compile(r"\[[^\[\]]*\]\(")
_CLAUSE_END = re.compile(r"[|·•;。]|(?<=[^\W\d]{2}|\d[)%])[.!?]\s|(?<=\d)\.\s|(?<=\S) {3,}(?=[^\W\d][^\d:]{1,30}:)")
_TITLE_PART = re.compile(r"(?<=\()[^()]*|(?:(?!\s[-–—]\s)[^()|·•—])+")
_SEGMENT = re.compile(r"(?:\d,\d|\d ?[-–] ?\d|(?!\s[-–]\s|->)[^(),、—→])+")
_BODY = re.compile(r"(?:.*(?:(?<!\d):|:(?!\d)|=)(?=.*\d))?")
_ALIAS = re.compile(r"(?<= )([^\W\d]+) [^\W\d]\S* (?=\(([^(),]+))")
_LONGEST_LINE = 600


@dataclass(frozen=True, slots=True, eq=False)
class Quantity:
    """A number of a statement, with its own `words`. It may be a part of a `whole`, or that whole."""

    span: Span
    stated: Number
    words: Label
    is_approximate: bool = False
    whole: "Quantity | None" = None
    is_whole: bool = False

    @property
    def measure(self) -> Measure | None:
        return self.words.measure

    @property
    def is_in_fraction(self) -> bool:
        return self.whole is not None or self.is_whole


@dataclass(frozen=True, slots=True)
class Clause:
    """`head` is all before the first quantity, and `remarks` are the later parts that are no statement."""

    head: str
    quantities: list[Quantity]
    remarks: list[str]


def read_line(text: str, span: Span, labels: Labels) -> list[Clause]:
    """A clause without a head has that of the one before, as in "Sprint 1: 5 stories · 21 pts"."""
    clauses: list[Clause] = []
    if visible := _visible(text):
        bounds = [0, *(end for found in _CLAUSE_END.finditer(visible) for end in found.span()), len(visible)]
        for start, end in zip(bounds[::2], bounds[1::2], strict=True):
            if clause := _clause(visible[start:end], span.part(start, end), labels):
                is_labelled = clauses and (":" in clauses[-1].head or clauses[-1].quantities[0].measure)
                carries_on = is_labelled and not clause.head.strip() and visible[start - 1] in "|·•"
                clauses.append(replace(clause, head=clauses[-1].head) if carries_on else clause)
    return clauses


def read_title(text: str, span: Span, labels: Labels) -> list[Clause]:
    """Each bracket of a heading is a clause, and so is what a dash sets off. The title itself is none."""
    visible = _visible(text.replace("[", "(").replace("]", ")") if "](" not in text else text)
    parts = ((part[0], span.part(*part.span())) for part in _TITLE_PART.finditer(visible))
    return [clause for part, at in parts if (clause := _clause(part, at, labels))]


def _visible(text: str) -> str:
    """Without markup. The digits of code and of links are letters, unless the code is just a statement."""
    if not re.search(r"\d", text := text[:_LONGEST_LINE]):
        return ""
    code = [(start, end) for start, end in code_spans(text) if not re.match(r"`[\d/]+ ", text[start:end])]
    for start, end in (*code, *(link.span() for link in _LINK.finditer(text))):
        text = text[:start] + _as_name(text[start:end]) + text[end:]
    return mask(blank_out(STRUCK, text))


def _as_name(text: str) -> str:
    return re.sub(r"(?<![\w.-])(?<![^\W\d] )\d", "x", text)


def _clause(text: str, span: Span, labels: Labels) -> Clause | None:
    if not re.search(r"\d", text) or re.search(r"[\s(]\+ ?\d", text):  # No term of a sum is the sum.
        return None
    text = _ALIAS.sub(lambda found: _without_alias(found, labels), text)
    numbers = _NAME.sub(lambda found: _without_digits(found, labels.lexicon), text)
    head, quantities, remarks = "", list[Quantity](), []
    for segment in _SEGMENT.finditer(numbers):
        start, end = segment.span()
        body = _BODY.match(numbers, start, end)
        found = _statement(text, list(_TOKEN.finditer(numbers, body.end() if body else start, end)), end, span, labels)
        if found and not quantities:
            head, quantities = text[: found[0].span.start - span.start], found
        elif found and _can_follow(before := labels.read(text[start : found[0].span.start - span.start]), found[0]):
            quantities += [replace(each, words=each.words.joined(before)) for each in found]
        elif found and text[start - 1] == "," and not quantities[-1].words.names_a_figure:
            return None  # "1.1, 1.2" and "3, 4" are lists.
        elif quantities and segment[0].strip(" -–>"):
            remarks.append(text[start:end])
    return Clause(head, quantities, remarks) if quantities and not _is_a_change(text, quantities) else None


def _without_alias(found: re.Match[str], labels: Labels) -> str:
    """In "80 points for v1 (E1–E4)", the bracket says what `v1` is."""
    is_defined = labels.lexicon.is_term(found[1], "filler") and labels.read(found[2]).epics
    return " " * len(found[0]) if is_defined else found[0]


def _without_digits(name: re.Match[str], lexicon: Lexicon) -> str:
    """The number of `US-4` or of "Sprint 2" belongs to the name."""
    is_name = not name[1] or not _NUMBERED_THINGS.isdisjoint(lexicon.words.found_in(name[1]))
    return re.sub(r"[\d–]", "x", name[0]) if is_name else name[0]


def _statement(text: str, tokens: list[re.Match[str]], end: int, span: Span, labels: Labels) -> list[Quantity]:
    """Nothing, unless all from the first number to `end` parses. It may close with a span of time."""
    found: list[Quantity] = []
    for token in reversed(tokens):
        amount, after, end = _AMOUNT.fullmatch(token[0]), text[token.end() : end], token.start()
        if not found and is_schedule(after, labels) and token is not tokens[0]:
            continue
        words = labels.read(after.lstrip().removeprefix("%"))
        is_known = words.parses or (words.retells_a_title and words.is_of_stories)
        if not amount or not is_known or words.stories or (words.priority and len(after.strip()) == 1):
            return []
        if after.lstrip().startswith("%"):
            words = words._replace(measure="percent", unit=None)
        is_hedged = re.search(r"[~≈<>≥≤]\s*$", text[: token.start()]) or after.startswith("+")
        for group in (2, 1) if amount[2] else (1,):
            at = span.part(token.start() + amount.start(group), token.start() + amount.end(group))
            quantity = Quantity(at, _value(amount[group]), words, bool(is_hedged))
            is_part = (group == 1 and amount[2]) or (found and _is_part_of(found[0], words, after))
            if is_part:
                found[0] = replace(found[0], is_whole=True, words=found[0].words.joined(_unit_of(words)))
                quantity = replace(quantity, whole=found[0], words=words.joined(found[0].words))
            elif found and words.has_of and words.measure != "percent":
                return []  # "5 stories of 3 points"
            found.insert(0, quantity)
    return found


def _is_part_of(whole: Quantity, words: Label, between: str) -> bool:
    is_joined = words.has_of or (between.rstrip().endswith("/") and not words.names_a_part)
    is_alike = words.measure == whole.measure or None in (words.measure, whole.measure)
    return is_joined and is_alike and words.measure != "percent" and not whole.whole


def _unit_of(words: Label) -> Label:
    return Label(measure=words.measure, unit=words.unit)


def _can_follow(before: Label, first: Quantity) -> bool:
    """A bare number after a statement, as in "3, 4 and 5", says nothing."""
    words = first.words.joined(before)
    return before.parses and bool(words.names_a_figure or words.priority or first.whole)


def _is_a_change(text: str, quantities: list[Quantity]) -> bool:
    """The two numbers of "20 → 25 points" are not both the sum."""
    units = (each.words.unit for each in quantities)
    return ("→" in text or "->" in text) and any(first in (None, second) for first, second in pairwise(units))


def is_schedule(text: str, labels: Labels) -> bool:
    """Whether the words only say when or for how long, as "over 6 sprints" and "weeks 1-2" do."""
    unknown = [word for word in labels.read(text).unknown if not word.isdigit()]
    is_term = labels.lexicon.is_term
    return bool(unknown) and all(is_term(word, "time") or is_term(word, "phase") for word in unknown)


def _value(digits: str) -> Number:
    return tidy_number(float(re.sub(r"\D", "", digits) if re.fullmatch(_GROUPED, digits) else digits.replace(",", ".")))

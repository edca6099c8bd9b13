"""The stories that a label means: those that it names, or else those that it stands among."""

import re
from bisect import bisect_right
from functools import cache

from compiler.figures.claims import Claim
from compiler.figures.labels import Label, Labels
from compiler.figures.story_sets import Scope, Scopes
from compiler.figures.subject import Subject, Trust
from compiler.markdown.inline import plain
from compiler.markdown.tables import Table
from compiler.syntax.outline import Section
from compiler.words.lexicon import without_asides


class Context:
    def __init__(self, scopes: Scopes, labels: Labels) -> None:
        self.scopes, self.labels, self.label, self.lexicon = scopes, labels, labels.read, labels.lexicon
        self._tables = cache(_tables_of)

    def labelled(self, text: str, claim: Claim, is_total: bool = False) -> Subject | None:
        """The subject of a label such as "Total", "Done", "Epic 2: Accounts" or "P0"."""
        if named := self.named(text):
            # Under a sprint or release, an epic's points are only those that are planned for it.
            is_in_plan = not self.scopes.under(claim.section) and claim.section.nearest("phase")
            return named.at_most(Trust.GUESS) if is_in_plan else named
        label, outer = self.label(text), self.label(without_asides(text))
        is_total = is_total or label.is_total
        if label.is_history:
            return None
        if not outer.parses:
            guesses = self.guesses(outer, is_total)
            return Subject(guesses, Trust.GUESS, label=outer, by_resemblance=True) if guesses else None
        return self._unnamed(label, outer, claim, is_total)

    def named(self, text: str) -> Subject | None:
        """The subject of a label that has the ids of stories or epics, or starts with an epic's or section's title."""
        label, outer = self.label(text), self.label(without_asides(text))
        if label.stories:
            return Subject([Scope.listing(label.stories)], Trust.LIKELY if label.parses else Trust.GUESS, label=outer)
        if label.epics:
            return _named([self.scopes.of_epics(list(label.epics))], label, outer)
        for name in (text.rstrip(" :=([—–→~≈-"), re.split(r"[:(]| [—–-] ", text)[0]):
            is_label = self.label(name).is_total or (self.label(name).names_a_part and self.label(name).parses)
            if not is_label and (scope := self.scopes.titled(plain(name))):
                rest = text[len(name) :]
                return _named([scope], self.label(rest), self.label(without_asides(rest)))
        return None

    def guesses(self, label: Label, is_total: bool) -> list[Scope]:
        """What the unknown words of a label could mean."""
        guesses = self.scopes.resembling(label.unknown)
        return [*guesses, self.scopes.everything, *self.scopes.first_epics()] if is_total else guesses

    def _unnamed(self, label: Label, outer: Label, claim: Claim, is_total: bool) -> Subject | None:
        """`outer` is the label without what it has in brackets. The line above a list may name the subject."""
        lead = "" if claim.columns else claim.heading
        led = self.named(lead) if lead else None
        says_what = bool(outer.unit or claim.quantity.words.unit or (claim.columns and self.label(claim.heading).unit))
        subject = led or self._around(claim, says_what, stands_alone=is_total or outer.names_a_part)
        if subject is None or (not led and self.label(lead).is_history):
            return None
        subject = subject._replace(label=outer if outer.names_a_part or label.unknown else label)
        if not label.parses:
            subject = subject.may_also_be(self.guesses(label, is_total), Trust.GUESS)
        if not led and not self.label(lead).parses:
            subject = subject.may_also_be(self.guesses(self.label(lead), False), Trust.GUESS)
        return subject.at_most(Trust.LIKELY) if label.is_estimate and not is_total else subject

    def _around(self, claim: Claim, says_what: bool, stands_alone: bool) -> Subject | None:
        """What "Total" means where it stands: the stories of the section, else the whole backlog."""
        trust = Trust.PROVEN
        for section in claim.section.lineage():
            if self.scopes.is_group(section):
                return self._within(section, claim).at_most(trust)
            if self._is_overview(section):
                trust = trust if section.role == "title" else min(trust, self._trust_under(section, says_what))
                continue
            listed = self.scopes.mentioned_in(section)
            named = self.named(section.text + ":")
            if listed and section.role != "aside":
                return Subject([listed], Trust.LIKELY, [*(named.scopes if named else ()), self.scopes.everything])
            if named:
                return Subject(named.scopes, min(named.trust, Trust.LIKELY))
            is_a_part = section.role in ("epic", "phase", "priority", "status") or section.headline.is_prefixed
            if is_a_part or not (says_what and stands_alone):
                return None
            trust = min(trust, Trust.LIKELY)
        return Subject([self.scopes.everything], trust, list(self.scopes.main_parts))

    def _trust_under(self, overview: Section, says_what: bool) -> Trust:
        """Other words in the heading of a summary may date it, or name what it is of."""
        title = overview.headline.title
        words = self.label(without_asides(title)).unknown
        if words and (not says_what or any(len(word) == 4 and word.isdigit() for word in words)):
            return Trust.GUESS
        return Trust.LIKELY if self.scopes.resembling(words) or self.label(title).unknown != words else Trust.PROVEN

    def _is_overview(self, section: Section) -> bool:
        """A heading such as "Summary" or "By priority" is about all that stands around it."""
        if section.role in ("epic", "phase"):
            return False
        is_general = self.lexicon.has_term(section.text, "summary") or not self.label(section.text).unknown
        return is_general or section.role in ("title", "generic")

    def _within(self, section: Section, claim: Claim) -> Subject:
        """A total after the last story of a section may close that section or any that ends with it."""
        scopes, line = self.scopes, claim.quantity.span.line
        if not self.scopes.under(section) and (listed := scopes.mentioned_in(section)):
            return Subject([scopes.of_section(section)], Trust.LIKELY, [listed])
        enclosing = [above for above in section.lineage() if self.scopes.under(above) and above is not section]
        closed = [
            above for above in enclosing if self.scopes.under(section) and self.scopes.under(above)[-1].span.line < line
        ]
        likely = filter(None, [self._table_above(line, section), *map(scopes.of_section, [section, *closed])])
        subject = Subject(list(dict.fromkeys(likely)), Trust.PROVEN)
        if section.role == "title" or self.label(claim.clause.head).is_total or claim.columns:
            wider = [*map(scopes.of_section, [section, *enclosing]), scopes.everything, *scopes.main_parts]
            return subject._replace(others=wider)
        return subject

    def _table_above(self, line: int, section: Section) -> Scope | None:
        """In a section with several tables of stories, a total may be that of the last."""
        tables = self._tables(section)
        if section.children or not (above := bisect_right(tables, line, key=lambda table: table.header.line)):
            return None
        table = tables[above - 1]
        return self.scopes.of_batch(table) if len(self.scopes.under(section)) > len(table.rows) else None


def _named(scopes: list[Scope], label: Label, outer: Label) -> Subject:
    """Other words beside a name may narrow it, unless they are in brackets or retell its title."""
    if label.parses:
        return Subject(scopes, Trust.PROVEN, label=outer)
    is_alias = outer.is_total and not outer.epics  # As in "MVP total (E1–E4)".
    is_gloss = (outer.parses or label.has_title or is_alias) and not (label.is_history or label.has_exception)
    return Subject(scopes, Trust.LIKELY if is_gloss else Trust.GUESS, label=outer if outer.parses else Label())


def _tables_of(section: Section) -> list[Table]:
    return [block.table for block in section.blocks if block.table]

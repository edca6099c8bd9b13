"""The stories that a label means: those that it names, or else those that it stands among."""

import re
from bisect import bisect_right
from functools import cache

from compiler.figures.claims import Claim
from compiler.figures.labels import Label, read_label
from compiler.figures.story_sets import Scope, Scopes
from compiler.figures.subject import Subject, Trust
from compiler.markdown.inline import plain
from compiler.markdown.tables import Table
from compiler.resolve.resolved import ResolvedEpic
from compiler.syntax.outline import Section
from compiler.words.lexicon import Lexicon, without_asides
from grammar.words.vocabulary import fold

# As in "Small (1-3 pts)".
_SIZE_BAND = re.compile(r"\([<>≤≥ ]*\d+(?:[-–]\d+|\+)? ?[^\W\d]")
_BEFORE_ID = re.compile(r"(.*?)[A-Za-z-]*\d.*", re.DOTALL)


class Context:
    def __init__(self, scopes: Scopes, lexicon: Lexicon) -> None:
        self.scopes, self.lexicon = scopes, lexicon
        self.label = cache(self._read_label)
        self._tables = cache(_tables_of)

    def labelled(self, text: str, claim: Claim, is_total: bool = False) -> Subject | None:
        """The subject of a label such as "Total", "Done", "Epic 2: Accounts" or "P0"."""
        if named := self.named(text):
            # Under a sprint or release, an epic's points are only those that are planned for it.
            is_in_plan = not self.scopes.under(claim.section) and claim.section.nearest("phase")
            return named.at_most(Trust.GUESS) if is_in_plan or self.scopes.stories_in(text) else named
        if _SIZE_BAND.search(text):
            return None
        label, outer = self.label(text), self.label(without_asides(text))
        is_total = is_total or label.is_total
        if outer.unknown or outer.has_exception:
            guesses = self.guesses(outer, is_total)
            return Subject(guesses, Trust.GUESS, label=outer, by_resemblance=True) if guesses else None
        if listed := self.scopes.stories_in(text):
            return Subject([Scope.listing(listed)], Trust.GUESS)
        return self._unnamed(label, outer, claim, is_total)

    def named(self, text: str) -> Subject | None:
        """The subject of a label that starts with the id or the title of an epic or section."""
        if epics := self.scopes.epics_in(text):
            return self._of_epics(epics, text)
        for name in (text.rstrip(" :=([—–→-"), re.split(r"[:(]| [—–-] ", text)[0]):
            label = self.label(name)
            names_a_part = label.names_a_part and not label.unknown
            if not (names_a_part or label.is_total) and (scope := self.scopes.titled(plain(name))):
                rest = self.label(text[len(name) :])
                return Subject([scope], Trust.LIKELY if rest.unknown else Trust.CERTAIN)
        return None

    def guesses(self, label: Label, is_total: bool) -> list[Scope]:
        """What the unknown words of a label could mean."""
        guesses = self.scopes.resembling(label.unknown)
        return [*guesses, self.scopes.everything, *self.scopes.first_epics()] if is_total else guesses

    def _read_label(self, text: str) -> Label:
        return read_label(self.lexicon.words.split(text), self.lexicon)

    def _unnamed(self, label: Label, outer: Label, claim: Claim, is_total: bool) -> Subject | None:
        """`outer` is the label without what it has in brackets. The line above a list may name the subject."""
        lead = "" if claim.columns else claim.heading
        led = self.named(lead) if lead else None
        subject = led or self._around(claim, stands_alone=is_total or outer.names_a_part)
        if subject is None:
            return None
        subject.label = outer if outer.names_a_part or label.unknown else label
        if (label.unknown or label.has_exception) and not outer.names_a_part:
            subject.may_also_be(self.guesses(label, is_total), Trust.GUESS)
        if not led and self.label(lead).unknown:
            trust = Trust.LIKELY if outer.measure and is_total else Trust.GUESS
            subject.may_also_be(self.guesses(self.label(lead), False), trust)
        return subject.at_most(Trust.LIKELY) if label.is_estimate and not is_total else subject

    def _of_epics(self, epics: list[ResolvedEpic], text: str) -> Subject | None:
        """The more that a label says besides the epics' own names, the less sure it is to mean all of them."""
        own = {word for epic in epics for word in (*fold(epic.id), *fold(epic.title))}
        opening = self.label(_BEFORE_ID.sub(r"\1", text))
        rest = self.label(" ".join(word for word in fold(text) if word not in own and not word.isdigit()))
        if (set(opening.unknown) - own and not opening.is_total) or rest.has_exception:
            return None
        scopes = [self.scopes.of_epics(epics)]
        if rest.unknown or rest.is_history:
            return Subject(scopes, Trust.GUESS if rest.is_history or len(rest.unknown) > 3 else Trust.LIKELY)
        if rest.measure == "epics":
            return Subject(scopes, Trust.CERTAIN)
        has_remark = "(" in text.rstrip("( ")
        return Subject(scopes, Trust.CERTAIN, label=Label(measure=rest.measure) if has_remark else rest)

    def _around(self, claim: Claim, stands_alone: bool) -> Subject | None:
        """What "Total" means where it stands: the stories of the section, else the whole backlog."""
        trust = Trust.CERTAIN
        for section in claim.section.lineage():
            if self.scopes.is_group(section):
                return self._within(section, claim).at_most(trust)
            if self._is_overview(section):
                continue
            listed = self.scopes.mentioned_in(section)
            if named := self.named(section.text + ":"):
                return Subject(named.scopes, Trust.GUESS, [listed]) if listed else Subject(named.scopes, Trust.LIKELY)
            if listed and section.role != "aside":
                return Subject([listed], Trust.GUESS, [self.scopes.everything])
            is_a_part = section.role in ("epic", "phase", "priority", "status") or section.headline.is_prefixed
            if is_a_part or not stands_alone:
                return None
            trust = Trust.LIKELY
        return Subject([self.scopes.everything], trust, list(self.scopes.main_parts))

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
        subject = Subject(list(dict.fromkeys(likely)), Trust.CERTAIN)
        if section.role == "title" or self.label(claim.quantity.label).is_total or claim.columns:
            subject.others = [*map(scopes.of_section, [section, *enclosing]), scopes.everything, *scopes.main_parts]
        return subject

    def _table_above(self, line: int, section: Section) -> Scope | None:
        """In a section with several tables of stories, a total may be that of the last."""
        tables = self._tables(section)
        if section.children or not (above := bisect_right(tables, line, key=lambda table: table.header.line)):
            return None
        table = tables[above - 1]
        return self.scopes.of_batch(table) if len(self.scopes.under(section)) > len(table.rows) else None


def _tables_of(section: Section) -> list[Table]:
    return [block.table for block in section.blocks if block.table]

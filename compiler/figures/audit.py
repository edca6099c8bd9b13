"""All the figures of a backlog."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from compiler.figures.checked_figure import CheckedFigure, by_line
from compiler.figures.claims import Claim, find_claims
from compiler.figures.evaluate import Evaluator
from compiler.figures.labels import Labels
from compiler.figures.repair import weigh_repairs
from compiler.figures.story_sets import Scopes
from compiler.figures.subject import Subject, Trust
from compiler.figures.subject_by_label import Context
from compiler.figures.subject_in_tables import Cells
from compiler.figures.subject_in_text import subject_of_line, subject_of_title
from compiler.forms.read_file import Document
from compiler.syntax.outline import Section
from compiler.words.lexicon import Lexicon


def audit_figures(
    documents: list[Document], scopes: Scopes, story_lines: Mapping[str, set[int]], has_unread: bool, lexicon: Lexicon
) -> list[CheckedFigure]:
    context = Context(scopes, Labels(scopes, lexicon))
    subjects, evaluator, figures = _Subjects(context), Evaluator(scopes, lexicon), []
    for document in documents:
        for claim in find_claims(document, story_lines[document.source.name], context.labels):
            if (subject := subjects.of(claim)) and (figure := evaluator.evaluate(claim, subject)):
                figures.append(figure)
    figures = [figure for line in by_line(figures).values() for figure in _confirmed(line)]
    return sorted(weigh_repairs(figures, documents, scopes, has_unread, lexicon), key=lambda figure: figure.span)


class _Subjects:
    def __init__(self, context: Context) -> None:
        self._context, self._cells = context, Cells(context)
        self._tells_of_a_plan = cache(self._has_planned_amount)

    def of(self, claim: Claim) -> Subject | None:
        if claim.is_title:
            return subject_of_title(claim, self._context)
        if any(map(self._is_history, claim.section.lineage())):
            return None
        if claim.columns and claim.row:
            return self._cells.subject(claim, claim.columns, claim.row)
        subject = subject_of_line(claim, self._context)
        is_outcome = (
            subject and claim.quantity.words.joined(subject.label).status and self._tells_of_a_plan(claim.section)
        )
        if subject and subject.trust is Trust.LIKELY and self._closes_another_list(claim):
            return subject.at_most(Trust.GUESS)
        return None if is_outcome else subject

    def _closes_another_list(self, claim: Claim) -> bool:
        """Whether it adds up the items right above it, in a section that has no stories."""
        if self._context.scopes.under(claim.section) or self._context.scopes.mentioned_in(claim.section):
            return False
        items = (
            each for each in claim.section.blocks[:50] if each.kind == "item" and each.line < claim.quantity.span.line
        )
        terms = [int(found[1]) for each in items if (found := re.search(r":\W*(\d{1,6})\b", each.text))]
        return len(terms) > 1 and sum(terms) == claim.quantity.stated

    def _is_history(self, section: Section) -> bool:
        is_of_work = self._context.scopes.under(section) or section.role in ("title", "epic")
        return not is_of_work and self._context.lexicon.has_term(section.text, "history")

    def _has_planned_amount(self, section: Section) -> bool:
        """Beside "Planned: 20", "Delivered: 18" is what came of that plan."""
        labels = (block.text.partition(":") for block in section.blocks[:50] if len(block.text) < 120)
        said = (label for label, _, value in labels if value.lstrip("*_ ")[:1].isdigit())
        return any(
            self._context.lexicon.has_term(each, "planned") and self._context.label(each).is_history for each in said
        )


def _confirmed(line: list[CheckedFigure]) -> Iterator[CheckedFigure]:
    """If "23 stories" is right for a name that resembles a title, the "147 points" beside it is about that too."""
    alike = [figure for figure in line if figure.subject.by_resemblance and figure.claim.quantity.words.unit]
    for figure in line:
        held = next((each.holds_as for each in alike if each is not figure and each.stated > 3 and each.holds_as), None)
        same = [each for each in figure.values if held and (each.scope, each.left_out) == (held.scope, held.left_out)]
        if figure in alike and same and abs(figure.values[same[0]] - figure.stated) <= 0.1 * figure.stated:
            yield replace(figure, rivals=same[:1], trust=Trust.LIKELY, doubt="its scope is named in other words")
        else:
            yield figure

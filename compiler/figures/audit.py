"""All the figures of a backlog."""

from compiler.figures.checked_figure import CheckedFigure
from compiler.figures.claims import Claim, find_claims
from compiler.figures.evaluate import Evaluator
from compiler.figures.story_sets import Scopes
from compiler.figures.subject import Subject
from compiler.figures.subject_by_label import Context
from compiler.figures.subject_in_tables import Cells
from compiler.figures.subject_in_text import subject_of_line, subject_of_title
from compiler.figures.vetoes import doubt_wrong_figures
from compiler.forms.read_file import Document
from compiler.resolve.story_index import Stories
from compiler.syntax.outline import Section
from compiler.words.lexicon import Lexicon


def audit_figures(
    documents: list[Document], stories: Stories, scopes: Scopes, has_unread: bool, lexicon: Lexicon
) -> list[CheckedFigure]:
    if not stories.all:
        return []
    context, evaluator = Context(scopes, lexicon), Evaluator(scopes, lexicon)
    cells, figures = Cells(context), []
    for document in documents:
        for claim in find_claims(document, stories.lines[document.source.name], lexicon):
            if (subject := _subject(claim, context, cells)) and (figure := evaluator.evaluate(claim, subject)):
                figures.append(figure)
    doubt_wrong_figures(figures, documents, scopes, has_unread, lexicon)
    return sorted(figures, key=lambda figure: figure.span)


def _subject(claim: Claim, context: Context, cells: Cells) -> Subject | None:
    if claim.is_title:
        return subject_of_title(claim, context)
    if any(_is_history(section, context.lexicon) for section in claim.section.lineage()):
        return None
    if claim.columns and claim.row:
        return cells.subject(claim, claim.columns, claim.row)
    return subject_of_line(claim, context)


def _is_history(section: Section, lexicon: Lexicon) -> bool:
    return not section.stories and section.role not in ("title", "epic") and lexicon.has_term(section.text, "history")

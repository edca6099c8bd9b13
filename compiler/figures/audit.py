"""All the figures of a backlog."""

from collections.abc import Mapping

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
from compiler.resolve.epic_index import Epics
from compiler.resolve.resolved import ResolvedStory
from compiler.resolve.story_index import Stories
from compiler.syntax.outline import Section
from compiler.words.lexicon import Lexicon


def audit_figures(
    documents: list[Document],
    stories: Stories[ResolvedStory],
    epics: Epics,
    story_lines: Mapping[str, set[int]],
    has_unread: bool,
    lexicon: Lexicon,
) -> list[CheckedFigure]:
    if not stories.all:
        return []
    scopes = Scopes(documents, stories, epics, lexicon)
    context, evaluator = Context(scopes, lexicon), Evaluator(scopes, lexicon)
    cells, figures = Cells(context), []
    for document in documents:
        for claim in find_claims(document, story_lines[document.source.name], lexicon):
            if (subject := _subject(claim, context, cells)) and (figure := evaluator.evaluate(claim, subject)):
                figures.append(figure)
    doubt_wrong_figures(figures, documents, scopes, has_unread, lexicon)
    return sorted(figures, key=lambda figure: figure.span)


def _subject(claim: Claim, context: Context, cells: Cells) -> Subject | None:
    if claim.is_title:
        return subject_of_title(claim, context)
    if any(_is_history(section, context) for section in claim.section.lineage()):
        return None
    if claim.columns and claim.row:
        return cells.subject(claim, claim.columns, claim.row)
    return subject_of_line(claim, context)


def _is_history(section: Section, context: Context) -> bool:
    is_of_work = context.scopes.under(section) or section.role in ("title", "epic")
    return not is_of_work and context.lexicon.has_term(section.text, "history")

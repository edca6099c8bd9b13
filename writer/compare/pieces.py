"""A file as a sequence of pieces: each story is one, and so is each other line that is not blank."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from compiler.compilation import Compilation
from compiler.figures.checked_figure import CheckedFigure, Reading
from compiler.figures.subject import Trust
from compiler.forms.read_file import Document
from compiler.markdown.edits import splice
from compiler.resolve.resolved import ResolvedStory
from grammar.model import Span


@dataclass(frozen=True, slots=True)
class Text:
    """One line. `cuts` are where its values start and end; `figures` says how to work out each, by its ordinal."""

    text: str
    end: str = ""
    cuts: tuple[int, ...] = ()
    figures: tuple[tuple[int, tuple[Reading, ...]], ...] = ()


@dataclass(slots=True)
class Piece:
    """Pieces are the same if their keys are. A line's key leaves out its figures, which are derived."""

    key: Hashable
    lines: list[Text]
    blanks_before: list[Text] = field(default_factory=list)
    story: ResolvedStory | None = None
    opens_epic: bool = False


def pieces_of(
    backlog: Compilation, file: str, identities: Mapping[ResolvedStory, Hashable], is_whole: bool = True
) -> list[Piece]:
    """Unless the file `is_whole`, a figure that seems wrong may be about other files too."""
    source = backlog.documents[file].source
    stories = {story.span.line: story for story in backlog.stories.all if story.span.file == file}
    openers = {section.line for section in backlog.epics.of_section if section.source is source}
    pieces: list[Piece] = []
    blanks: list[Text] = []
    number = 1
    while number <= len(source.lines):
        text, end = source.lines[number - 1], source.ends[number - 1]
        last = _last_own_line(story) if (story := stories.get(number)) else number
        if story:
            cuts = _cuts(story, backlog.documents[file])
            lines = [
                Text(source.lines[n - 1], source.ends[n - 1], tuple(sorted(cuts[n]))) for n in range(number, last + 1)
            ]
            pieces.append(Piece(identities[story], lines, blanks, story))
        elif text.strip():
            readings = {
                figure: _readings(figure, is_whole) for figure in backlog.figures_by_line.get((file, number), [])
            }
            line = Text(text, end, figures=tuple((figure.ordinal, held) for figure, held in readings.items() if held))
            key = _without([figure.span for figure, held in readings.items() if held], text)
            pieces.append(Piece(key, [line], blanks, opens_epic=number in openers))
        if text.strip():
            blanks = []
        else:
            blanks.append(Text(text, end))
        number = last + 1
    return [*pieces, Piece(None, [], blanks)]


def _last_own_line(story: ResolvedStory) -> int:
    """The sub-tasks inside it are pieces of their own."""
    last = min((child.span.line - 1 for child in story.children if child.is_nested), default=story.end)
    while story.section.source.is_blank(last):
        last -= 1
    return last


def _without(figures: list[Span], text: str) -> str:
    """Also without the spaces around them, because a cell's padding follows its figure."""
    return re.sub(" *\0 *", "\0", splice(text, [(span.start, span.end, "\0") for span in figures])) if figures else text


def _readings(figure: CheckedFigure, is_whole: bool) -> tuple[Reading, ...]:
    """Nothing, for a number that is not the compiler's to keep."""
    if figure.holds_as:
        return tuple(figure.readings_that_hold) if figure.is_kept else ()
    return (figure.rivals[0],) if is_whole and figure.trust is Trust.PROVEN else ()


def _cuts(story: ResolvedStory, document: Document) -> dict[int, set[int]]:
    cuts: dict[int, set[int]] = defaultdict(set)
    if in_table := document.rows.get(story.span.line):
        cuts[story.span.line] = {column for edge in in_table[1].edges for column in (edge, edge + 1) if column > 0}
        return cuts
    for slot in (*story.slots.values(), *story.others.values()):
        for span in filter(None, (slot.span, slot.outer)):
            cuts[span.line] |= {span.start, span.end}
    return cuts

"""A file as a sequence of pieces: each story is one, and so is each other line that is not blank."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from compiler.compilation import Compilation
from compiler.figures.checked_figure import CheckedFigure, Reading, by_line
from compiler.figures.subject import Trust
from compiler.resolve.resolved import ResolvedStory
from grammar.model import Span
from writer.text.edit_buffer import splice


@dataclass(frozen=True, slots=True)
class Text:
    """One line. `cuts` are where its values start and end; `figures` says how to work out each of its figures."""

    text: str
    end: str = ""
    cuts: tuple[int, ...] = ()
    figures: tuple[tuple[Reading, ...], ...] = ()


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
    figures = by_line(backlog.figures)
    pieces: list[Piece] = []
    blanks: list[Text] = []
    number = 1
    while number <= len(source.lines):
        text, end = source.lines[number - 1], source.ends[number - 1]
        if story := stories.get(number):
            cuts = _cuts(story)
            lines = [
                Text(source.lines[n - 1], source.ends[n - 1], tuple(sorted(cuts[n])))
                for n in range(number, story.end + 1)
            ]
            pieces.append(Piece(identities[story], lines, blanks, story))
        elif text.strip():
            readings = {figure.span: _readings(figure, is_whole) for figure in figures.get((file, number), [])}
            line = Text(text, end, figures=tuple(readings.values()))
            key = _without([span for span, held in readings.items() if held], text)
            pieces.append(Piece(key, [line], blanks, opens_epic=number in openers))
        if text.strip():
            blanks = []
        else:
            blanks.append(Text(text, end))
        number = (story.end if story else number) + 1
    return [*pieces, Piece(None, [], blanks)]


def _without(figures: list[Span], text: str) -> str:
    """Also without the spaces around them, because a cell's padding follows its figure."""
    return re.sub(" *\0 *", "\0", splice(text, [(span.start, span.end, "\0") for span in figures])) if figures else text


def _readings(figure: CheckedFigure, is_whole: bool) -> tuple[Reading, ...]:
    """Nothing, for a number that is not the compiler's to keep."""
    if figure.claim.quantity.approximate:
        return ()
    if figure.holds_as:
        return tuple(figure.readings_that_hold)
    return (figure.rivals[0],) if is_whole and figure.trust is Trust.CERTAIN else ()


def _cuts(story: ResolvedStory) -> dict[int, set[int]]:
    cuts: dict[int, set[int]] = defaultdict(set)
    if story.row:
        cuts[story.row.line] = {column for edge in story.row.edges for column in (edge, edge + 1) if column > 0}
        return cuts
    for slot in (*story.slots.values(), *story.fields.values()):
        for span in filter(None, (slot.span, slot.outer)):
            cuts[span.line] |= {span.start, span.end}
    return cuts

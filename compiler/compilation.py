"""The passes of the compiler, in order, and all that they find."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from compiler.dialects.reading import FileReading, idle_index, read_by_dialect
from compiler.figures.audit import audit_figures
from compiler.figures.checked_figure import CheckedFigure, by_line
from compiler.figures.story_sets import Scopes
from compiler.forms.candidate import Candidate
from compiler.forms.read_file import Document, read_document
from compiler.markdown.blocks import read_blocks
from compiler.markdown.source import Source
from compiler.resolve.build_order import build_order, stated_order
from compiler.resolve.epic_index import Epics
from compiler.resolve.resolution import resolve
from compiler.resolve.resolved import Link, ResolvedEpic, ResolvedStory
from compiler.resolve.story_index import Stories
from compiler.resolve.summary import Summary
from compiler.resolve.unread import Unread, find_unread
from compiler.to_model import epic_model, figure_model, story_model, summary_model
from compiler.words.legend import read_lexicon
from compiler.words.lexicon import Lexicon
from grammar.ids import id_key
from grammar.model import Backlog, Place, Span
from grammar.settings import DEFAULTS, Settings


def compile_files(files: Mapping[str, bytes], settings: Settings | None = None) -> "Compilation":
    """Compile the files of one backlog, given by name and content."""
    settings = settings or DEFAULTS
    return _compile((Source(name, data, settings.encoding) for name, data in files.items()), settings)


def _compile(sources: Iterable[Source], settings: Settings) -> "Compilation":
    blocks = {source: read_blocks(source) for source in sources}
    lexicon = read_lexicon(blocks.values(), settings)
    documents = {source.name: read_document(source, own, lexicon) for source, own in blocks.items()}
    readings = {name: read_by_dialect(document, settings, lexicon) for name, document in documents.items()}
    for name, document in documents.items():
        if tables := idle_index(document, _chosen(readings)):
            documents[name] = read_document(document.source, document.blocks, lexicon, as_stories=tables)
            readings[name] = read_by_dialect(documents[name], settings, lexicon)
    return Compilation(
        settings, lexicon, documents, readings, *resolve(list(documents.values()), _chosen(readings), lexicon)
    )


def _chosen(readings: Mapping[str, FileReading]) -> list[Candidate]:
    return [story for reading in readings.values() for story in reading.stories]


@dataclass(frozen=True, eq=False)
class Compilation:
    """The model, and behind it how the files spell it. The later passes run when first asked for."""

    settings: Settings
    lexicon: Lexicon
    documents: dict[str, Document]
    readings: dict[str, FileReading]
    stories: Stories[ResolvedStory]
    epics: Epics
    summary: Summary | None
    links: list[Link]

    def recompiled(self, files: Mapping[str, bytes]) -> "Compilation":
        """The backlog after an edit, which must not change the guess at a file's encoding."""
        codecs = {name: document.source.encoding.codec for name, document in self.documents.items()}
        sources = (Source(name, data, codecs.get(name, self.settings.encoding)) for name, data in files.items())
        return _compile(sources, self.settings)

    @property
    def files(self) -> dict[str, bytes]:
        return {name: document.source.data for name, document in self.documents.items()}

    @cached_property
    def retired(self) -> list[str]:
        directives = (directive for document in self.documents.values() for directive in document.directives)
        return [name for directive in directives if directive.verb == "retired" for name in directive.names]

    @property
    def used_ids(self) -> list[str]:
        return [story.id for story in self.stories.all if story.id] + self.retired

    @cached_property
    def waiting_for(self) -> dict[str, list[ResolvedStory | ResolvedEpic]]:
        """The stories and epics that wait for each name."""
        waiting = defaultdict(list)
        for link in self.links:
            waiting[link.name].append(link.owner)
        return waiting

    @cached_property
    def links_of(self) -> dict[ResolvedStory | ResolvedEpic, list[Link]]:
        links = defaultdict(list)
        for link in self.links:
            links[link.owner].append(link)
        return links

    @cached_property
    def stated_order(self) -> list[ResolvedEpic]:
        return stated_order(self.epics.all, self.summary)

    @cached_property
    def build_order(self) -> list[ResolvedEpic]:
        return build_order(self.stated_order, self.links)

    @cached_property
    def listed_at_or_before(self) -> dict[ResolvedEpic, ResolvedEpic | None]:
        """For each epic, the nearest one in the stated order that has a row in the summary."""
        nearest, listed = {}, None
        for epic in self.stated_order:
            nearest[epic] = listed = epic if self.summary and epic in self.summary.row_of else listed
        return nearest

    @cached_property
    def story_lines(self) -> dict[str, set[int]]:
        """By file, the lines that belong to a story, or name one again."""
        lines: dict[str, set[int]] = {name: set() for name in self.documents}
        for story in self.stories.all:
            lines[story.span.file].update(range(story.span.line, story.end + 1))
            for annex in story.annexes:
                lines[annex.span.file].update(range(annex.span.line, annex.end + 1))
            for mention in story.mentions:
                lines[mention.span.file].add(mention.span.line)
        return lines

    @cached_property
    def unread(self) -> list[Unread]:
        retired = set(map(id_key, self.retired))
        return [
            each
            for name, document in self.documents.items()
            for each in find_unread(
                document, self.readings[name], self.stories, self.story_lines[name], retired, self.lexicon
            )
        ]

    @cached_property
    def figures(self) -> list[CheckedFigure]:
        documents, has_unread = list(self.documents.values()), any(unread.counts for unread in self.unread)
        scopes = Scopes(documents, self.stories, self.epics, set(map(id_key, self.retired)), self.lexicon)
        return audit_figures(documents, scopes, self.story_lines, has_unread, self.lexicon) if self.stories.all else []

    @cached_property
    def figures_by_line(self) -> dict[Place, list[CheckedFigure]]:
        return by_line(self.figures)

    def figures_on(self, span: Span) -> list[CheckedFigure]:
        return self.figures_by_line.get(span.place, [])

    def holds_figure(self, span: Span) -> bool:
        return any(span.start <= figure.span.start < span.end for figure in self.figures_on(span))

    @cached_property
    def model(self) -> Backlog:
        return Backlog(
            files=tuple(self.documents),
            stories=tuple(map(story_model, self.stories.all)),
            epics=tuple(map(epic_model, self.epics.all)),
            build_order=tuple(epic.id for epic in self.build_order),
            summary=summary_model(self.summary) if self.summary else (),
            figures=tuple(figure_model(figure) for figure in self.figures if figure.trust or figure.holds_as),
            retired=tuple(self.retired),
        )

"""The passes of the compiler, in order, and all that they find."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from compiler.dialects.reading import FileReading, idle_index, read_by_dialect
from compiler.figures.audit import audit_figures
from compiler.figures.checked_figure import CheckedFigure, by_line
from compiler.figures.echoes import Echo, find_echoes
from compiler.figures.story_sets import Scopes
from compiler.forms.candidate import Candidate
from compiler.forms.read_file import Document, oldest_first, read_document, without_archives
from compiler.markdown.blocks import read_blocks
from compiler.markdown.source import Source
from compiler.resolve.build_order import build_order, stated_order
from compiler.resolve.epic_index import Epics
from compiler.resolve.joining import joined
from compiler.resolve.resolution import Resolution, resolve
from compiler.resolve.resolved import Link, ResolvedEpic, ResolvedStory, Work
from compiler.resolve.story_index import Stories
from compiler.resolve.summary import Summary
from compiler.resolve.unread import Unread, find_unread
from compiler.to_model import epic_model, figure_model, story_model, summary_model
from compiler.tools.layout import Layout, recognise
from compiler.tools.tool import NO_TOOL, SETTINGS
from compiler.words.legend import read_lexicon
from compiler.words.lexicon import Lexicon
from compiler.words.tool_settings import as_configured
from grammar.errors import RefusedError, did_you_mean
from grammar.ids import ID, id_key
from grammar.model import Backlog, Place, Span
from grammar.settings import DEFAULTS, Settings


def compile_files(files: Mapping[str, bytes], settings: Settings | None = None, folder: str = "") -> "Compilation":
    """Compile the files of one backlog, given by name and content. The names are paths from `folder`."""
    settings = settings or DEFAULTS
    return _compile([Source(name, data, settings.encoding) for name, data in files.items()], settings, folder)


def _compile(sources: list[Source], settings: Settings, folder: str) -> "Compilation":
    layouts = recognise({source.name: "\n".join(source.spaced) for source in sources}, folder, settings.tools)
    plans: dict[str | None, dict[Source, Layout]] = defaultdict(dict)
    for source in sources:
        plans[layouts[source.name].plan][source] = layouts[source.name]
    parts = {plan or _name_of_rest(own): _compile_plan(own, settings, folder) for plan, own in plans.items()}
    return Plans.of(parts) if len(parts) > 1 else next(iter(parts.values()))


def _name_of_rest(files: Mapping[Source, Layout]) -> str:
    """Beside plans, the other files are one more."""
    source, layout = next(iter(files.items()))
    return layout.tool.name if layout.files.glob else PurePath(source.name).stem


def _compile_plan(layouts: Mapping[Source, Layout], settings: Settings, folder: str) -> "Compilation":
    tool = next((each.tool for each in layouts.values() if each.tool is not NO_TOOL), NO_TOOL)
    tool = as_configured(tool, (source for source, each in layouts.items() if each.files.holds == SETTINGS), settings)
    blocks = {
        source: read_blocks(source, nests_fences=tool.has_steps) if layout.files.is_prose else []
        for source, layout in layouts.items()
    }
    lexicon = read_lexicon(filter(None, blocks.values()), settings, tool)
    for source, layout in layouts.items():
        for files in (files for files in lexicon.bare_points.values() if layout.archive_of in files):
            files.add(source.name)
    documents = {source.name: read_document(source, own, layouts[source], lexicon) for source, own in blocks.items()}
    readings = {name: read_by_dialect(document, settings, lexicon) for name, document in documents.items()}
    for name, document in documents.items():
        if document.columns and (tables := idle_index(document, _chosen(readings.values()))):
            documents[name] = read_document(document.source, document.blocks, document.layout, lexicon, tables)
            readings[name] = read_by_dialect(documents[name], settings, lexicon)
    # An archive comes first, so that it defines a story that a list still names.
    chosen = _chosen(readings[each.source.name] for each in oldest_first(documents.values()))
    resolution = resolve(list(documents.values()), chosen, lexicon)
    return Compilation(settings, folder, lexicon, documents, readings, *resolution)


def _chosen(readings: Iterable[FileReading]) -> list[Candidate]:
    return [story for reading in readings for story in reading.stories]


@dataclass(frozen=True, eq=False)
class Compilation:
    """The model, and behind it how the files spell it. The later passes run when first asked for."""

    settings: Settings
    folder: str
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
        sources = [Source(name, data, codecs.get(name, self.settings.encoding)) for name, data in files.items()]
        return _compile(sources, self.settings, self.folder)

    @property
    def parts(self) -> "Mapping[str | None, Compilation]":
        """The backlogs that it is made of, by plan. Each is linted and edited by itself."""
        return {next((story.plan for story in self.stories.all), None): self}

    def with_parts(self, changed: "Mapping[str | None, Compilation]") -> "Compilation":
        return next(iter(changed.values()), self)

    def narrowed_to(self, plan: str) -> "Compilation":
        """A name that is the end of only one plan's will do, as that of a dated plan without its date."""
        plans = {shelf.plan: None for shelf in self.stories.shelves.values() if shelf.plan}
        meant = [plan] if plan in plans else [each for each in plans if each.casefold().endswith(plan.casefold())]
        if len(meant) != 1:
            hint = did_you_mean(plan, plans, "see the plans with: backlogc status" if plans else "leave out --in")
            raise RefusedError(f"there is no plan {plan}", hint=hint)
        if len(self.parts) > 1 or len(plans) == 1:
            return self.parts.get(meant[0], self)
        files = (file for file, shelf in self.stories.shelves.items() if shelf.plan == meant[0])
        return self.recompiled({file: self.documents[file].source.data for file in files})

    @property
    def live_parts(self) -> "dict[str | None, Compilation]":
        """Beside other plans, one in an archive is history."""
        parts = self.parts
        shelved = {
            plan for plan, part in parts.items() if all(each.is_archived for each in part.stories.shelves.values())
        }
        return {plan: part for plan, part in parts.items() if len(parts) == 1 or plan not in shelved}

    @property
    def tools(self) -> list[str]:
        """Those whose layout its files have."""
        layouts = (document.layout for document in self.documents.values())
        return list(dict.fromkeys(layout.tool.name for layout in layouts if layout.files.glob))

    @property
    def files(self) -> dict[str, bytes]:
        return {name: document.source.data for name, document in self.documents.items()}

    @cached_property
    def retired(self) -> list[str]:
        directives = (directive for document in self.documents.values() for directive in document.directives)
        return [name for directive in directives if directive.verb == "retired" for name in directive.names]

    @cached_property
    def retired_keys(self) -> set[str]:
        return set(map(id_key, self.retired))

    @property
    def used_ids(self) -> list[str]:
        return [story.id for story in self.stories.all if story.id] + self.retired + self.unreadable_ids

    @property
    def unreadable_ids(self) -> list[str]:
        """Those of the files whose front matter is broken."""
        texts = ("\n".join(each.source.lines[:40]) for each in self.documents.values() if each.fault)
        return [found[1] for text in texts if (found := re.search(rf"(?m)^id: *['\"]?({ID})", text))]

    @cached_property
    def waiting_for(self) -> dict[str, list[Work]]:
        """The stories and epics that wait for each name."""
        waiting = defaultdict(list)
        for link in self.links:
            waiting[link.name].append(link.waiter)
        return waiting

    @cached_property
    def links_of(self) -> dict[Work, list[Link]]:
        links = defaultdict(list)
        for link in self.links:
            links[link.waiter].append(link)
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
        return [
            each
            for name, document in self.documents.items()
            for each in find_unread(
                document, self.readings[name], self.stories, self.story_lines[name], self.retired_keys, self.lexicon
            )
        ]

    @cached_property
    def figures(self) -> list[CheckedFigure]:
        documents = list(self.documents.values())
        if not self.stories.all or not any(document.blocks for document in documents):
            return []
        has_unread = any(unread.counts for unread in self.unread) or any(document.fault for document in documents)
        scopes = Scopes(documents, self.stories, self.epics, self.retired_keys, self.lexicon)
        found = audit_figures(without_archives(documents), scopes, self.story_lines, has_unread, self.lexicon)
        echoed = {echo.line for echo in self.echoes}
        return [figure for figure in found if figure.span.place not in echoed]

    @cached_property
    def echoes(self) -> list[Echo]:
        return [echo for each in self.documents.values() for echo in find_echoes(each, self.epics, self.lexicon)]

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


@dataclass(frozen=True, eq=False)
class Plans(Compilation):
    """Several plans side by side. No id, dependency or figure of one means anything in another."""

    each: Mapping[str, Compilation]

    @classmethod
    def of(cls, parts: Mapping[str, Compilation]) -> "Plans":
        first = next(iter(parts.values()))
        documents = {name: document for part in parts.values() for name, document in part.documents.items()}
        readings = {name: reading for part in parts.values() for name, reading in part.readings.items()}
        resolutions = {plan: Resolution(each.stories, each.epics, None, each.links) for plan, each in parts.items()}
        resolution = joined(resolutions, first.lexicon)
        return cls(first.settings, first.folder, first.lexicon, documents, readings, *resolution, parts)

    @property
    def parts(self) -> Mapping[str | None, Compilation]:
        return dict(self.each.items())

    def with_parts(self, changed: Mapping[str | None, Compilation]) -> Compilation:
        return self.of({plan: changed.get(plan, part) for plan, part in self.each.items()})

    @cached_property
    def build_order(self) -> list[ResolvedEpic]:
        at = {epic.span: epic for epic in self.epics.all}
        return [at[epic.span] for part in self.each.values() for epic in part.build_order]

    @cached_property
    def unread(self) -> list[Unread]:
        return [each for part in self.each.values() for each in part.unread]

    @cached_property
    def figures(self) -> list[CheckedFigure]:
        return [each for part in self.each.values() for each in part.figures]

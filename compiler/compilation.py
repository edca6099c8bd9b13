"""The passes of the compiler, in order, and all that they find."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from compiler.figures.audit import audit_figures
from compiler.figures.checked_figure import CheckedFigure
from compiler.figures.story_sets import Scopes
from compiler.forms.candidate import ResolvedStory
from compiler.forms.detached_notes import read_annexes
from compiler.forms.read_file import Document, read_document
from compiler.markdown.blocks import read_blocks
from compiler.markdown.source import Source
from compiler.resolve.choose_stories import choose_stories
from compiler.resolve.dependencies import Link, epic_needs, link_dependencies
from compiler.resolve.epics import Epics, ResolvedEpic, find_epics
from compiler.resolve.mentions import merge_mentions
from compiler.resolve.story_index import Stories
from compiler.resolve.summary import Summary, build_order, find_summary, stated_order
from compiler.resolve.unread import Unread, find_unread
from compiler.to_model import backlog_model
from compiler.words.legend import learn_legend
from compiler.words.lexicon import Lexicon
from grammar.ids import id_key
from grammar.model import Backlog
from grammar.settings import DEFAULTS, Settings


@dataclass(eq=False)
class Compilation:
    """The model, and behind it how the files spell it. The later passes run when first asked for."""

    settings: Settings
    lexicon: Lexicon
    documents: dict[str, Document]
    stories: Stories
    epics: Epics
    summary: Summary | None
    links: list[Link]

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
        return build_order(self.stated_order, epic_needs(self.links))

    @cached_property
    def unread(self) -> list[Unread]:
        retired = set(map(id_key, self.retired))
        return [each for d in self.documents.values() for each in find_unread(d, self.stories, retired, self.lexicon)]

    @cached_property
    def scopes(self) -> Scopes:
        return Scopes(list(self.documents.values()), self.stories, self.epics, self.lexicon)

    @cached_property
    def figures(self) -> list[CheckedFigure]:
        has_unread = any(unread.counts for unread in self.unread)
        return audit_figures(list(self.documents.values()), self.stories, self.scopes, has_unread, self.lexicon)

    @cached_property
    def model(self) -> Backlog:
        return backlog_model(self)


def compile_files(files: Mapping[str, bytes], settings: Settings | None = None) -> Compilation:
    """Compile the files of one backlog, given by name and content."""
    settings = settings or DEFAULTS
    sources = [Source(name, data, settings.encoding) for name, data in files.items()]
    parsed = [(source, read_blocks(source)) for source in sources]
    lexicon = Lexicon(settings)
    for _, blocks in parsed:
        learn_legend(blocks, lexicon)
    documents = [read_document(source, blocks, lexicon) for source, blocks in parsed]
    entries = [entry for document in documents for entry in document.entries]
    stories = Stories(merge_mentions(choose_stories(entries, lexicon), entries))
    for story in stories.all:
        _settle(story, lexicon)
    for document in documents:
        inside = {line for s in document.root.stories if s.form != "table" for line in range(s.span.line, s.end + 1)}
        read_annexes([block for block in document.blocks if block.line not in inside], stories.named, lexicon)
    epics = find_epics(documents, stories.all, lexicon)
    summary = find_summary(documents, epics, {story.batch for story in stories.all}, lexicon)
    links = link_dependencies(stories, epics, lexicon)
    return Compilation(settings, lexicon, {d.source.name: d for d in documents}, stories, epics, summary, links)


def _settle(story: ResolvedStory, lexicon: Lexicon) -> None:
    if story.mentions:
        story.interpret(lexicon)
    story.inherit(lexicon)
    for section in story.section.lineage():
        section.stories.append(story)

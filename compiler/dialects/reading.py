"""A file's dialect, and its stories. Parsing only obeys the dialect."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from compiler.dialects.dialect import Dialect
from compiler.dialects.families import WITH_FIELDS, Siblings, nearest_telling, siblings_among
from compiler.dialects.sniffer import Family, Sniffed, Strength, sniff
from compiler.forms.candidate import FORMS, Candidate
from compiler.forms.read_file import Document
from compiler.forms.subtasks import with_subtasks
from compiler.tools.tool import INDEX
from compiler.words.lexicon import Lexicon
from grammar.errors import BacklogError
from grammar.model import Status
from grammar.settings import FILE_NAME, Settings


class FileReading(NamedTuple):
    """`given_by` says where the dialect is stated, if it was not sniffed."""

    dialect: Dialect
    given_by: str
    sniffed: Sniffed
    stories: list[Candidate]

    @property
    def lasting(self) -> Dialect:
        """The same reading, in words that also hold once most stories have no fields."""
        wider = Dialect(tuple(tuple(word for word in shape if word != WITH_FIELDS) for shape in self.dialect.shapes))
        return self.dialect if any(wider.takes(each.shape) for each in self.sniffed.passed_over) else wider

    @property
    def runner_up(self) -> Family | None:
        families = (*self.sniffed.taken, *self.sniffed.passed_over)
        return next((each for each in families if not self.dialect.takes(each.shape)), None)


def read_by_dialect(document: Document, settings: Settings, lexicon: Lexicon) -> FileReading:
    tool, files = document.layout.tool, document.layout.files
    of_tool = FileReading(Dialect.of([files.holds]), f"the layout of {tool.name}", Sniffed([], []), [])
    if not files.is_prose or files.holds == INDEX:
        return of_tool._replace(stories=[] if files.is_prose else list(document.candidates))
    siblings = list(siblings_among(document.candidates, lexicon))
    dialect, given_by = next(_given(document, settings, siblings), (None, ""))
    if not dialect and (tasks := _tasks_of_tool(document)):
        return of_tool._replace(stories=_parse(tasks, document, lexicon))
    sniffed = sniff(siblings, _weakest_that_counts(document, settings, lexicon), lexicon)
    dialect = dialect or sniffed.dialect
    wanted = {member for each in siblings if dialect.takes(each.shape) for member in each.members}
    return FileReading(dialect, given_by, sniffed, _parse(wanted, document, lexicon))


def _tasks_of_tool(document: Document) -> set[Candidate]:
    layout, source = document.layout, document.source
    of_form = (each for each in document.candidates if each.form.plural == layout.files.holds)
    return {each for each in of_form if layout.is_task(source.text(each.span))}


def _given(document: Document, settings: Settings, siblings: list[Siblings]) -> Iterator[tuple[Dialect, str]]:
    """The settings speak for every file that has such a shape."""
    if any((dialect := _checked(Dialect.of(settings.stories), FILE_NAME, None)).takes(each.shape) for each in siblings):
        yield dialect, FILE_NAME
    for each in (each for each in document.directives if each.verb == "stories"):
        text = document.source.spaced[each.span.line - 1][each.span.start : each.span.end]
        yield _checked(Dialect.of([text]), each.span.file, each.span.line), f"the comment on line {each.span.line}"


def _checked(dialect: Dialect, file: str, line: int | None) -> Dialect:
    plurals = sorted(form.plural for form in FORMS.values() if not form.reads_file)
    for form, *_ in dialect.shapes:
        if form not in plurals:
            raise BacklogError(
                f"stories cannot be `{form}`", file=file, line=line, hint=f"start with one of: {', '.join(plurals)}"
            )
    return dialect


def _weakest_that_counts(document: Document, settings: Settings, lexicon: Lexicon) -> Strength:
    """By what the settings, the file's name and its title say that it is."""
    path = PurePath(document.source.name)
    if any(path.match(PurePath(pattern).name or "*") for pattern in settings.backlog):
        return Strength.PLAIN
    title = next((block.text for block in document.blocks if block.kind == "heading"), "")
    if lexicon.has_term(path.stem, "backlog"):
        return Strength.PLAIN
    if lexicon.has_term(path.stem, "document") or lexicon.has_term(title, "document"):
        return Strength.SURE
    is_backlog = lexicon.has_term(title, "backlog") or lexicon.has_term(path.stem, "backlog_file")
    return Strength.PLAIN if is_backlog else Strength.DESCRIBED


def _parse(wanted: set[Candidate], document: Document, lexicon: Lexicon) -> list[Candidate]:
    """What stands inside a story is a part of it, unless it is of the same series."""
    said = {section.line: section.override for section in document.root.walk() if section.override}
    stories: list[Candidate] = []
    for each in document.candidates:
        if not (_overruled(each, said, each in wanted) if said else each in wanted):
            continue
        if not stories or each.span.line > stories[-1].end:
            stories.append(each)
        elif (
            each.form is stories[-1].form
            and each.family == stories[-1].family
            and said.get(stories[-1].span.line) != "story"
        ):
            stories[-1] = each
    return [each for story in stories for each in with_subtasks(story, document, lexicon)]


def _overruled(candidate: Candidate, said: dict[int, str], is_wanted: bool) -> bool:
    """By `headings` in the settings."""
    above = nearest_telling(candidate.section)
    if said.get(candidate.span.line) == "story":
        return True
    if above and above.override == "stories":
        return bool(candidate.title) and (
            is_wanted or not candidate.form.owns_section or bool(candidate.slots.keys() - {"title"})
        )
    return is_wanted and not (above and above.override == "ignore")


def idle_index(document: Document, stories: list[Candidate]) -> set[int]:
    """The tables of epics that are not broken down anywhere, and so are themselves the list of work."""
    rows = [
        each
        for each in document.candidates
        if each.is_in_list_of_epics and each.id and each.slots.keys() & {"status", "points"}
    ]
    others = [each for each in stories if each.section.status is not Status.PARKED] if rows else []
    if len(rows) <= 2 * len(others) or any(each.section.nearest("epic") or "epic" in each.slots for each in others):
        return set()
    return {document.rows[each.span.line][0].header.line for each in rows}

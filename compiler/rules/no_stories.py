from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.dialects.dialect import Dialect
from compiler.rules.rule import Violation, rule
from grammar.model import Span
from grammar.settings import FILE_NAME


@rule("error")
def no_stories(backlog: Compilation) -> Iterator[Violation]:
    """No story was found.

    Plain items, headings and paragraphs are stories only in a file whose name or title says that it is a
    backlog. `backlogc explain` says what each line was taken for, and `stories`, `columns` or `headings`
    in `backlogc.yaml` corrects it.
    """
    if not (backlog.stories.all or backlog.tools or backlog.unreadable_ids):
        file, reading = next(iter(backlog.readings.items()))
        hint = "backlogc explain {file}"
        if family := reading.runner_up:
            setting = Dialect((family.shape,)).setting
            hint = f"if its {len(family.members)} {family.shape[0]} are the stories, set `{setting}` in {FILE_NAME}"
        yield Violation(Span(file, 1, 0, 0), "no stories were found", hint)

"""Stories as paragraphs with a bold lead. What stands below one is laid out as below a heading."""

from compiler.resolve.resolved import ResolvedStory
from writer.forms.form_writer import writer
from writer.forms.heading import HeadingWriter


@writer
class ParagraphWriter(HeadingWriter):
    name = "paragraph"

    def end_of_headline(self, origin: ResolvedStory) -> int:
        line = origin.span.line
        while line < origin.end and not origin.section.source.is_blank(line + 1):
            line += 1
        return line

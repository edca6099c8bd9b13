"""Stories as paragraphs with a bold lead. What stands below one is laid out as below a heading."""

from compiler.resolve.resolved import ResolvedStory
from grammar.model import Story
from writer.forms.form_writer import writer
from writer.forms.heading import HeadingWriter
from writer.style.context import RenderContext


@writer
class ParagraphWriter(HeadingWriter):
    name = "paragraph"

    def prefers_tag(self, role: str, now: Story, origin: ResolvedStory, context: RenderContext) -> bool:
        """The line runs on past the lead, so it has no end for a tag."""
        return False

    def end_of_headline(self, origin: ResolvedStory) -> int:
        line = origin.span.line
        while line < origin.end and not origin.section.source.is_blank(line + 1):
            line += 1
        return line

"""Stories as paragraphs with a bold lead: `**Search is slow.** It reads every file.`"""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise, takewhile

from compiler.forms.candidate import Candidate, Form, reader
from compiler.forms.story_body import closes_a_group, read_body
from compiler.forms.values import Gathered
from compiler.markdown.blocks import Block
from compiler.markdown.tables import Table
from compiler.syntax.columns import Columns
from compiler.syntax.headline import Headline, read_headline
from compiler.syntax.outline import Section
from compiler.syntax.slots import Slot
from compiler.words.lexicon import Lexicon

_LEAD = re.compile(r"\*\*(\S.*?)[.:。]?\*\*[\s:.—–-]*")


@reader
class ParagraphReader(Form):
    name = "paragraph"
    plural = "paragraphs"

    def read(self, section: Section, columns: Mapping[Table, Columns], lexicon: Lexicon) -> Iterator[Candidate]:
        """Each runs to the next one, or to a rule."""
        blocks = section.blocks
        leads = {at: lead for at, block in enumerate(blocks) if (lead := _lead(block, lexicon))}
        for at, following in pairwise([*leads, len(blocks)]):
            body = list(takewhile(lambda block: not closes_a_group(block, lexicon), blocks[at + 1 : following]))
            if leads[at].end() == len(blocks[at].text) and body and body[0].kind in ("item", "table"):
                continue  # It only labels what follows.
            end = max(block.end for block in (blocks[at], *body))
            found = Gathered.from_headline(_headline(blocks[at], leads[at], lexicon), blocks[at].span, end)
            read_body(found, body, 0, section.source, lexicon)
            yield found.candidate(self, section, section, "", lexicon)

    def makes_room_for(self, role: str) -> bool:
        return True


def _lead(block: Block, lexicon: Lexicon) -> re.Match[str] | None:
    lead = _LEAD.match(block.text) if block.kind == "text" and block.opens and not block.level else None
    if not lead or lexicon.role(lead[1]) or lexicon.has_term(lead[1], "total"):
        return None
    is_label = ":" in block.text[lead.end(1) : lead.end()] and lead[1].count(" ") < 2  # As in "**Sprint goal:**".
    return None if is_label else lead


def _headline(block: Block, lead: re.Match[str], lexicon: Lexicon) -> Headline:
    headline, rest = read_headline(lead[1], block.span.part(*lead.span(1)), lexicon), block.text[lead.end() :]
    remark = {"description": Slot("text", block.span.part(lead.end(), len(block.text)), rest)} if rest else {}
    return headline._replace(slots={**headline.slots, **remark})

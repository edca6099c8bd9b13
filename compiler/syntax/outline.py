"""A file as a tree of sections, each with what its heading stands for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from compiler.markdown.blocks import Block
from compiler.markdown.inline import plain
from compiler.markdown.source import Source
from compiler.markdown.tables import Table
from compiler.syntax.columns import Columns
from compiler.syntax.directives import STORY_MARK
from compiler.syntax.heading_roles import Meaning, Role, beside_each_other, meaning_of, names_finished_work
from compiler.syntax.headline import Headline, read_headline
from compiler.syntax.lists import lists_in
from compiler.syntax.openers import bold_line_level, item_opens_group, row_as_opener
from compiler.words.lexicon import Lexicon
from grammar.model import SET_ASIDE, Status

_COMPLETES_ITS_CARDS = "**Complete**"  # Under the heading of a Kanban lane.


@dataclass(frozen=True, slots=True, eq=False)
class Section:
    """Opened by a heading, or by a bold line, list item or table row that stands in for one."""

    source: Source
    opener: Block | None
    headline: Headline
    parent: "Section | None"
    end: int
    blocks: Sequence[Block]
    children: "Sequence[Section]"
    role: Role
    status: Status | None
    priority: str | None
    override: str | None
    is_lane: bool

    @property
    def line(self) -> int:
        return self.opener.line if self.opener else 0

    @property
    def text(self) -> str:
        return plain(self.opener.text) if self.opener else ""

    @property
    def is_inside_block(self) -> bool:
        """Whether an item or a row opens it. Its lines are then among the blocks of the section around it."""
        return self.opener is not None and (self.opener.kind == "item" or self.opener.table is not None)

    def lineage(self) -> Iterator["Section"]:
        """This section, then each that encloses it."""
        section: Section | None = self
        while section:
            yield section
            section = section.parent

    def nearest(self, *roles: Role) -> "Section | None":
        section: Section | None = self
        while section and section.role not in roles:
            section = section.parent
        return section

    def walk(self) -> Iterator["Section"]:
        """This section and all inside it, in the order of the file."""
        pending = [self]
        while pending:
            yield (section := pending.pop())
            pending += section.children[::-1]

    def is_for_later(self, lexicon: Lexicon) -> bool:
        """Whether it stands under a heading such as "Future work"."""
        return any(above.role != "title" and lexicon.has_term(above.text, "later") for above in self.lineage())

    def is_closed(self, lexicon: Lexicon) -> bool:
        """Whether it stands under a heading such as "Archive", "Completed in May" or "Sprint 1 (done)"."""
        return any(above.role != "title" and above._says_closed(lexicon) for above in self.lineage())

    def _says_closed(self, lexicon: Lexicon) -> bool:
        tag = self.headline.slots.get("status")
        said = self.status or (lexicon.status(tag.text) if tag else None)
        return said is Status.DONE or said in SET_ASIDE or names_finished_work(self.headline.title, lexicon)

    def status_for(self, own: Status | None, lexicon: Lexicon) -> Status | None:
        """The status of a story that says `own` and stands in this section."""
        if own not in (None, Status.TODO):
            return own
        for above in self.lineage():
            if above.status in SET_ASIDE:
                is_weak = own and lexicon.opens_with(above.headline.title, "later") and above.role != "status"
                return own if is_weak else above.status
            if above.status:
                # An empty box under "Done" is not done, unless that is a lane.
                return own if own and above.status is Status.DONE and not above.is_lane else above.status
        return Status.PARKED if own is None and self.is_for_later(lexicon) else own


@dataclass(slots=True)
class _Node:
    """A section whose blocks are still being gathered."""

    opener: Block | None
    headline: Headline
    meaning: Meaning
    level: int
    end: int
    blocks: list[Block]
    children: "list[_Node]"

    @classmethod
    def at(cls, opener: Block, lexicon: Lexicon, level: int = 0, end: int = 0) -> "_Node":
        headline = read_headline(opener.text, opener.span, lexicon)
        return cls(opener, headline, meaning_of(opener.text, headline, lexicon), level, end or opener.end, [], [])

    @property
    def names_a_story(self) -> bool:
        return self.headline.word == "story" or (self.headline.is_prefixed and self.meaning.role == "plain")

    def frozen(self, source: Source, parent: Section | None) -> Section:
        children: list[Section] = []
        section = Section(source, self.opener, self.headline, parent, self.end, self.blocks, children, *self.meaning)
        children += [child.frozen(source, section) for child in self.children]
        return section


def read_outline(
    source: Source, blocks: Sequence[Block], columns: Mapping[Table, Columns], lexicon: Lexicon
) -> Section:
    nodes = _nested(blocks, lexicon)
    for node in nodes[1:] if source.readable is not source.spaced else ():
        if node.opener and STORY_MARK in source.spaced[node.opener.line - 1]:
            node.meaning = Meaning(override="story")
    for node in nodes[1:] if lexicon.tool.has_lanes else ():
        if node.blocks and node.blocks[0].text == _COMPLETES_ITS_CARDS and node.meaning.status is None:
            node.meaning = Meaning("status", Status.DONE)
    _mark_title(nodes[0])
    for node in reversed(nodes):
        if node.children:
            node.end = max(node.end, *(child.end for child in node.children))
            meanings = beside_each_other([(child.headline, child.meaning) for child in node.children], lexicon)
            for child, meaning in zip(node.children, meanings, strict=True):
                child.meaning = meaning._replace(is_lane=_is_lane(child, meaning, meanings, lexicon))
        node.children += _item_groups(node.blocks, 1, lexicon)
        node.children += [group for b in node.blocks if b.table for group in _row_groups(columns[b.table], lexicon)]
    return nodes[0].frozen(source, None)


def _nested(blocks: Sequence[Block], lexicon: Lexicon) -> list[_Node]:
    """The root, then a node for each heading."""
    heading = _Node(None, Headline(), Meaning("title"), 0, 0, [], [])
    nodes, path = [heading], [heading]
    for block in blocks:
        is_heading = block.kind == "heading"
        if level := block.level if is_heading else 0 if heading.names_a_story else bold_line_level(block, lexicon):
            while path[-1].level >= level:
                path.pop()
            nodes.append(node := _Node.at(block, lexicon, level))
            path[-1].children.append(node)
            path.append(node)
            heading = node if is_heading else heading
        else:
            path[-1].blocks.append(block)
            if block.kind != "rule" and block.end > path[-1].end:
                path[-1].end = block.end
    return nodes


def _is_lane(node: _Node, own: Meaning, siblings: list[Meaning], lexicon: Lexicon) -> bool:
    """Whether cards are moved under this "Done" and never ticked."""
    if (own.role, own.status) != ("status", Status.DONE) or lexicon.tool.has_plain_boxes:
        return False
    boxes = {block.text[:3] for block in node.blocks if block.kind == "item" and block.level == 1}
    return lexicon.tool.has_lanes or (boxes == {"[ ]"} and any(each.status is Status.TODO for each in siblings))


def _mark_title(root: _Node) -> None:
    """A top heading that is alone, or that says "backlog", names the file and groups nothing."""
    tops = [node for node in root.children if node.level == 1]
    if not tops or (role := tops[0].meaning.role) == "epic" or tops[0].meaning.override:
        return
    groups_nothing = role in ("aside", "requirements", "generic") or not tops[0].children
    if len(tops) == 1 or (groups_nothing and role != "status"):
        tops[0].meaning = Meaning("title")


def _item_groups(blocks: list[Block], level: int, lexicon: Lexicon) -> Iterator[_Node]:
    for _, items in lists_in(blocks, level):
        for item, inside in items:
            if inside and item_opens_group(item, inside, lexicon):
                group = _Node.at(item, lexicon)
                group.children += _item_groups(inside, level + 1, lexicon)
                yield group


def _row_groups(columns: Columns, lexicon: Lexicon) -> Iterator[_Node]:
    """Each runs to the row above the next."""
    rows = columns.table.rows if columns.names_its_rows else []
    openers = {at: opener for at, row in enumerate(rows) if (opener := row_as_opener(columns, row, lexicon))}
    for at, following in pairwise([*openers, len(rows)]):
        yield _Node.at(openers[at], lexicon, end=rows[following - 1].line)

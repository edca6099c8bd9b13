"""The merge itself. Like every write, it is checked by compiling its result."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from compiler.compilation import Compilation, compile_files
from compiler.markdown.source import Source
from compiler.resolve.resolved import ResolvedStory
from compiler.rules.conflict_marker import conflict_marker
from grammar.errors import RefusedError
from writer.compare.pieces import Piece, Text, pieces_of
from writer.merge.agree_ids import Versions, with_agreed_ids
from writer.merge.diff3 import pick
from writer.merge.expected_model import disagreement, is_as_expected
from writer.merge.order import Conflict, merge_layout
from writer.merge.story_text import merge_story
from writer.render.figures import put_figure, reading_to_follow
from writer.second_check import Side, strayed
from writer.text.edit_buffer import EditBuffer


@dataclass(frozen=True)
class Merged:
    """`notes` say what was renumbered; `conflicts` what is left between markers."""

    data: bytes
    notes: list[str]
    conflicts: list[str]


@dataclass
class _Chunk:
    """Lines of the result. If `theirs` is set, they are our side of a conflict."""

    lines: list[Text]
    theirs: list[Text] | None = None
    identity: Hashable = None


def merge(
    base: Compilation,
    ours: Compilation,
    theirs: Compilation,
    other_ids: Sequence[str] | None = None,
    marker_size: int = 7,
) -> Merged:
    """Merge three versions of one file. `other_ids` are those in the backlog's other files, if it has any.

    Refuses what it cannot read, which is then for a merge by lines.
    """
    for version in (base, ours, theirs):
        if not version.stories.all or any(conflict_marker.check(version)):
            raise RefusedError("a version of the file has no stories, or has conflict markers")
    versions, notes = with_agreed_ids(Versions(base, ours, theirs), other_ids or ())
    merger = _Merger(versions, is_whole=other_ids is None)
    return Merged(merger.merged(marker_size), notes, merger.conflicts)


class _Merger:
    def __init__(self, versions: Versions, is_whole: bool) -> None:
        self._versions, self._trios = versions, versions.trios()
        self._file = next(iter(versions.ours.documents))
        self._sources = [version.documents[self._file].source for version in versions]
        identities = {story: identity for identity, trio in self._trios.items() for story in trio if story}
        self._pieces = [pieces_of(version, self._file, identities, is_whole) for version in versions]
        self._texts = [{piece.key: piece.lines for piece in pieces if piece.story} for pieces in self._pieces]
        self._disputed: dict[Hashable, str] = {}
        self._merged: dict[Hashable, list[Text]] = {}
        self.conflicts: list[str] = []

    def merged(self, marker_size: int) -> bytes:
        for identity in self._trios:
            self._merge_story(identity)
        layout = list(merge_layout(*self._restored()))
        self._dispute_misplaced(layout)
        chunks, result = self._assembled(layout)
        if self._dispute_misread(chunks, result):
            chunks, result = self._assembled(layout)
        self.conflicts += ["both sides changed the same lines" for each in layout if isinstance(each, Conflict)]
        self.conflicts += [f"{self._any_version(identity).name}: {why}" for identity, why in self._disputed.items()]
        lines = iter(self._with_figures(chunks, result))
        return self._encoded([line for chunk in chunks for line in _marked(chunk, lines, marker_size)])

    def _any_version(self, identity: Hashable) -> ResolvedStory:
        return next(filter(None, self._trios[identity]))

    def _merge_story(self, identity: Hashable) -> None:
        base, ours, theirs = (texts.get(identity, []) for texts in self._texts)
        merged = merge_story(base, ours, theirs) if ours and theirs else ours or theirs
        edited = _words(ours) != _words(base), _words(theirs) != _words(base)
        if why := disagreement(self._trios[identity], edited):
            self._disputed[identity] = why
        elif merged is None:
            self._disputed[identity] = "both sides changed the same text"
        self._merged[identity] = merged or []

    def _restored(self) -> list[list[Piece]]:
        """A story that one side removed and the other changed is left out of the base, so that it keeps a place."""
        lost = {identity for identity in self._disputed if None in self._trios[identity][1:]}
        return [[piece for piece in self._pieces[0] if piece.key not in lost], *self._pieces[1:]]

    def _dispute_misplaced(self, layout: list[Piece | Conflict]) -> None:
        placed = Counter(piece.key for piece in layout if isinstance(piece, Piece) and piece.story)
        contested = {piece.key for each in layout if isinstance(each, Conflict) for piece in each.ours + each.theirs}
        for identity, (base, ours, theirs) in self._trios.items():
            is_removed = base and not (ours and theirs)
            if (placed[identity] > 1 and base) or (placed[identity] and is_removed):
                self._disputed.setdefault(identity, "each side moved it to another place, or one removed it")
            elif not placed[identity] and not is_removed and identity not in contested:
                raise RefusedError(f"{self._any_version(identity).name} would be lost")

    def _assembled(self, layout: list[Piece | Conflict]) -> tuple[list[_Chunk], Compilation]:
        """The chunks, and the backlog that they make if each conflict goes our way."""
        chunks, seen = [], set()
        for each in layout:
            if isinstance(each, Conflict):
                sides = [
                    [line for piece in side for line in piece.blanks_before + self._lines(piece)]
                    for side in (each.ours, each.theirs)
                ]
                chunks.append(_Chunk(sides[0], sides[1]))
            elif not each.story:
                chunks.append(_Chunk(each.blanks_before + each.lines))
            elif each.key not in seen:
                seen.add(each.key)
                ours, theirs = (texts.get(each.key, []) for texts in self._texts[1:])
                is_disputed = each.key in self._disputed
                story = _Chunk(ours, theirs) if is_disputed else _Chunk(self._merged[each.key], identity=each.key)
                chunks += [_Chunk(each.blanks_before), story]
        data = self._encoded([line for chunk in chunks for line in chunk.lines])
        return chunks, compile_files({self._file: data}, self._versions.ours.settings)

    def _lines(self, piece: Piece) -> list[Text]:
        return piece.lines if not piece.story or piece.key in self._disputed else self._merged[piece.key]

    def _dispute_misread(self, chunks: list[_Chunk], result: Compilation) -> bool:
        """Text can merge well and mean something else, as when a new story lands under another epic."""
        at, line, before = {story.span.line: story for story in result.stories.all}, 1, len(self._disputed)
        gone = {
            trio[0].name
            for identity, trio in self._trios.items()
            if trio[0] and None in trio and identity not in self._disputed
        }
        gone = {name for name in gone if not result.stories.named(name)}
        for chunk in chunks:
            if chunk.identity is not None:
                story, trio = at.get(line), self._trios[chunk.identity]
                is_newly_broken = _is_broken(story) and not any(map(_is_broken, trio))
                if not story or not is_as_expected(trio, story) or is_newly_broken:
                    self._disputed[chunk.identity] = "the two sides' changes do not fit together"
                elif gone.intersection(story.depends_on):
                    self._disputed[chunk.identity] = "it waits for a story that the other side removed"
            line += len(chunk.lines)
        return len(self._disputed) > before

    def _with_figures(self, chunks: list[_Chunk], result: Compilation) -> list[Text]:
        """Each figure takes the value that it now has under the reading that made it right."""
        lines = [line for chunk in chunks for line in chunk.lines]
        buffer = EditBuffer(result)
        for (_, number), figures in result.figures_by_line.items():
            held = dict(lines[number - 1].figures)
            for figure in figures:
                if figure.ordinal in held and (reading := reading_to_follow(figure, held[figure.ordinal])):
                    put_figure(figure, reading, buffer)
        old = result.documents[self._file].source
        texts = Source(self._file, buffer.render()[0][self._file], old.encoding.codec).lines
        if line := strayed(Side(old.lines), Side(texts)):
            raise RefusedError(f'working out the figures would also touch "{line}"')
        return [replace(line, text=text) for line, text in zip(lines, [*texts, ""], strict=False)]

    def _encoded(self, lines: list[Text]) -> bytes:
        """Line ends, the last newline and the encoding are merged as values are."""
        ends = [source.usual_end for source in self._sources]
        end = pick(*ends)
        text = [each for line in lines for each in (line.text, line.end if line.end and len(set(ends)) == 1 else end)]
        closes = pick(*(bool(source.ends[-1]) for source in self._sources))
        encoding = pick(*(source.encoding for source in self._sources))
        model = next(source for source in reversed(self._sources) if source.encoding == encoding)
        return model.encode("".join(text if closes else text[:-1]))


def _words(lines: list[Text]) -> list[list[str]]:
    return [line.text.split() for line in lines]


def _is_broken(story: ResolvedStory | None) -> bool:
    return bool(story and story.is_broken)


def _marked(chunk: _Chunk, lines: Iterator[Text], size: int) -> list[Text]:
    ours = [next(lines) for _ in chunk.lines]
    if chunk.theirs is None:
        return ours
    return [Text("<" * size + " ours"), *ours, Text("=" * size), *chunk.theirs, Text(">" * size + " theirs")]

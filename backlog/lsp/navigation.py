"""Hover, definition, references and the outline."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lsprotocol import types

from backlog.lsp.view import View, touches
from compiler.cross_references import definition_of
from compiler.figures.checked_figure import CheckedFigure
from compiler.markdown.inline import PUNCTUATION, plain
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory, Work
from grammar.model import Span, Status
from grammar.text.wording import count, shorten

_MOST_LISTED = 20
_LONGEST_TITLE = 100


def hover(view: View, point: Span) -> types.Hover | None:
    figures = [each for each in view.backlog.figures_on(point) if touches(each.span, point) and each.trust]
    if figures:
        span, lines = figures[0].span, _about_figure(figures[0])
    elif found := view.name_at(point):
        span, lines = found[0], _about(found[1])
    else:
        return None
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, "\n".join(lines)), view.range_of(span))


def definition(view: View, point: Span) -> types.Location | None:
    found = view.name_at(point)
    return view.location_of(definition_of(found[1])) if found else None


def references(view: View, point: Span, with_definition: bool) -> list[types.Location]:
    if not (found := view.name_at(point)):
        return []
    spans = sorted(span for span, named in view.references.items() if named is found[1])
    return [view.location_of(span) for span in spans if with_definition or span != definition_of(found[1])]


def outline(view: View, file: str) -> list[types.DocumentSymbol]:
    symbols: list[types.DocumentSymbol] = []
    by_epic: dict[ResolvedEpic, list[types.DocumentSymbol]] = defaultdict(list)
    for story in (story for story in view.backlog.stories.of_file.get(file, ()) if not story.is_nested):
        (by_epic[story.epic] if story.epic else symbols).append(_symbol(view, story))
    for epic, stories in by_epic.items():
        head = view.range_of(epic.span) if epic.span.file == file else stories[0].selection_range
        whole = types.Range(min(head.start, stories[0].range.start), max(head.end, stories[-1].range.end))
        symbols.append(types.DocumentSymbol(_label(epic), types.SymbolKind.Namespace, whole, head, children=stories))
    return sorted(symbols, key=lambda symbol: symbol.range.start)


def _symbol(view: View, story: ResolvedStory) -> types.DocumentSymbol:
    head, file = view.range_of(definition_of(story)), story.span.file
    last = view.range_of(Span(file, story.end, 0, len(view.line(file, story.end))))
    whole = types.Range(min(types.Position(story.span.line - 1, 0), head.start), max(last.end, head.end))
    parts = [_symbol(view, child) for child in story.children if child.is_nested]
    return types.DocumentSymbol(_label(story), types.SymbolKind.Event, whole, head, _standing(story), children=parts)


def _about(named: Work) -> list[str]:
    if isinstance(named, ResolvedEpic):
        return [f"**{_as_text(_label(named))}**", "", *_listed(named.stories)]
    facts = [_standing(named), *(f"@{owner}" for owner in named.team.owners)]
    facts += [f"waits for {', '.join(named.depends_on)}"] * bool(named.depends_on)
    return [f"**{_as_text(_label(named))}**", "", _as_text(", ".join(facts))]


def _about_figure(figure: CheckedFigure) -> list[str]:
    reading = figure.reading
    head = _as_text(f"{figure.actual} {reading.measure}: {reading}")
    stories = count(len(figure.stories), "story", "stories")
    return [f"**{head}**", "", f"Worked out from {stories}:", *_listed(figure.stories)]


def _listed(stories: Sequence[ResolvedStory]) -> list[str]:
    lines = [f"- {_as_text(_label(story))} ({_standing(story)})" for story in stories[:_MOST_LISTED]]
    return lines + [f"- and {len(stories) - _MOST_LISTED} more"] * (len(stories) > _MOST_LISTED)


def _label(named: Work) -> str:
    title = shorten(plain(named.title), _LONGEST_TITLE)
    return " ".join(dict.fromkeys(filter(None, (named.id, title)))) or "(no title)"


def _standing(story: ResolvedStory) -> str:
    status = story.status or Status.TODO
    return str(status) if story.points is None else f"{status}, {story.points} pts"


def _as_text(text: str) -> str:
    return re.sub(rf"(?![-.,:]){PUNCTUATION}", r"\\\g<0>", text)

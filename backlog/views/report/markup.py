"""A story's Markdown as HTML. Links, images and tags are shown as written, so no text can load or run anything."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable(["link", "image", "autolink", "reference"])
_INLINE_MARK = re.compile(r"[*_`~\\&<>\"\n]")
_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---$", re.DOTALL | re.MULTILINE)
_TOOL_MARK = re.compile(r"^<!-- [A-Z_:]+:(BEGIN|END) -->$", re.MULTILINE)
_PIPE, _OUTER_PIPES = re.compile(r"(?<!\\)\|"), re.compile(r"^\||(?<!\\)\|$")
_BREAK = re.compile(r"(`[^`]*`)|<br ?/?>", re.IGNORECASE)
_TASK_BOX = re.compile(r"<li>(\n<p>)?\[([ xX])\] ")
# The page's policy allows no style attribute.
_ALIGNMENT = re.compile(r'<(t[dh]) style="text-align:(\w+)">')
# A live page draws all stories again for a change to one.
_REMEMBERED = 20_000


@lru_cache(_REMEMBERED)
def story_html(text: str, header: tuple[str, ...], *shown: str | None) -> str:
    """A row with a `header` is too wide for a card, so its cells go one below the other, but for those `shown`."""
    if not header:
        return _blocks_html(_FRONT_MATTER.sub("~~~~\n\\1\n~~~~\n", _TOOL_MARK.sub("", text)))
    _, _, row, *apart = text.split("\n")
    cells = _PIPE.split(_OUTER_PIPES.sub("", row.strip()))
    pairs = zip(header, cells, strict=True) if len(cells) == len(header) else [("", row)]
    filled = ((name, cell) for name, cell in pairs if cell.strip() not in ("", *shown))
    values = (f"<dt>{line_html(name)}</dt>\n<dd>{_cell_html(cell)}</dd>\n" for name, cell in filled)
    return f"<dl>{''.join(values)}</dl>" + (_blocks_html("\n".join(apart)) if apart else "")


def _cell_html(cell: str) -> str:
    return line_html(_BREAK.sub(lambda found: found[1] or "\n", cell.strip().replace("\\|", "|")))


def _blocks_html(text: str) -> str:
    html = _ALIGNMENT.sub(r'<\1 class="\2">', _MARKDOWN.render(text))
    return _TASK_BOX.sub(lambda box: f'<li class="task">{box[1] or ""}{"☐" if box[2] == " " else "☑"} ', html)


@lru_cache(_REMEMBERED)
def line_html(text: str) -> str:
    return str(_MARKDOWN.renderInline(text)) if _INLINE_MARK.search(text) else text

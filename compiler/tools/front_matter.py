"""No tool in particular: a folder with a file for each story, its status in front matter, and an index beside them."""

from compiler.tools.tool import INDEX, STORY_FILES, Files, Tool, register

_FOLDERS = "{backlog,stories,epics,tasks,todos,issues,tickets}"
_KEY = r"---[ \t]*\n(?:(?!---).*\n)*?"
_STORY_INSIDE = r"^(?:##+ |\| *|[-*] \[.\] )\W*(?:Story \d|(?!AC)[A-Z]{1,5}-?\d)"

register(
    Tool(
        "front matter",
        (
            Files(f"**/{_FOLDERS}/**/*.md", STORY_FILES, rf"\A{_KEY}status ?:"),
            Files(f"**/{_FOLDERS}/{{INDEX,index,README}}.md", INDEX, is_telling=False),
        ),
        telltale=rf"\A(?={_KEY}id ?:.*\d)(?={_KEY}status ?:)(?!(?s:.*){_STORY_INSIDE})",
        archive="archive/",
        is_last_resort=True,
    )
)

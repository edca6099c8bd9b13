"""GSD: phases, whose plans are the stories. The overview and the table of progress restate each phase."""

from compiler.tools.tool import BOX, Files, Tool, register

_PLAN = BOX + r"[*`\[]*(\d{1,3}[a-zA-Z]?(?:\.\d+)?-\d\d[a-z]?)(?:-PLAN(?:\.md)?)?(?![\w-]|\.\w)"
_PHASE = r"(?P<epic>\d+(?:\.\d+)?[a-z]?)"
_SHARE = r"(?P<done>\d+)/(?P<total>\d+)"

register(
    Tool(
        "GSD",
        (Files(".planning/ROADMAP.md", "items", rf"^\s*- {_PLAN}"),),
        telltale=r"^- \[.\] \d\d-\d\d-PLAN\.md",
        task=_PLAN,
        echoes=(
            rf"\s*- (?P<box>\[.\]) \**Phase {_PHASE}\b(?:.*\({_SHARE} plans?\))?",
            rf"\| *\**(?:Phase )?{_PHASE}\b[^|]*\|(?:[^|]*\|)?? *{_SHARE} *\| *(?P<status>[^|]*?) *\|",
            r"\**Plans\W+(?:(?P<done>\d+)/)?(?P<total>\d+) plans?\b",
        ),
        guides=("PROJECT.md", "REQUIREMENTS.md", "phases/*/<id>-PLAN.md"),
    )
)

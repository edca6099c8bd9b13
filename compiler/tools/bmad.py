"""BMAD: stories are headings in the files of the epics. Their status is in a YAML file, and in their own files."""

from compiler.tools.tool import KEYS, STORY_FILES, Files, Tool, register
from grammar.model import Status

_STORIES = r"\A(?!\s*# .*(?i:retro|review|report))(?s:.*?)^#{2,4} \W*Story \d+[a-z]?\.\d+"
_OWN_FILE = r"^# Story \d+[a-z]?[.-]\d[\w.]*(?:[:：]| [-–—] )(?!.*(?i:report|checklist)$)"

register(
    Tool(
        "BMAD",
        (
            Files("_bmad-output/**/*epic*.md", "headings", _STORIES),
            Files("_bmad-output/**/epics/*.md", "headings", _STORIES),
            Files("docs/**/epic*.md", "headings", _STORIES, is_telling=False),
            Files("docs/**/epics/*.md", "headings", _STORIES, is_telling=False),
            Files("{_bmad-output,docs}/**/sprint-status.yaml", KEYS),
            Files("_bmad-output/**/{story-,}[0-9]*-[0-9]*.md", STORY_FILES, _OWN_FILE),
            Files("docs/stories/[0-9]*.[0-9]*.md", STORY_FILES, _OWN_FILE),
            Files("docs/**/{story-,}[0-9]*[-.][0-9]*.md", STORY_FILES, _OWN_FILE, is_telling=False),
        ),
        task=r"\W*Story \d+[a-z]?\.\d+",
        statuses={
            **dict.fromkeys(("backlog", "ready-for-dev", "drafted", "contexted"), Status.TODO),
            **dict.fromkeys(("in-progress", "review", "ready-for-review"), Status.WIP),
            "done": Status.DONE,
        },
        has_one_series=True,
        guides=("{prd,PRD}.md", "architecture.md", "ux-design*.md", "../architecture.md"),
    )
)

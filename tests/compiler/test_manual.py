import re

from compiler.rules import RULES
from tests.compiler.samples import rules, stories
from tests.conftest import ROOT

RULES_INTRO = """# Lint rules

Each section is the docstring of a rule in `compiler/rules/`, which `backlogc rules NAME` prints too.
To change a rule's severity, write `rules: {wrong-total: off}` (or `warning`, `error`) in `backlogc.yaml`.
`<!-- backlogc: ignore wrong-total -->` switches it off for its own line or, standing alone, for the next;
`ignore-file` does so for the file.
"""


def test_the_page_of_rules_is_current():
    sections = [
        f"\n## {rule.name}\n\n{rule.severity.capitalize()}{', fixable' * rule.can_fix}. {rule.explanation}\n"
        for rule in RULES.values()
    ]
    assert (ROOT / "docs" / "rules.md").read_text(encoding="utf-8") == RULES_INTRO + "".join(sections)


def test_the_examples_of_forms_are_the_same_clean_backlog():
    examples = re.findall(r"```markdown\n(.*?)```", (ROOT / "docs" / "forms.md").read_text(encoding="utf-8"), re.DOTALL)
    assert len(examples) == 3
    for example in examples:
        assert stories(example, "id", "title", "epic", "points", "status", "depends_on") == [
            ("US-1", "Add to cart", "1", 3, "done", ()),
            ("US-2", "Check out", "1", 5, "todo", ("US-1",)),
        ]
        assert rules(example) == []

import subprocess
import sys

from compiler.lint import lint
from compiler.next_work import Schedule
from tests.compiler.samples import compiled, fixed, rules


def test_the_score_meets_its_targets(corpus):
    scorer = corpus.parent / "tools" / "score_corpus.py"
    done = subprocess.run([sys.executable, scorer, "-v"], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_real_backlog_that_drifted_is_repaired(corpus):
    text = (corpus / "bessavagner--supskill.md").read_bytes()
    backlog = compiled(text)
    assert len(backlog.model.stories) == 57
    assert [(d.line, d.actual) for d in lint(backlog)] == [(69, 33), (73, 142), (139, 33), (180, None)]
    assert Schedule(backlog).next_work().epic == "E9"
    assert rules(fixed(text)) == []

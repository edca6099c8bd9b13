"""Running the `check` that a reviewer gives with a finding."""

import re

from grammar.execution.reports import ReviewReport
from runner.evidence.receipts import Run
from runner.sprint.session.sprint import Sprint

# A check that could not start has not shown the fault.
_NEVER_STARTED = re.compile(
    r"file or directory not found|can't open file|No rule to make target|Missing script"
    r'|sh: .*[Ss]yntax error|File "<string>".*\n.*\n.*\nSyntaxError'
)


def reproduce(sprint: Sprint, review: ReviewReport) -> dict[str, bool]:
    """Whether each finding's `check` fails on the seal, as its reviewer says."""
    if not (commands := dict.fromkeys(each.check for each in review.findings if each.check)):
        return {}
    head, reproduced = sprint.state.head, {}
    with sprint.checkouts.of(head, sprint.git.tree_of(head)) as (checkout, setup):
        if setup and setup.verdict == "fail":
            return {}
        for command in commands:
            reproduced[command] = _shows_a_fault(checkout.run(command))
            checkout.restore()
            checkout.sweep()
    return reproduced


def _shows_a_fault(run: Run) -> bool:
    could_start = run.exit_status not in (126, 127) and not run.ran_no_test and not _NEVER_STARTED.search(run.output)
    return bool(run.problem and could_start)

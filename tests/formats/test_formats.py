"""What users stored with a release opens in every later one. The samples are never edited, only added to."""

import json
import shutil
from pathlib import Path

import pytest

from compiler.compilation import compile_files
from grammar.execution.contract import Contract
from grammar.execution.probes import Probe
from grammar.execution.reports import TaskPlan
from grammar.execution.traces import Trace
from grammar.model import Backlog
from grammar.patch import OPERATIONS, Patch, Policy
from grammar.settings import Settings
from grammar.yaml import loading
from runner.agents.procedures import breaches
from runner.evidence.receipts import Acceptance, ContractReceipt, ReleaseReceipt, TreeReceipt
from runner.sprint.session.journal import Journal
from tests.conftest import ROOT
from writer.write import write

FIRST = Path(__file__).parent / "1"


def loaded(model, name):
    return loading.load(model, (FIRST / name).read_bytes(), name).value


@pytest.fixture
def stored():
    """The backlog that the baseline, the pinned patch, the model and the exports were made from."""
    return Path(shutil.copy(FIRST / "backlog.md", "."))


def test_the_journal():
    state = Journal(FIRST).state
    assert (state.stage, state.built.ticked) == ("MERGED", ("SL-001", "SL-002"))
    assert [decision.response for decision in state.decisions] == ["Keep digits.", "", "Schedule it."]
    assert [blocker.answer for blocker in state.blockers.values()] == ["SQLite"]
    assert [dispatch.verdict for dispatch in state.dispatches].count("rejected") == 1
    assert [finding.confidence for finding in state.findings] == ["high"]


def test_the_patch():
    patch = loaded(Patch, "patch.yaml")
    before = compile_files({"b.md": (ROOT / "examples/writeback/before.md").read_bytes()})
    after = write(before, patch, Policy.OPERATOR).after.model
    assert {op.op for op in patch.ops} <= OPERATIONS.keys()
    assert (after.build_order[:2], after.retired) == (("E2", "E1"), ("TD-022", "TD-041", "TD-042"))


def test_the_contract_the_plan_and_the_settings():
    assert [each.property for each in loaded(Contract, "contract.yaml").criteria] == [False, True, False]
    assert [task.id for task in loaded(TaskPlan, "plan.yaml").tasks] == ["T1", "T2"]
    settings = loaded(Settings, "settings.yaml")
    assert (settings.deadline, settings.budget.usd, settings.agent_for("second_review").kind) == (900, 20, "codex")


def test_the_receipts():
    kinds = {"plan": ContractReceipt, "tree": TreeReceipt, "release": ReleaseReceipt}
    receipts = [kind.model_validate_json((FIRST / f"{name}.json").read_bytes()) for name, kind in kinds.items()]
    assert len({receipt.seal for receipt in receipts}) == 1
    assert receipts[2].results[-1].runs[0].exit_status == 0
    assert Acceptance.model_validate_json((FIRST / "acceptance.json").read_bytes()).by == "Tester"


def test_the_probe_and_its_trace():
    trace = Trace.model_validate_json((FIRST / "trace.json").read_bytes())
    assert list(breaches(loaded(Probe, "probe.yaml").procedure, trace, [])) == ["it also attempted Write fix.txt"]


def test_the_model():
    model = Backlog.model_validate_json((FIRST / "model.json").read_bytes())
    assert [(story.id, story.status, story.points) for story in model.stories[:2]] == [
        ("S-1", "done", 3),
        ("S-2", "wip", 2),
    ]
    assert model.build_order == ("E1", "E2")


def test_the_baseline_still_hides_its_faults(stored, backlogc):
    backlogc("lint", status=1)
    shutil.copy(FIRST / "backlogc-baseline.json", ".")
    backlogc("lint", status=0)


def test_the_pinned_patch_still_writes_what_it_showed(stored, backlogc):
    backlogc("patch", FIRST / "pinned.yaml", "--write", status=0)
    assert stored.read_text() == (FIRST / "backlog.md").read_text().replace("In progress", "Done")


@pytest.mark.parametrize("export", ["export.json", "export.csv"])
def test_an_export(stored, backlogc, export):
    stored.write_text(
        stored.read_text().replace("| S-3 | Redirect an old slug | 1 | Should | S-2 | Someday soonish |\n", "")
    )
    backlogc("import", FIRST / export, "--write", status=0)
    stories = json.loads(backlogc("compile", "--json").stdout)["stories"]
    assert [(story["title"], story["points"], story["epic"]) for story in stories][2] == (
        "Redirect an old slug",
        1,
        "E1",
    )

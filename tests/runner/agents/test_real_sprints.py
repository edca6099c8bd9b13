import json
from pathlib import Path

import pytest

from tests.runner.agents.programs import ACP_KINDS, KINDS, MODELS, PRICES, ExampleSprint

pytestmark = pytest.mark.agents


@pytest.mark.parametrize("kind", [*KINDS, *ACP_KINDS])
def test_a_sprint_reaches_the_merge_and_the_ledger_equals_the_bill(kind, model, example, git, tmp_path_factory):
    model.next_step = ExampleSprint(tmp_path_factory.mktemp("script"))
    example.configure(agent={"kind": kind, "command": [], "model": MODELS[kind], "prices": PRICES}, attempts=1)
    example.to("G3")
    example.finish()

    assert example.statuses() == {"SL-001": "done", "SL-002": "done", "SL-003": "todo"}
    assert "def slugify" in git("show", "main:slugs.py")
    assert {each["verdict"] for each in example.facts()["dispatches"]} == {"accepted"}

    dispatches = Path(".backlogc/sprints/s1/dispatches")
    steps = json.loads((dispatches / "d4/trace.json").read_text())["steps"]
    assert [(step["kind"], step["outcome"]) for step in steps] == [("edit", "ran"), ("edit", "ran"), ("command", "ran")]
    assert steps[0]["subject"].endswith("slugs.py")
    assert "Ran 1 test" in json.dumps(model.requests)

    total = json.loads(example("sprint", "cost", "--json"))["total"]
    assert {name: total[name] for name in model.bill} == model.bill
    if kind == "claude":
        results = [json.loads(path.read_text().splitlines()[-1]) for path in dispatches.glob("*/stdout")]
        basis, usd = "measured", sum(result["total_cost_usd"] for result in results)
    else:
        basis = "measured" if kind == "opencode" else "estimated"
        usd = sum(model.bill[f"{name}_tokens"] * price for name, price in PRICES.items()) / 1e6
    assert (total["basis"], total["usd"]) == (basis, pytest.approx(usd, abs=1e-6))

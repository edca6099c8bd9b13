import os
import time
from datetime import datetime

import pytest

from runner.agents import agent_of
from runner.agents.calling import collect, launch
from tests.runner.agents.programs import KINDS
from tests.runner.agents.recording import recorded
from tests.runner.agents.replaying import recording_of, replaying
from tests.runner.agents.scenes import EVERY_SCENE, call_for, check


@pytest.fixture
def played(tmp_path, monkeypatch):
    def play(kind, scene, **settings):
        call = call_for(kind, tmp_path / "dispatch", tmp_path, command=replaying(kind, scene)["command"], **settings)
        launch(call, "test")
        return call

    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")  # As when the streams were recorded.
        time.tzset()
        yield play
    time.tzset()


@pytest.mark.parametrize(("kind", "name"), EVERY_SCENE)
def test_scene(kind, name, played):
    check(kind, name, collect(played(kind, name)), *recorded(recording_of(kind, name), "bill"))


@pytest.mark.parametrize("kind", KINDS)
def test_a_stream_that_stops_short_of_its_end_has_no_report(kind, played):
    call = played(kind, "followed")
    stream = call.output.read_bytes().rstrip()
    for length in [*range(0, len(stream), 97), len(stream) - 1]:
        call.output.write_bytes(stream[:length])
        assert agent_of(call.settings).answer(call).report is None


@pytest.mark.parametrize("kind", KINDS)
def test_lines_that_are_not_understood_change_nothing(kind, played):
    call = played(kind, "repaired")
    answer = collect(call)
    noise = b'Warning \xff\n[1]\n{"type": "new", "message": 3}\n{"type": "user", "message": {"content": "Hi"}}\n'
    call.output.write_bytes(noise + call.output.read_bytes() + noise)
    assert collect(call) == answer


def test_claude_killed_before_its_result_has_known_input_and_unknown_output(played):
    call = played("claude", "followed")
    whole = collect(call).usage
    call.output.write_text("\n".join(call.output.read_text().splitlines()[:-1]))
    assert collect(call).usage == whole.model_copy(update={"output_tokens": None, "usd": None})


def test_a_codex_quota_without_a_date_is_renewed_on_the_day_of_the_refusal(played):
    call = played("codex", "quota")
    call.output.write_text(call.output.read_text().replace("Jan 1st, 2031 9:00 AM", "3:45 PM"))
    os.utime(call.output, (datetime(2030, 5, 6, 12).timestamp(),) * 2)
    assert collect(call).failure.until == "2030-05-06T15:46:00Z"


@pytest.mark.parametrize("kind", ["codex", "gptme"])
def test_money_is_unknown_without_prices_and_estimated_with_them(kind, played):
    assert collect(played(kind, "printed")).usage.usd is None
    usage = collect(played(kind, "printed", prices={"input": 2, "output": 10})).usage
    assert (usage.usd, usage.estimated) == (pytest.approx(((1001 + 301) * 2 + 51 * 10) / 1e6), True)


def test_prices_never_replace_what_the_program_reported(played):
    usage = collect(played("claude", "printed", prices={"input": 900, "output": 900})).usage
    result = recorded(recording_of("claude", "printed"), "stream")[-1]
    assert (usage.usd, usage.estimated) == (result["total_cost_usd"], False)

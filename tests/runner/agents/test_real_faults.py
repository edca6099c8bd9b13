"""The provider's errors, as each real program passes them on."""

import pytest

from runner.agents.calling import collect, launch
from tests.runner.agents.mock_model import Refuse
from tests.runner.agents.programs import playing
from tests.runner.agents.scenes import call_for

pytestmark = pytest.mark.agents
OVERLOADED = Refuse(529, {"type": "overloaded_error", "message": "Overloaded"})
OWN_LIMIT = "You have reached your specified API usage limits. You will regain access on 2031-01-01 at 00:00 UTC."
NO_OAUTH = "OAuth authentication is currently not allowed for this organization."
SPEND_CAP = {"x-codex-rate-limit-reached-type": "workspace_owner_usage_limit_reached"}
DAILY_QUOTA = {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": "RequestsPerDay"}]}
FAULTS = [
    ("claude", OVERLOADED, "outage", "529"),
    ("claude", Refuse(403, {"type": "permission_error", "message": NO_OAUTH}), "billing", "subscription"),
    ("claude", Refuse(404, {"type": "not_found_error", "message": "model: sonnet"}), "model", "model"),
    ("claude", Refuse(400, {"type": "invalid_request_error", "message": OWN_LIMIT}), "quota", "2031-01-01T00:00:00Z"),
    ("codex", Refuse(503, {"code": "server_is_overloaded", "message": "Busy"}), "outage", "is at capacity"),
    ("codex", Refuse(429, {"type": "usage_limit_reached"}, SPEND_CAP), "billing", "spend cap"),
    ("codex", Refuse(429, {"type": "usage_not_included"}), "billing", "upgrade to Plus"),
    ("gemini", OVERLOADED, "outage", "Overloaded"),
    ("gemini", Refuse(400, {"message": "API key not valid. Please pass a valid API key."}), "login", "API key"),
    ("gemini", Refuse(404, {"message": "models/mock is not found"}), "model", "models/mock"),
    ("gemini", Refuse(429, {"code": 429, "message": "Over", "details": [DAILY_QUOTA]}), "quota", "used up"),
    ("opencode", Refuse(503, {"message": "Busy"}, {"retry-after-ms": 1}), "outage", "Busy"),
    ("opencode", Refuse(401, {"message": "Expired"}), "login", "Expired"),
    ("opencode", Refuse(402, {"message": "Pay first"}), "billing", "Pay first"),
    ("gptme", OVERLOADED, "outage", "529"),
    ("gptme", Refuse(402, {"message": "Insufficient credits"}), "billing", "Insufficient credits"),
]


@pytest.fixture
def excuse(tmp_path, tmp_path_factory):
    def of(kind, **settings):
        call = call_for(kind, tmp_path_factory.mktemp("dispatch"), tmp_path, **settings)
        launch(call, "test")
        answer = collect(call)
        assert answer.excuse, answer
        return answer.excuse

    return of


@pytest.mark.parametrize(("kind", "refusal", "fault", "words"), FAULTS)
def test_a_fault_of_the_provider_is_not_the_agents(kind, refusal, fault, words, model, excuse):
    model.next_step = playing(refusal)
    found = excuse(kind)
    assert (found.kind, found.is_passing) == (fault, fault == "outage")
    assert words in str(found)


@pytest.mark.parametrize("kind", ["claude", "codex", "gptme", "gemini"])
def test_a_refused_connection_is_a_passing_fault(kind, model, excuse):
    model.shutdown()
    model.server_close()
    assert excuse(kind).is_passing

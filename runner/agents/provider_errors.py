"""Telling apart the errors that a program passes on from its model's provider."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from runner.agents import failures
from runner.agents.protocol import Failure

# The codes and wordings of the programs, and of the providers behind them.
_BILLING = re.compile(
    r"billing_error|insufficient_quota|usage_not_included|oauth_org_not_allowed|account_on_hold|spend_limit_exceeded"
    r"|credit balance is too low|out of credits|spend cap|upgrade to Plus|^Quota exceeded\. Check"
)
_QUOTA = re.compile(r"usage[ _]?limit|exhausted your (?:daily quota|capacity)", re.IGNORECASE)
_LOGIN = re.compile(
    r"authentication_failed|cloud_credential_error|auth_error|unauthorized|access token could not be refreshed"
    r"|^Missing environment variable|Environment variable \w+ not set|No API key|API key not valid"
)
_MODEL = re.compile(r"model_not_found|models/\S+ is not found|Requested entity was not found")
_OUTAGE = re.compile(
    r"overloaded|server_error|rate_limit|capacity_unavailable|is at capacity|experiencing high demand"
    r"|stream.disconnected|connection.(?:failed|error)|request timed out",
    re.IGNORECASE,
)
_REGAINED = re.compile(r"regain access on ([\d-]+) at ([\d:]+) UTC")


@dataclass(frozen=True)
class ProviderError:
    """`code` is the program's own name for the error, `status` is HTTP's, and `renewal` is that of a used-up quota."""

    message: str
    code: str = ""
    status: int | None = None
    renewal: datetime | None = None

    def failure(self, program: str, login: str) -> Failure:
        """One status serves many causes, as 429 does a burst, a quota and an empty account. So words come first."""
        if self._says(_BILLING) or self.status == 402:
            return failures.unpaid(program, self.message)
        if self._says(_QUOTA) or self.renewal:
            return failures.out_of_quota(program, self.renewal or self._regained())
        if self._says(_MODEL) or self.status == 404:
            return failures.unknown_model(program, self.message)
        if self._is_passing():
            return failures.outage(program, self.message)
        if self._says(_LOGIN) or self.status in (401, 403):
            return failures.logged_out(program, login, self.message)
        return failures.stopped(program, self.message)

    def _is_passing(self) -> bool:
        return self.status in (408, 429) or self.status >= 500 if self.status else self._says(_OUTAGE)

    def _says(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.message) or pattern.search(self.code))

    def _regained(self) -> datetime | None:
        if found := _REGAINED.search(self.message):
            with suppress(ValueError):
                return datetime.fromisoformat(f"{found[1]}T{found[2]}Z")
        return None

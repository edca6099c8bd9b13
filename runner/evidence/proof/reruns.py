"""Running a check that passed again, on other files."""

from dataclasses import dataclass

from runner.evidence.checkout import Checkout
from runner.evidence.receipts import Run


@dataclass(frozen=True)
class PassedCheck:
    """`run` is how it went on the candidate."""

    run: Run
    junit: str | None = None

    def again(self, checkout: Checkout, patience: float = 60) -> Run:
        """Other code may loop for ever, so it gets a few times as long as the candidate took, and `patience`."""
        run = checkout.run(self.run.command, round(patience + 5 * self.run.seconds), self.junit)
        checkout.restore()
        return run

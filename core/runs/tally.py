"""The result of a play, summed up from its moments."""

from dataclasses import dataclass

from core.contracts.game import RUNNING, WON
from core.runs.records import Moment


@dataclass
class Tally:
    """`outcome` and `score` are the latest episode's; the rest are sums over the run."""

    outcome: int = RUNNING
    score: float = 0.0
    ticks: int = 0
    model_calls: int = 0
    decision_seconds: float = 0.0

    def add(self, moment: Moment) -> None:
        if moment.scene is not None:
            self.outcome, self.score = moment.scene.outcome, moment.scene.score
        if moment.decision is not None:
            self.ticks += 1
            self.model_calls += moment.decision.model_calls
            self.decision_seconds += moment.decision.seconds

    @property
    def win(self) -> bool:
        return self.outcome == WON

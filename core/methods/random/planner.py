"""The floor for every result: any action, each as likely."""

from core.contracts.planner import Planner
from core.contracts.records import Decision
from core.streams import below


class RandomPlay(Planner):
    def begin(self, generation: int) -> None:
        self._action = below(self.stream, self.model.action_count)

    def think(self, generation: int) -> None:
        return None

    def decide(self) -> Decision:
        return Decision(self._action)

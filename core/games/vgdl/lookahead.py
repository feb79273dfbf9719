"""What serves every planner before it thinks: a search across ticks, and each action's risk."""

from typing import Any

import numpy as np

from core import stored
from core.contracts.game import LOST
from core.contracts.records import WIN_VALUE, Decision
from core.games.vgdl.game import GridGame
from core.games.vgdl.model import advance, copy_state, outcome_of, reseed, was_chance
from core.games.vgdl.search import Search, load_kernels
from core.kernels import kernel
from core.streams import bits

_MOST_CALLS = 1_000_000  # in a tick


class Lookahead:
    """An episode's searches. A snapshot holds only each tick's calls, and searches again."""

    def __init__(self, game: GridGame) -> None:
        self._game = game
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._seed, self._played = seed, bytearray()
        self._search: Search | None = None
        self._calls: dict[int, int] = {}  # by tick, those that the latest search was given
        self._is_over = False

    def note(self, action: int) -> None:
        """The real game has played this."""
        self._played.append(action)

    def search(self, calls: int) -> tuple[Decision | None, int, tuple[str, ...]]:
        """This tick's decision if the search has one, the calls left, and any notices."""
        if self._is_over:
            return None, calls, ()
        tick = len(self._played)
        if not (self._search and tick - 1 in self._calls and self._search.is_on_course):
            load_kernels(self._game)
            self._search, self._calls = Search(self._game), {}
        search, self._calls[tick] = self._search, calls
        search.calls_left, search.notice = calls, ""
        if (found := search.decide()) is None:
            self._search, self._calls, self._is_over = None, {}, True
        return found, search.calls_left, (search.notice,) * bool(search.notice)

    def state(self) -> dict[str, Any]:
        if not (self._is_over or self._calls):
            return {}
        return {"search": np.array(list(self._calls.items()), np.int64).ravel()}

    def restore(self, state: dict[str, Any]) -> None:
        """Once the episode's actions have been played again."""
        if "search" not in state:
            return
        given = stored.array(state["search"], "the search", np.int64, None).tolist()
        calls, played = dict(zip(given[::2], given[1::2], strict=True)), self._played
        self._game.reset(self._seed)
        self.reset(self._seed)
        for tick, action in enumerate(played):
            if tick in calls:
                self.search(stored.whole(calls[tick], "a search's calls", high=_MOST_CALLS))
            self._game.step(action)
            self.note(action)
        self._is_over = not calls


@kernel(_nrt=False)
def measure_risks(
    rules: np.ndarray,
    real: np.ndarray,
    state: np.ndarray,
    tries: int,
    risks: np.ndarray,
    stream: np.ndarray,
) -> int:
    """Give each action a loss's value, by the share of tries that it loses. Returns the calls."""
    calls = 0
    for action in range(len(risks)):
        losses = tried = 0
        while tried < tries and (tried == 0 or was_chance(state)):
            copy_state(real, state)
            reseed(state, bits(stream))
            advance(rules, state, action)
            losses, tried = losses + (outcome_of(state) == LOST), tried + 1
        risks[action], calls = WIN_VALUE * losses / tried, calls + tried
    return calls

"""In a game without chance, wait, search for a win across ticks, and then play it.

It first lets a copy idle to the game's end. That shows whether chance has a part, whether the world
stands still, and how long there is. A still world is searched as it stands, for most of that time.
One that moves is searched briefly, as it will be when the wait is over.
"""

from collections.abc import Generator
from typing import Any, cast

import numpy as np

from core.contracts.game import RUNNING, WON
from core.contracts.records import Decision
from core.games.vgdl.game import GridGame
from core.games.vgdl.language import LAST_TICK
from core.games.vgdl.model import advance, avatar_place, outcome_of, reseed, was_chance
from core.games.vgdl.search_tree import FOUND, GOING_ON, Tree, grow, new_tree, room_for_facts
from core.games.vgdl.state_hash import state_hash
from core.kernels import kernel

STILL_SHARE, MOVING_SHARE = 0.7, 0.04  # of the ticks left, for which the avatar may wait
_LONGEST_PATH = 200  # of those that are shown
Work = Generator[None, None, None]  # it pauses when a tick's calls are spent


class Search:
    """One attempt, from the game as it is now. Its course follows from each tick's calls alone."""

    def __init__(self, game: GridGame) -> None:
        self.calls_left = 0
        self.notice = ""  # for the user, whose run takes it away
        self.is_over = False  # it has found nothing, and the planner is to play
        self._game, self._start, self._wait = game, game.ticks, len(game.actions) - 1
        self._root, self._facts = game.state.copy(), room_for_facts(game.state)
        reseed(self._root, 0)  # the real stream must not be seen
        self._expected = [self._hash(game.state)]  # at each tick from its start, as far as known
        self._moves: dict[int, int] = {}  # by tick from its start
        self._path = np.array([avatar_place(game.state)], np.int16)
        self._work = self._search()

    @property
    def is_on_course(self) -> bool:
        """Not once a player has stepped in, or chance has had a part after all."""
        known = self._expected[self._tick : self._tick + 1]
        return known == [self._hash(self._game.state)] or not (known or self._moves)

    def decide(self) -> Decision | None:
        """Go on for `calls_left`. None once it is over."""
        next(self._work, None)
        if self.is_over:
            return None
        if (move := self._moves.get(self._tick)) is None:
            return Decision(self._wait, path=self._path[:_LONGEST_PATH])
        return Decision(move, path=self._path[self._tick - min(self._moves) :][:_LONGEST_PATH])

    @property
    def _tick(self) -> int:
        return self._game.ticks - self._start

    def _hash(self, state: np.ndarray) -> int:
        return state_hash(self._game.rules, state, self._facts)[0]

    def _search(self) -> Work:
        ahead, idle = self._root.copy(), self._expected
        while outcome_of(ahead) == RUNNING:
            hashes, is_certain = self._idle(ahead, self.calls_left)
            idle += hashes
            if not is_certain or outcome_of(ahead) == WON:
                self.is_over = True
                return
            if outcome_of(ahead) == RUNNING:
                yield
        ticks = len(idle) - 1
        settled = max((tick for tick in range(1, ticks) if idle[tick] != idle[tick - 1]), default=0)
        is_still = settled <= MOVING_SHARE * ticks
        deadline = int(ticks * (STILL_SHARE if is_still else MOVING_SHARE))
        if self._tick < deadline:
            self.notice = (
                "Chance has no part in this game, so the avatar waits while a win is sought."
            )
            yield from self._seek(settled if is_still else deadline, deadline, is_still)
        self.is_over = not self._moves

    def _seek(self, earliest: int, deadline: int, is_still: bool) -> Work:
        """For a way that begins at a tick from `earliest` to `deadline`."""
        waited = len(self._idle(self._root, earliest)[0])
        while waited < earliest:
            yield
            waited += len(self._idle(self._root, earliest - waited)[0])
        tree = new_tree(self._root)
        tree.nodes[0]["x"], tree.nodes[0]["y"] = avatar_place(self._root)
        while self._tick <= deadline:
            end, self.calls_left = grow(
                self._game.rules, tuple(tree), not is_still, self.calls_left
            )
            way = _way_to(tree)
            self._path = np.stack([way["x"], way["y"]], axis=1)
            if end == FOUND:
                first = max(self._tick, earliest)
                self._moves = dict(enumerate(way["action"][1:].tolist(), first))
                self._expected[first + 1 :] = way["hash"][1:].tolist()
                self.notice = f"The search has found a win in {len(self._moves):,} moves."
                return
            if end != GOING_ON or self._tick == deadline:
                break
            yield
        self.notice = "The search has found no win, so the planner takes over."

    def _idle(self, state: np.ndarray, most: int) -> tuple[list[int], bool]:
        hashes = np.zeros(min(most, self.calls_left, LAST_TICK + 1), np.int64)
        count, is_certain = _idle(self._game.rules, state, self._wait, hashes, self._facts)
        self.calls_left -= count
        return hashes[:count].tolist(), is_certain


def load_kernels(game: GridGame) -> None:
    """Before any game needs it, so that a warm-up on a game of chance compiles it too."""
    if not cast(Any, grow).signatures:
        grow(game.rules, tuple(new_tree(game.state)), False, 0)


def _way_to(tree: Tree) -> np.ndarray:
    """The nodes from the root to the latest."""
    way, parents = [tree.counts["latest"].item()], tree.nodes["parent"]
    while way[-1]:
        way.append(parents.item(way[-1]))
    return tree.nodes[way[::-1]]


@kernel(_nrt=False)
def _idle(
    rules: np.ndarray, state: np.ndarray, wait: int, hashes: np.ndarray, facts: np.ndarray
) -> tuple[int, bool]:
    """Fill `hashes` tick by tick. Returns how many, and False as soon as chance has a part."""
    count = 0
    while count < len(hashes) and outcome_of(state) == RUNNING:
        advance(rules, state, wait)
        hashes[count] = state_hash(rules, state, facts)[0]
        count += 1
        if was_chance(state):
            return count, False
    return count, True

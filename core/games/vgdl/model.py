"""The forward model: the kernels with which planners copy a game and play it ahead."""

import numpy as np

from core.contracts.game import RUNNING
from core.games.vgdl import layout as at
from core.games.vgdl.java_random import sow
from core.games.vgdl.memory import constants, wide, words
from core.games.vgdl.tick import tick
from core.kernels import inlined, kernel


@kernel(_nrt=False)
def copy_state(source: np.ndarray, target: np.ndarray) -> None:
    """Copy the words in use. `target` has the size of `source`, and may hold anything."""
    old, new = words(source), words(target)
    for word in range(at.KEPT, old[at.TOP]):
        new[word] = old[word]


@kernel(_nrt=False)
def reseed(state: np.ndarray, seed: int) -> None:
    sow(words(state), seed)


@kernel(_nrt=False)
def advance(rules: np.ndarray, state: np.ndarray, action: int) -> None:
    """Play one tick, unless the game is over. `action` is an index into the game's actions."""
    table, now = constants(rules), words(state)
    if now[at.OUTCOME] == RUNNING:
        tick(table, now, table[table[at.ACTIONS] + 1 + action])


@kernel(_nrt=False)
def score_of(state: np.ndarray) -> int:
    return wide(words(state), at.SCORE)


@kernel(_nrt=False)
def outcome_of(state: np.ndarray) -> int:
    return words(state)[at.OUTCOME]


@kernel(_nrt=False)
def avatar_place(state: np.ndarray) -> tuple[int, int]:
    now = words(state)
    return now[now[at.PLAYER] + at.X], now[now[at.PLAYER] + at.Y]


@inlined
def was_chance(state: np.ndarray) -> bool:
    """Whether another seed could have changed the last tick."""
    return words(state)[at.FLOOR] != 0


@inlined
def draws_of(state: np.ndarray) -> tuple[int, int]:
    """The last tick's DRAWS and FLOOR."""
    return words(state)[at.DRAWS], words(state)[at.FLOOR]

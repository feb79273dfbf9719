"""Finds a win on each level of the bundled games, for wins.toml.

After changing a game, run: python -m tests.games.solve GAME...
"""

import random
import sys
import tomllib
from pathlib import Path

import numpy as np
import tomli_w

from core.contracts.game import RUNNING, WON
from core.games.vgdl.catalogue import find_grid_game
from core.games.vgdl.game import GridGame

WINS = Path(__file__).with_name("wins.toml")
# The sprites that tell two states apart, beside the avatar; how many states a tick keeps; and for
# how many ticks a state is still of use after it was first reached.
SEARCHES = {
    "starfall": ((), 20, 999),
    "pantry": ((), 40, 999),
    "vault": (("goldKey", "blueKey", "goldGate", "blueGate"), 3000, 16),
    "thaw": (("ice", "fire"), 100_000, 0),
    "regatta": (("buoy",), 1000, 16),
    "vigil": ((), 60, 999),
}


def start(name, level):
    source = find_grid_game(name, str(level))
    return GridGame(source.rules, source.level)


def solve(name, level):
    """A beam search from seed 0."""
    game, (telling, width, patience), lot = start(name, level), SEARCHES[name], random.Random(0)
    kinds = np.array([each.is_avatar or each.name in telling for each in game.description.types])
    beam, seen = [(0, game.snapshot(), "")], {}
    while beam:
        found = {}
        for _, snapshot, actions in beam:
            for action, letter in enumerate(spelling(game)):
                game.restore(snapshot)
                game.step(action)
                if game.outcome == WON:
                    return actions + letter
                sprites = game.frame().sprites
                key = tuple(sorted(map(tuple, sprites[kinds[sprites[:, 0]], :3].tolist())))
                if (
                    game.outcome != RUNNING
                    or game.ticks > seen.setdefault(key, game.ticks) + patience
                ):
                    continue
                merit = game.score + lot.random()
                if merit > found.get(key, [-99])[0]:
                    found[key] = (merit, game.snapshot(), actions + letter)
        beam = sorted(found.values(), reverse=True)[:width]
    raise SystemExit(f"Found no win on level {level} of {name}.")


def spelling(game):
    """A character for each action."""
    special = {"ACTION_USE": "*", "ACTION_NIL": "."}
    return [special.get(name, name.removeprefix("ACTION_")[0]) for name in game.actions]


if __name__ == "__main__":
    for name in sys.argv[1:]:
        wins = tomllib.loads(WINS.read_text()) | {name: [solve(name, k) for k in range(5)]}
        WINS.write_text(tomli_w.dumps(wins))
        print(name, [len(each) for each in wins[name]])

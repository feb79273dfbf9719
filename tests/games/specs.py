"""Games by name, as a run finds them."""

from core import Settings
from core.runs.games import find_game


def spec(name, **rules):
    values = {f"atari.{key}": value for key, value in rules.items()}
    return find_game(Settings().changed({"run.game": str(name), **values})).for_agents()

"""The games in Gymnasium's registry, for the gallery."""

import gymnasium

from core.contracts.listing import Entry
from core.games.gymnasium.lookup import register_installed
from core.games.gymnasium.making import how_to_get, missing_extra
from core.games.gymnasium.names import CARTPOLE, GYMNASIUM, title_of

_ABOUT = {
    "Acrobot": "Swing a jointed arm above the line.",
    "MountainCar": "Rock a weak car up a hill. Only arriving scores, so it is hard to start on.",
    "MountainCarContinuous": "Rock a weak car up a hill, with as little fuel as can be.",
    "Pendulum": "Swing a pendulum up, and hold it there.",
    "LunarLander": "Land between the flags, on three engines.",
    "LunarLanderContinuous": "Land between the flags, with engines that can be throttled.",
    "BipedalWalker": "Walk on two legs over rough ground.",
    "CarRacing": "Drive a track from its picture.",
}
_FEATURED = ("Acrobot", "MountainCarContinuous", "Pendulum", "LunarLander")
# Another family's, copies that need JAX, and stubs whose only work is to raise an error.
_UNLISTED = ("ale_py.", "core.", "gymnasium.envs.phys2d", "gymnasium.envs.tabular", "<function _r")


def installed() -> list[Entry]:
    """The latest version of each. One that lacks its extra says so."""
    register_installed()
    specs = sorted(gymnasium.registry.values(), key=lambda spec: spec.version or 0)
    latest = {title_of(each.id): each for each in specs}
    entries = []
    for title, spec in sorted(latest.items(), key=lambda each: (each[0] not in _ABOUT, each[0])):
        if spec.id != CARTPOLE and not str(spec.entry_point).startswith(_UNLISTED):
            extra = missing_extra(spec)
            problem = extra and f"It needs the {extra} extra: {how_to_get(extra)}"
            about, is_featured = _ABOUT.get(title, ""), title in _FEATURED
            entries.append(Entry(spec.id, title, about, GYMNASIUM, (), None, problem, is_featured))
    return sorted(entries, key=lambda entry: bool(entry.problem))

"""The family of small tasks of our own: XOR, two poles, and a delayed cue."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from core.contracts.agent import NetworkKind
from core.contracts.family import GameFamily, GameSpec
from core.contracts.game import Look
from core.contracts.listing import SMALL_TASKS, Entry
from core.contracts.registry import register
from core.contracts.settings import SettingsView
from core.contracts.work import Work
from core.neat.genome import Genomes

if TYPE_CHECKING:
    from core.contracts.observed_game import ObservedGame

XOR, POLES, BLIND_POLES = "xor", "two-poles", "two-poles-no-velocities"
CUE = "delayed-cue"
_TASKS = {
    XOR: ("XOR", "The smallest problem that needs a hidden node."),
    POLES: ("Two poles", "NEAT's own benchmark: balance a long and a short pole on one cart."),
    BLIND_POLES: ("Two poles, no velocities", "The same from positions alone, which takes memory."),
    CUE: ("Delayed cue", "Remember the sign of one marked number, while others stream past."),
}
POLE_INPUTS = {
    "position": "The cart's distance from the middle, in units of 4.8 m. It fails at ±0.5.",
    "velocity": "The cart's speed to the right, in units of 2 m/s.",
    "long angle": "The long pole's lean to the right, in units of 0.52 radians.",
    "long spin": "How fast the long pole turns, in units of 2 radians a second.",
    "short angle": "The short pole's lean to the right, in units of 0.52 radians.",
    "short spin": "How fast the short pole turns, in units of 2 radians a second.",
}
CUE_INPUTS = {
    "signal": "A new random number in each tick, from −1 to 1 and never near 0.",
    "mark": "1 in the one tick of a round whose signal is the cue, and otherwise 0.",
}
_XOR_INPUTS = {
    "a": "The first of the two bits: 0 or 1.",
    "b": "The second of the two bits: 0 or 1.",
}


@dataclass(frozen=True)
class XorSpec(GameSpec):
    name = XOR
    title = _TASKS[XOR][0]
    is_pictured = False
    is_compiled = True

    def open(self) -> "ObservedGame":
        from core.games.classic.xor import XorGame

        return XorGame()

    def score_genomes(self, genomes: Genomes, kind: NetworkKind) -> Work[tuple[np.ndarray, int]]:
        from core.games.classic.scoring import score_all
        from core.games.classic.xor import score_xor

        return score_all(score_xor, genomes, kind)


@dataclass(frozen=True)
class PolesSpec(GameSpec):
    is_pictured = False
    is_compiled = True
    shown_steps = 1000

    name: str

    @property
    def title(self) -> str:
        return _TASKS[self.name][0]

    def open(self) -> "ObservedGame":
        from core.games.classic.poles import PolesGame

        return PolesGame(self.name)

    def score_genomes(self, genomes: Genomes, kind: NetworkKind) -> Work[tuple[np.ndarray, int]]:
        from core.games.classic.poles import score_genomes

        return score_genomes(self.name, genomes, kind)


@dataclass(frozen=True)
class CueSpec(GameSpec):
    name = CUE
    title = _TASKS[CUE][0]
    is_pictured = False

    def open(self) -> "ObservedGame":
        from core.games.classic.cue import CueGame

        return CueGame()


class ClassicFamily(GameFamily):
    name = "classic"
    order = 1
    example = XOR
    groups = (SMALL_TASKS,)

    def claims(self, name: str) -> bool:
        return self.spelled(name) in _TASKS

    def resolve(self, settings: SettingsView) -> GameSpec:
        return _spec(self.spelled(settings.run.game))

    def from_data(self, name: str, data: Any, legacy: bool) -> GameSpec | None:
        return _spec(self.spelled(name)) if self.claims(name) else None

    def stand_in(self, name: str) -> str:
        return self.spelled(name) if self.claims(name) else XOR

    def input_meaning(self, name: str, input_name: str, look: Look | None) -> str:
        return (_XOR_INPUTS | POLE_INPUTS | CUE_INPUTS).get(input_name, "")

    def title(self, name: str) -> str:
        return _TASKS[self.spelled(name)][0]

    def titles(self) -> dict[str, str]:
        return {name: _TASKS[name][0] for name in (POLES, BLIND_POLES, CUE)}

    def is_instant(self, name: str) -> bool:
        return self.spelled(name) == XOR

    def spelled(self, name: str) -> str:
        return name.strip().lower()

    def entries(self) -> list[Entry]:
        return [Entry(name, *words, SMALL_TASKS) for name, words in _TASKS.items()]

    def thumbnail(self, name: str) -> np.ndarray:
        from core.games.classic.thumbnail import cue_thumbnail, poles_thumbnail, xor_thumbnail

        if name == CUE:
            return cue_thumbnail()
        return xor_thumbnail() if self.is_instant(name) else poles_thumbnail(name == POLES)


def _spec(name: str) -> GameSpec:
    return {XOR: XorSpec(), CUE: CueSpec()}.get(name) or PolesSpec(name)


register(ClassicFamily())

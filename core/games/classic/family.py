"""The family of small tasks of our own."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from core.contracts.family import GameFamily, GameSpec
from core.contracts.game import Look
from core.contracts.listing import SMALL_TASKS, Entry
from core.contracts.registry import register
from core.contracts.settings import SettingsView

if TYPE_CHECKING:
    from core.contracts.observed_game import ObservedGame

XOR = "xor"


@dataclass(frozen=True)
class XorSpec(GameSpec):
    name = XOR
    title = "XOR"
    is_pictured = False

    def open(self) -> "ObservedGame":
        from core.games.classic.xor import XorGame

        return XorGame()


class ClassicFamily(GameFamily):
    name = "classic"
    order = 1
    example = XOR
    groups = (SMALL_TASKS,)

    def claims(self, name: str) -> bool:
        return name.strip().lower() == XOR

    def resolve(self, settings: SettingsView) -> GameSpec:
        return XorSpec()

    def from_data(self, name: str, data: Any, legacy: bool) -> GameSpec | None:
        return XorSpec() if self.claims(name) else None

    def input_meaning(self, name: str, input_name: str, look: Look | None) -> str:
        which = {"a": "first", "b": "second"}.get(input_name)
        return f"The {which} of the two bits: 0 or 1." if which else ""

    def title(self, name: str) -> str:
        return XorSpec.title

    def is_instant(self, name: str) -> bool:
        return True

    def spelled(self, name: str) -> str:
        return XOR

    def entries(self) -> list[Entry]:
        about = "The smallest problem that needs a hidden node."
        return [Entry(XOR, XorSpec.title, about, SMALL_TASKS)]

    def thumbnail(self, name: str) -> np.ndarray:
        from core.games.classic.thumbnail import xor_thumbnail

        return xor_thumbnail()


register(ClassicFamily())

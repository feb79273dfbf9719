"""What every game offers, and the plain pictures of itself that it hands to records."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

RUNNING, LOST, WON = -1, 0, 1  # GVGAI's numbers. A game without winners ends as LOST.
CALLS = "task"  # the `task` of a frame that holds one call of a network: inputs, then outputs


@dataclass(frozen=True, eq=False)
class GridFrame:
    """A grid game's sprites, in drawing order: types as declared, oldest first, the avatar last."""

    sprites: np.ndarray  # int32 (n, 4): type id, x, y (top left, in GVGAI's pixels), facing
    # Facing is 0 to 3 for up, left, down, right, and -1 for none. Invisible sprites are left out.


@dataclass(frozen=True, eq=False)
class PixelFrame:
    rgb: np.ndarray  # uint8 (height, width, 3), fit to show: flickering frames are merged


@dataclass(frozen=True, eq=False)
class VectorFrame:
    """A game that is seen as numbers. Without a `picture`, the window draws it from those."""

    task: str  # "cartpole": the four observations. "xor": a, b, the target, the network's answer.
    values: np.ndarray
    picture: PixelFrame | None = None  # for people only; `rendered.as_picture` makes one
    fps: float = 0.0  # ticks a second at which it is meant to be watched; 0 if it does not say
    remark: str = ""  # why it has no picture, if it should have had one

    @property
    def rgb(self) -> np.ndarray | None:
        return self.picture.rgb if self.picture else None


Frame = GridFrame | PixelFrame | VectorFrame


@dataclass(frozen=True, eq=False)
class Look:
    """All that is needed to draw a grid game's frames, with no other file."""

    width: int  # of the world, in GVGAI's pixels
    height: int
    block: int  # a sprite's side, in the same pixels
    names: tuple[str, ...]  # by type id
    tiles: np.ndarray  # uint8 (types, 5, side, side, 4): RGBA by type id and facing (-1 is last)


@dataclass(frozen=True)
class Acting:
    """How outputs become a game's own action: the highest wins, unless there are `ranges`."""

    first_action: int = 0
    ranges: tuple[tuple[float, float], ...] = ()  # the least and the most of each amount
    is_whole: bool = False  # each whole amount then takes an equal part of its output's range


class Game(ABC):
    """One game in play. Equal seeds and actions give equal episodes."""

    name: str
    actions: tuple[str, ...]

    @abstractmethod
    def reset(self, seed: int) -> None:
        """Start an episode."""

    @abstractmethod
    def step(self, action: int) -> None:
        """Play one tick; `action` is an index into `actions`."""

    @property
    @abstractmethod
    def score(self) -> float: ...

    @property
    @abstractmethod
    def ticks(self) -> int:
        """Actions played in this episode."""

    @property
    @abstractmethod
    def outcome(self) -> int:
        """RUNNING, LOST or WON."""

    @abstractmethod
    def frame(self) -> Frame: ...

    @abstractmethod
    def snapshot(self) -> bytes:
        """The whole state, random stream included."""

    @abstractmethod
    def restore(self, snapshot: bytes) -> None: ...


def reported_score(win: bool, score: float) -> float:
    """The score at the end of a play, as GVGAI and so the papers report it."""
    return 1.0 if win and score <= 0 else score

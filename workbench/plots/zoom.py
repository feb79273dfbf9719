"""How far a picture is zoomed in, and on what."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF


@dataclass(frozen=True)
class Zoom:
    """A picture is laid out to fill `box`. Its part `seen`, of the unit square, is shown there."""

    box: QRectF
    seen: QRectF = field(default_factory=lambda: QRectF(0, 0, 1, 1))

    @property
    def factor(self) -> float:
        return 1 / self.seen.width()

    def at(self, points: np.ndarray) -> np.ndarray:
        """Where points of the whole picture are drawn."""
        corner, size = np.array(self.box.getRect()).reshape(2, 2)
        return (points - corner - size * self.seen.topLeft().toTuple()) * self.factor + corner

    def back(self, point: QPointF) -> np.ndarray:
        """The inverse of `at`."""
        return (point.toTuple() - self.at(np.zeros(2))) / self.factor

    def holds(self, points: np.ndarray) -> np.ndarray:
        """Whether each point, as drawn, is in sight."""
        corner, size = np.array(self.box.getRect()).reshape(2, 2)
        return ((points >= corner) & (points <= corner + size)).all(axis=-1)


def square(centre: np.ndarray, reach: float) -> QRectF:
    return QRectF(centre[0] - reach, centre[1] - reach, 2 * reach, 2 * reach)

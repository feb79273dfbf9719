"""Panels laid out on one page, away from any window."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from core.contracts.game import PixelFrame
from core.runs.records import Moment, Setup
from workbench.export.choices import CHARTS
from workbench.panels.evolution import EvolutionPanel
from workbench.panels.fitness import FitnessPanel
from workbench.panels.game import GamePanel
from workbench.panels.genome import GenomePanel
from workbench.panels.species import SpeciesPanel
from workbench.panels.view import View
from workbench.plots.canvas import Canvas
from workbench.shell.theme import Theme

KINDS: dict[str, type[View]] = {
    kind.title.lower(): kind
    for kind in (GamePanel, GenomePanel, SpeciesPanel, FitnessPanel, EvolutionPanel)
}
_GAP = 4


class Board:
    """The game and the genome in one row, and the charts in a row beneath."""

    def __init__(
        self, names: Sequence[str], setup: Setup, overlays: Mapping[str, bool], theme: Theme
    ) -> None:
        self.views = {name: KINDS[name]() for name in names}
        self._setup, self._theme = setup, theme
        for view in self.views.values():
            view.show_setup(setup)
            view.switches |= {name: on for name, on in overlays.items() if name in view.switches}
        rows = ([name for name in names if (name in CHARTS) == charts] for charts in (False, True))
        self._rows = [row for row in rows if row]

    def natural_size(self, moment: Moment) -> tuple[int, int]:
        """The size at which these panels look best, in the units of their text."""
        first, columns = self._rows[0][0], max(map(len, self._rows))
        if len(self._rows) == 2:
            return (960 if columns > 1 else 540), 540
        if first in CHARTS:
            return 336 * columns, 224
        if columns > 1:
            return 960, 380
        if first == "game" and (look := self._setup.look) and moment.episode is None:
            return 496, 50 + 2 * round(240 * min(max(look.height / look.width, 0.25), 1))
        if first == "game" and moment.scene and isinstance(moment.scene.frame, PixelFrame):
            return (504 if self.views["game"].switches["importance"] else 340), 380
        return 440, 330

    def paint(self, painter: QPainter, size: tuple[float, float], scale: float) -> None:
        theme, (width, height) = self._theme, size
        painter.fillRect(QRectF(0, 0, width, height), QColor(theme.window))
        edges = [0, *[0.64] * (len(self._rows) - 1), 1]
        for row, above, below in zip(self._rows, edges, edges[1:], strict=False):
            for column, name in enumerate(row):
                left, right = ((width + _GAP) * k / len(row) for k in (column, column + 1))
                top, bottom = ((height + _GAP) * share for share in (above, below))
                inside = (right - left - _GAP, bottom - top - _GAP)
                canvas = Canvas(painter, theme, inside, scale)
                with canvas.clipped(QRectF(canvas.snap(left), canvas.snap(top), *inside)):
                    painter.translate(canvas.snap(left), canvas.snap(top))
                    canvas.boxes((-1, -1, inside[0] + 2, inside[1] + 2), theme.panel)
                    self.views[name].draw(canvas)

    def image(self, pixels: tuple[int, int], scale: float) -> QImage:
        image = QImage(*pixels, QImage.Format.Format_RGB32)
        image.fill(QColor(self._theme.window))
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self.paint(painter, (pixels[0] / scale, pixels[1] / scale), scale)
        return image

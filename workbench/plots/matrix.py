"""A genome as a matrix of weights, which shows every link of a dense network."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from workbench.plots.canvas import (
    CENTRE,
    LEFT,
    RIGHT,
    SMALL,
    Canvas,
    faded,
    mixed,
    signed,
    text_width,
)
from workbench.plots.subject import Subject, Visible
from workbench.plots.zoom import Zoom

_SHADES = 12
_LARGEST_CELL = (56.0, 28.0)
_ITSELF = -1  # in place of a source, so that all loops share one line


class Matrix:
    """The more numerous of the links' sources and targets go across, since panels are wide."""

    def __init__(self, box: QRectF, seen: QRectF, subject: Subject, visible: Visible) -> None:
        self.subject, self._visible = subject, visible
        self.places = np.flatnonzero(visible.offered)
        links = subject.genome.links[self.places]
        starts = np.where(links["source"] == links["target"], _ITSELF, links["source"])
        shown = np.flatnonzero(visible.nodes)
        sources = [*shown[shown < subject.inputs], *np.unique(starts[starts >= subject.inputs])]
        sources += [_ITSELF] * (_ITSELF in starts)
        targets = shown[shown >= subject.inputs].tolist()
        # Names that lie flat are easier to read, so sources go down wherever they have room.
        self._is_turned = len(sources) > max(len(targets), (box.height() - 50) / 11)
        self._sides = (sources, targets) if self._is_turned else (targets, sources)  # across, down
        ends = [starts, links["target"]][:: 1 if self._is_turned else -1]
        self._cells = np.column_stack(
            [
                np.array([side.index(node) for node in end.tolist()], int)
                for side, end in zip(self._sides, ends, strict=True)
            ]
        )

        top, left = (
            max((text_width(self._name(node), SMALL) for node in side), default=0) + 6
            for side in self._sides
        )
        counts = np.maximum(list(map(len, self._sides)), 1)
        left = max(min(left, 0.3 * box.width()), text_width("from ↓", SMALL) + 6)
        widest = (box.width() - left) / counts[0]
        self._is_upright = top > widest  # the names of the columns
        width = min(widest, max(_LARGEST_CELL[0], top))
        top = max(min(top, 0.3 * box.height()) * self._is_upright, 24)
        height = min(max(box.height() - top, 1) / counts[1], _LARGEST_CELL[1])
        self._box = box
        self.area = QRectF(box.left() + left, box.top() + top, *(counts * (width, height)))
        self.area.translate((box.right() - self.area.right()) / 2, 0)
        self._rooms = top - 4, left - 4
        self.zoom = Zoom(self.area, seen)
        self._corner = self.zoom.at(np.array(self.area.topLeft().toTuple()))
        self._size = np.array([width, height]) * self.zoom.factor

    def draw(self, canvas: Canvas) -> None:
        theme, subject, why = canvas.theme, self.subject, self.subject.why
        corners = self._corner + self._cells * self._size
        gap = float(self._size.min() > 5)
        boxes = np.hstack([corners, np.broadcast_to(self._size - gap, corners.shape)])
        amounts = (why.links if why else subject.genome.links["weight"])[self.places]
        enabled = subject.enabled[self.places]
        shares = amounts / (np.abs(amounts[enabled]).max(initial=0) or 1)
        levels = (np.sign(shares) * np.ceil(_SHADES * np.abs(shares))).astype(int)
        canvas.boxes(self.area.getRect(), faded(theme.raised, 0.5))
        for level in np.unique(levels[enabled]).tolist():
            hue = theme.positive if level > 0 else theme.negative if level else theme.faint
            fill = mixed(theme.panel, hue, 0.14 + 0.86 * abs(level) / _SHADES)
            canvas.boxes(boxes[enabled & (levels == level)], fill)
        centres = corners + (self._size - gap) / 2
        canvas.dots(centres[~enabled], min(self._size.min() / 5, 1.4), theme.faint)
        canvas.boxes(boxes[self._visible.new[self.places]], None, theme.new, 1.5)
        if self._size[0] >= text_width("−0.00", SMALL) + 2 and self._size[1] >= SMALL + 1:
            for place in np.flatnonzero(enabled & self.zoom.holds(centres)).tolist():
                ink = theme.panel if abs(shares[place]) > 0.65 else theme.text
                x, y = centres[place].tolist()
                canvas.text(x, y, signed(amounts[place]), ink, CENTRE, SMALL)
        if why:
            canvas.crosses(centres[why.cut[self.places]], self._size.min() / 3, theme.text, 2)

    def draw_names(self, canvas: Canvas) -> None:
        """They stay in sight under zoom."""
        theme, area, subject = canvas.theme, self.area, self.subject
        chosen = None if subject.action is None else subject.inputs + subject.action
        for axis, nodes in enumerate(self._sides):
            size, room = int(np.clip(self._size[axis], 8, SMALL)), self._rooms[axis]
            gap = math.ceil(7.5 / self._size[axis])
            for node, box in self._headings(axis)[::gap]:
                is_lit = node in self._visible.focus or (node == chosen and nodes is self._targets)
                ink, name = theme.text if is_lit else theme.muted, self._name(node)
                x, y = box.center().toTuple()
                if not area.contains(*((x, area.top() + 1), (area.left() + 1, y))[axis]):
                    continue
                if axis:
                    canvas.text(area.left() - 4, y, name, ink, RIGHT, size, room=room)
                elif not self._is_upright:
                    canvas.text(x, area.top() - 8, name, ink, CENTRE, size)
                else:
                    canvas.painter.save()
                    canvas.painter.translate(x, area.top() - 4)
                    canvas.painter.rotate(-90)
                    canvas.text(0, 0, name, ink, LEFT, size, room=room)
                    canvas.painter.restore()
        words = ("from →", "to ↓") if self._is_turned else ("to →", "from ↓")
        for rise, word in zip((18, 7), words, strict=True):
            canvas.text(area.left() - 4, area.top() - rise, word, theme.faint, RIGHT, SMALL)

    def node_boxes(self) -> list[tuple[int, QRectF]]:
        return [each for axis in (1, 0) for each in self._headings(axis) if each[0] != _ITSELF]

    def node_at(self, point: QPointF) -> int | None:
        if self.area.contains(point) or not self._box.contains(point):
            return None
        return next((node for node, box in self.node_boxes() if box.contains(point)), None)

    def link_at(self, point: QPointF) -> int | None:
        cell = np.floor((point.toTuple() - self._corner) / self._size)
        found = self.places[(self._cells == cell).all(axis=1)]
        return int(found[0]) if len(found) and self.area.contains(point) else None

    @property
    def _targets(self) -> list[int]:
        return self._sides[self._is_turned]

    def _name(self, node: int) -> str:
        return "itself" if node == _ITSELF else self.subject.short_name(node)

    def _headings(self, axis: int) -> list[tuple[int, QRectF]]:
        size, room, area = self._size[axis], self._rooms[axis], self.area
        starts = self._corner[axis] + size * np.arange(len(self._sides[axis]))
        boxes = [
            QRectF(area.left() - room - 4, start, room + 4, size)
            if axis
            else QRectF(start, area.top() - room - 4, size, room + 4)
            for start in starts.tolist()
        ]
        return list(zip(map(int, self._sides[axis]), boxes, strict=True))

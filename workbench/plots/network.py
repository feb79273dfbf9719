"""A genome as a diagram: inputs on the left, outputs on the right, hidden nodes by depth."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.explanation.decision import Explanation, strongest
from workbench.plots.canvas import (
    CENTRE,
    LEFT,
    RIGHT,
    SMALL,
    Canvas,
    faded,
    misses,
    mixed,
    signed,
    text_width,
)
from workbench.plots.graph_layout import Layout, Point
from workbench.plots.subject import FIRST_LINKS, Subject, Visible, new_links
from workbench.plots.zoom import Zoom, square

_OPACITIES = np.array([0.16, 0.34, 0.62, 0.95])
_MOST_FIGURES, _MOST_WEIGHTS = 10, 60
_MOST_DISABLED = 8  # more are cut short, unless all links are asked for
_STUB = 12.0
_CLOSE = 1.4  # the zoom from which links show their direction and weight
_ARC = np.linspace(0, 1, 9)[:, None]
_TURN = np.linspace(0.75 * math.pi, 2.3 * math.pi, 9)
_LOOP = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_SHARES = np.linspace(0.06, 0.94, 23)  # of a link's length, where its weight may be written


class Diagram:
    """A genome laid out in a box. A `lit` node shows all its own links, and the others fade."""

    def __init__(
        self, zoom: Zoom, subject: Subject, visible: Visible, layout: Layout, lit: int | None = None
    ) -> None:
        genome, box = subject.genome, zoom.box
        self.subject, self.zoom, self.area, self.visible = subject, zoom, box, visible
        self._values, self._inputs, self._named = subject.values, subject.inputs, subject.named
        self.shown, self._focus = visible.nodes, visible.focus
        own = (genome.links["source"] == lit) | (genome.links["target"] == lit)
        self._drawn = drawn = visible.links | (own & visible.offered)
        self.links, self._new, self._own = genome.links[drawn], visible.new[drawn], own[drawn]
        self._recurrent = genome.recurrent_links()[drawn]

        self._sides = [
            first + np.flatnonzero(self.shown[first:stop])
            for first, stop in ((0, self._inputs), (self._inputs, self._named))
        ]
        pitch = box.height() / max(*map(len, self._sides), 1)
        self._text = int(np.clip(pitch * zoom.factor, 8, SMALL + 1))
        radius = float(np.clip(min(0.36 * pitch, box.height() / 30), 2.0, 8.0))
        radius = min(radius, max(40 / math.sqrt(self.shown[self._named :].sum() + 1), 3))
        self.radius = min(radius * math.sqrt(zoom.factor), 11.0)
        self._rooms = [
            min(
                max((text_width(subject.names[int(n)], self._text, bold) for n in side), default=0),
                0.3 * box.width() * zoom.factor,
            )
            for side, bold in zip(self._sides, (False, True), strict=True)
        ]
        left, right = (min(room, 0.3 * box.width()) + radius + 7 for room in self._rooms)
        self._corner = np.array([box.left() + left, box.top()])
        self._size = np.array([max(box.width() - left - right, 10), box.height()])
        self.points = zoom.at(layout.of(genome, self.shown) * self._size + self._corner)
        self._keep_in_sight(*(room + self.radius + 7 for room in self._rooms))
        self._ends = np.hstack([self.points[self.links[end]] for end in ("source", "target")])
        disabled = self.links["enabled"] == 0
        if disabled.sum() > _MOST_DISABLED and not visible.shows_all:
            self._shorten(disabled & ~self._own & ~self._recurrent)
        self._swerves = self._ways_round()
        self._courses = self._bends()
        self._taken: list[QRectF] = []

    def draw(self, canvas: Canvas) -> None:
        self._taken = []
        if why := self.subject.why:
            self._draw_contributions(canvas, why)
        else:
            self._draw_links(canvas)
        self._draw_gates(canvas)
        self._draw_nodes(canvas)
        self._draw_names(canvas)
        if why:
            self._draw_marks(canvas, why)
        self._draw_hidden_names(canvas)
        if self.zoom.factor >= _CLOSE or self._own.any():
            self._draw_weights(canvas)

    def place_at(self, point: QPointF) -> Point:
        """In the layout's units, for a node that is dragged there."""
        x, y = ((self.zoom.back(point) - self._corner) / self._size).clip((0, 0.02), (1, 0.98))
        return x, y

    def node_boxes(self) -> list[tuple[int, QRectF]]:
        reach = self.radius + 2
        return [
            (node, square(self.points[node], reach)) for node in np.flatnonzero(self.shown).tolist()
        ]

    def node_at(self, point: QPointF) -> int | None:
        """The node at a point, or the one whose name is."""
        across, down = (point.toTuple() - self.points).T
        across[: self._inputs] = _beyond(-across[: self._inputs], self._rooms[0] + 6)
        outputs = slice(self._inputs, self._named)
        across[outputs] = _beyond(across[outputs], self._rooms[1] + 6)
        distances = np.hypot(across, down) + 1e6 * ~self.shown
        is_near = distances.min() <= self.radius + 3 and self.area.contains(point)
        return int(distances.argmin()) if is_near else None

    def link_at(self, point: QPointF) -> int | None:
        """Its place in the genome. Of several, one that is lit up or cut comes first."""
        if not (len(self.links) and self.area.contains(point)):
            return None
        gaps = misses(self._courses[:, :-1], self._courses[:, 1:], point).min(axis=1)
        near = gaps <= 4
        gaps = gaps - 4 * self.links["enabled"]
        if why := self.subject.why:
            gaps = gaps - 4 * (_strengths(why) + why.cut)[self._drawn]
        places = np.flatnonzero(self._drawn)[near]
        return int(places[gaps[near].argmin()]) if near.any() else None

    def _keep_in_sight(self, left: float, right: float) -> None:
        """Under zoom, inputs and outputs stay at the edges unless they would pass a hidden node."""
        xs, hidden = self.points[:, 0], self._named + np.flatnonzero(self.shown[self._named :])
        first = min(self.area.left() + left, xs[hidden].min(initial=np.inf) - 40)
        last = max(self.area.right() - right, xs[hidden].max(initial=-np.inf) + 40)
        if self.zoom.factor > 1:
            inputs, outputs = self._sides
            xs[inputs], xs[outputs] = np.maximum(xs[inputs], first), np.minimum(xs[outputs], last)

    def _shorten(self, chosen: np.ndarray) -> None:
        """To stubs at their sources."""
        start, span = self._ends[chosen, :2], np.subtract(*np.hsplit(self._ends[chosen], 2)[::-1])
        length = np.maximum(np.linalg.norm(span, axis=1, keepdims=True), 1)
        self._ends[chosen, 2:] = start + span * np.minimum((self.radius + _STUB) / length, 1)

    def _ways_round(self) -> np.ndarray:
        """How far each link bows to miss a node in its way, at which it would seem to end."""
        hidden = self.points[self._named :][self.shown[self._named :]] @ (1, 1j)
        if not len(hidden) or len(self.links) > 2 * FIRST_LINKS:
            return np.zeros(len(self.links))
        start, end = (self._ends.reshape(-1, 2, 2) @ (1, 1j)).T[..., None]
        length = np.maximum(np.abs(end - start), 1e-9)
        seen = (hidden - start) * (end - start).conj() / length  # along each link, and beside it
        is_between = np.abs(seen.real - length / 2) < length / 2 - 2 * self.radius
        gaps = np.where(is_between, np.abs(seen.imag), np.inf)
        nearest = seen[np.arange(len(seen)), gaps.argmin(axis=1)]
        share = (nearest.real / length[:, 0]).clip(0.15, 0.85)
        bows = np.copysign(self.radius + 4, -nearest.imag) / (2 * share * (1 - share))
        return bows * ((gaps.min(axis=1) < 0.6 * self.radius) & ~self._recurrent)

    def _bends(self) -> np.ndarray:
        """Points along each link. A recurrent one bows to one side, or loops above its node."""
        start, end = self._ends[:, None, :2], self._ends[:, None, 2:]
        length = np.linalg.norm(end - start, axis=2, keepdims=True)
        way = (end - start) / np.maximum(length, 1e-9)
        side = way[..., ::-1] * (-1, 1)
        side[(side[..., 0] > 0) & (way[..., 0] == 0)] *= -0.6  # keeps clear of the outputs' names
        bows = np.minimum(0.35 * length + 8, 70) * self._recurrent[:, None, None]
        bend = (start + end) / 2 + side * (bows + self._swerves[:, None, None])
        reach = end - bend
        end = end - reach * (self.radius + 1) / np.maximum(
            np.linalg.norm(reach, axis=2, keepdims=True), 1
        )
        arcs = (1 - _ARC) ** 2 * start + 2 * _ARC * (1 - _ARC) * bend + _ARC**2 * end
        loops = start + (0.7 * self.radius + 1) * _LOOP - (0.7 * self.radius, self.radius + 1)
        return np.where(length > 0, arcs, loops)

    def _stroke(
        self, canvas: Canvas, chosen: np.ndarray, colour: str, opacity: float, width: float,
        dashed: bool = False,
    ) -> None:  # fmt: skip
        if not chosen.any():
            return
        ink = faded(colour, opacity)
        swerving = self._swerves != 0
        canvas.lines(
            self._ends[chosen & ~self._recurrent & ~swerving], ink, width, dashed, flat=True
        )
        for course in self._courses[chosen & swerving]:
            canvas.lines(np.hstack([course[:-1], course[1:]]), ink, width, dashed, flat=True)
        if (bent := chosen & self._recurrent).any():
            courses = self._courses[bent]
            pieces = np.concatenate([courses[:, :-1], courses[:, 1:]], axis=2)
            canvas.lines(pieces[:, ::2] if dashed else pieces, ink, min(width, 2), flat=True)
            arcs = courses[self.links["source"][bent] != self.links["target"][bent]]
            _draw_arrows(canvas, arcs[:, -1], arcs[:, -1] - arcs[:, -2], ink)

    def _draw_links(self, canvas: Canvas) -> None:
        """Hue is a weight's sign and width its size; a link fades while it carries little."""
        theme, links = canvas.theme, self.links
        enabled = links["enabled"] == 1
        size = np.abs(links["weight"]) * enabled
        size = size / max(size.max(initial=0), 1.0)
        strength = size
        if self._values is not None:
            strength = size * np.minimum(np.abs(self._values[links["source"]]), 1)
        crowded = enabled.sum() > 2 * FIRST_LINKS
        shades = np.digitize(strength, (0.2, 0.4, 0.6) if crowded else (-1, 0.03, 0.15))
        shades[self._recurrent & crowded] = 3 if self._recurrent.sum() < FIRST_LINKS else 1
        shades[~self.subject.useful[links["target"]]] = 0
        if self._own.any():
            shades = 3 * self._own
        wide = self._own.copy()  # wide lines cost ten times what thin ones do
        wide[np.argsort(-size)[:FIRST_LINKS]] = True
        widest = np.clip(0.55 * self.radius, 2.0, 2.4 if enabled.sum() > 30 else 4.0)
        widths = np.round(4 * size).astype(int) * wide

        many = (~enabled).sum() > 4 * _MOST_DISABLED
        self._stroke(canvas, ~enabled, theme.faint, 0.35 if many else 0.7, 1.0, dashed=True)
        self._stroke(canvas, self._new, theme.new, 0.45, widest + 3.5)
        styles = (shades * 5 + widths) * 2 + (links["weight"] < 0)
        for style in np.unique(styles[enabled]).tolist():
            colour = theme.negative if style % 2 else theme.positive
            shade, step = divmod(style // 2, 5)
            width = 1 + (widest - 1) * step / 4
            self._stroke(canvas, enabled & (styles == style), colour, _OPACITIES[shade], width)

    def _draw_weights(self, canvas: Canvas) -> None:
        """Each link's weight where it has room, the strongest first, and an arrow after it."""
        theme, weights = canvas.theme, self.links["weight"]
        wanted = (self.links["enabled"] == 1) & (self._own | ~self._own.any())
        steps = _SHARES * (len(_ARC) - 1)
        starts, spans = (
            each[:, steps.astype(int)] for each in (self._courses, np.diff(self._courses, axis=1))
        )
        points = starts + spans * (steps % 1)[:, None]
        in_sight = self.zoom.holds(points - 14) & self.zoom.holds(points + 14)
        order = np.argsort(-np.abs(weights))
        plates = []
        for link in order[(wanted & in_sight.any(axis=1))[order]][:_MOST_WEIGHTS].tolist():
            words, spots = signed(weights[link]), np.flatnonzero(in_sight[link])
            ink = theme.negative if weights[link] < 0 else theme.positive
            is_loop = self.links["source"][link] == self.links["target"][link]
            for spot in spots[np.argsort(np.abs(spots - spots.mean()))].tolist():
                x, y = points[link, spot].tolist()
                if plate := self._plate(words, x, y - 9 * is_loop, CENTRE):
                    plates.append((plate, words, ink))
                    if not self._recurrent[link]:
                        way = spans[link, spot] / max(np.linalg.norm(spans[link, spot]), 1e-9)
                        clear = np.min((plate.width() / 2, 7) / np.maximum(np.abs(way), 1e-9))
                        _draw_arrows(canvas, [(x, y) + way * (clear + 10)], way[None], ink, 8)
                    break
        for plate, words, ink in plates:
            _draw_plate(canvas, plate, words, ink)

    def _plate(self, words: str, x: float, y: float, align: float) -> QRectF | None:
        """Room for a label, unless another has taken it."""
        width = text_width(words, SMALL) + 4
        plate = QRectF(x - align * width, y - 6, width, 12)
        if any(map(plate.intersects, self._taken)):
            return None
        self._taken.append(plate)
        return plate

    def _draw_contributions(self, canvas: Canvas, why: Explanation) -> None:
        """Hue is a contribution's sign and width its size. Links that gave nothing are grey."""
        theme, enabled = canvas.theme, self.links["enabled"] == 1
        shares, cut = why.links[self._drawn], why.cut[self._drawn]
        steps = np.ceil(5 * _strengths(why)[self._drawn]).astype(int) * ~cut
        grey = 0.12 if len(steps) > 2 * FIRST_LINKS else 0.3
        self._stroke(canvas, ~enabled, theme.faint, grey, 1.0, dashed=True)
        self._stroke(canvas, enabled & ~cut & (steps == 0), theme.faint, grey, 1.0)
        for step in range(1, 6):
            for colour, side in ((theme.positive, shares > 0), (theme.negative, shares < 0)):
                opacity = min(0.3 + 0.22 * step, 1)
                self._stroke(canvas, side & (steps == step), colour, opacity, 0.2 + 0.8 * step)
        self._stroke(canvas, cut, theme.text, 0.9, 1.5, dashed=True)

    def _draw_marks(self, canvas: Canvas, why: Explanation) -> None:
        """What each node gave, what is masked or cut, and the action that would follow."""
        theme, links, radius = canvas.theme, self.subject.genome.links, self.radius
        if why.rival is not None:
            canvas.dots(self.points[why.rival], radius + 2, None, theme.negative, 1.5)
        if why.is_contest and why.altered_choice is not None and why.altered_choice != why.choice:
            instead = self.points[self._inputs + why.altered_choice]
            canvas.dots(instead, radius + 4.5, None, theme.text, 2, dashed=True)
        masked = [node for node in why.masked if self.shown[node]]
        gone = np.vstack([self.points[masked], self._courses[why.cut[self._drawn], 4]])
        canvas.crosses(gone, max(radius - 2, 3), theme.panel, 5)
        canvas.crosses(gone, max(radius - 2, 3), theme.text, 2)
        sent = [np.bincount(links["source"], each.links, len(self.points)) for each in why.traces]
        given = strongest(sent) * self.shown
        for node in np.argsort(-np.abs(given))[:_MOST_FIGURES].tolist():
            words, (x, y) = signed(given[node]), self.points[node].tolist()
            is_output = self._inputs <= node < self._named  # whose name is on the right
            x, align = (x - radius - 4, RIGHT) if is_output else (x + radius + 3, LEFT)
            if given[node] and (plate := self._plate(words, x, y, align)):
                _draw_plate(
                    canvas, plate, words, theme.positive if given[node] > 0 else theme.negative
                )

    def _draw_gates(self, canvas: Canvas) -> None:
        """A square around each memory node, and a bar across the end of its gate."""
        for node in (each for each in self.subject.gates if self.shown[each]):
            box = square(self.points[node], self.radius + 2)
            canvas.rounded(box, canvas.theme.panel, canvas.theme.text, 2)
        is_gate = (self.subject.genome.gate_links() & self.subject.enabled)[self._drawn]
        for before, end in self._courses[is_gate, -2:]:
            way = (end - before) / max(np.linalg.norm(end - before), 1e-9)
            middle, across = end - 7 * way, 5 * way[::-1] * (-1, 1)
            canvas.lines([*(middle - across), *(middle + across)], canvas.theme.text, 2)

    def _draw_nodes(self, canvas: Canvas) -> None:
        theme, links, radius = canvas.theme, self.subject.genome.links, self.radius
        values = np.zeros(len(self.points)) if self._values is None else self._values
        levels = np.round(8 * np.nan_to_num(values).clip(-1, 1)).astype(int)
        solid = self.shown.copy()
        solid[self.subject.unreached] = False
        solid[: self._inputs] &= self.visible.linked[: self._inputs]
        for level in np.unique(levels[solid]).tolist():
            fill = mixed(theme.raised, theme.text if level > 0 else theme.negative, abs(level) / 8)
            canvas.dots(self.points[solid & (levels == level)], radius, fill, theme.muted)
        canvas.dots(self.points[self.shown & ~solid], radius, theme.panel, theme.muted, dashed=True)
        gained, old = self.links[self._new], links[~new_links(self.subject.genome)]
        fresh = np.setdiff1d(gained["target"], np.append(old["source"], old["target"]))
        canvas.dots(self.points[fresh[fresh >= self._named]], radius + 2, None, theme.new, 2)
        canvas.dots(self.points[self._focus], radius + 2.5, None, theme.text, 1.5)
        if self._values is not None and self.subject.action is not None:
            chosen = self.points[self._inputs + self.subject.action]
            canvas.dots(chosen, radius + 2, None, theme.accent, 2)

    def _draw_names(self, canvas: Canvas) -> None:
        theme, inputs = canvas.theme, self._inputs
        action, why = self.subject.action, self.subject.why
        for nodes, way, room in zip(self._sides, (-1, 1), self._rooms, strict=True):
            pitch = self.area.height() * self.zoom.factor / max(len(nodes), 1)
            for node in self._legible(nodes, math.ceil(7.5 / pitch)):
                x, y = self.points[node].tolist()
                chosen = self._values is not None and action is not None and node == inputs + action
                is_lit = node in self._focus or (why and node < inputs and why.inputs[node])
                is_idle = node < inputs and not self.visible.linked[node]
                ink = theme.text if chosen or is_lit else theme.faint if is_idle else theme.muted
                x, align = x + way * (self.radius + 6), RIGHT if way < 0 else LEFT
                name = self.subject.names[node]
                canvas.text(x, y, name, ink, align, self._text, bold=chosen, room=room + 1)

    def _draw_hidden_names(self, canvas: Canvas) -> None:
        """Above or beside each, where that covers no other node or label."""
        shown = self.shown & self.zoom.holds(self.points)
        hidden = (self._named + np.flatnonzero(shown[self._named :])).tolist()
        reach = self.radius
        self._taken += [square(at, reach) for at in self.points[shown]]
        for node in hidden[: 2 * _MOST_WEIGHTS]:
            words, (x, y) = self.subject.short_name(node), self.points[node].tolist()
            above = (
                (x, y - reach - 6.5, CENTRE),
                (x + reach + 1, y, LEFT),
                (x - reach - 1, y, RIGHT),
            )
            for place in above[y - reach - 12 < self.area.top() :]:
                if plate := self._plate(words, *place):
                    _draw_plate(canvas, plate, words, canvas.theme.text)
                    break

    def _legible(self, nodes: np.ndarray, gap: int) -> Sequence[int]:
        """Those of a column that have room for a name: under an explanation, the strongest."""
        if gap == 1 or (why := self.subject.why) is None or nodes[0] >= self._inputs:
            return nodes[::gap].tolist()
        rows: list[int] = []
        for row in np.argsort(-np.abs(why.inputs[nodes]), kind="stable").tolist():
            if all(abs(row - each) >= gap for each in rows):
                rows.append(row)
        return nodes[rows].tolist()


def _draw_plate(canvas: Canvas, plate: QRectF, words: str, ink: str) -> None:
    canvas.rounded(plate, faded(canvas.theme.panel, 0.85), radius=3)
    canvas.text(plate.left() + 2, plate.center().y(), words, ink, size=SMALL)


def _draw_arrows(canvas: Canvas, tips: object, ways: np.ndarray, ink: str, size: float = 6) -> None:
    backs = -size * ways / np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-9)
    for tip, back in zip(np.asarray(tips), backs, strict=True):
        across = 0.45 * back[::-1] * (-1, 1)
        canvas.polygon([tip, tip + back + across, tip + back - across], ink)


def _strengths(why: Explanation) -> np.ndarray:
    """Each link's contribution as a share of the largest, or 0 if it is too small to see."""
    sizes = np.abs(why.links)
    sizes /= sizes.max(initial=0) or 1
    return sizes * (sizes > 0.02)


def _beyond(offsets: np.ndarray, length: float) -> np.ndarray:
    """How far each lies outside 0 to `length`."""
    return offsets - offsets.clip(0, length)

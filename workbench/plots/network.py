"""A genome as a diagram: inputs on the left, outputs on the right, hidden nodes by depth."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.explanation.decision import Explanation, strongest
from core.neat.genome import Genome
from workbench.plots.canvas import (
    LEFT,
    RIGHT,
    SMALL,
    Canvas,
    faded,
    figure,
    misses,
    mixed,
    signed,
    text_width,
)
from workbench.plots.graph_layout import Places
from workbench.plots.names import node_name

_WIDE_LINKS = 40  # wide lines cost ten times what thin ones do, and many of them hide each other
_OPACITIES = np.array([0.16, 0.34, 0.62, 0.95])
_MOST_FIGURES = 10
_ARC = np.linspace(0, 1, 9)[:, None]
_TURN = np.linspace(0.75 * math.pi, 2.3 * math.pi, 9)
_LOOP = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


@dataclass(frozen=True, eq=False)
class Subject:
    """A genome, and what is known of it at work."""

    genome: Genome
    names: Sequence[str]  # of its inputs, then its outputs
    values: np.ndarray | None = None  # of its nodes
    action: int | None = None
    why: Explanation | None = None  # links then show their contributions, and not their weights


def new_links(genome: Genome) -> np.ndarray:
    """Those gained when this genome was born, unless it was made from nothing."""
    born = genome.links["born"]
    return (born >= genome.head["born"]) & (born > 0) & (genome.head["parent"] >= 0)


class Diagram:
    """A genome laid out in a box."""

    def __init__(
        self,
        box: QRectF,
        subject: Subject,
        switches: Mapping[str, bool],
        places: Places,
    ) -> None:
        genome = subject.genome
        self.subject = subject
        self._values = subject.values if switches["activations"] else None
        self._inputs = inputs = int(genome.head["inputs"])
        self._named = inputs + int(genome.head["outputs"])
        self._useful = genome.useful_nodes()
        self.shown = self._useful | switches["unused"]
        self.shown[:inputs] = True
        why = subject.why
        self._focus = list(why.nodes) if why and why.rival is None else []
        self.shown[self._focus] = True
        links, new = genome.links, new_links(genome) & switches["new"]
        self.shown[links["source"][new]] = self.shown[links["target"][new]] = True
        drawn = self.shown[links["source"]] & self.shown[links["target"]]
        drawn &= (links["enabled"] == 1) | switches["disabled"]
        drawn &= ~genome.recurrent_links() | switches["recurrent"]
        self.links, self._new = links[drawn], new[drawn]
        self._recurrent = genome.recurrent_links()[drawn]
        self._drawn = drawn

        self._pitch = box.height() / max(inputs, self._named - inputs, 1)
        self._text = int(np.clip(self._pitch, 8, SMALL + 1))
        self.radius = float(np.clip(min(0.36 * self._pitch, box.height() / 30), 2.0, 8.0))
        self._rooms = [
            min(
                max((text_width(name, self._text, bold) for name in side), default=0),
                0.3 * box.width(),
            )
            for side, bold in ((subject.names[:inputs], False), (subject.names[inputs:], True))
        ]
        left, right = (room + self.radius + 7 for room in self._rooms)
        size = (max(box.width() - left - right, 10), box.height())
        self.points = places.of(genome, self.shown) * size + (box.left() + left, box.top())
        self._ends = np.hstack([self.points[self.links[end]] for end in ("source", "target")])
        self._courses = self._bends()

    def draw(self, canvas: Canvas) -> None:
        if why := self.subject.why:
            self._draw_contributions(canvas, why)
        else:
            self._draw_links(canvas)
        self._draw_nodes(canvas)
        self._draw_names(canvas)
        if why:
            self._draw_marks(canvas, why)

    def node_at(self, point: QPointF) -> int | None:
        """The node at a point, or the one whose name is."""
        across, down = (point.toTuple() - self.points).T
        across[: self._inputs] = _beyond(-across[: self._inputs], self._rooms[0] + 6)
        outputs = slice(self._inputs, self._named)
        across[outputs] = _beyond(across[outputs], self._rooms[1] + 6)
        distances = np.hypot(across, down) + 1e6 * ~self.shown
        return int(distances.argmin()) if distances.min() <= self.radius + 3 else None

    def link_at(self, point: QPointF) -> int | None:
        """Its place in the genome. Of several, one that is lit up or cut comes first."""
        if not len(self.links):
            return None
        gaps = misses(self._courses[:, :-1], self._courses[:, 1:], point).min(axis=1)
        near = gaps <= 4
        if why := self.subject.why:
            gaps = gaps - 4 * (_strengths(why) + why.cut)[self._drawn]
        places = np.flatnonzero(self._drawn)[near]
        return int(places[gaps[near].argmin()]) if near.any() else None

    def tip_at(self, point: QPointF) -> str:
        genome, values, why = self.subject.genome, self.subject.values, self.subject.why
        if (node := self.node_at(point)) is not None:
            lines = [self._name(node)]
            lines += [f"id {genome.nodes['id'][node]} in exports"] if node >= self._named else []
            lines += [] if values is None else [f"value {figure(values[node])}"]
            lines += [f"bias {figure(bias)}"] if (bias := genome.nodes["bias"][node]) else []
            lines += [] if self._useful[node] else ["reaches no output"]
            lines += ["no link reaches it"] if node in self._unconnected() else []
            return "\n".join([*lines, "Click to see what it adds up, or adds to."])
        if (place := self.link_at(point)) is None:
            return ""
        link = genome.links[place]
        lines = [
            f"{self._name(link['source'])} → {self._name(link['target'])}",
            f"weight {figure(link['weight'])}{'' if link['enabled'] else ', disabled'}",
            f"innovation {link['innovation']}, gained in generation {link['born']:,}",
        ]
        if why and link["enabled"]:
            lines.append(f"adds {signed(why.links[place])} to what is explained")
            lines.append(f"Click to {'restore' if why.cut[place] else 'try without'} it.")
        return "\n".join(lines)

    def _name(self, node: int) -> str:
        return node_name(self.subject.genome.nodes["id"][node], self.subject.names)

    def _unconnected(self) -> np.ndarray:
        links = self.subject.genome.links
        return np.setdiff1d(
            range(self._inputs, self._named), links["target"][links["enabled"] == 1]
        )

    def _bends(self) -> np.ndarray:
        """Points along each link. A recurrent one bows to one side, or loops above its node."""
        start, end = self._ends[:, None, :2], self._ends[:, None, 2:]
        length = np.linalg.norm(end - start, axis=2, keepdims=True)
        way = (end - start) / np.maximum(length, 1e-9)
        side = way[..., ::-1] * (-1, 1)
        side[(side[..., 0] > 0) & (way[..., 0] == 0)] *= -0.6  # keeps clear of the outputs' names
        bend = (start + end) / 2 + side * np.minimum(0.35 * length + 8, 70) * self._recurrent[
            :, None, None
        ]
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
        canvas.lines(self._ends[chosen & ~self._recurrent], ink, width, dashed, flat=True)
        if (bent := chosen & self._recurrent).any():
            courses = self._courses[bent]
            pieces = np.concatenate([courses[:, :-1], courses[:, 1:]], axis=2)
            canvas.lines(pieces[:, ::2] if dashed else pieces, ink, min(width, 2), flat=True)
            arcs = courses[self.links["source"][bent] != self.links["target"][bent]]
            for before, tip in arcs[:, -2:]:
                back = (before - tip) * 6 / max(math.dist(before, tip), 1e-9)
                across = 0.45 * back[::-1] * (-1, 1)
                canvas.polygon([tip, tip + back + across, tip + back - across], ink)

    def _draw_links(self, canvas: Canvas) -> None:
        """Hue is a weight's sign and width its size; a link fades while it carries little."""
        theme, links = canvas.theme, self.links
        enabled = links["enabled"] == 1
        size = np.abs(links["weight"]) * enabled
        size = size / max(size.max(initial=0), 1.0)
        strength = size
        if self._values is not None:
            strength = size * np.minimum(np.abs(self._values[links["source"]]), 1)
        crowded = enabled.sum() > 2 * _WIDE_LINKS
        shades = np.digitize(strength, (0.2, 0.4, 0.6) if crowded else (-1, 0.03, 0.15))
        shades[self._recurrent & crowded] = 3 if self._recurrent.sum() < _WIDE_LINKS else 1
        shades[~self._useful[links["target"]]] = 0
        wide = np.zeros(len(links), bool)
        wide[np.argsort(-size)[:_WIDE_LINKS]] = True
        widest = np.clip(0.55 * self.radius, 2.0, 2.4 if crowded else 4.0)
        widths = np.round(4 * size).astype(int) * wide

        self._stroke(canvas, ~enabled, theme.faint, 0.4 if crowded else 0.8, 1.0, dashed=True)
        self._stroke(canvas, self._new, theme.new, 0.45, widest + 3.5)
        styles = (shades * 5 + widths) * 2 + (links["weight"] < 0)
        for style in np.unique(styles[enabled]).tolist():
            colour = theme.negative if style % 2 else theme.positive
            shade, step = divmod(style // 2, 5)
            width = 1 + (widest - 1) * step / 4
            self._stroke(canvas, enabled & (styles == style), colour, _OPACITIES[shade], width)

    def _draw_contributions(self, canvas: Canvas, why: Explanation) -> None:
        """Hue is a contribution's sign and width its size. Links that gave nothing are grey."""
        theme, enabled = canvas.theme, self.links["enabled"] == 1
        shares, cut = why.links[self._drawn], why.cut[self._drawn]
        steps = np.ceil(5 * _strengths(why)[self._drawn]).astype(int) * ~cut
        grey = 0.12 if len(steps) > 2 * _WIDE_LINKS else 0.3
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
        gone = np.vstack([self.points[why.masked], self._courses[why.cut[self._drawn], 4]])
        canvas.crosses(gone, max(radius - 2, 3), theme.panel, 5)
        canvas.crosses(gone, max(radius - 2, 3), theme.text, 2)
        sent = [np.bincount(links["source"], each.links, len(self.points)) for each in why.traces]
        given = strongest(sent) * self.shown
        taken: list[QRectF] = []
        for node in np.argsort(-np.abs(given))[:_MOST_FIGURES].tolist():
            words, (x, y) = signed(given[node]), self.points[node].tolist()
            plate = QRectF(x + radius + 3, y - 6, text_width(words, SMALL) + 4, 12)
            if self._inputs <= node < self._named:  # an output's name is on that side
                plate.moveRight(x - radius - 4)
            if given[node] and not any(map(plate.intersects, taken)):
                taken.append(plate)
                canvas.rounded(plate, faded(theme.panel, 0.85), radius=3)
                ink = theme.positive if given[node] > 0 else theme.negative
                canvas.text(plate.left() + 2, y, words, ink, size=SMALL)

    def _draw_nodes(self, canvas: Canvas) -> None:
        theme, links, radius = canvas.theme, self.subject.genome.links, self.radius
        values = np.zeros(len(self.points)) if self._values is None else self._values
        levels = np.round(8 * np.nan_to_num(values).clip(-1, 1)).astype(int)
        solid = self.shown.copy()
        solid[self._unconnected()] = False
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
        sides = ((range(inputs), -1, RIGHT), (range(inputs, self._named), 1, LEFT))
        for (nodes, way, align), room in zip(sides, self._rooms, strict=True):
            pitch = self._pitch * max(inputs, self._named - inputs) / max(len(nodes), 1)
            for node in self._legible(nodes, math.ceil(7.5 / pitch)):
                x, y = self.points[node].tolist()
                chosen = self._values is not None and action is not None and node == inputs + action
                is_lit = node in self._focus or (why and node < inputs and why.inputs[node])
                ink = theme.text if chosen or is_lit else theme.muted
                x += way * (self.radius + 6)
                name = self.subject.names[node]
                canvas.text(x, y, name, ink, align, self._text, bold=chosen, room=room + 1)

    def _legible(self, nodes: range, gap: int) -> Sequence[int]:
        """Those of a column that have room for a name: under an explanation, the strongest."""
        if gap == 1 or (why := self.subject.why) is None or nodes.start:
            return nodes[::gap]
        named: list[int] = []
        for node in np.argsort(-np.abs(why.inputs), kind="stable").tolist():
            if all(abs(node - each) >= gap for each in named):
                named.append(node)
        return named


def _strengths(why: Explanation) -> np.ndarray:
    """Each link's contribution as a share of the largest, or 0 if it is too small to see."""
    sizes = np.abs(why.links)
    sizes /= sizes.max(initial=0) or 1
    return sizes * (sizes > 0.02)


def _beyond(offsets: np.ndarray, length: float) -> np.ndarray:
    """How far each lies outside 0 to `length`."""
    return offsets - offsets.clip(0, length)

"""The Substrate panel: the weights that the CPPN on show paints into any one node."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.contracts.substrate import CPPN_INPUTS, Substrate
from core.neat.genome import Genome
from core.runs.records import Moment, Setup
from workbench.panels.picture_view import PictureView
from workbench.panels.view import HEADER, MARGIN, MomentView
from workbench.plots.buttons import Button
from workbench.plots.canvas import CENTRE, SMALL, Canvas, Spot, figure, signed
from workbench.plots.legend import Key
from workbench.plots.names import action_name, input_names
from workbench.plots.tiles import tiles

_CAPTION, _GAP = 14.0, 8.0
_INPUTS_SHARE = 0.56  # of the height, on a picture


@dataclass(frozen=True)
class Sheet:
    """As it is drawn, with a weight for each of its nodes."""

    name: str
    box: QRectF
    weights: np.ndarray  # (rows, columns)

    def cell(self, place: int) -> QRectF:
        rows, columns = self.weights.shape
        width, height = self.box.width() / columns, self.box.height() / rows
        row, column = divmod(place, columns)
        return QRectF(
            self.box.left() + column * width, self.box.top() + row * height, width, height
        )

    def place_at(self, point: QPointF) -> int | None:
        if not self.box.contains(point):
            return None
        rows, columns = self.weights.shape
        row = min(int((point.y() - self.box.top()) / self.box.height() * rows), rows - 1)
        column = min(int((point.x() - self.box.left()) / self.box.width() * columns), columns - 1)
        return row * columns + column


class SubstratePanel(MomentView, PictureView):
    """One hidden node's weights colour the input sheets, and one action's the hidden sheet."""

    title = "Substrate"
    hint = "The pattern of weights that the CPPN paints appears here."
    zooms = False
    node = action = 0  # the ones that were last pointed at
    sheets: tuple[Sheet, ...] = ()  # those of the inputs, then the hidden one
    _actions: tuple[QRectF, ...] = ()
    _cppn: Genome | None = None

    def show_setup(self, setup: Setup) -> None:
        rows, columns = setup.substrate.hidden if setup.substrate else (0, 0)
        self.node, self.action, self._cppn = rows // 2 * columns + columns // 2, 0, None
        super().show_setup(setup)

    def show_moment(self, moment: Moment, why: object = None) -> None:
        """Painting takes a while, and the ticks of an episode share their CPPN."""
        self.moment = moment
        if self.selection.subject(moment)[1] is not self._cppn:
            self.redraw()

    def lay_out(self, width: float, height: float) -> list[Button]:
        self.fill(QRectF(0, 0, width, height))
        self.sheets, substrate = (), self.setup and self.setup.substrate
        self._cppn = cppn = self.selection.subject(self.moment)[1] if self.moment else None
        if not (isinstance(substrate, Substrate) and cppn and _fits(cppn, substrate)):
            self.message = self.hint
            return []
        theme, strongest = self.theme, f"Full colour is a weight of {figure(substrate.limit)}."
        keys = [
            Key("+", theme.positive, "box", tip=strongest),
            Key("−", theme.negative, "box", tip=strongest),
            Key("no link", theme.raised, "box", tip="The CPPN's output is below the threshold."),
        ]
        room = QRectF(MARGIN, HEADER, width - 2 * MARGIN, 0)
        room.setBottom(max(self.footer(keys, width, height), HEADER + 5 * _CAPTION))
        rows, columns = substrate.inputs
        upper = _INPUTS_SHARE * room.height() if rows > 1 else min(0.3 * room.height(), 50)
        top = QRectF(room.left(), room.top(), room.width(), upper)
        boxes = tiles(top, len(substrate.sheets), columns / rows, _CAPTION)
        if rows == 1:  # numbers, which would be tiny as squares
            boxes = [top.adjusted(0, 0, 0, -_CAPTION)]
        into_node = substrate.into_hidden(cppn, [self.node])[..., 0].T.reshape(-1, rows, columns)
        lower = room.adjusted(0, upper + _GAP, 0, 0)
        rows, columns = substrate.hidden
        half = lower.adjusted(0, 0, -lower.width() / 2, 0)
        [hidden] = tiles(half, 1, columns / rows, _CAPTION)
        into_action = substrate.into_actions(cppn)[:, self.action].reshape(rows, columns)
        inputs = map(Sheet, substrate.sheets, boxes, into_node)
        self.sheets = *inputs, Sheet("hidden", hidden, into_action)
        half = QRectF(half.right() + _GAP, hidden.top(), half.width() - _GAP, hidden.height())
        self._actions = _action_boxes(half, substrate)
        return []

    def draw_picture(self, canvas: Canvas) -> None:
        if not (self.sheets and self.setup and (substrate := self.setup.substrate) and self._cppn):
            return
        theme, y, names = canvas.theme, HEADER / 2, [*map(action_name, self.setup.actions)]
        x = MARGIN + 8 + canvas.text(MARGIN, y, "Weights", theme.text, bold=True)
        about = "into the framed nodes"
        canvas.text(x, y, about, theme.muted, room=canvas.width - MARGIN - x)
        for sheet in self.sheets:
            canvas.image(sheet.box, _colours(canvas, sheet.weights / substrate.limit))
            canvas.boxes(sheet.box.getRect(), None, theme.border)
            _draw_caption(canvas, sheet.box, sheet.name)
        canvas.boxes(self.sheets[-1].cell(self.node).getRect(), None, theme.text, 1.6)
        for place, box in enumerate(self._actions):
            canvas.rounded(box, theme.hover, theme.text if place == self.action else None, 2)
        whole = QRectF(self._actions[0])
        for box in self._actions:
            whole |= box
        whole.setBottom(self.sheets[-1].box.bottom())
        whole = whole.adjusted(-20, 0, 20, 0)
        _draw_caption(canvas, whole, "".join(names[self.action : self.action + 1]))

    def targets(self) -> list[Spot]:
        if not (self.sheets and self.setup):
            return []
        hidden = self.sheets[-1]
        spots = [
            Spot(hidden.cell(node), self._node_words(node), partial(self.point_at, node, None))
            for node in range(hidden.weights.size)
        ]
        return spots + [
            Spot(box, action_name(name), partial(self.point_at, None, place))
            for place, (box, name) in enumerate(
                zip(self._actions, self.setup.actions, strict=False)
            )
        ]

    def hover(self, point: QPointF) -> None:
        if self.sheets:
            actions = (place for place, box in enumerate(self._actions) if box.contains(point))
            self.point_at(self.sheets[-1].place_at(point), next(actions, None))

    def point_at(self, node: int | None, action: int | None) -> None:
        now = self.node if node is None else node, self.action if action is None else action
        if now != (self.node, self.action):
            self.node, self.action = now
            self.redraw()

    def tip_at(self, point: QPointF) -> str:
        names = input_names(self.moment) if self.moment else ()
        for sheet in self.sheets[:-1]:
            if (place := sheet.place_at(point)) is not None:
                name = names[place] if len(names) == sheet.weights.size else sheet.name
                return f"{name}\nweight {signed(sheet.weights.flat[place])} into the framed node"
        return next((spot.tip for spot in self.targets() if spot.box.contains(point)), "")

    def _node_words(self, node: int) -> str:
        weights = self.sheets[-1].weights
        row, column = divmod(node, weights.shape[1])
        weight = signed(weights[row, column])
        return f"Hidden row {row + 1}, column {column + 1}\nweight {weight} into the framed action"


def _fits(cppn: Genome, substrate: Substrate) -> bool:
    shape = cppn.head["inputs"], cppn.head["outputs"]
    return shape == (len(CPPN_INPUTS), len(substrate.cppn_outputs))


def _action_boxes(room: QRectF, substrate: Substrate) -> tuple[QRectF, ...]:
    """As they lie in the substrate, with those that press the button in a group to the right."""
    x, y, fire = np.array(substrate.actions, float).T
    columns = np.unique(x, return_inverse=True)[1].astype(float)
    rows = np.unique(y, return_inverse=True)[1]
    columns += fire * (columns.max() + 1.5)
    across, down = columns.max() + 1, rows.max() + 1
    side = max(min(room.width() / across, room.height() / down, 26), 1)
    left, top = room.center().x() - side * across / 2, room.center().y() - side * down / 2
    return tuple(
        QRectF(left + side * column, top + side * row, 0.86 * side, 0.86 * side)
        for column, row in zip(columns, rows, strict=True)
    )


def _colours(canvas: Canvas, shares: np.ndarray) -> np.ndarray:
    theme = canvas.theme
    none, plus, minus = (
        np.array([*bytes.fromhex(each[1:])])
        for each in (theme.raised, theme.positive, theme.negative)
    )
    shares = np.nan_to_num(shares)[..., None]
    return (none + np.abs(shares) * (np.where(shares > 0, plus, minus) - none)).astype(np.uint8)


def _draw_caption(canvas: Canvas, box: QRectF, words: str) -> None:
    x, y = box.center().x(), box.bottom() + _CAPTION / 2
    canvas.text(x, y, words, canvas.theme.muted, CENTRE, SMALL, room=box.width() + 6)

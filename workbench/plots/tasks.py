"""Tasks that have no picture of their own, drawn from their numbers."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from core.contracts.game import CALLS, VectorFrame
from core.contracts.records import Scene
from core.execution.episode import Episode
from workbench.plots.canvas import (
    CENTRE,
    LARGE,
    NORMAL,
    RIGHT,
    SMALL,
    Canvas,
    faded,
    figure,
    text_width,
)

_TRACK, _POLE, _FALLEN = 2.4, 1.0, math.radians(12)  # CartPole's limits and its pole's length
_COLUMN, _ROW = 56.0, 24.0  # the least width and the height of a cell in a table of calls


def draw_task(
    canvas: Canvas,
    room: QRectF,
    scene: Scene,
    action: int | None,
    episode: Episode | None,
    outputs: Sequence[str],
) -> None:
    frame = scene.frame
    assert isinstance(frame, VectorFrame)
    history = frame.values[None] if episode is None or episode.values is None else episode.values
    if frame.task == "cartpole":
        _draw_cartpole(canvas, room, frame.values, action)
    elif frame.task == "xor":
        _draw_xor(canvas, room, history[:4], frame.values)
    elif frame.task == "poles":
        _draw_poles(canvas, room, frame.values)
    elif frame.task == "cue":
        _draw_cue(canvas, room, history[: scene.ticks + 1], action)
    elif frame.task == CALLS and len(frame.values) * _COLUMN < room.width():
        _draw_calls(canvas, room, scene, history[:-1] if episode else history, outputs)
    else:
        names = (*scene.input_names, *outputs)[: len(frame.values)]
        values, ranges = frame.values, np.abs(history).max(axis=0)
        if frame.task == CALLS:  # its outputs must not be the ones that find no room
            order = np.roll(np.arange(len(names)), len(outputs))
            names, values, ranges = tuple(names[n] for n in order), values[order], ranges[order]
        _draw_gauges(canvas, room, names, values, ranges)


def _draw_cartpole(canvas: Canvas, room: QRectF, values: np.ndarray, action: int | None) -> None:
    theme, (position, _, angle, _) = canvas.theme, values.tolist()
    metre = max(min(room.width() / (2 * _TRACK + 1.0), (room.height() - 30) / 1.5), 4)
    body = max(min(1.6 * metre, (room.height() - 40) / 1.5), metre)
    middle, rail = room.center().x(), room.center().y() + 0.7 * body - 10
    left, right = middle - _TRACK * metre, middle + _TRACK * metre
    canvas.lines((left, rail, right, rail), theme.faint, 2)
    canvas.lines([(x, rail - 7, x, rail + 5) for x in (left, right)], theme.error, 2)
    canvas.lines([(x, rail, x, rail + 4) for x in middle + metre * np.arange(-2, 3)], theme.faint)

    x = middle + position * metre
    metre = body  # the cart and its pole are drawn larger than the track, if there is room
    y = rail - 0.3 * metre
    hinge = np.array([x, y])
    sweep = np.linspace(-_FALLEN, _FALLEN, 9)
    arc = hinge + 1.1 * _POLE * metre * np.column_stack([np.sin(sweep), -np.cos(sweep)])
    canvas.polygon([hinge, *arc], faded(theme.good, 0.16))
    cart = QRectF(x - 0.28 * metre, y, 0.56 * metre, 0.21 * metre)
    canvas.rounded(cart, theme.accent, radius=0.04 * metre)
    wheels = [(x + side * 0.17 * metre, rail - 0.065 * metre - 1) for side in (-1, 1)]
    canvas.dots(wheels, 0.065 * metre, theme.panel, theme.muted, 2)
    tip = hinge + _POLE * metre * np.array([math.sin(angle), -math.cos(angle)])
    colour = theme.warning if abs(angle) <= _FALLEN else theme.error
    canvas.lines([*hinge, *tip], colour, 0.07 * metre)
    canvas.dots(hinge, 0.045 * metre, theme.text)
    if action is not None:
        way, level = 2 * action - 1, cart.center().y()
        start, end = x + way * 0.35 * metre, x + way * 0.47 * metre
        head = [(start, level - 0.07 * metre), (start, level + 0.07 * metre), (end, level)]
        canvas.polygon(head, theme.muted)
    words = f"position {position:+.2f} m     angle {math.degrees(angle):+.1f}°".replace("-", "−")
    canvas.text(middle, rail + 18, words, theme.muted, CENTRE, SMALL)


def draw_carts(
    canvas: Canvas, room: QRectF, values: np.ndarray, colours: Sequence[str]
) -> np.ndarray:
    """Many copies of CartPole on one track. Returns the poles' tips."""
    theme, metre = canvas.theme, max(room.width() / (2 * _TRACK + 1.0), 4)
    length = max(min(2 * metre, 0.7 * room.height()), 4)
    middle, rail = room.center().x(), room.center().y() + length / 2
    ends = middle + _TRACK * metre * np.array([-1, 1])
    canvas.lines((ends[0], rail, ends[1], rail), theme.faint, 2)
    canvas.lines([(x, rail - 7, x, rail + 5) for x in ends], theme.error, 2)
    hinges = np.column_stack([middle + metre * values[:, 0], np.full(len(values), rail - 8)])
    tips = hinges + length * np.column_stack([np.sin(values[:, 2]), -np.cos(values[:, 2])])
    for colour in dict.fromkeys(colours):
        own = np.array(colours) == colour
        canvas.lines(np.hstack([hinges, tips])[own], faded(colour, 0.6), 1.5)
        canvas.boxes([(x - 9, y, 18, 7) for x, y in hinges[own]], faded(colour, 0.6))
    return tips


def _draw_cue(canvas: Canvas, room: QRectF, history: np.ndarray, action: int | None) -> None:
    """This round's signals, as far as they are known, and the answer as it stands."""
    theme, (place, length) = canvas.theme, history[-1, 2:].astype(int).tolist()
    signals, marks = history[-place - 1 :, :2].T
    step, reach = min(room.width() / (length + 2), 26), max(min(room.height() / 2 - 30, 90), 4)
    left, zero = room.center().x() - step * length / 2, room.center().y() - 8
    canvas.lines((left, zero, left + step * length, zero), theme.faint)
    xs = left + step * (np.arange(place + 1 - len(signals), place + 1) + 0.5)
    bars = np.column_stack(np.broadcast_arrays(xs, zero, xs, zero - reach * signals))
    canvas.lines(bars[marks == 0], theme.faint, 0.6 * step, flat=True)
    canvas.lines(bars[marks == 1], theme.warning, 0.6 * step, flat=True)
    for x, signal in zip(xs[marks == 1], signals[marks == 1], strict=True):
        canvas.text(x, zero + math.copysign(10, signal), "cue", theme.warning, CENTRE, SMALL)
    end = left + step * length
    canvas.lines((end, zero - reach, end, zero + reach), theme.muted, dashed=True)
    if action is not None:
        way, cues = 2 * action - 1, signals[marks == 1]
        colour = theme.muted if not len(cues) else theme.good if way * cues[0] > 0 else theme.error
        canvas.dots((end, zero - way * reach / 2), 6, colour)
    words = "The dot is the answer. It counts when the bars reach it."
    canvas.text(
        room.center().x(), zero + reach + 16, words, theme.muted, CENTRE, SMALL, room=room.width()
    )


def _draw_poles(canvas: Canvas, room: QRectF, values: np.ndarray) -> None:
    """To scale, but that the cart and its poles are enlarged against the track."""
    theme, (position, _, long, _, short, _) = canvas.theme, values.tolist()
    metre = max(room.width() / (2 * _TRACK + 1.0), 4)
    body = max(min(2 * metre, (room.height() - 40) / 1.3), 4)
    middle, rail = room.center().x(), room.center().y() + 0.6 * body - 10
    ends = middle + _TRACK * metre * np.array([-1, 1])
    canvas.lines((ends[0], rail, ends[1], rail), theme.faint, 2)
    canvas.lines([(x, rail - 7, x, rail + 5) for x in ends], theme.error, 2)
    x, y = middle + position * metre, rail - 0.18 * body
    canvas.rounded(QRectF(x - 0.25 * body, y, 0.5 * body, 0.13 * body), theme.accent, radius=3)
    wheels = [(x + side * 0.16 * body, rail - 0.04 * body - 1) for side in (-1, 1)]
    canvas.dots(wheels, 0.04 * body, theme.panel, theme.muted, 2)
    for side, angle, length, colour in (-1, long, 1.0, theme.warning), (1, short, 0.1, theme.good):
        hinge = np.array([x + side * 0.12 * body, y])
        tip = hinge + length * body * np.array([math.sin(angle), -math.cos(angle)])
        canvas.lines([*hinge, *tip], colour, 0.03 * body)
        canvas.dots(hinge, 0.02 * body, theme.text)
    angles = f"long {math.degrees(long):+.1f}°     short {math.degrees(short):+.1f}°"
    words = f"position {position:+.2f} m     {angles}".replace("-", "−")
    canvas.text(middle, rail + 18, words, theme.muted, CENTRE, SMALL)


def _draw_calls(
    canvas: Canvas, room: QRectF, scene: Scene, calls: np.ndarray, outputs: Sequence[str]
) -> None:
    """A fitness function's last calls of the network, a page at a time."""
    theme, names, inputs = canvas.theme, (*scene.input_names, *outputs), len(scene.input_names)
    rows, now = max(int(room.height() / _ROW) - 1, 1), min(scene.ticks, len(calls) - 1)
    page = calls[now // rows * rows :][:rows]
    column = min(room.width() / len(names), 110.0)
    width, height = column * len(names), _ROW * (min(rows, len(calls)) + 1)
    left, top = room.center().x() - width / 2, room.center().y() - height / 2
    marked = QRectF(left, top + (now % rows + 1) * _ROW, width, _ROW)
    canvas.rounded(marked, theme.raised, theme.border)
    canvas.lines((left + inputs * column, top, left + inputs * column, top + height), theme.faint)
    for place, name in enumerate(names):
        x, ink = left + (place + 0.5) * column, theme.text if place < inputs else theme.positive
        canvas.text(x, top + _ROW / 2, name, theme.muted, CENTRE, SMALL, room=column - 4)
        for row, value in enumerate(page[:, place].tolist()):
            canvas.text(x, top + (row + 1.5) * _ROW, figure(value), ink, CENTRE, room=column - 4)


def _draw_xor(canvas: Canvas, room: QRectF, cases: np.ndarray, now: np.ndarray) -> None:
    """The truth table, with each answer as a bar that should end on the target's side."""
    theme = canvas.theme
    width, row = min(room.width(), 480.0), min(room.height() / (len(cases) + 0.8), 52.0)
    left = room.center().x() - width / 2
    top = room.center().y() - row * (len(cases) - 0.8) / 2
    columns, start, length = (left + 16, left + 42, left + 82), left + 116, max(width - 166, 10)
    titles = zip((*columns, start + length / 2), ("a", "b", "a xor b", "answer"), strict=True)
    for x, title in titles:
        canvas.text(x, top - 0.3 * row, title, theme.muted, CENTRE, SMALL)
    size = LARGE if row > 26 else NORMAL
    for place, case in enumerate(cases):
        y, (target, answer) = top + (place + 0.5) * row, case[2:].tolist()
        if (case[:2] == now[:2]).all():
            canvas.rounded(QRectF(left, y - row / 2, width, row), theme.raised, theme.border)
        for x, value in zip(columns, case[:3], strict=True):
            canvas.text(x, y, f"{value:.0f}", theme.text, CENTRE, size, bold=x == columns[2])
        colour = theme.good if (answer > 0.5) == target else theme.error
        bar = QRectF(start, y - 0.14 * row, length, 0.28 * row)
        canvas.rounded(bar, faded(theme.faint, 0.25), radius=3)
        bar.setWidth(max(length * min(answer, 1), 4))
        canvas.rounded(bar, colour, radius=3)
        canvas.dots((start + length * target, y), 0.14 * row + 2, None, theme.text, 1.4)
        canvas.text(left + width - 7, y, f"{answer:.2f}", colour, RIGHT)
    half = start + length / 2
    canvas.lines((half, top + 2, half, top + len(cases) * row - 2), theme.muted, dashed=True)


def _draw_gauges(
    canvas: Canvas, room: QRectF, names: tuple[str, ...], values: np.ndarray, ranges: np.ndarray
) -> None:
    """A bar for each observation that fits, scaled to its largest size in the episode."""
    theme, count = canvas.theme, max(1, min(len(values), int(room.height() / 13)))
    row, width = min(room.height() / count, 34.0), min(room.width(), 480.0)
    left, top = room.center().x() - width / 2, room.center().y() - row * count / 2
    start = left + min(max(map(text_width, names), default=0), width / 3) + 8
    half = max(left + width - 56 - start, 10) / 2
    for place, (name, value) in enumerate(zip(names[:count], values.tolist(), strict=False)):
        y = top + (place + 0.5) * row
        canvas.text(start - 8, y, name, theme.muted, RIGHT, room=width / 3)
        canvas.boxes((start, y - row / 5, 2 * half, 0.4 * row), faded(theme.faint, 0.25))
        reach = half * value / (ranges[place] or 1)
        colour = theme.positive if value >= 0 else theme.negative
        canvas.boxes((start + half + min(reach, 0), y - row / 5, abs(reach), 0.4 * row), colour)
        canvas.text(left + width, y, figure(value), theme.text, RIGHT)

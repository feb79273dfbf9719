"""The sprites and patches that drove a node, lit up in a game's picture."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from core.contracts.family import Box
from core.explanation.decision import Explanation
from core.explanation.sources import Source
from workbench.plots.canvas import CENTRE, SMALL, Canvas, Spot, faded, signed, text_width
from workbench.plots.frames import HALO, INK, Picture
from workbench.shell.theme import DARK

_FAINTEST = 0.03  # of the largest share
_MOST_LABELS = 6


def draw_sources(
    canvas: Canvas,
    picture: Picture,
    why: Explanation,
    outputs: Sequence[str],
    mask: Callable[[str], None],
) -> None:
    """All else is dimmed. Sources in one place, such as the avatar's own inputs, are one mark.

    Where an action has several `outputs`, a mark shows the one to which it gave most.
    """
    totals = [f"{name} " for name in outputs] if len(why.nodes) > 1 else [""]
    places: dict[Box, list[Source]] = {}
    for source in why.sources:
        if source.box is not None:
            places.setdefault(source.box, []).append(source)
    given = {box: np.sum(list(map(why.shares, each)), axis=0) for box, each in places.items()}
    shares = {box: float(max(each, key=abs)) for box, each in given.items()}
    largest = max(map(abs, shares.values()), default=0) or 1.0
    order = sorted(places, key=lambda box: -abs(shares[box]))
    rects = {box: _rect(picture, box) for box in order}
    masked = [box for box in order if any(each.inputs[0] in why.masked for each in places[box])]
    asked = [box for box in order if any(why.nodes[0] in each.inputs for each in places[box])]
    lit = asked or [box for box in order if abs(shares[box]) > _FAINTEST * largest]
    canvas.veil(picture.box, [rects[box] for box in lit if box not in masked], faded(HALO, 0.55))

    colours = {box: DARK.negative if shares[box] < 0 else DARK.positive for box in order}
    for box in order[::-1]:
        rect, leader = rects[box], max(places[box], key=lambda each: abs(why.share(each)))
        if box in lit:
            width = 1.2 + 2 * abs(shares[box]) / largest
            canvas.boxes(rect.getRect(), None, faded(HALO, 0.7), width + 2)
            canvas.boxes(rect.getRect(), None, colours[box], width)
        elif why.scene.sight:
            canvas.boxes(rect.getRect(), None, faded(INK, 0.35))
        if box in lit or box in masked or why.scene.sight:
            leader = next((each for each in places[box] if each.inputs[0] in why.masked), leader)
            tip = "\n".join(
                f"{title(each)}: " + ", ".join(map(str.__add__, totals, share_figures(why, each)))
                for each in places[box]
            )
            tip += f"\nClick to {'restore' if box in masked else 'mask'} {leader.name}."
            canvas.spots.append(Spot(rect, tip, partial(mask, leader.name)))
    for box in masked:
        canvas.boxes(rects[box].getRect(), faded(HALO, 0.7), DARK.warning, 1.4)
        canvas.crosses(rects[box].center().toTuple(), 0.3 * rects[box].width(), DARK.warning)

    taken = [rects[box] for box in lit]
    for box in lit[:_MOST_LABELS]:
        named = [each for each in places[box] if why.share(each) or why.nodes[0] in each.inputs]
        name = named[0].name if len(named) == 1 or why.scene.sight else "avatar"
        total = totals[np.abs(given[box]).argmax()]
        words = f"{name.replace('patch ', '#')} {total}{contribution(shares[box])}"
        tags = _around(rects[box], text_width(words, SMALL) + 6, picture.box)
        if tag := next((each for each in tags if not any(map(each.intersects, taken))), None):
            taken.append(tag)
            canvas.rounded(tag, colours[box], radius=2)
            canvas.text(*tag.center().toTuple(), words, HALO, CENTRE, SMALL)


def contribution(share: float) -> str:
    """Only nothing at all is written as 0."""
    return "≈0" if share and signed(share) == "0" else signed(share)


def share_figures(why: Explanation, source: Source) -> list[str]:
    """One for each node explained. A source that has only zeros changes nothing if it is masked."""
    if why.is_indirect(source):
        return ["indirect"] * len(why.nodes)
    return list(map(contribution, why.shares(source)))


def title(source: Source) -> str:
    return f"{source.name} ({source.sprite})" if source.sprite else source.name


def _rect(picture: Picture, box: Box) -> QRectF:
    x, y = picture.at(np.array(box[:2])).tolist()
    return QRectF(x, y, box[2] * picture.zoom, box[2] * picture.zoom)


def _around(mark: QRectF, width: float, picture: QRectF) -> Iterator[QRectF]:
    """Places for a label: above, below, then to either side."""
    middle = min(max(mark.center().x() - width / 2, picture.left()), picture.right() - width)
    level = mark.center().y() - 6.5
    for x, y in (
        (middle, mark.top() - 16), (middle, mark.bottom() + 3),
        (mark.right() + 3, level), (mark.left() - width - 3, level),
    ):  # fmt: skip
        if picture.adjusted(-0.5, -0.5, 0.5, 0.5).contains(tag := QRectF(x, y, width, 13)):
            yield tag

"""Room for some pictures of one shape."""

import numpy as np
from PySide6.QtCore import QRectF

_GAP = 6.0


def tiles(room: QRectF, count: int, aspect: float, caption: float) -> list[QRectF]:
    """In as many columns as leave the pictures largest, each with room for a caption below."""
    columns = np.arange(1, max(count, 1) + 1)
    rows = -(-columns[-1] // columns)
    widths = np.minimum(room.width() / columns - _GAP, (room.height() / rows - caption) * aspect)
    best = int(widths.argmax())
    width = max(float(widths[best]), 4)
    across, down = width + _GAP, width / aspect + caption
    left = room.center().x() - (across * columns[best] - _GAP) / 2
    top = room.center().y() - down * rows[best] / 2
    places = (divmod(place, best + 1) for place in range(count))
    return [QRectF(left + x * across, top + y * down, width, width / aspect) for y, x in places]

"""Line icons on a 24-unit grid, drawn in the theme's text colour."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

# Each icon is an SVG path that is stroked, and one that is also filled.
_SHAPES = {
    "play": ("", "M8 5L19 12L8 19Z"),
    "pause": ("", "M7 6H9V18H7ZM15 6H17V18H15Z"),
    "first": ("M5 6V18", "M18 7L10 12L18 17Z"),
    "last": ("M19 6V18", "M6 7L14 12L6 17Z"),
    "back": ("M15 6L9 12L15 18", ""),
    "forward": ("M9 6L15 12L9 18", ""),
    "earlier": ("M11 8L7 12L11 16", "M15.5 12a1 1 0 1 0 2 0a1 1 0 1 0-2 0"),
    "later": ("M13 8L17 12L13 16", "M6.5 12a1 1 0 1 0 2 0a1 1 0 1 0-2 0"),
    "hold": ("M8 4H16M9.5 4V10L6.5 14H17.5L14.5 10V4M12 14V21", ""),
    "restart": ("M5.5 9A7.2 7.2 0 1 1 5 14M5 4V9.5H10.5", ""),
    "dice": ("M5 5H19V19H5ZM9 9h.1M12 12h.1M15 15h.1", ""),
    "keyboard": ("M3 7H21V18H3ZM7 11h.1M10.3 11h.1M13.7 11h.1M17 11h.1M8.5 14.5H15.5", ""),
    "bookmark": ("M7 4H17V20L12 16L7 20Z", ""),
    "fork": ("M7 4V20M7 16C7 11 17 14 17 7M14 9L17 5.5L20 9", ""),
    "compare": ("M3 6H10V18H3ZM14 6H21V18H14Z", ""),
    "games": ("M4 4H10V10H4ZM14 4H20V10H14ZM4 14H10V20H4ZM14 14H20V20H14Z", ""),
    "panels": ("M3 5H21V19H3ZM9 5V19M9 13H21", ""),
    "open": ("M3 6H9L11 8.5H21V19H3Z", ""),
    "save": ("M12 4V15M8 11L12 15L16 11M5 16V20H19V16", ""),
    "export": ("M12 15V4M8 8L12 4L16 8M5 13V20H19V13", ""),
    "list": ("M9 7H20M9 12H20M9 17H20M4.5 7h.1M4.5 12h.1M4.5 17h.1", ""),
    "theme": ("M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0", "M12 4a8 8 0 0 1 0 16Z"),
    "undo": ("M9 5L5 9L9 13M5 9H14A5 5 0 0 1 14 19H10", ""),
    "redo": ("M15 5L19 9L15 13M19 9H10A5 5 0 0 0 10 19H14", ""),
    "close": ("M7 7L17 17M17 7L7 17", ""),
    "network": (
        "M5 6L12 12L5 18M12 12H19",
        "M3 6a2 2 0 1 0 4 0a2 2 0 1 0-4 0M3 18a2 2 0 1 0 4 0a2 2 0 1 0-4 0"
        "M10 12a2 2 0 1 0 4 0a2 2 0 1 0-4 0M18 12a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
    ),
}
_SIDES = (18, 36, 72)


def icon(name: str, colour: QColor | None = None) -> QIcon:
    colour = colour or QApplication.palette().color(QPalette.ColorRole.WindowText)
    stroked, filled = _SHAPES[name]
    fills = {"none": stroked, colour.name(): filled}
    paths = "".join(f'<path fill="{fill}" d="{path}"/>' for fill, path in fills.items() if path)
    renderer = QSvgRenderer(
        f'<svg viewBox="0 0 24 24"><g stroke="{colour.name()}" stroke-width="1.9" '
        f'stroke-linecap="round" stroke-linejoin="round">{paths}</g></svg>'.encode()
    )
    made = QIcon()
    for mode, opacity in ((QIcon.Mode.Normal, 1.0), (QIcon.Mode.Disabled, 0.3)):
        for side in _SIDES:
            picture = QPixmap(side, side)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                painter.setOpacity(opacity)
                renderer.render(painter)
            made.addPixmap(picture, mode)
    return made

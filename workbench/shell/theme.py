"""Colours by role. The frame stays grey, so that the data carries the colour."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from string import Template

from PySide6.QtGui import QColor, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication

import assets

# Species take these in turn, in every theme. They differ in lightness as well as in hue, so that
# every pair stays apart for colour-blind readers.
SPECIES_COLOURS = (
    "#4c9be8", "#f0a431", "#0e9e85", "#f288b4", "#8165d9", "#d4d15a",
    "#d95738", "#6fd3e3", "#b0569b", "#86cf8b", "#ba8b59", "#aab0f2",
)  # fmt: skip
# By operator, in greyer tones than the species: structure is cool, weights are warm.
OPERATOR_COLOURS = (
    "#4f7fb5", "#93c4de", "#d9b26f", "#b9794f", "#8d8f99", "#69957a", "#aed3b4", "#b796df",
    "#8a4a4a",
)  # fmt: skip


@dataclass(frozen=True)
class Theme:
    """Each role is a colour, as "#rrggbb"."""

    name: str
    window: str  # behind and between the panels
    panel: str  # behind data
    raised: str  # controls and title bars
    hover: str
    border: str
    text: str
    muted: str  # secondary text
    faint: str  # disabled text, and what is switched off
    accent: str  # selection, focus and the time cursor
    good: str
    warning: str
    error: str
    positive: str  # a weight's sign: blue and orange suit colour-blind readers
    negative: str
    new: str  # genes just gained
    edit: str  # a parameter's change, on charts and on the timeline
    attention: str  # that stage of training


DARK = Theme(
    "dark", window="#15171c", panel="#1c1f26", raised="#262a33", hover="#323845",
    border="#363c49", text="#e4e7ed", muted="#9ba3b2", faint="#646c7b", accent="#3d84e6",
    good="#3fc39a", warning="#eab04a", error="#f27466", positive="#5aaef7", negative="#f59140",
    new="#f3e56b", edit="#ec8fc6", attention="#7f60e6",
)  # fmt: skip
LIGHT = Theme(
    "light", window="#e9ebef", panel="#ffffff", raised="#f5f6f8", hover="#dce1e9",
    border="#cdd2db", text="#1d222b", muted="#596273", faint="#98a0ad", accent="#2468cc",
    good="#0b8262", warning="#a06600", error="#c43a2c", positive="#1a6fc0", negative="#d9640a",
    new="#d3af13", edit="#b8307f", attention="#45187f",
)  # fmt: skip
PRINT = replace(LIGHT, name="print", window="#ffffff", text="#000000", muted="#3a3f47")
THEMES = {theme.name: theme for theme in (DARK, LIGHT, PRINT)}

_PALETTE = {
    "Window": "window", "Base": "panel", "AlternateBase": "raised", "Button": "raised",
    "ToolTipBase": "raised", "Light": "hover", "Midlight": "hover", "Mid": "border",
    "Dark": "border", "WindowText": "text", "Text": "text", "ButtonText": "text",
    "ToolTipText": "text", "PlaceholderText": "faint", "BrightText": "error",
    "Highlight": "accent", "Accent": "accent", "Link": "positive", "LinkVisited": "positive",
}  # fmt: skip


def species_colour(species: int) -> str:
    return SPECIES_COLOURS[species % len(SPECIES_COLOURS)]


def current_theme() -> Theme:
    """The theme last given to `apply_theme`."""
    app = QApplication.instance()
    return THEMES.get(app.property("theme"), DARK) if app else DARK


def text_scale() -> float:
    """How much larger than usual text is. The application's font has grown by as much."""
    app = QApplication.instance()
    return float(app.property("text_scale") or 1) if app else 1.0


def apply_text_scale(scale: float) -> None:
    """Every widget then gets a font change event, and a style change event as for a theme."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    font = app.font()
    if font.pixelSize() > 0:
        font.setPixelSize(round(font.pixelSize() * scale / text_scale()))
    else:
        font.setPointSizeF(font.pointSizeF() * scale / text_scale())
    app.setProperty("text_scale", scale)
    app.setFont(font)
    apply_theme(current_theme())


def apply_theme(theme: Theme) -> None:
    """Restyle the whole application. Every widget then gets a change event and is redrawn."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if app.property("theme") is None:
        app.setStyle("Fusion")
    app.setProperty("theme", theme.name)
    palette = QPalette(QColor(theme.raised), QColor(theme.window))
    for part, role in _PALETTE.items():
        palette.setColor(QPalette.ColorRole[part], QColor(getattr(theme, role)))
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor("white"))
    for part in ("WindowText", "Text", "ButtonText"):
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[part], theme.faint)
    app.setPalette(palette)
    folder = Path(assets.__file__).parent / "style"
    sheet = Template((folder / "window.qss").read_text(encoding="utf-8"))
    sizes = {"small": f"{round(11 * text_scale())}px", "tiny": f"{round(10 * text_scale())}px"}
    sizes["normal"] = f"{QFontInfo(app.font()).pixelSize()}px"
    app.setStyleSheet(sheet.substitute(asdict(theme) | sizes, folder=folder.as_posix()))

"""The five file formats. Video is written a frame at a time, so memory does not grow with it."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QFont, QFontInfo, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

_BT709 = 1  # FFmpeg's number for these primaries and this transfer curve
_EXACT_COLOURS, _COLOURS = 96, 255  # a GIF's last colour stands for "as in the frame before"


def _pixels(image: QImage) -> np.ndarray:
    rgba = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(rgba.constBits()).reshape(rgba.height(), rgba.width(), 4)


def write_png(path: Path, image: QImage, dpi: float) -> None:
    Image.fromarray(_pixels(image)[..., :3]).save(path, "PNG", dpi=(dpi, dpi))


def write_svg(
    path: Path,
    paint: Callable[[QPainter], None],
    size: tuple[float, float],
    per_inch: float,
    title: str,
) -> None:
    """Lines stay lines and text stays text, for an editor."""
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(QSize(*map(round, size)))
    generator.setViewBox(QRectF(0, 0, *size))
    generator.setResolution(round(per_inch))
    generator.setTitle(title)
    generator.setDescription("Drawn by neatbench")
    with QPainter(generator) as painter:
        paint(painter)
    # Qt names its own alias for the font, which other programs would replace with a serif one.
    family = f"font-family=\"'{QFontInfo(QFont()).family()}', sans-serif\"".encode()
    path.write_bytes(re.sub(rb'font-family="[^"]*"', family, bytes(buffer.data().data())))


def write_pdf(
    path: Path,
    paint: Callable[[QPainter], None],
    size: tuple[float, float],
    per_inch: float,
    title: str,
) -> None:
    """One page that is as large as the picture, with its fonts embedded, for LaTeX."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer, points = QPdfWriter(buffer), (QSizeF(*size) * 72 / per_inch).toSize()
    writer.setPageSize(QPageSize(points, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator("neatbench")
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(writer.width() / size[0], writer.height() / size[1])
        paint(painter)
    path.write_bytes(buffer.data().data())


def write_mp4(path: Path, images: Iterable[QImage], size: tuple[int, int], fps: float) -> None:
    """H.264 as every player and browser takes it, which needs even sides."""
    with av.open(str(path), "w", "mp4", options={"movflags": "+faststart"}) as container:
        options = {"crf": "17", "preset": "veryfast", "tune": "animation"}
        stream = container.add_stream("libx264", Fraction(fps).limit_denominator(100), options)
        stream.width, stream.height, stream.pix_fmt = *size, "yuv420p"
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = ColorRange.MPEG
        for image in images:
            frame = av.VideoFrame.from_ndarray(_pixels(image), "rgba").reformat(
                format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
            )
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def write_gif(
    path: Path,
    images: Iterable[QImage],
    size: tuple[int, int],
    fps: float,
    samples: Iterable[QImage],
) -> None:
    """One palette, chosen from `samples`, serves throughout: nothing flickers, and what stays
    still costs nothing."""
    palette = _palette(samples)
    argb = np.zeros((256, 4), np.uint8)
    argb[: len(palette), 0], argb[: len(palette), 1:] = 255, palette
    nearest = np.zeros(1 << 24, np.uint8)  # by colour: 1 + a place in the palette, once known
    with av.open(str(path), "w", "gif") as container:
        stream = container.add_stream("gif", Fraction(fps).limit_denominator(100))
        stream.width, stream.height, stream.pix_fmt = *size, "pal8"
        for image in images:
            colours = _packed(image)
            fresh = np.unique(colours[nearest[colours] == 0])
            distances = (palette**2).sum(axis=1) - 2 * _unpacked(fresh) @ palette.T
            nearest[fresh] = 1 + distances.argmin(axis=1)
            planes: Any = (nearest[colours] - 1, argb)  # PyAV's annotation lacks this form
            frame = av.VideoFrame.from_ndarray(planes, "pal8")
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def _packed(image: QImage) -> np.ndarray:
    return _pixels(image).view("<u4")[..., 0] & 0xFFFFFF


def _unpacked(colours: np.ndarray) -> np.ndarray:
    return (colours[:, None] >> np.array([0, 8, 16]) & 255).astype(np.float32)


def _palette(samples: Iterable[QImage]) -> np.ndarray:
    """The commonest colours exactly, and a spread of the others, however rare."""
    colours, counts = np.unique_counts(np.concatenate([_packed(each) for each in samples]))
    ranked = _unpacked(colours[np.argsort(-counts)])
    if len(ranked) <= _COLOURS:
        return ranked
    others = Image.fromarray(ranked[None, _EXACT_COLOURS:].astype(np.uint8))
    spread = np.reshape(others.quantize(_COLOURS - _EXACT_COLOURS).getpalette() or [], (-1, 3))
    return np.vstack([ranked[:_EXACT_COLOURS], spread])[:_COLOURS].astype(np.float32)

"""The Attention over time panel: one frame, under the attention of each generation."""

from functools import partial

from PySide6.QtCore import QRectF, QTimer

from core.contracts.game import PixelFrame
from core.contracts.records import AttentionMaps
from core.errors import NeatbenchError
from core.explanation.votes import Patches, Votes
from core.runs.records import Moment, Setup
from workbench.model.bench import Bench
from workbench.panels.picture_view import PictureView
from workbench.panels.view import HEADER, MARGIN, MomentView
from workbench.plots import attention, frames
from workbench.plots.buttons import Button
from workbench.plots.canvas import Canvas, Spot
from workbench.plots.plot import step_for
from workbench.plots.tiles import tiles

UNTRAINED = -1  # stands for the attention that a run began with
_MOST_TILES, _CAPTION = 12, 17.0
_FRAME_SECONDS = 2.0  # for which a frame stays while the game plays, so that tiles can be compared
_FIRST_MOMENTS = 200  # among which the first episode is looked for


class AttentionHistoryPanel(MomentView, PictureView):
    title = "Attention over time"
    hint = "The frame on show appears here under the attention of each generation."
    zooms = False

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self._maps: dict[int, AttentionMaps | None] = {}  # by generation; None where it has none
        self.tiles: dict[int, AttentionMaps] = {}  # those on show
        self._reading = QTimer(self, singleShot=True, interval=30)
        self._reading.timeout.connect(self._read_one)

    def show_setup(self, setup: Setup) -> None:
        self._maps = {}
        super().show_setup(setup)

    def show_moment(self, moment: Moment, why: object = None) -> None:
        super().show_moment(moment)

    def rest(self, least: float = 0.0) -> float:
        return super().rest(max(least, _FRAME_SECONDS))

    def lay_out(self, width: float, height: float) -> list[Button]:
        scene, wanted = self.moment and self.moment.scene, self._wanted()
        self.tiles = {each: maps for each in wanted if (maps := self._maps.get(each))}
        if not self._maps.keys() >= set(wanted):
            self._reading.start()
        if not (scene and scene.sight and self.tiles):
            is_old = scene and scene.sight and scene.sight.maps is None
            lacking = "This recording is of an older release, which kept no past attention."
            self.tiles, self.message = {}, lacking if is_old else self.hint
        self.fill(QRectF(0, 0, width, height))
        return []

    def draw_picture(self, canvas: Canvas) -> None:
        scene = self.moment.scene if self.moment else None
        if not (scene and scene.sight and isinstance(scene.frame, PixelFrame)):
            return
        theme, sight, y = canvas.theme, scene.sight, HEADER / 2
        x = MARGIN + 7 + canvas.text(MARGIN, y, f"Tick {scene.ticks:,}", theme.text, bold=True)
        words = "under each generation's attention; a box marks the first patch"
        canvas.text(x, y, words, theme.muted, room=canvas.width - MARGIN - x)
        patches = Patches(seen := sight.seen(scene.frame), sight.size, sight.stride)
        room = QRectF(MARGIN, HEADER, canvas.width - 2 * MARGIN, canvas.height - HEADER - 4)
        cells = tiles(room, len(self.tiles), seen.shape[1] / seen.shape[0], _CAPTION)
        now = self.moment.episode.generation if self.moment and self.moment.episode else 0
        for (generation, maps), cell in zip(self.tiles.items(), cells, strict=False):
            picture = frames.draw_pixels(canvas, cell, seen >> 1)
            frames.draw_heat(canvas, picture, own := Votes(patches, maps).sight(), 1.0)
            first = attention.patch_box(picture, own, own.patches[0])
            canvas.boxes(first.getRect(), None, frames.FIRST_PATCH, 1.4)
            name = "at the start" if generation == UNTRAINED else f"gen. {generation:,}"
            colour = theme.text if generation == now else theme.muted
            attention.draw_caption(canvas, picture, name, colour)
            go = partial(self.time_clicked.emit, 0, max(generation, 0))
            canvas.spots.append(Spot(picture.box, f"Attention {name}. Click to go there.", go))

    def _wanted(self) -> list[int]:
        """Evenly spaced generations, and the latest."""
        count = recording.generations if (recording := self._bench.recording) else 0
        spaced = range(0, count, step_for(count / (_MOST_TILES - 2)))
        return list(dict.fromkeys([UNTRAINED, *spaced, count - 1])) if count else []

    def _read_one(self) -> None:
        """An episode takes a while to read, so the window draws between two."""
        unread = [each for each in self._wanted() if each not in self._maps]
        if not (unread and self.is_seen() and (recording := self._bench.recording)):
            return
        try:
            end = recording.at_generation(max(unread[0], 0))
            places = range(min(end, _FIRST_MOMENTS)) if unread[0] == UNTRAINED else [end]
            episode = next(filter(None, (recording[place].episode for place in places)), None)
        except NeatbenchError:  # a damaged stretch, which the playhead reports
            episode = None
        self._maps[unread[0]] = episode.maps if episode else None
        self.redraw()

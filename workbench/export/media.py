"""Video and pictures of a recording. They need no display."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from core.contracts.game import RUNNING
from core.errors import NeatbenchError
from core.outputs import writing
from core.recording.reader import Recording
from core.runs.records import Moment
from workbench.export import choices, encode
from workbench.export.board import Board
from workbench.export.shots import Shots, shots, still
from workbench.model.pace import tick_seconds
from workbench.model.pair import letters, require_one_clock
from workbench.model.playhead import generation_shown
from workbench.model.selection import champion
from workbench.panels import offered
from workbench.panels.genome import GenomePanel
from workbench.plots.time_axis import ChartRun
from workbench.shell.theme import THEMES

_DPI = 600
_COLUMN, _PAGE = 3.5, 7.0  # a journal's widths in inches: for one panel, and for several
_ENDING_SECONDS = 1.0
_PALETTE_SAMPLES = 7


def export_media(
    recording: Recording,
    out: Path,
    *,
    panels: Sequence[str] = (),
    first: int | None = None,
    last: int | None = None,
    index: int | None = None,
    episode_tick: int | None = None,
    size: tuple[int, int] | str | None = None,
    fps: float | None = None,
    show: Sequence[str] = (),
    hide: Sequence[str] = (),
    theme: str | None = None,
    genome: int | None = None,
    each_generation: bool = False,
    other: Recording | Sequence[Recording] | None = None,
    switches: Mapping[str, bool] | None = None,
    progress: Callable[[float], None] | None = None,
) -> None:
    """Write `out` in the format of its suffix, whole or not at all.

    `first` and `last` are ticks or, in training, generations. A picture shows the moment at `last`,
    or at `index` if that is given. `other` is overlaid on the charts, and `switches` are those of
    the window's charts. `progress` gets the share done, and may raise to cancel.
    """
    suffix = out.suffix.lower()
    choices.named("picture or video format", [suffix or out.name], choices.MEDIA_SUFFIXES)
    video, training = suffix in choices.VIDEO_SUFFIXES, recording.setup.training
    names = choices.drawn_panels(panels, video, genome)
    overlays = choices.checked_overlays(show, hide)
    themes = choices.named("theme", [theme or ""], choices.THEME_NAMES)
    theme = themes[0] if themes else "dark" if video else "print"
    pixels = None if size is None else choices.checked_size(size, video)
    if fps is not None and not choices.SLOWEST_FPS <= fps <= choices.FASTEST_FPS:
        limits = f"{choices.SLOWEST_FPS:g} to {choices.FASTEST_FPS:g}"
        raise NeatbenchError(f"A video has {limits} frames a second, not {fps:g}.")
    begin, end = choices.checked_range(recording, first, last)
    moment = still(recording, recording.at(end) if index is None else index, episode_tick)
    recordings = [recording, *([other] if isinstance(other, Recording) else other or ())]
    require_one_clock(recordings)
    labels = zip(_labels(recordings), recordings, strict=True)
    runs = [_charted(label, each, begin, last) for label, each in labels]

    if QApplication.instance() is None:
        QApplication(["neatbench", "-platform", "offscreen"])
    able = [name for name in names if _has_content(name, recording, moment, genome)]
    board = Board(able, runs, dict(switches or {}) | overlays, THEMES[theme])
    if not board.views:
        raise NeatbenchError(
            f"This part of the recording has nothing for the {' or '.join(names)} panel to show."
        )
    if overlays.get("steps") and not board.time.has_steps:
        raise NeatbenchError("This training was recorded without its game steps.")
    for view in board.views.values():
        view.show_moment(moment)
        if isinstance(view, GenomePanel) and genome is not None:
            population = recording[choices.find_genome(recording, genome)].population
            assert population is not None and population.genomes is not None
            view.pick(next(each for each in population.genomes if each.head["id"] == genome))

    report = progress or (lambda _: None)
    with writing(out) as temporary:
        report(0.0)
        if video:
            each_generation |= training and not {"game", "genome"} & set(board.views)
            if training and first is None and not each_generation:
                begin = end  # every champion's episode would take hours to watch
            film = _Film(board, moment, pixels, fps or _usual_fps(moment, each_generation))
            film.write(temporary, recording, (begin, end), each_generation, report)
        else:
            _write_picture(temporary, board, moment, pixels, recording.setup.title)
        report(1.0)


def _charted(name: str, recording: Recording, first: int, last: int | None) -> ChartRun:
    """A range of ticks or, in training, of generations."""
    stop = None if last is None else last + 1
    if not recording.setup.training and len(recording):
        first = recording[recording.at_tick(first - 1)].generation if first else 0
        stop = None if last is None else recording[recording.at_tick(last)].generation
    return ChartRun.of(name, recording, first, stop)


def _labels(recordings: Sequence[Recording]) -> Sequence[str]:
    """The first kind of name that tells them apart."""
    for names in ([r.name for r in recordings], [r.path.stem for r in recordings]):
        if len(set(names)) == len(recordings):
            return names
    return letters(len(recordings))


def _has_content(name: str, recording: Recording, moment: Moment, genome: int | None) -> bool:
    """The board itself leaves out charts that would be empty, such as the species of MCTS."""
    if name == "genome":
        has_plans = bool(moment.population and moment.population.rollouts)
        return genome is not None or champion(moment) is not None or has_plans
    if name == "game":
        return moment.scene is not None
    return name in choices.CHARTS or any(panel.name == name for panel in offered(recording.setup))


def _scale(pixels: tuple[int, int], natural: tuple[int, int]) -> float:
    """Text grows with the picture, but never shrinks below its size on the screen."""
    return max(1.0, min(pixels[0] / natural[0], pixels[1] / natural[1]))


def _write_picture(
    path: Path, board: Board, moment: Moment, pixels: tuple[int, int] | None, title: str
) -> None:
    width, height = natural = board.natural_size(moment)
    inches = _COLUMN if len(board.views) == 1 else _PAGE
    pixels = pixels or (round(inches * _DPI), round(inches * _DPI * height / width))
    scale, per_inch = _scale(pixels, natural), width / inches
    if path.suffix.lower() == ".png":
        encode.write_png(path, board.image(pixels, scale), per_inch * scale)
    else:
        size = (pixels[0] / scale, pixels[1] / scale)
        write = encode.write_svg if path.suffix.lower() == ".svg" else encode.write_pdf
        write(path, lambda painter: board.paint(painter, size, scale), size, per_inch, title)


def _usual_fps(moment: Moment, each_generation: bool) -> float:
    """The pace of the window at 1×."""
    if each_generation or moment.scene is None:
        return 30.0 if moment.progress is None else 5.0
    return 1 / tick_seconds(replace(moment.scene, outcome=RUNNING), 1.0)


class _Film:
    def __init__(
        self, board: Board, moment: Moment, pixels: tuple[int, int] | None, fps: float
    ) -> None:
        natural = board.natural_size(moment)
        self._board, self._fps = board, fps
        self._pixels = pixels or (2 * natural[0], 2 * natural[1])
        self._scale = _scale(self._pixels, natural)

    def write(
        self,
        path: Path,
        recording: Recording,
        span: tuple[int, int],
        each_generation: bool,
        report: Callable[[float], None],
    ) -> None:
        images = self._images(shots(recording, *span, each_generation), report)
        if path.suffix.lower() == ".mp4":
            width, height = self._pixels
            self._pixels = (width + width % 2, height + height % 2)
            encode.write_mp4(path, images, self._pixels, self._fps)
        else:
            encode.write_gif(path, images, self._pixels, self._fps, self._samples(recording, *span))

    def _samples(self, recording: Recording, first: int, last: int) -> Iterator[QImage]:
        """Frames from all over the video, to choose its colours from."""
        for k in range(_PALETTE_SAMPLES):
            share = k / (_PALETTE_SAMPLES - 1)
            index = recording.at(round(first + share * (last - first)))
            episode = recording[index].episode
            yield self._image(still(recording, index, round(share * len(episode or ()))))

    def _images(self, moments: Shots, report: Callable[[float], None]) -> Iterator[QImage]:
        """An episode's end is held for a while."""
        image = None
        for done, moment in moments:
            image = self._image(moment)
            ended = moment.scene is not None and moment.scene.outcome != RUNNING
            yield from repeat(image, max(1, round(ended * _ENDING_SECONDS * self._fps)))
            report(done)
        if image is None:
            raise NeatbenchError("No champion's episode was recorded in these generations.")

    def _image(self, moment: Moment) -> QImage:
        for view in self._board.views.values():
            view.show_moment(moment)
            view.show_cursor(generation_shown(moment))
        return self._board.image(self._pixels, self._scale)

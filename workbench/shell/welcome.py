"""The welcome page. It stands beside the run, and asks for nothing until that is on show."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QScrollArea, QVBoxLayout, QWidget

from core.execution.workers import Workers
from core.plugins.parts import LOADED
from core.recording import sessions
from workbench.controls.widgets import Caption, label, styled, tip
from workbench.dialogs.thumbnails import small_thumbnail
from workbench.model import examples
from workbench.model.bench import Bench
from workbench.model.examples import Offer
from workbench.model.recent import name_of
from workbench.model.recordings import length
from workbench.shell.files import Files
from workbench.shell.theme import text_scale

_PICTURE = QSize(52, 32)
_SHARPNESS = 3  # pixels of a thumbnail to one of the layout, for scaled screens
_KEYS = "Space pauses, ← and → move in time, Ctrl+K finds any command, and Help has a tour."


class Entry(QPushButton):
    """A title over a caption, perhaps beside a picture."""

    def __init__(self, title: str, caption: str, meaning: str, *, pictured: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setToolTip(tip(meaning, title))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.picture = styled(QLabel(self), objectName="picture", scaledContents=True)
        self.picture.setFixedSize(_PICTURE)
        self.picture.setVisible(pictured)
        grid = QGridLayout(self)
        grid.setContentsMargins(5, 2, 5, 2)
        grid.setHorizontalSpacing(9)
        grid.setVerticalSpacing(0)
        grid.addWidget(self.picture, 0, 0, 2, 1)
        for row, (text, role) in enumerate(((title, ""), (caption, "caption"))):
            grid.addWidget(styled(Caption(role), text=text), row, 1)
        self.setFixedHeight(max(_PICTURE.height(), 2 * self.fontMetrics().height()) + 6)


class Welcome(QScrollArea):
    def __init__(self, bench: Bench, files: Files, attempt: Callable[..., None]) -> None:
        super().__init__(widgetResizable=True)
        self._bench, self._files, self._attempt = bench, files, attempt
        self._listed: object = None
        self._pictures: dict[str, QPixmap] = {}  # by game
        self._waiting: list[tuple[str, Entry]] = []
        self._jobs: dict[str, Future[bytes]] = {}
        self._worker: Workers | None = None
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(230)

    def entries(self) -> dict[str, Entry]:
        return {each.accessibleName(): each for each in self.findChildren(Entry)}

    def sizeHint(self) -> QSize:
        return QSize(270, 500)

    def refresh(self) -> None:
        listed = (self._files.recent, [*LOADED], text_scale())
        if listed != self._listed and not self.visibleRegion().isEmpty():
            self._listed = listed
            self._fill()
        if self._waiting and self._bench.playhead is not None:
            self._fetch_pictures()

    def stop(self) -> None:
        if self._worker is not None:
            self._worker.close()
        self._worker, self._jobs = None, {}

    def _fill(self) -> None:
        recent, self._waiting = self._files.recent, []
        samples = map(sessions.describe, sessions.samples())
        sections = {
            "Recent files": [self._file(name_of(f), str(f.parent), f) for f in recent],
            "From your plugins": [*map(self._example, examples.of_plugins())],
            "Watch evolution": [*map(self._example, examples.of_methods())],
            "Watch a trained agent": [*map(self._example, examples.bundled_agents())],
            "Rewind a sample recording": [self._sample(each) for each in samples],
        }
        page = styled(QWidget(), objectName="welcome")
        rows = QVBoxLayout(page)
        rows.setContentsMargins(5, 0, 5, 8)
        rows.setSpacing(0)
        for title in filter(sections.get, sections):
            heading = label(title, "heading")
            heading.setContentsMargins(2, 8, 0, 3)
            for part in (heading, *sections[title]):
                rows.addWidget(part)
        rows.addStretch()
        keys = label(_KEYS, "caption", wrap=True)
        keys.setContentsMargins(5, 8, 5, 0)
        rows.addWidget(keys)
        if old := self.takeWidget():
            old.deleteLater()  # one of its entries may be in the middle of its click
        self.setWidget(page)

    def _example(self, offer: Offer) -> Entry:
        example = offer.example
        entry = Entry(example.title, example.caption, example.meaning, pictured=True)
        entry.clicked.connect(partial(self._click, self._bench.runs.start_example, offer))
        self._waiting.append((example.game, entry))
        return entry

    def _sample(self, session: sessions.Session) -> Entry:
        caption = f"{length(session)} of {'training' if session.training else 'play'}"
        return self._file(f"A run of {session.title}", caption, session.path)

    def _file(self, title: str, caption: str, file: Path) -> Entry:
        entry = Entry(title, caption, str(file))
        entry.clicked.connect(partial(self._click, self._files.open, file))
        return entry

    def _click(self, work: Callable[..., object], argument: object, *_: object) -> None:
        self._attempt(work, argument)

    def _fetch_pictures(self) -> None:
        """A worker draws them, since the emulator holds the GIL."""
        for game, entry in list(self._waiting):
            if game not in self._pictures and game not in self._jobs:
                self._worker = self._worker or Workers(1)
                size = (_SHARPNESS * _PICTURE.width(), _SHARPNESS * _PICTURE.height())
                self._jobs[game] = self._worker.submit(small_thumbnail, game, size)
            if game not in self._pictures and (job := self._jobs[game]).done():
                self._pictures[game] = picture = QPixmap()
                if job.exception() is None:  # otherwise a click says what is wrong with the game
                    picture.loadFromData(job.result())
            if game in self._pictures:
                entry.picture.setPixmap(self._pictures[game])
                self._waiting.remove((game, entry))
        if not self._waiting:
            self.stop()

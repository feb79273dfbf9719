"""Naming moments, and the menu that returns to them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from core.runs.history import Mark
from workbench.controls.widgets import ask_name
from workbench.model.bench import Bench


class Bookmarks:
    def __init__(self, window: QWidget, bench: Bench) -> None:
        self._window, self._bench = window, bench

    def handlers(self) -> dict[str, Callable[..., object]]:
        return {"bookmark": self._add, "unmark": self._remove}

    def possible(self) -> dict[str, bool]:
        playhead, is_recorded = self._bench.playhead, self._bench.recording is not None
        has_moment = is_recorded and playhead is not None and playhead.place() is not None
        return {"bookmark": has_moment, "unmark": has_moment and self._here() is not None}

    def list_in(self, parent: QMenu) -> None:
        self.menu = parent.addMenu("Go to a bookmark")
        self.menu.aboutToShow.connect(self._fill)

    def _all(self) -> list[Mark]:
        marks = self._bench.playhead.marks if self._bench.playhead else []
        return [mark for mark in marks if mark.kind == "bookmark"]

    def _here(self) -> Mark | None:
        place = self._bench.playhead.place() if self._bench.playhead else None
        return next((mark for mark in self._all() if place and mark.index == place[0]), None)

    def _fill(self) -> None:
        self.menu.clear()
        for mark in self._all():
            text = mark.text[:60].replace("&", "&&")
            self.menu.addAction(text, partial(self._bench.playback.seek, mark.index))
        if self.menu.isEmpty():
            self.menu.addAction("None yet: press B to add one").setEnabled(False)

    def _add(self) -> None:
        """The moment is the one on show when the key was pressed, however long the naming takes."""
        playhead, recording = self._bench.playhead, self._bench.recording
        if not (playhead and recording and (place := playhead.place())):
            return
        when = f"{playhead.unit.title()} {playhead.time(place[1]):,}"
        name = ask_name(self._window, "Bookmark", here.text if (here := self._here()) else when)
        if name and playhead is self._bench.playhead:
            recording.add_bookmark(place[0], name, place[1])
            playhead.read_marks(again=True)

    def _remove(self) -> None:
        playhead, recording = self._bench.playhead, self._bench.recording
        if playhead and recording and (mark := self._here()):
            recording.remove_bookmark(mark.index)
            playhead.read_marks(again=True)

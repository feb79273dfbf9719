"""Changing the parameters of the run on show, and taking changes back."""

from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.errors import NeatbenchError
from core.parameters import Value
from core.recording.reader import Recording
from core.runs.settings import Settings
from workbench.model import choices

if TYPE_CHECKING:
    from workbench.model.bench import Bench

_MOST_UNDONE = 1000


@dataclass
class _Step:
    """What one command changed."""

    before: dict[str, Value]
    after: dict[str, Value]
    is_live: bool = False  # whether it has reached the run's present


@dataclass(frozen=True)
class Change:
    """One row of the list of a run's edits."""

    time: int | None  # in the run's unit; None until it takes effect
    key: str
    before: Value | None
    after: Value


class Edits:
    """An edit goes to the run if that can take it, and otherwise waits among the bench's drafts.

    A run's past stays as it was: undoing an edit is a further edit, back to the earlier value.
    """

    def __init__(self, bench: "Bench") -> None:
        self._bench = bench
        self.latest = Settings()  # the live run's settings, with every edit sent to it
        self.done: deque[_Step] = deque(maxlen=_MOST_UNDONE)
        self.undone: list[_Step] = []

    def needs_restart(self, key: str) -> bool:
        return self._bench.settings.declared(key).restart

    def edit(self, key: str, value: object) -> None:
        self.edit_all({key: value})

    def edit_all(self, values: Mapping[str, object]) -> None:
        """Change parameters, as one step to undo."""
        wanted = self._bench.wanted
        checked = dict(Settings.checked(*each, wanted.parts) for each in values.items())
        after = {key: value for key, value in checked.items() if value != wanted[key]}
        self._draft(after)
        if after := {key: value for key, value in after.items() if key != choices.HOLD}:
            self.done.append(_Step({key: wanted[key] for key in after}, after))
            self.undone = []
        self.send()

    def reset(self) -> None:
        """Back to the preset's values."""
        wanted = self._bench.wanted
        usual = choices.with_preset(wanted, self._bench.preset).flat()
        # A recording may name parameters of a plugin that is not loaded.
        self.edit_all({key: usual[key] for key in wanted.flat() if key in usual})

    def discard(self) -> None:
        """Drop the changes that wait."""
        self.edit_all({key: self._bench.settings[key] for key in self._bench.drafts})

    def undo(self) -> None:
        if self.done:
            self._return_to(self.done[-1], self.done[-1].before)
            self.undone.append(self.done.pop())
            self.send()

    def redo(self) -> None:
        if self.undone:
            self._return_to(self.undone[-1], self.undone[-1].after)
            self.done.append(self.undone.pop())
            self.send()

    def forget(self) -> None:
        """Another set-up is on show, to which the steps so far do not belong."""
        self.done.clear()
        self.undone = []

    def send(self) -> None:
        """Give the live run the drafts that it can take."""
        bench = self._bench
        if (live := bench.live) is None:
            return
        while live.replayed:
            edit = live.replayed.popleft()
            self.latest = self.latest.changed({edit.key: edit.value})
        if not (bench.drafts and bench.is_editable):
            return
        due = {key: value for key, value in bench.drafts.items() if not self.needs_restart(key)}
        bench.drafts = {key: value for key, value in bench.drafts.items() if key not in due}
        self._note_arrival(due)
        # The run checks each edit by itself, so one that needs another's value follows it.
        for key in list(due):
            with suppress(NeatbenchError):
                self._send(key, due[key])
                del due[key]
        for key, value in due.items():
            self._send(key, value)

    def changes(self) -> list[Change]:
        """The run's edits in order, then those that have yet to take effect."""
        bench = self._bench
        if bench.playhead is None or bench.shows_sample:
            return []
        values = dict(bench.playhead.setup.settings)
        changes = _recorded(bench.recording, values) if bench.recording else []
        if bench.opening is None:
            sent = self.latest.flat() if bench.live and bench.recording else {}
            waiting = {key: value for key, value in sent.items() if value != values.get(key, value)}
            waiting |= bench.drafts
            changes += [Change(None, key, values.get(key), it) for key, it in waiting.items()]
        return [change for change in changes if change.key != choices.HOLD]

    def _send(self, key: str, value: Value) -> None:
        assert self._bench.live is not None
        self.latest = self.latest.changed({key: value})
        self._bench.driver.send(self._bench.live.edit, key, value)

    def _draft(self, values: Mapping[str, Value]) -> None:
        bench, settings = self._bench, self._bench.settings
        drafts = bench.drafts | dict(values)
        settings.changed(drafts)  # refuses a bad combination
        bench.drafts = {key: value for key, value in drafts.items() if value != settings[key]}

    def _return_to(self, step: _Step, values: Mapping[str, Value]) -> None:
        """A step that changed the present is taken back there, and not in the moment on show."""
        bench = self._bench
        if step.is_live and bench.live and bench.playhead and bench.playhead.past:
            bench.playhead.follow()
            bench.playhead.read_settings()
        self._draft(values)

    def _note_arrival(self, due: Mapping[str, Value]) -> None:
        """A step that was made in the past replaces the present's value, which undo must give."""
        replaced = {key: self.latest[key] for key in due}
        for step in self.done:
            if not step.is_live and step.after.keys() & due.keys():
                step.is_live = True
                step.before |= {key: replaced.pop(key) for key in step.after if key in replaced}


def _recorded(recording: Recording, values: dict[str, Value]) -> list[Change]:
    """`values` are those of the run's start, and become those of its end."""
    changes = []
    for edit in recording.edits():
        if edit.is_parameter:
            time = getattr(edit, recording.setup.unit)
            changes.append(Change(time, edit.key, values.get(edit.key), edit.value))
            values[edit.key] = edit.value
    return changes

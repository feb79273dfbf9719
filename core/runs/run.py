"""What every run offers. The caller drives: nothing happens between calls to `step`."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable
from typing import Any

from core import stored
from core.contracts.agent import Agent
from core.contracts.extensions import Extensions
from core.contracts.records import Scene
from core.errors import NeatbenchError
from core.parameters import Value
from core.plugins.call import Call
from core.plugins.extensions import extensions_of
from core.plugins.parts import Part
from core.runs.records import Edit, Moment, Setup
from core.runs.schedule import Schedule
from core.runs.settings import PARAMETERS, Settings

# Nested dicts and lists of numbers, text, bytes and numpy arrays.
Snapshot = dict[str, Any]


class Run(ABC):
    """A run is its settings, its seed and its list of edits. Get one from `start`."""

    setup: Setup
    scene: Scene  # the game as it stands now; a training run has none

    def __init__(self, settings: Settings) -> None:
        self.settings = settings  # as they are now
        self.edits: list[Edit] = []  # those that have taken effect
        self.tick = 0
        self.generation = 0
        self.finished = False
        self._asked: list[tuple[str, Value]] = []
        self._script: deque[Edit] = deque()
        rules = [part for part in settings.parts if part.kind == "schedule"]
        self._schedule = Schedule(self._call(rules[0])) if rules else None

    @property
    def time(self) -> int:
        """How far it has come, in its `setup.unit`."""
        return self.generation if self.setup.training else self.tick

    @property
    def agent(self) -> Agent | None:
        """In training, the champion of the last finished generation; or the agent that plays."""
        return None

    @abstractmethod
    def step(self) -> Moment:
        """Do a short piece of work and report it.

        Raises:
            NeatbenchError: If the run has finished, or its game or a plugin fails.
        """

    def act(self, action: int) -> None:
        """End this tick, at the next step, with the player's choice of `setup.actions`."""
        raise NeatbenchError("Nobody can step in while an agent is trained.")

    def edit(self, key: str, value: Value) -> None:
        """Change a parameter from the next generation on.

        Raises:
            NeatbenchError: If the value is not allowed, or the parameter needs a new run.
        """
        key, value = self._checked_change(key, value)
        waiting = {name: given for name, given in self._asked if name != "action"}
        self.settings.changed(waiting | {key: value})  # refuses a bad combination now
        self._asked.append((key, value))

    def replay(self, edits: Iterable[Edit]) -> None:
        """Make each of these edits when the run reaches its tick and generation."""
        for edit in (edits := list(edits)):
            if edit.is_parameter:
                self._checked_change(edit.key, edit.value)
            elif edit.key == "action":
                stored.whole(edit.value, "A player's action", high=len(self.setup.actions) - 1)
        self._script.extend(edits)

    def _checked_change(self, key: str, value: Value) -> tuple[str, Value]:
        key, value = Settings.checked(key, value, self.settings.parts)
        if self.settings.declared(key).restart:
            raise NeatbenchError(f"{key} cannot change during a run; start a new one.")
        return key, value

    @property
    @abstractmethod
    def can_snapshot(self) -> bool:
        """Whether the run is between ticks or, in training, between generations."""

    def snapshot(self) -> Snapshot:
        """All that is needed, beside `setup`, to go on from here exactly. Plain data."""
        if not self.can_snapshot:
            raise NeatbenchError("A snapshot is taken between ticks or training generations.")
        return {
            "tick": self.tick,
            "generation": self.generation,
            "settings": self.settings.stored(),
            "state": self._state(),
        } | ({"schedule": self._schedule.state()} if self._schedule else {})

    def restore(self, snapshot: Snapshot, edits: Iterable[Edit] = ()) -> None:
        """Go to a snapshot of a run with the same setup; `edits` are those made before it.

        A damaged one raises `DamagedState`, and leaves the run finished.
        """
        # What cannot change during a run has sized its arrays, so a snapshot has no say in it.
        fixed = {key: self.settings[key] for key, each in PARAMETERS.items() if each.restart}
        self.edits = list(edits)
        try:
            self.tick = stored.whole(snapshot["tick"], "the tick")
            self.generation = stored.whole(snapshot["generation"], "the generation", 0, 2**31 - 1)
            self.settings = self.settings.changed(snapshot["settings"] | fixed)
            self.finished = False
            if self._schedule:
                self._schedule.restore(snapshot["schedule"])
            self._restore(snapshot["state"])
        except (NeatbenchError, LookupError, TypeError, ValueError, AttributeError) as error:
            self.finished = True
            is_worded = isinstance(error, NeatbenchError)
            fault = str(error) if is_worded else "a part of it is missing or malformed"
            raise stored.DamagedState(fault) from error

    def close(self) -> None:  # noqa: B027  (most runs hold nothing)
        """End any worker processes, at once."""

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _extensions(self) -> Extensions:
        return extensions_of(map(self._call, self.settings.parts))

    def _call(self, part: Part) -> Call:
        return Call(
            part, lambda: self.settings.part_values(part), lambda: (self.tick, self.generation)
        )

    def _take_edits(self, schedule: Schedule | None) -> tuple[Edit, ...]:
        """Apply what is due. Subclasses call this where a generation may begin."""
        if not (self._script or self._asked or schedule):
            return ()
        now, due = (self.tick, self.generation), []
        while self._script and (self._script[0].tick, self._script[0].generation) <= now:
            edit = self._script.popleft()
            due.append((edit.key, edit.value))
        ruled = schedule.edits(self.settings, *now) if schedule else []
        if due[: len(ruled)] != ruled:  # or this is a replay, which has the rule's edits already
            due = ruled + due
        edits = tuple(Edit(*now, key, value) for key, value in due + self._asked)
        self._asked = []
        if changes := {edit.key: edit.value for edit in edits if edit.is_parameter}:
            self.settings = self.settings.changed(changes)
        self.edits += edits
        return edits

    @abstractmethod
    def _state(self) -> Snapshot: ...

    @abstractmethod
    def _restore(self, state: Snapshot) -> None: ...

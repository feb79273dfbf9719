"""The family of the fitness functions that plugins declare with `@task`."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from core.contracts import registry
from core.contracts.family import GameFamily, GameSpec
from core.contracts.listing import Entry, Group
from core.contracts.settings import SettingsView
from core.errors import NeatbenchError
from core.parameters import Value
from core.plugins.parts import LOADED, Part, available, describe, described, require_source, unknown
from core.stored import FileModel

if TYPE_CHECKING:
    from core.contracts.observed_game import ObservedGame

SHOWN_CALLS = 200  # the last ones of `network.activate`, which make the episode to watch
_GROUP = Group("your_tasks", "Your tasks", "fitness functions from your plugins", "Tasks", 29)


class _Data(FileModel):
    plugin: str  # the part, as a recording describes it
    values: dict[str, Value]


@dataclass(frozen=True)
class TaskSpec(GameSpec):
    """Without its plugin's code it can be shown, but not played."""

    is_pictured = has_ticks = False
    shown_steps = SHOWN_CALLS

    name: str
    part: Part
    chosen: tuple[tuple[str, Value], ...]  # its parameters' values, by key

    @property
    def title(self) -> str:
        return self.name

    def open(self) -> "ObservedGame":
        from core.plugins.task_game import TaskGame

        values = {key.partition(".")[2]: value for key, value in self.chosen}
        return TaskGame(self.part, values)

    def values(self) -> dict[str, Value]:
        return dict(self.chosen) if self.part.source else {}

    def under(self, settings: SettingsView) -> Self:
        given = settings.given.keys
        chosen = ((key, settings[key] if key in given else own) for key, own in self.chosen)
        return replace(self, chosen=tuple(chosen))

    def to_data(self) -> dict[str, Any]:
        return {
            TaskFamily.data_key: {"plugin": describe((self.part,)), "values": dict(self.chosen)}
        }

    def require_trusted(self) -> None:
        require_source(self.part)


class TaskFamily(GameFamily):
    name = "task"
    order = 0
    example = "CartPole-v1"  # any game of numbers that is not compiled runs the same kernels
    data_key = "task"
    groups = (_GROUP,)

    def claims(self, name: str) -> bool:
        return self.spelled(name) in available("task")

    def resolve(self, settings: SettingsView) -> GameSpec:
        name = self.spelled(settings.run.game)
        for part in getattr(settings, "parts", ()):
            if part.kind == "task":
                chosen = tuple((each.key, settings[each.key]) for each in part.parameters)
                return TaskSpec(name, part, chosen)
        raise unknown("task", name)

    def from_data(self, name: str, data: Any, legacy: bool) -> GameSpec | None:
        """An agent plays the task as it is loaded now, so that a better test can be put to it."""
        if data is None:
            return None
        checked = _Data.model_validate(data)
        parts = described(checked.plugin, ())
        if [(part.kind, part.name) for part in parts] != [("task", name)]:
            raise NeatbenchError("The agent is damaged at task: it describes no such task.")
        part = LOADED[name] if self.claims(name) else parts[0]
        values = ((each, checked.values.get(each.key, each.default)) for each in part.parameters)
        return TaskSpec(name, part, tuple((each.key, each.read(value)) for each, value in values))

    def spelled(self, name: str) -> str:
        return name.strip().lower()

    def entries(self) -> list[Entry]:
        return [Entry(name, name, LOADED[name].meaning, _GROUP) for name in available("task")]

    def thumbnail(self, name: str) -> np.ndarray:
        from core.contracts.thumbnail_canvas import network_thumbnail

        return network_thumbnail()


TASKS = TaskFamily()
registry.register(TASKS)

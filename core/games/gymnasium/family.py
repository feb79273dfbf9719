"""The family of Gymnasium's games, Atari aside. It imports Gymnasium only when it has to."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from core.contracts.family import Files, GameFamily, GameSpec
from core.contracts.game import Look
from core.contracts.listing import SMALL_TASKS, Entry
from core.contracts.registry import family_of, register
from core.contracts.settings import SettingsView
from core.files import expanded
from core.games.gymnasium.meanings import meaning
from core.games.gymnasium.names import (
    CAR_RACING,
    CARTPOLE,
    GYMNASIUM,
    is_id,
    own_file,
    own_module,
    title_of,
)
from core.games.gymnasium.own_module import import_game, require_imported
from core.games.gymnasium.settings import GymnasiumSettings
from core.games.gymnasium.trust import trust_warning
from core.parameters import Value

if TYPE_CHECKING:
    from core.contracts.observed_game import ObservedGame

_VIEW, _WHOLE, _LEGACY = "view", "whole", "legacy"  # among a run's files


@dataclass(frozen=True)
class GymSpec(GameSpec):
    name: str
    legacy: bool = False
    arguments: str = ""  # for `gymnasium.make`, as `GymnasiumSettings` spells them

    @property
    def title(self) -> str:
        return title_of(self.name)

    @property
    def is_pictured(self) -> bool:
        if self.name == CARTPOLE and not self.arguments:
            return False
        from core.games.gymnasium.game import shows_picture

        return shows_picture(self.name, self.legacy, self.arguments)

    @property
    def rules_in_words(self) -> str:
        return self.arguments

    def open(self) -> "ObservedGame":
        from core.games.gymnasium.game import open_gym

        return open_gym(self.name, self.legacy, self.arguments)

    def values(self) -> dict[str, Value]:
        return GymnasiumSettings(arguments=self.arguments).values()

    def notices(self) -> tuple[str, ...]:
        return (f"{self.title} is made with {self.arguments}.",) * bool(self.arguments)

    def under(self, settings: SettingsView) -> GameSpec:
        is_given = settings.given.keys & self.values().keys()
        return replace(self, arguments=_arguments(settings)) if is_given else self

    def to_data(self) -> dict[str, Any]:
        return {GymnasiumFamily.data_key: {"arguments": self.arguments}} if self.arguments else {}

    def files(self) -> dict[str, str]:
        return {_VIEW: _LEGACY if self.legacy else _WHOLE}

    def seen_as(self, other: GameSpec) -> Self:
        return replace(self, legacy=other.legacy)

    def require_trusted(self) -> None:
        require_imported(self.name)

    def load(self) -> None:
        import_game(self.name)

    def modules(self) -> set[str]:
        from core.games.gymnasium.lookup import modules_of

        return modules_of(self.name)


class GymnasiumFamily(GameFamily):
    name = "gymnasium"
    order = 3
    example = CARTPOLE
    groups = SMALL_TASKS, GYMNASIUM
    has_slow_thumbnails = True
    libraries = ("gymnasium",)
    sections = rules = (GymnasiumSettings,)
    data_key = "gymnasium"

    def claims(self, name: str) -> bool:
        return is_id(name)

    def knows(self, name: str) -> bool:
        """Under any version: Blackjack-v0 was the card game, not the cartridge."""
        if name.lower() == CARTPOLE.lower():
            return True
        from core.games.gymnasium.lookup import registered

        return bool(registered(name) or registered(name.rpartition("-")[0]))

    def resolve(self, settings: SettingsView) -> GameSpec:
        return GymSpec(self.spelled(settings.run.game), arguments=_arguments(settings))

    def restore(self, settings: SettingsView, files: Files) -> GameSpec | None:
        if family_of(settings.run.game) is not self:
            return None
        # A recording that does not say how its game was seen is from before there was a choice.
        is_legacy = files.get(_VIEW) != _WHOLE
        return GymSpec(self.spelled(settings.run.game), is_legacy, _arguments(settings))

    def from_data(self, name: str, data: Any, legacy: bool) -> GameSpec | None:
        if not self.claims(name):
            return None
        arguments = GymnasiumSettings.model_validate(data or {}).arguments
        return GymSpec(self.spelled(name), legacy, arguments)

    def title(self, name: str) -> str:
        return title_of(name)

    def titles(self) -> dict[str, str]:
        return {name: title_of(name) for name in (CARTPOLE, CAR_RACING)}

    def spelled(self, name: str) -> str:
        if (name := name.strip()).lower() == CARTPOLE.lower():
            return CARTPOLE
        if (module := own_module(name)) and module not in sys.modules:
            return f"{module}:{name.rpartition(':')[2]}"
        from core.games.gymnasium.lookup import registered_name

        return registered_name(name)

    def beside(self, name: str, folder: Path) -> str:
        file = folder / expanded(own_file(name) or f"{own_module(name)}.py")
        is_file = own_file(name) or (own_module(name) and file.is_file())
        return f"{file.absolute()}:{name.rpartition(':')[2]}" if is_file else name

    def games_in_code(self, file: Path) -> list[str]:
        from core.games.gymnasium.lookup import games_of_file

        return games_of_file(file)

    def input_meaning(self, name: str, input_name: str, look: Look | None) -> str:
        return meaning(name, input_name)

    def entries(self) -> list[Entry]:
        about = "Balance a pole by pushing its cart left or right."
        return [Entry(CARTPOLE, title_of(CARTPOLE), about, SMALL_TASKS)]

    def further_entries(self) -> list[Entry]:
        from core.games.gymnasium.installed import installed

        return installed()

    def thumbnail(self, name: str) -> np.ndarray:
        from core.games.gymnasium.thumbnail import thumbnail

        return thumbnail(name)

    def trust(self, name: str) -> None:
        import_game(name)

    def trust_warning(self, name: str) -> str:
        return trust_warning(name)

    def runs_user_code(self, name: str) -> bool:
        return bool(own_module(name))


def _arguments(settings: SettingsView) -> str:
    return settings.section(GymnasiumSettings).arguments


register(GymnasiumFamily())

"""The family of Atari games."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from core.contracts.extensions import Extensions
from core.contracts.family import Files, GameFamily, GameSpec
from core.contracts.listing import Entry, Group
from core.contracts.registry import families, family_of, register
from core.contracts.settings import SettingsView
from core.errors import NeatbenchError, suggestion
from core.games.atari.names import ATARI_ID, INEXACT, PAPER_GAMES, atari_id, atari_roms, title_of
from core.games.atari.pretrained_attention import attention_files, planning_sensor
from core.games.atari.rules import asked_rules, describe_rules
from core.games.atari.settings import AtariSettings, LookaheadSettings
from core.parameters import Section, Value
from core.sensors.settings import AttentionSettings

if TYPE_CHECKING:
    from core.contracts.forward_model import ForwardModel
    from core.games.atari.game import AtariGame

_GROUP = Group("atari", "Atari games", "for Hybrid; the first four are its paper's", "Atari", 20)
_ABOUT = {
    "ALE/Asteroids-v5": "Turn, thrust and shoot to break up drifting rocks.",
    "ALE/Berzerk-v5": "Shoot robots in a maze whose walls are deadly.",
    "ALE/SpaceInvaders-v5": "Shoot the invaders before they land.",
    "ALE/Seaquest-v5": "Rescue divers, shoot sharks and surface for air.",
}


@dataclass(frozen=True)
class AtariSpec(GameSpec):
    is_pictured = True

    name: str
    rules: AtariSettings = field(default_factory=AtariSettings)
    legacy: bool = False

    @property
    def title(self) -> str:
        return title_of(self.name)

    @property
    def copy_refusal(self) -> str:
        reason = "has no forward model, since its emulator does not go on exactly from a snapshot"
        return reason if self.name in INEXACT else ""

    @property
    def rules_in_words(self) -> str:
        return describe_rules(self.rules)

    def open(self) -> "AtariGame":
        from core.games.atari.game import AtariGame

        return AtariGame(self.name, self.rules)

    def open_model(
        self,
        settings: SettingsView,
        files: Files,
        stream: np.ndarray,
        extensions: Extensions,
        executor: Executor | None,
        reads_inputs: bool,
    ) -> "ForwardModel":
        from core.games.atari.forward_model import AtariModel

        if extensions.sensor or extensions.heuristic:
            raise NeatbenchError("A plugin's sensor or heuristic reads grid games, not Atari.")
        sensor = planning_sensor(settings, files) if reads_inputs else None
        return AtariModel(self.open(), self, sensor, executor, stream)

    def values(self) -> dict[str, Value]:
        return self.rules.values()

    def model_files(self, settings: SettingsView, reads_inputs: bool) -> dict[str, str]:
        return attention_files(self.name, settings) if reads_inputs else {}

    def notices(self) -> tuple[str, ...]:
        return (f"Atari rules: {self.rules_in_words}.",)

    def under(self, settings: SettingsView) -> GameSpec:
        """The rules that an id asks for count as given, unless the agent plays by that kind
        already, or is from before ids had rules: it may have been trained under that very id.
        """
        own, given = self.values(), settings.given
        differs = any(
            own[key] != it for key, it in given.implied.items() if key != "atari.max_steps"
        )
        values = own | (dict(given.implied) if differs and not self.legacy else {})
        values |= {key: settings[key] for key in given.keys & own.keys()}
        return replace(self, rules=AtariSettings.of(values))

    def to_data(self) -> dict[str, Any]:
        return {AtariFamily.data_key: self.rules.model_dump()}


class AtariFamily(GameFamily):
    name = "atari"
    order = 2
    example = PAPER_GAMES[0]
    libraries = ("ale-py",)
    sections = AtariSettings, LookaheadSettings, AttentionSettings
    rules = (AtariSettings,)
    data_key = "atari"
    groups = (_GROUP,)
    has_slow_thumbnails = True  # the emulator holds the GIL
    brief: Mapping[str, Value] = {
        "planner.rollout_length": 2, "planner.calls": 40, "lookahead.repeat": 1,
    }  # fmt: skip

    def claims(self, name: str) -> bool:
        """An id outside the namespace is a cartridge's only if no other game has that name."""
        parts = ATARI_ID.fullmatch(name := name.strip())
        if parts is None or not (parts["space"] or parts["version"]):
            return False
        return bool(parts["space"]) or not (
            any(family.knows(name) for family in families()) or not atari_id(name)
        )

    def resolve(self, settings: SettingsView) -> GameSpec:
        return AtariSpec(self.spelled(settings.run.game), settings.section(AtariSettings))

    def from_data(self, name: str, data: Any, legacy: bool) -> GameSpec | None:
        if not self.claims(name):
            return None
        return AtariSpec(self.spelled(name), AtariSettings.model_validate(data or {}), legacy)

    def title(self, name: str) -> str:
        return title_of(name)

    def titles(self) -> dict[str, str]:
        return {name: title_of(name) for name in (*PAPER_GAMES, *atari_roms())}

    def suites(self) -> dict[str, tuple[str, ...]]:
        return {"The Hybrid paper's four games": PAPER_GAMES}

    def spelled(self, name: str) -> str:
        if not (found := atari_id(name)):
            hint = suggestion(name, atari_roms())
            raise NeatbenchError(f"There is no Gymnasium game {name.strip()!r}.{hint}")
        return found

    def implied_values(self, name: str) -> dict[str, Value]:
        asked = asked_rules(name)
        return asked if asked and family_of(name) is self else {}

    def planning_sections(
        self, settings: SettingsView, reads_inputs: bool
    ) -> tuple[type[Section], ...]:
        if reads_inputs and settings.section(LookaheadSettings).is_untrained:
            return LookaheadSettings, AttentionSettings
        return (LookaheadSettings,)

    def entries(self) -> list[Entry]:
        return [Entry(name, title_of(name), _ABOUT[name], _GROUP) for name in PAPER_GAMES]

    def further_entries(self) -> list[Entry]:
        others = (name for name in atari_roms() if name not in PAPER_GAMES)
        return [Entry(name, title_of(name), "", _GROUP, featured=False) for name in others]

    def thumbnail(self, name: str) -> np.ndarray:
        from core.games.atari.thumbnail import thumbnail

        return thumbnail(self.spelled(name))


register(AtariFamily())

"""All of a run's parameters, and the one route by which they change."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from core.errors import NeatbenchError, suggestion
from core.games.names import is_atari
from core.games.settings import AtariSettings
from core.parameters import Parameter, Section, Value, parameter
from core.planners.settings import (
    LookaheadSettings,
    MctsSettings,
    PlannerSettings,
    RheaSettings,
    RhneatSettings,
)
from core.sensors.settings import AttentionSettings
from core.training.settings import NeatSettings, TrainingSettings

PLANNERS = ("rhneat", "rhea", "mcts", "random")
TRAINERS = ("hybrid", "neat")  # on pixels through attention, and on a vector of numbers


class RunSettings(Section):
    """Run"""

    game: str = parameter(
        "", "Game", "A bundled or added game's name, a VGDL file, or a Gymnasium id.",
        paper=None, restart=True,
    )  # fmt: skip
    level: str = parameter(
        "0", "Level", "A grid game's level: its number, or a file.", paper=None, restart=True
    )
    agent: str = parameter(
        "rhneat", "Agent",
        f"A planner ({', '.join(PLANNERS)}), a method to train ({', '.join(TRAINERS)}), or a "
        "trained agent's file.",
        paper=None, restart=True,
    )  # fmt: skip
    seed: int = parameter(
        0, "Seed", "Fixes every random choice of the run.",
        within=(-(2**31), 2**32 - 1), paper=None, restart=True,
    )  # fmt: skip
    episodes: int = parameter(
        1, "Episodes", "How many episodes are played, one after another; 0 goes on for ever.",
        within=(0, 1_000_000), paper=None,
    )  # fmt: skip


class Settings(BaseModel):
    """Every parameter of a run, by section. Immutable: `changed` gives a new one."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    run: RunSettings = RunSettings()
    planner: PlannerSettings = PlannerSettings()
    lookahead: LookaheadSettings = LookaheadSettings()
    rhneat: RhneatSettings = RhneatSettings()
    rhea: RheaSettings = RheaSettings()
    mcts: MctsSettings = MctsSettings()
    neat: NeatSettings = NeatSettings()
    training: TrainingSettings = TrainingSettings()
    attention: AttentionSettings = AttentionSettings()
    atari: AtariSettings = AtariSettings()

    def __getitem__(self, key: str) -> Any:
        section, name = _known(key).split(".")
        return getattr(getattr(self, section), name)

    def flat(self) -> dict[str, Value]:
        """Every value, by its key, such as "rhneat.threshold"."""
        return {key: self[key] for key in PARAMETERS}

    def changed(self, values: Mapping[str, object]) -> "Settings":
        """These settings with other values for some keys. A value may be given as text."""
        tables = self.model_dump()
        for key, value in values.items():
            key, value = self.checked(key, value)
            section, name = key.split(".")
            tables[section][name] = value
        try:
            return Settings.model_validate(tables)
        except ValidationError as error:  # each value is good, so a section refuses them together
            raise NeatbenchError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None

    @staticmethod
    def checked(key: str, value: object) -> tuple[str, Value]:
        """A key as we spell it and a value as its parameter's type, or an error saying why not."""
        declared = PARAMETERS[_known(key)]
        read = declared.read(value)
        if (
            declared.key == "run.agent"
            and (name := str(read).strip().lower()) in PLANNERS + TRAINERS
        ):
            read = name
        return declared.key, read

    @property
    def plans_on_atari(self) -> bool:
        return self.run.agent in PLANNERS and is_atari(self.run.game)

    @property
    def plans_by_sight(self) -> bool:
        """Whether a planner takes inputs from attention. The baselines need none."""
        return self.plans_on_atari and self.run.agent == "rhneat"

    def sections(self) -> list[str]:
        """The sections, other than `run`, that bear on this game and agent."""
        agent = self.run.agent
        if agent in PLANNERS:
            names = [name for name in (agent, "planner") if name in SECTIONS]
            if not self.plans_on_atari:
                return names
            own_sight = self.plans_by_sight and self.lookahead.is_untrained
            return [*names, "lookahead", *["attention"] * own_sight, "atari"]
        if agent not in TRAINERS:
            return []
        pixels = ["attention"] if agent == "hybrid" else []
        return ["neat", "training", *pixels, *(["atari"] if "ALE/" in self.run.game else [])]


SECTIONS: dict[str, type[Section]] = {
    name: type(field.default) for name, field in Settings.model_fields.items()
}
PARAMETERS: dict[str, Parameter] = {
    each.key: each for name, section in SECTIONS.items() for each in section.parameters(name)
}


def _known(key: str) -> str:
    spelled = key.strip().lower()
    if spelled not in PARAMETERS:
        named = [known for known in PARAMETERS if known.endswith(f".{spelled}")]
        hint = f" Did you mean {' or '.join(named)}?" if named else suggestion(key, PARAMETERS)
        raise NeatbenchError(f"There is no setting {key!r}.{hint}")
    return spelled

"""rtNEAT's parameters, with the defaults of NERO. Genomes mutate by NEAT's."""

from typing import Self

from pydantic import model_validator

from core.parameters import Section, parameter

NO_SPRITE = "none"


class RealTimeSettings(Section):
    """Real time"""

    table = "rtneat"

    minimum_age: int = parameter(
        500, "Minimum age",
        "Ticks that a genome plays before it may breed or be replaced. It must also have finished "
        "an episode.",
        within=(1, 100_000), symbol="m",
    )  # fmt: skip
    young_share: float = parameter(
        0.5, "Young share",
        "The share of the population that is under age. One genome is replaced in every "
        "m / (population × I) ticks.",
        within=(0.01, 0.9), symbol="I",
    )  # fmt: skip
    ticks: int = parameter(
        200, "Ticks a generation",
        "How often the population is charted and recorded, and takes up changed parameters.",
        within=(1, 100_000), paper=None,
    )  # fmt: skip

    @model_validator(mode="after")
    def _records_every_genome(self) -> Self:
        if self.ticks > self.minimum_age:
            raise ValueError(
                f"rtneat.ticks ({self.ticks}) must be at most rtneat.minimum_age "
                f"({self.minimum_age}), or a genome could come and go unrecorded."
            )
        return self


class RewardSettings(Section):
    """Rewards"""

    table = "rtneat"

    score: float = parameter(
        1.0, "Reward for score", "Fitness for each point of the game's score.",
        within=(-2, 2), paper=None, basic=True,
    )  # fmt: skip
    survival: float = parameter(
        0.0, "Reward for survival", "Fitness for each tick that an episode lasts.",
        within=(-1, 1), paper=None, basic=True,
    )  # fmt: skip


class NearnessSettings(Section):
    """Rewards"""

    table = "rtneat"

    nearness: float = parameter(
        0.0, "Reward for nearness",
        "Fitness in each tick for being near that type of sprite. Below 0, for keeping away.",
        within=(-2, 2), paper=None, basic=True,
    )  # fmt: skip
    sprite: str = parameter(
        NO_SPRITE, "Near to", "The type of sprite whose nearness is rewarded.",
        paper=None, basic=True, names_sprite=True,
    )  # fmt: skip

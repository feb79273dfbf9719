"""Deep GA's genome: the seed of a first network, then the seed of each mutation."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from core.methods.deep_ga.architecture import Architecture
from core.methods.deep_ga.network import SEEDS, SeededNetwork
from core.stored import FileModel


class _Data(FileModel):
    architecture: Architecture
    seeds: list[Annotated[int, Field(ge=0, lt=SEEDS)]]
    sigmas: list[Annotated[float, Field(ge=0, le=3)]]

    @model_validator(mode="after")
    def _pairs_up(self) -> Self:
        if len(self.seeds) != len(self.sigmas) + 1:
            raise ValueError("there must be a first seed, and a sigma for each seed after it")
        return self


@dataclass(frozen=True, eq=False)
class SeedList(SeededNetwork):
    kind = "seed_list"

    seeds: tuple[int, ...]
    sigmas: tuple[float, ...] = ()  # one for each mutation, since it may be edited in a run

    def mutated(self, seed: int, sigma: float) -> "SeedList":
        return SeedList(self.architecture, (*self.seeds, seed), (*self.sigmas, sigma))

    def weights(self) -> np.ndarray:
        from core.methods.deep_ga.noise import add_noise, first_weights

        weights = first_weights(self.architecture, self.seeds[0])
        add_noise(weights, np.array(self.seeds[1:]), np.array(self.sigmas))
        return weights

    @property
    def number(self) -> int:
        return self.seeds[-1]

    @property
    def identity(self) -> str:
        return sha256(np.array(self.seeds).tobytes()).hexdigest()

    def to_data(self) -> dict[str, Any]:
        architecture = self.architecture.model_dump(mode="json")
        return {"architecture": architecture, "seeds": [*self.seeds], "sigmas": [*self.sigmas]}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        checked = _Data.model_validate(data)
        return cls(checked.architecture, tuple(checked.seeds), tuple(checked.sigmas))

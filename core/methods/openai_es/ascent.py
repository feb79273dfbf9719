"""The policy of OpenAI ES: a first seed, and how each generation's mirrored pairs were ranked."""

from base64 import b64encode
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Base64Bytes, Field, field_validator

from core.methods.deep_ga.architecture import Architecture
from core.methods.deep_ga.network import SEEDS, SeededNetwork
from core.methods.openai_es.settings import MOST_PAIRS
from core.stored import FileModel

LEAD = np.dtype("<i2")


class Step(NamedTuple):
    """One generation's. Its seeds follow from the first seed and its number."""

    learning_rate: float
    weight_decay: float
    leads: bytes  # of LEAD: for each pair, twice the ranks by which plus beat minus

    @property
    def pulls(self) -> np.ndarray:
        """Each pair's lead, where the worst rank of all is 0 and the best is 1."""
        leads = np.frombuffer(self.leads, LEAD)
        return leads / (2 * (2 * len(leads) - 1))


class _Step(FileModel):
    learning_rate: float = Field(ge=0, le=1)
    weight_decay: float = Field(ge=0, le=1)
    leads: Base64Bytes

    @field_validator("leads")
    @classmethod
    def _has_pairs(cls, leads: bytes) -> bytes:
        if not are_leads(leads):
            raise ValueError(f"there must be 1 to {MOST_PAIRS:,} numbers of 16 bits")
        return leads


class _Data(FileModel):
    architecture: Architecture
    seed: int = Field(ge=0, lt=SEEDS)
    steps: list[_Step]


def are_leads(data: bytes) -> bool:
    return 0 < len(data) <= MOST_PAIRS * LEAD.itemsize and not len(data) % LEAD.itemsize


@dataclass(frozen=True, eq=False)
class Ascent(SeededNetwork):
    kind = "ascent"

    seed: int
    steps: tuple[Step, ...] = ()
    noise: tuple[int, float] = (0, 0.0)  # a candidate's seed and signed strength; never stored

    def after(self, step: Step) -> "Ascent":
        return replace(self, steps=(*self.steps, step))

    def weights(self) -> np.ndarray:
        from core.methods.deep_ga.noise import add_noise
        from core.methods.openai_es.replay import centre

        weights, (seed, strength) = centre(self).copy(), self.noise
        add_noise(weights, np.array([seed]), np.array([strength]))
        return weights

    @property
    def number(self) -> int:
        return len(self.steps)

    @property
    def identity(self) -> str:
        return sha256(repr((len(self.steps), self.steps[-1:], self.noise)).encode()).hexdigest()

    def to_data(self) -> dict[str, Any]:
        steps = [each._asdict() | {"leads": b64encode(each.leads).decode()} for each in self.steps]
        architecture = self.architecture.model_dump(mode="json")
        return {"architecture": architecture, "seed": self.seed, "steps": steps}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        checked = _Data.model_validate(data)
        steps = tuple(Step(**dict(each)) for each in checked.steps)
        return cls(checked.architecture, checked.seed, steps)

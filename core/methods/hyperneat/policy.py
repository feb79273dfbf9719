"""A substrate with the weights that one CPPN paints. Only the CPPN is sent and stored."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import field_validator, model_validator

from core.contracts.agent import Controller, NetworkKind, Policy
from core.contracts.layer import Layer
from core.contracts.substrate import CPPN_ACTIVATION, CPPN_INPUTS, Substrate
from core.methods.neat.policy import GenomePolicy
from core.neat.genome import Genome
from core.parameters import Value
from core.stored import FileModel

CPPN = NetworkKind(CPPN_ACTIVATION)


class _Data(FileModel):
    layout: Substrate
    cppn: Any

    @field_validator("cppn")
    @classmethod
    def _read(cls, data: Any) -> GenomePolicy:
        return GenomePolicy.from_data(data)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        shape = len(CPPN_INPUTS), len(self.layout.cppn_outputs)
        if (self.cppn.shape, self.cppn.network) != (shape, CPPN):
            raise ValueError(
                "its CPPN needs {} inputs, {} outputs, tanh and no recurrence".format(*shape)
            )
        return self


@dataclass(frozen=True, eq=False)
class PaintedNetwork(Policy):
    kind = "substrate"
    joystick = False

    layout: Substrate
    cppn: GenomePolicy

    @property
    def shape(self) -> tuple[int, int]:
        inputs, _, actions = self.layout.sizes
        return inputs, actions

    @property
    def network(self) -> NetworkKind:
        return CPPN

    @property
    def substrate(self) -> Substrate:
        return self.layout

    @property
    def shown(self) -> Genome:
        return self.cppn.genome

    @property
    def parameter_count(self) -> int:
        """Those that evolve, which are the CPPN's."""
        return self.cppn.parameter_count

    @property
    def identity(self) -> str:
        return self.cppn.identity

    def start(self) -> Controller:
        """Weights are divided by the root of a node's number of inputs, or it would saturate."""
        from core.execution.dense import DenseController

        layout, cppn = self.layout, self.cppn.genome
        inputs, hidden, actions = layout.sizes
        parts = (
            layout.into_hidden(cppn) / np.sqrt(inputs), layout.biases(cppn) / np.sqrt(inputs),
            layout.into_actions(cppn) / np.sqrt(hidden), np.zeros(actions),
        )  # fmt: skip
        weights = np.concatenate(parts, axis=None, dtype=np.float32)
        layers = Layer.dense(inputs, hidden), Layer.dense(hidden, actions)
        return DenseController(layers, weights, rectified=False)

    def values(self) -> dict[str, Value]:
        layout = self.layout
        own = *layout.hidden, layout.threshold, layout.limit
        keys = "hidden_rows", "hidden_columns", "threshold", "weight_limit"
        return {f"hyperneat.{key}": value for key, value in zip(keys, own, strict=True)}

    def to_data(self) -> dict[str, Any]:
        return {"layout": self.layout.model_dump(mode="json"), "cppn": self.cppn.to_data()}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        checked = _Data.model_validate(data)
        return cls(checked.layout, checked.cppn)

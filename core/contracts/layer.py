"""The shape of one layer of a large network."""

from typing import NamedTuple


class Layer(NamedTuple):
    """A convolution, with no padding, over a square. A dense layer is one over a single cell."""

    side: int  # of what it reads
    channels: int
    size: int  # of a filter's side
    stride: int
    filters: int

    @classmethod
    def dense(cls, inputs: int, outputs: int) -> "Layer":
        return cls(1, inputs, 1, 1, outputs)

    @property
    def across(self) -> int:
        """The side of what it gives."""
        return (self.side - self.size) // self.stride + 1

    @property
    def inputs(self) -> int:
        return self.side**2 * self.channels

    @property
    def outputs(self) -> int:
        return self.across**2 * self.filters

    @property
    def fan_in(self) -> int:
        return self.size**2 * self.channels

    @property
    def weights(self) -> int:
        """With its biases."""
        return (self.fan_in + 1) * self.filters

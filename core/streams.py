"""Random streams. A stream is a one-word array (SplitMix64), so it is easy to store and pass."""

import math
import zlib

import numpy as np

from core.kernels import kernel


def derive(seed: int, purpose: str, *counters: int) -> int:
    """A 63-bit seed for one purpose, independent of those for other purposes and counters."""
    sequence = np.random.SeedSequence(
        seed % 2**64, spawn_key=(zlib.crc32(purpose.encode()), *counters)
    )
    return int(sequence.generate_state(1, np.uint64)[0]) >> 1


def new_stream(seed: int, purpose: str, *counters: int) -> np.ndarray:
    return np.array([derive(seed, purpose, *counters)], np.uint64)


@kernel
def bits(stream: np.ndarray) -> int:
    """53 random bits."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    z = stream[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11))  # type: ignore[return-value]


@kernel
def uniform(stream: np.ndarray) -> float:
    """A number in [0, 1)."""
    return bits(stream) * 2.0**-53


@kernel
def below(stream: np.ndarray, count: int) -> int:
    """A whole number in [0, count)."""
    return int(uniform(stream) * count)


@kernel
def normal(stream: np.ndarray) -> float:
    radius = math.sqrt(-2.0 * math.log(1.0 - uniform(stream)))
    return radius * math.cos(2.0 * math.pi * uniform(stream))


def generator(stream: np.ndarray) -> np.random.Generator:
    """A numpy generator that is drawn from a stream, so that snapshots need not hold it."""
    return np.random.default_rng(bits(stream))

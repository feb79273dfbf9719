"""A clock of one-hot inputs, which lets a network hold a plan as well as reflexes.

It runs on the game's own time, so a genome that is carried to the next tick goes on with its plan.
"""

import numpy as np

from core.kernels import kernel

Clock = tuple[int, int]  # its phases, and the ticks in each


def clock_names(clock: Clock) -> tuple[str, ...]:
    return ("bias",) if clock[0] == 1 else tuple(f"clock {n + 1}" for n in range(clock[0]))


@kernel(_nrt=False)
def tell_time(clock: Clock, tick: int, values: np.ndarray, stop: int) -> None:
    """Write the phases into the places of `values` that end at `stop`."""
    phases, ticks = clock
    for place in range(stop - phases, stop):
        values[place] = 0.0
    if phases:
        values[stop - phases + tick // ticks % phases] = 1.0


def with_clock(
    clock: Clock, tick: int, names: tuple[str, ...], inputs: np.ndarray
) -> tuple[tuple[str, ...], np.ndarray]:
    """A sensor's names and reading, followed by the clock's."""
    if clock[0]:
        inputs = np.concatenate([inputs, np.empty(clock[0])])
        tell_time(clock, tick, inputs, len(inputs))
        names += clock_names(clock)
    return names, inputs

"""The global generators of `random` and `np.random`, as one game has them to itself."""

import random
import threading
from typing import Any

import numpy as np
from numpy.random import bit_generator

_IN_USE = threading.RLock()  # all threads share the generators


class GlobalRandom:
    """Within `with`, they go on from where this game left them. After it, they are the caller's.

    A numpy generator that is made without a seed gets one from `seed_entropy`, not from the system.
    Only the outermost of nested blocks exchanges the states, so many steps can share that cost.
    """

    def __init__(self) -> None:
        self.depth = 0  # of nested blocks
        self._seed: int | None = 0
        self._states: tuple[Any, Any] = (None, None)  # those that are not in the generators now
        self._entropy = random.Random(0)
        self._randbits = self._entropy.getrandbits

    def seed(self, seed: int) -> None:
        self._seed = seed

    def seed_entropy(self, seed: int) -> None:
        self._entropy.seed(f"entropy {seed}")

    def __enter__(self) -> None:
        _IN_USE.acquire()
        self.depth += 1
        if self.depth == 1:
            self._exchange(load=self._seed is None)
        if self._seed is not None:
            random.seed(self._seed)
            np.random.seed(self._seed % 2**32)
            self._seed = None

    def __exit__(self, *_: object) -> None:
        self.depth -= 1
        if not self.depth:
            self._exchange(load=True)
        _IN_USE.release()

    def _exchange(self, load: bool) -> None:
        python, numpy = self._states
        self._states = random.getstate(), np.random.get_state(legacy=False)
        entropy_source: Any = bit_generator  # numpy looks `randbits` up there each time
        entropy_source.randbits, self._randbits = self._randbits, entropy_source.randbits
        if load:
            random.setstate(python)
            np.random.set_state(numpy)

"""CMA-ES as plain data: where it started, and the fitness that it has been told.

Its matrices are too large to store in every snapshot and too slow to update beside a window, so
`draw` is a job. Whoever runs it keeps the strategy, and replays the history only if it has none.
"""

import hashlib
import threading
import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from core import stored

MAX_FULL_DIMENSIONS = 5000  # a full covariance of more takes gigabytes, and minutes to decompose
_kept = threading.local()


@dataclass(frozen=True, eq=False)
class Search:
    start: np.ndarray
    sigma: float
    candidates: int
    covariance: str
    seed: int
    told: list[np.ndarray] = field(default_factory=list)  # each generation's fitness
    # What `draw` gave after the last of them, by which a replay is checked:
    mean: np.ndarray | None = None
    digest: str = ""

    def tell(self, fitness: np.ndarray) -> "Search":
        return replace(self, told=[*self.told, fitness], mean=None, digest="")

    def checked(self, dimensions: int) -> "Search":
        """Itself, if it is a stored search of this many numbers, between two generations."""
        for point in (self.start, self.mean):
            stored.finite(point, "a search's start or mean", (dimensions,))
        sigma = stored.number(self.sigma, "a search's step size")
        stored.require(0 < sigma < np.inf, "a search's step size is out of range")
        stored.whole(self.candidates, "a search's number of candidates", low=2)
        stored.whole(self.seed, "a search's seed")
        stored.text(self.covariance, "a search's kind of covariance")
        stored.text(self.digest, "a search's digest")
        stored.require(isinstance(self.told, list), "a search has no history")
        for fitness in self.told:
            stored.array(fitness, "a search's history", float, (self.candidates,))
        return self


@dataclass(frozen=True, eq=False)
class Drawn:
    samples: np.ndarray  # the candidates to score next, one a row
    mean: np.ndarray
    sigma: float
    digest: str


def draw(search: Search) -> Drawn:
    strategy = getattr(_kept, "strategy", None)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of flat fitness, and of matplotlib, which we do not use
        import cma

        with threadpool_limits(1):  # a sum split among threads rounds differently
            if strategy is None or not strategy.leads_to(search):
                strategy = _kept.strategy = _Strategy(cma, search)
            return strategy.catch_up(search)


def forget() -> None:
    """Free the strategy that this thread keeps."""
    _kept.strategy = None


class _Strategy:
    def __init__(self, cma: Any, search: Search) -> None:
        generator = np.random.default_rng(search.seed)
        is_full = search.covariance == "full" and len(search.start) <= MAX_FULL_DIMENSIONS
        options: dict[str, Any] = {
            "popsize": search.candidates,
            "CMA_diagonal": 0 if is_full else True,
            "seed": np.nan,
            "randn": lambda *shape: generator.standard_normal(shape),
            "verbose": -9,
            "verb_log": 0,
            "verb_disp": 0,
            "signals_filename": "",
        }
        self._cma = cma.CMAEvolutionStrategy(search.start.copy(), search.sigma, options)
        self._samples = self._cma.ask()
        self._heard = _history(replace(search, told=[]))

    def leads_to(self, search: Search) -> bool:
        return _history(search)[: len(self._heard)] == self._heard

    def catch_up(self, search: Search) -> Drawn:
        for fitness in search.told[len(self._heard) - 1 :]:
            self._cma.tell(self._samples, _costs(fitness))
            self._samples = self._cma.ask()
            self._heard.append(fitness.tobytes())
        samples = np.array(self._samples)
        digest = hashlib.sha256(samples.data).hexdigest()
        return Drawn(samples, np.array(self._cma.mean), float(self._cma.sigma), digest)


def _history(search: Search) -> list[object]:
    start = search.start.tobytes(), search.sigma, search.candidates, search.covariance, search.seed
    return [start, *(fitness.tobytes() for fitness in search.told)]


def _costs(fitness: np.ndarray) -> list[float]:
    """CMA-ES minimises and heeds only ranks, so it is told ranks. NaN gets the worst."""
    costs = np.where(np.isnan(fitness), np.inf, -fitness)
    return np.unique_inverse(costs).inverse_indices.astype(float).tolist()

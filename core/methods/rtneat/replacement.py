"""Who leaves the population, and whose child takes its place (Stanley and others, 2005)."""

import math

import numpy as np

from core.methods.neat.breeding import ELITE
from core.methods.neat.population import Population
from core.methods.neat.settings import NeatSettings
from core.streams import below, uniform

_FLOOR = 0.1  # of the range of fitness, which the worst keeps if any is shifted


def positive(fitness: np.ndarray) -> np.ndarray:
    """Sharing divides fitness, so it is shifted above 0. What is not a number becomes 0."""
    if not len(known := fitness[np.isfinite(fitness)]):
        return np.zeros(len(fitness))
    low, high = known.min(), known.max()
    shift = 0.0 if low > 0 else (_FLOOR * (high - low) or 1.0) - low
    return np.where(np.isfinite(fitness), fitness + shift, 0.0)


class SteadyPopulation(Population):
    """It changes a genome at a time. `adults` are the places that may breed or be replaced."""

    pull = 0.01  # it speciates at each birth, and a merged species never comes back

    @property
    def heads(self) -> np.ndarray:
        return self._pool.heads

    def worst(self, fitness: np.ndarray, adults: np.ndarray) -> int:
        """By fitness shared within its species, and the oldest among equals."""
        species = self.heads["species"]
        sizes = (species[adults, None] == species).sum(axis=1)
        shared = positive(fitness[adults]) / sizes
        return int(adults[np.lexsort((self.heads["id"][adults], shared))[0]])

    def parents(self, fitness: np.ndarray, adults: np.ndarray, survival: float) -> tuple[int, int]:
        """Any two of the best of a species, which is drawn in proportion to its mean fitness."""
        merits = positive(fitness[adults])
        _, species = np.unique(self.heads["species"][adults], return_inverse=True)
        ends = (np.bincount(species, merits) / np.bincount(species)).cumsum()
        members = species == ends.searchsorted(uniform(self._stream) * ends[-1])
        ranked = adults[members][np.argsort(-merits[members], kind="stable")]
        fit = ranked[: max(2, math.ceil(survival * len(ranked) - 1e-9))].tolist()
        return fit[below(self._stream, len(fit))], fit[below(self._stream, len(fit))]

    def renew(
        self,
        settings: NeatSettings,
        generation: int,
        fitness: np.ndarray,
        places: list[int | tuple[int, int]],
    ) -> None:
        """Give each place an earlier genome, or the child of two, and speciate all anew."""
        self.heads["fitness"] = fitness
        pairs = np.array([(each, ELITE) if isinstance(each, int) else each for each in places])
        leaders = [int(members[0]) for members in self._species(self.ranking(settings)).values()]
        parents = self._breed_pairs(settings, generation, pairs)
        self._speciate(parents, leaders, settings)
        self.representatives = None  # they need not be of any recorded generation

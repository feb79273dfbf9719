"""Means, rates and paired differences with 95% intervals, from running totals."""

import math
from dataclasses import dataclass
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)
_T_FEW = (12.7062, 4.3027, 3.1824, 2.7764)  # where the series below is not good to three places


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval, whose ends are None where too little is known."""

    value: float
    low: float | None = None
    high: float | None = None


@dataclass
class Mean:
    """A running mean and variance (Welford)."""

    count: int = 0
    mean: float = 0.0
    _squares: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        gap = value - self.mean
        self.mean += gap / self.count
        self._squares += gap * (value - self.mean)

    def estimate(self) -> Estimate | None:
        """With Student's interval."""
        if self.count < 2:
            return Estimate(self.mean) if self.count else None
        half = student(self.count - 1) * math.sqrt(self._squares / (self.count - 1) / self.count)
        return Estimate(self.mean, self.mean - half, self.mean + half)


def student(freedom: int) -> float:
    """The 97.5% point of Student's t (Abramowitz and Stegun 26.7.5)."""
    if freedom <= len(_T_FEW):
        return _T_FEW[freedom - 1]
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def win_percent(wins: int, plays: int) -> Estimate:
    """With Wilson's interval, which stays honest at 0 and 100%."""
    centre = (wins + _Z**2 / 2) / (plays + _Z**2)
    half = _Z * math.sqrt(wins * (plays - wins) / plays + _Z**2 / 4) / (plays + _Z**2)
    low, high = 0 if wins == 0 else centre - half, 1 if wins == plays else centre + half
    return Estimate(100 * wins / plays, 100.0 * low, 100.0 * high)


def win_difference(gained: int, lost: int, pairs: int) -> Estimate:
    """In points, from the pairs that only one side won, with Agresti and Min's interval."""
    count = pairs + 2
    centre = (gained - lost) / count
    half = _Z * math.sqrt(gained + lost + 1 - (gained - lost) ** 2 / count) / count
    low, high = max(centre - half, -1), min(centre + half, 1)
    return Estimate(100 * (gained - lost) / pairs, 100.0 * low, 100.0 * high)


def mcnemar(gained: int, lost: int) -> float:
    """The exact two-sided chance of so uneven a split, were both sides as good."""
    count = gained + lost
    whole = math.lgamma(count + 1) - count * math.log(2)
    tail = sum(
        math.exp(whole - math.lgamma(fewer + 1) - math.lgamma(count - fewer + 1))
        for fewer in range(min(gained, lost) + 1)
    )
    return min(1.0, 2 * tail)

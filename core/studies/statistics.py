"""Means, rates and paired differences with 95% intervals, from running totals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)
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

    def pooled(self, other: "Mean") -> "Mean":
        if not (count := self.count + other.count):
            return Mean()
        gap, share = other.mean - self.mean, other.count / count
        squares = self._squares + other._squares + gap**2 * self.count * share
        return Mean(count, self.mean + gap * share, squares)

    @property
    def error(self) -> float:
        """The standard error of the mean, given two values or more."""
        return math.sqrt(self._squares / (self.count - 1) / self.count)

    @property
    def p_value(self) -> float:
        """Student's two-sided chance of a mean so far from 0.

        Values that are all equal give no spread to judge by, so then it is the sign test's.
        """
        if self.count < 2 or not self.mean:
            return 1.0
        if not self.error:
            return mcnemar(self.count, 0)
        return student_tail(abs(self.mean) / self.error, self.count - 1)

    def estimate(self) -> Estimate | None:
        """With Student's interval."""
        if self.count < 2:
            return Estimate(self.mean) if self.count else None
        half = student(self.count - 1) * self.error
        return Estimate(self.mean, self.mean - half, self.mean + half)


def student(freedom: int) -> float:
    """The 97.5% point of Student's t (Abramowitz and Stegun 26.7.5)."""
    if freedom <= len(_T_FEW):
        return _T_FEW[freedom - 1]
    z = Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def student_tail(t: float, freedom: int) -> float:
    """The chance of a t this far from 0, either way (Abramowitz and Stegun 26.7.3 and 26.7.4)."""
    angle, is_odd = math.atan(t / math.sqrt(freedom)), freedom % 2
    term, total = math.cos(angle) if is_odd else 1.0, 0.0
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    within = math.sin(angle) * total
    return max(1 - (2 / math.pi * (angle + within) if is_odd else within), 0.0)


def holm(p_values: Sequence[float]) -> list[float]:
    """Each corrected for their number, by Holm's method."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[place] = highest = min(max(highest, (len(p_values) - rank) * p_values[place]), 1)
    return corrected


def win_percent(wins: int, plays: int) -> Estimate:
    """With Wilson's interval, which stays honest at 0 and 100%."""
    centre = (wins + Z**2 / 2) / (plays + Z**2)
    half = Z * math.sqrt(wins * (plays - wins) / plays + Z**2 / 4) / (plays + Z**2)
    low, high = 0 if wins == 0 else centre - half, 1 if wins == plays else centre + half
    return Estimate(100 * wins / plays, 100.0 * low, 100.0 * high)


def win_difference(gained: int, lost: int, pairs: int) -> Estimate:
    """In points, from the pairs that only one side won, with Agresti and Min's interval."""
    count = pairs + 2
    centre = (gained - lost) / count
    half = Z * math.sqrt(gained + lost + 1 - (gained - lost) ** 2 / count) / count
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

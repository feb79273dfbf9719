import math
from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from core.studies.statistics import Mean, holm, mcnemar, student, win_difference, win_percent


@pytest.mark.parametrize(
    ("freedom", "table"), [(1, 12.706), (4, 2.776), (5, 2.571), (19, 2.093), (1000, 1.962)]
)
def test_student_matches_the_tables(freedom, table):
    assert student(freedom) == pytest.approx(table, abs=1e-3)


def test_a_running_mean_matches_numpy():
    values = np.random.default_rng(0).normal(1e6, 3, 20)
    mean = Mean()
    assert mean.estimate() is None
    for value in values:
        mean.add(value)
    half = 2.093 * values.std(ddof=1) / math.sqrt(20)
    expected = values.mean() + np.array([0, -half, half])
    assert astuple(mean.estimate()) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("wins", "plays"), [(81, 263), (0, 20), (1, 29), (7, 7)])
def test_wilsons_interval_holds_the_rates_that_a_score_test_accepts(wins, plays):
    rates = np.linspace(0, 1, 100_001)
    kept = 100 * rates[(wins / plays - rates) ** 2 <= 1.96**2 * rates * (1 - rates) / plays]
    assert astuple(win_percent(wins, plays))[1:] == pytest.approx((kept[0], kept[-1]), abs=0.01)


@pytest.mark.parametrize(("gained", "lost"), [(0, 0), (6, 0), (3, 12), (700, 640)])
def test_mcnemar_matches_the_binomial_sum(gained, lost):
    count = gained + lost
    tail = sum(math.comb(count, n) for n in range(min(gained, lost) + 1)) / 2**count
    assert mcnemar(gained, lost) == pytest.approx(min(1, 2 * tail))


def test_the_paired_interval_covers_the_true_difference_95_times_in_100():
    draws = np.random.default_rng(1).multinomial(100, [0.15, 0.08, 0.77], 4000)
    found = [win_difference(gained, lost, 100) for gained, lost, _ in draws]
    assert 0.94 < np.mean([each.low <= 7 <= each.high for each in found]) < 0.965


@pytest.mark.parametrize("count", [2, 3, 4, 7, 100, 2001])
def test_the_paired_test_and_pooling_match_scipy(count):
    values, halves = np.random.default_rng(count).normal(0.1, 1, count), (Mean(), Mean())
    for place, value in enumerate(values):
        halves[place % 3 == 0].add(value)
    assert halves[0].pooled(halves[1]).p_value == pytest.approx(stats.ttest_1samp(values, 0).pvalue)


def test_holm_steps_down_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])

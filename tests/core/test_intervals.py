"""Intervals cover the truth as often as they say, among users who differ as real ones do."""

import numpy as np
import pytest
from scipy import stats

from recboot_gui.core.intervals import bounds, jackknife, leave_one_out

TRIALS = 2000


@pytest.fixture(scope="module")
def population():
    """Scored ratings per user, and squared errors with no interview and with two rival ones.

    As in MovieLens, the median user has 20 scored ratings and the heaviest have several hundred.
    """
    random, users = np.random.default_rng(0), 20_000
    counts = np.ceil(random.lognormal(3, 1.1, users)).clip(max=600)
    bias, noise = random.normal(0, 0.42, users), random.lognormal(-0.2, 0.25, users)
    guesses = [0, *(0.4 * bias + random.normal(0, 0.2, users) for _ in range(2))]
    chance = noise * random.normal(size=users) / np.sqrt(counts)
    within = noise**2 * random.gamma((counts - 1) / 2 + 1e-9, 2)
    return counts, np.array([within + counts * (bias - each + chance) ** 2 for each in guesses])


@pytest.mark.parametrize("users", [100, 168, 500])
def test_rmse_intervals_cover_93_to_97_percent(population, users):
    counts, squared = population
    drawn = np.random.default_rng(users).integers(len(counts), size=(TRIALS, users))
    value, deviations, reach = jackknife(
        leave_one_out(squared[:, drawn]), leave_one_out(counts[drawn]), power=0.5
    )
    truths = np.sqrt(squared.sum(axis=1) / counts.sum())
    for contrast in ([1, 0, 0], [0, 1, 0], [-1, 1, 0], [0, 1, -1]):  # Values, then differences.
        low, high = bounds(contrast @ value, np.tensordot(contrast, deviations, 1), reach)
        covered = (low <= contrast @ truths) & (contrast @ truths <= high)
        assert 0.93 <= covered.mean() <= 0.97, contrast


def test_a_plain_mean_gets_students_interval():
    half = np.random.default_rng(0).normal(size=100)
    sample = 3 + np.r_[half, -half]
    found = bounds(*jackknife(leave_one_out(sample), leave_one_out(np.ones(200))))
    assert found == pytest.approx(stats.t.interval(0.95, 199, 3, stats.sem(sample)), rel=1e-3)


def test_nothing_to_divide_by_gives_no_value():
    value, deviations, reach = jackknife(*[leave_one_out(np.zeros(5))] * 2)
    assert np.isnan(value) and not deviations.any() and np.isfinite(reach)

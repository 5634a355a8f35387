"""The tab's intervals hold their 95%, among users who differ as real ones do."""

from types import SimpleNamespace

import numpy as np
import pytest

from recboot_gui.inspection import differences
from recboot_gui.interview.metrics import NDCG, RMSE

USERS = 20_000
TRIALS = 1500


@pytest.fixture(scope="module")
def population():
    """Users, and their squared errors before and after an answer that tells part of their bias."""
    random = np.random.default_rng(0)
    counts = np.ceil(random.lognormal(3, 1.1, USERS)).clip(max=600).astype(int)
    bias, noise = random.normal(0, 0.42, USERS), random.lognormal(-0.2, 0.25, USERS)
    seen = bias + noise * random.normal(size=USERS) / np.sqrt(counts)
    within = noise**2 * random.gamma((counts - 1) / 2 + 1e-9, 2)
    guess = 0.4 * bias + random.normal(0, 0.2, USERS)
    people = SimpleNamespace(scored=SimpleNamespace(user_counts=counts), n_users=USERS)
    return people, within + counts * seen**2, within + counts * (seen - guess) ** 2


def difference(metric, people, users, *sums):
    weights = people.scored.user_counts[users] ** metric.needs_ratings
    return differences.difference(metric, people, users, weights, *sums)


def misses(metric, people, before, after, size, tests=1):
    truth = difference(metric, people, np.arange(USERS), before, after).change
    samples = np.random.default_rng(size).integers(USERS, size=(TRIALS, size))
    found = [difference(metric, people, own, before[own], after[own], tests) for own in samples]
    return np.mean([not each.low <= truth <= each.high for each in found])


@pytest.mark.parametrize("size", [30, 100, 500])
def test_rmse_intervals_cover(population, size):
    assert 0.02 <= misses(RMSE, *population, size) <= 0.07


def test_an_interval_is_called_rough_when_an_edit_touches_few_of_the_users(population):
    people, before, after = population
    some, users = np.where(np.arange(USERS) % 6, before, after), np.arange(150)
    assert 0.02 <= misses(RMSE, people, before, some, len(users)) <= 0.1
    assert difference(RMSE, people, users, before[users], some[users]).rough
    assert not difference(RMSE, people, users, before[users], after[users]).rough


def test_ranking_intervals_cover(population):
    random = np.random.default_rng(1)
    before, after = random.beta([[0.4], [0.6]], 3, (2, USERS))
    assert 0.03 <= misses(NDCG, population[0], before, after, 100) <= 0.07


def test_many_tests_share_the_five_percent(population):
    assert misses(RMSE, *population, 100, tests=10) <= 0.01


def test_a_few_users_give_no_verdict(population):
    people, users = population[0], np.arange(3)
    counts = people.scored.user_counts[users]
    found = difference(RMSE, people, users, 1.0 * counts, 4.0 * counts)
    assert found.change == 1
    assert not (found.measurable or found.worse or found.better)

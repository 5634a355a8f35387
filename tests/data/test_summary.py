"""Item statistics against their definitions, the Data tab's figures, and the synthetic ratings."""

import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import entropy

from recboot_gui.data.item_stats import item_stats
from recboot_gui.data.ratings import Scale
from recboot_gui.data.reading import ReadWarning, read_ratings
from recboot_gui.data.sample import load_sample
from recboot_gui.data.summary import summarise

SYNTHETIC = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "synthetic.py"))
generate = SYNTHETIC["generate"]


@pytest.mark.parametrize("continuous", [False, True])
def test_item_stats_on_a_subset_of_users(continuous, monkeypatch):
    monkeypatch.setattr("recboot_gui.data.chunks.CHUNK", 16)
    ratings = generate(40, 60, 400).of_users(np.arange(40) % 3 == 0)
    edges = np.arange(0.5, 6)
    if continuous:
        values = np.random.default_rng(0).uniform(1, 5, ratings.n_ratings).astype(np.float32)
        ratings, edges = replace(ratings, values=values), np.linspace(1, 5, 11)
    stats, raters = item_stats(ratings), np.repeat(ratings.user_counts, ratings.user_counts)
    assert (stats.popularity == 0).any()
    for item in range(ratings.n_items):
        own = ratings.values[ratings.items == item].astype(float)
        assert (stats.popularity[item], stats.likes[item]) == (len(own), (own >= 4).sum())
        assert stats.coverage[item] == (raters[ratings.items == item] - 1).sum()
        expected = (ratings.values.mean(), 0, 0)
        if len(own):
            expected = (own.mean(), own.var(), entropy(np.histogram(own, edges)[0], base=2))
        found = (stats.mean[item], stats.variance[item], stats.contention[item])
        assert found == pytest.approx(expected, abs=1e-5)


def test_item_stats_of_nobody():
    stats = item_stats(generate(5, 4, 10).of_users(np.zeros(5, bool)))
    assert not stats.histogram.any()
    assert list(stats.mean) == [3] * 4


def test_the_sample_is_thick_enough():
    sample = load_sample()
    summary = summarise(sample)
    assert summary.warnings == ()
    assert summary.sparsity == pytest.approx(0.98356, abs=1e-5)
    assert summary.mean == pytest.approx(sample.values.mean())
    assert list(summary.histogram.values[summary.histogram.liked]) == [4, 4.5, 5]
    assert summary.user_tail.counts[[0, -1]].tolist() == [2391, 20]
    assert summary.item_tail.ranks[-1] == 9066


@pytest.mark.parametrize("like_from", [1.01, 3.7, 5])
def test_no_bar_of_a_fine_scale_straddles_the_like_threshold(like_from):
    values = np.linspace(1, 5, 401, dtype=np.float32)
    ratings = replace(generate(20, 40, 401), values=values, scale=Scale(1, 5, like_from))
    bars = summarise(ratings).histogram
    assert bars.counts.sum() == 401
    assert bars.counts[bars.liked].sum() == ratings.scale.likes(values).sum()


def test_thin_data_is_warned_about(write):
    lines = [f"{user},{user % 15},{5 if user else 1}\n" for user in range(100)]
    with pytest.warns(ReadWarning, match="No user has two ratings"):
        warnings = summarise(read_ratings(write("".join(lines)))).warnings
    facts = (
        "only 100 users",
        "only 15 items",
        "rated only 1 ",
        "only 7.0%",
        "99.0% of the ratings",
    )
    assert all(fact in warning for fact, warning in zip(facts, warnings, strict=True))


@pytest.mark.parametrize("shape", [(300, 200, 9000), (7, 5, 35), (9, 50, 9)])
def test_synthetic_ratings_are_sound_and_repeat(shape, tmp_path, rows_of):
    ratings = generate(*shape, seed=3)
    assert (ratings.n_users, ratings.n_items, ratings.n_ratings) == shape
    assert all((np.diff(ratings.items[ratings.rows(user)]) > 0).all() for user in range(shape[0]))
    assert rows_of(ratings) == rows_of(generate(*shape, seed=3)) != rows_of(generate(*shape))
    SYNTHETIC["write_csv"](ratings, tmp_path / "out.csv")
    read = read_ratings(tmp_path / "out.csv")
    assert {row[:3] for row in rows_of(read)} == {row[:3] for row in rows_of(ratings)}

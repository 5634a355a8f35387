from dataclasses import replace

import numpy as np
import pytest
from factories import fan_ratings, from_dense, random_table
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

import recboot_gui as rb
from recboot_gui.core.progress import SILENT, Cancelled, Monitor
from recboot_gui.data.item_stats import item_means
from recboot_gui.data.relations import originals
from recboot_gui.methods.method import Job
from recboot_gui.methods.pages import fitting
from recboot_gui.methods.pages.bisecting import clustered
from recboot_gui.methods.pages.logistic import chances, logistic_slopes
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.shared.svd import svd
from recboot_gui.system.parallel import Workers


def fit(ratings, monitor=SILENT):
    no_series = np.full(ratings.n_items, -1, np.int32)
    job = Job(
        ratings, PageSettings(), no_series, originals(ratings.catalogue), Workers(monitor=monitor)
    )
    return fitting.fit_calibrated(job, monitor)


def test_the_svd_finds_the_leading_values_even_past_the_rank():
    random = np.random.default_rng(0)
    table = (random.normal(size=(50, 4)) @ random.normal(size=(4, 30))).astype(np.float32)
    left, values = svd(table, 6, 0, Workers())
    assert values == pytest.approx(np.linalg.svd(table)[1][:6], abs=1e-2)
    assert left @ (left.T @ table) == pytest.approx(table, abs=1e-2)


def test_the_logistic_fit_comes_close_to_the_optimum():
    random = np.random.default_rng(0)
    features = np.column_stack((np.ones(500), random.normal(0, 0.8, (500, 4)))).astype(np.float32)
    hits = random.random(500) < 1 / (1 + np.exp(-features @ [-2, 1, 1.5, -1, 0]))

    def loss(slopes):
        penalty = (slopes[1] - 1) ** 2 + 20 * slopes[2:] @ slopes[2:]
        return np.logaddexp(0, features @ slopes).sum() - hits @ features @ slopes + penalty / 2

    best = optimize.minimize(loss, np.zeros(5)).x
    found = logistic_slopes(
        features, np.ones(500, np.float32), (hits @ features)[None], 20, Workers()
    )
    assert chances(features, found) == pytest.approx(chances(features, best[None]), abs=0.01)


@given(st.integers(1, 120), st.integers(1, 30), st.sampled_from([0, 1]))
def test_groups_are_never_small_or_too_many(count, most, scatter):
    points = np.random.default_rng(count).normal(0, scatter, (count, 3)).astype(np.float32)
    sizes = np.bincount(clustered(points, most, 5, Workers()))
    assert sizes.min() >= min(5, count) and len(sizes) == max(min(most, count // 5), 1)


def test_groups_follow_the_clusters():
    truth = np.arange(90) % 3
    points = np.random.default_rng(0).normal(10 * np.eye(3)[truth]).astype(np.float32)
    assert len(set(zip(truth, clustered(points, 3, 5, Workers()), strict=True))) == 3


def test_calibration_distrusts_tastes_that_are_chance():
    noise = fit(from_dense(random_table(0, 1200, 60, 0.3)))
    assert (
        noise.calibration.rating_scale
        < 0.8
        < 0.95
        < fit(fan_ratings(1200)).calibration.rating_scale
    )


def test_a_sample_of_users_is_fitted_but_all_count_toward_the_means(monkeypatch, ratings):
    monkeypatch.setattr(fitting, "MOST_USERS", 100)
    predictor = fit(ratings)
    assert predictor.clusters.sizes.sum() == 100
    assert abs(predictor.rating_model.means - item_means(ratings, 5)[1]).mean() < 0.06


def test_a_lone_raters_item_holds_nothing_of_their_taste(ratings):
    lone = np.flatnonzero(ratings.items == 59)
    keep = np.ones(ratings.n_ratings, bool)
    keep[lone[1:]] = False
    starts = np.searchsorted(np.flatnonzero(keep), ratings.starts)
    predictor = fit(
        replace(ratings, starts=starts, items=ratings.items[keep], values=ratings.values[keep])
    )
    assert not predictor.rating_model.vectors[59, :-1].any()
    assert predictor.rating_model.vectors[58, :-1].any()


def test_fitting_reports_progress_and_can_be_cancelled(ratings):
    done = []
    fit(ratings, Monitor(lambda _, share: done.append(share)))
    assert done == sorted(done) and len(set(done)) > 5
    monitor = Monitor(lambda _, share: share > 0.3 and monitor.cancelled.set())
    with pytest.raises(Cancelled):
        fit(ratings, monitor)


def test_on_the_sample_a_visitor_with_one_taste_is_asked_and_shown_it():
    sample = rb.load_sample()
    model, catalogue = rb.train(sample, "pages", holdout=0), sample.catalogue
    for taste in ["Horror"], ["Romance", "Comedy"], ["Western"], ["Sci-Fi", "1980s"]:
        fits = np.all([catalogue.in_topic(topic) for topic in taste], axis=0)
        interview, known = model.interview(), 0
        for topic in taste:
            interview.prefer(topic)
        while page := interview.questions:
            liked = fits[catalogue.index(page[0])]
            interview.answer(page[0], "like" if liked else "unknown")
            known += liked
        assert known >= 8 and sum(fits[catalogue.index(i)] for i in interview.recommend(10)) >= 7, (
            taste
        )

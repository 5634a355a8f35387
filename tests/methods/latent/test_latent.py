"""The latent method: its algebra against dense formulas, and what it is meant to achieve."""

from dataclasses import replace

import numpy as np
import pytest
from factories import fan_ratings, from_dense, random_table, to_dense
from hypothesis import given
from hypothesis import strategies as st
from people import covariance, lister_of, predicted, scores

import recboot_gui as rb
from recboot_gui.core.progress import SILENT
from recboot_gui.data.ratings import Answer
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.interview.conversation import Conversation
from recboot_gui.methods.latent import answer_fitting
from recboot_gui.methods.latent.answer_fitting import fit_answer_model
from recboot_gui.methods.latent.method import Latent
from recboot_gui.methods.latent.moments import Candidates, latent_gain
from recboot_gui.methods.method import Job
from recboot_gui.methods.shared.factorization import solve_in_place
from recboot_gui.questions.evidence import Evidence
from recboot_gui.questions.question_set import Title
from recboot_gui.system.parallel import Workers
from recboot_gui.training.registry import settings_for
from recboot_gui.trees.search import Group
from recboot_gui.trees.tree import ROOT

seeds = st.integers(0, 10**6)


def indicator_table(table):
    return np.stack((table >= 4, table < 4), axis=2).reshape(len(table), -1).astype(float)


@given(seeds, st.integers(1, 30), st.integers(1, 9))
def test_sparse_products_equal_dense_ones(seed, users, items):
    table = random_table(seed, users, items, 0.3)
    ratings, random = from_dense(table), np.random.default_rng(seed)
    valued = SparseRows(ratings.starts, ratings.items, items, ratings.values)
    pairs = (SparseRows.of_answers(ratings), indicator_table(table)), (valued, np.nan_to_num(table))
    for sparse, dense in pairs:
        right, left = random.normal(size=(dense.shape[1], 3)), random.normal(size=(users, 3))
        assert sparse.times(right, Workers()) == pytest.approx(dense @ right, abs=1e-4)
        assert sparse.transposed_times(left, Workers()) == pytest.approx(dense.T @ left, abs=1e-4)


@given(seeds, st.integers(1, 8), st.integers(0, 12))
def test_the_ridge_solver_equals_numpys(seed, size, observations):
    random = np.random.default_rng(seed)
    rows, ridge = random.normal(size=(4, size, observations)), random.uniform(0.5, 5, size)
    grams, right = rows @ rows.swapaxes(1, 2), random.normal(size=(4, size)).astype(np.float32)
    expected = np.linalg.solve(grams + np.diag(ridge), right[:, :, None])[:, :, 0]
    solve_in_place(np.ascontiguousarray(grams[:, *np.triu_indices(size)], np.float32), ridge, right)
    assert right == pytest.approx(expected, abs=1e-4)


@given(st.dictionaries(st.integers(0, 59), st.sampled_from(Answer), min_size=1, max_size=25))
def test_predictions_are_those_of_the_dense_regression(project, answers):
    model, items = project.model.predictor, list(answers)
    moments, tastes = model.moments, len(model.taste_vectors)
    slopes = np.linalg.solve(covariance(moments, items), np.vstack(moments.cross[items]))
    given = np.eye(3, 2)[list(answers.values())]
    taste = (given - moments.mean[items]).ravel() @ slopes[:, :tastes]
    likes = (given - model.answer_share[items]).ravel() @ slopes[:, tastes:]
    ratings = (model.root + model.rating_trust * taste @ model.taste_vectors).clip(1, 5)
    chances = model.like_share + model.ranking_trust * likes @ model.like_vectors
    assert predicted(model, Evidence(answers)) == pytest.approx(ratings, abs=1e-4)
    assert scores(model, Evidence(answers)) == pytest.approx(chances, abs=1e-4)


def test_tastes_equal_a_ridge_regression(project):
    factors, training = project.model.predictor.factors, project.data.training
    settings = settings_for("latent")
    tastes = factors.tastes(training, settings.factorization, Workers())
    ridge = np.diag([settings.factor_ridge] * settings.factors + [settings.bias_ridge])
    for user in range(5):
        items, values = training.items[training.rows(user)], training.values[training.rows(user)]
        v, y = factors.vectors[items], (values - factors.offsets[items]) / factors.spread
        assert tastes[user] == pytest.approx(np.linalg.solve(v.T @ v + ridge, v.T @ y), abs=1e-4)


def test_a_gain_is_what_the_question_adds_to_the_variance_explained(project):
    moments = project.model.predictor.moments

    def explained(items):
        cross = moments.cross[items].reshape(2 * len(items), -1)
        return np.trace(cross.T @ np.linalg.solve(covariance(moments, items), cross))

    asked, others = [3, 11, 4], np.arange(20, 30)
    g, h = Candidates(moments, others, np.ones(moments.cross.shape[2])).given(np.array(asked))
    expected = [explained([*asked, item]) - explained(asked) for item in others]
    assert latent_gain(g, h, moments.ridge) == pytest.approx(expected, rel=1e-3)


def test_a_nodes_gain_is_the_variance_of_its_users_next_step(project):
    training, model = project.data.training, project.model
    predictor, settings = model.predictor, replace(model.settings, skip_share=0)
    search = Latent().search(
        Job(training, settings, model.series, model.originals, Workers()), predictor
    )
    f = indicator_table(to_dense(training))
    users = np.flatnonzero(f[:, 0])
    (found,) = search.score([Group(((Title((0,)), Answer.LIKE),), users)], search.pool, Workers())
    given = Candidates(predictor.moments, found.items, search.emphasis).given(np.array([0]))
    stakes = training.user_counts ** (training.n_users / (training.n_users + 700))
    weights, share = (stakes / stakes.mean())[users], settings.prior_users / training.n_users
    for item, gain, g, h in zip(found.items, found.gains, *given, strict=True):
        effect = np.linalg.solve(g + settings.gain_ridge * np.eye(2), h)
        steps = f[users, 2 * item : 2 * item + 2] @ effect
        own = weights @ (steps - np.average(steps, axis=0, weights=weights)) ** 2
        total = own.sum() + share * np.trace(effect.T @ g @ effect)
        assert gain == pytest.approx(total / (weights.sum() + settings.prior_users), rel=1e-3)


def test_steadying_brings_a_small_samples_contrasts_nearer_a_large_ones(monkeypatch):
    traits = np.vstack((np.ones(60), np.random.default_rng(0).normal(0, 0.5, (2, 60))))

    def contrasts(users):
        """How far a like and a dislike of each item lie apart in every predicted rating."""
        random = np.random.default_rng(users)
        tastes = random.normal(0, 0.5, (users, 3))
        table = np.rint(3.5 + tastes @ traits + random.normal(0, 0.8, (users, 60))).clip(1, 5)
        table[random.random(table.shape) > 0.3] = np.nan
        model = fit_answer_model(from_dense(table), settings_for("latent"), Workers(), SILENT)
        routes = ([((item, answer),) for item in range(60)] for answer in list(Answer)[:2])
        liked, disliked = (
            np.array([predicted(model, Evidence(dict(route))) for route in own]) for own in routes
        )
        return (liked - disliked).ravel()

    steady = contrasts(150)
    monkeypatch.setattr(answer_fitting, "steadied", lambda moments, *_: moments)
    raw, truth = contrasts(150), contrasts(6000)
    assert np.corrcoef(steady, truth)[0, 1] > np.corrcoef(raw, truth)[0, 1]


@pytest.mark.parametrize("favourite", [0, 1, 2])
def test_liking_two_films_of_a_genre_fills_the_list_with_it(project, favourite):
    interview = project.model.interview()
    interview.answer(f"i{favourite}", "like")
    interview.answer(f"i{favourite + 3}", "like")
    assert {int(item[1:]) % 3 for item in interview.recommend(5)} == {favourite}


def test_a_favourite_outside_the_candidates_still_counts(ratings):
    interview = rb.train(ratings, "latent", pool_size=5, depth=2).interview()
    same_genre = [f"i{item}" for item in range(2, 30, 3)]
    before = interview.predict(same_genre)
    interview.answer("i59", "like")
    assert (interview.predict(same_genre) > before).all()


def test_answers_are_trusted_less_when_ratings_are_noise(project):
    noise = rb.train(from_dense(random_table(0, 400, 60, 0.4)), "latent", depth=1).predictor
    assert noise.rating_trust < project.model.predictor.rating_trust - 0.1


def test_familiar_asks_better_known_films():
    table = to_dense(fan_ratings(users=900))
    known = (~np.isnan(table)).mean(axis=0)

    def mean_known(familiar):
        (tree,) = rb.train(from_dense(table), "latent", depth=4, familiar=familiar).trees
        return np.average(known[tree.items[tree.splits, 0]], weights=tree.users[tree.splits])

    assert mean_known(1) > mean_known(0)


def test_each_tree_of_an_ensemble_opens_with_its_own_question(project):
    assert len({int(tree.items[ROOT, 0]) for tree in project.models[3].trees}) == 3


def test_a_thinly_rated_item_is_pulled_toward_those_with_its_audience():
    random = np.random.default_rng(0)
    merit, crowd = np.repeat([4.2, 3.2, 2.2], 130), np.repeat([4.2, 2.2], 150)[:, None]
    table = np.rint(merit + random.normal(0, 0.5, (300, 390))).clip(1, 5)
    table[random.random(table.shape) > np.select([merit == 3.2, merit == crowd], [0.4, 0.1])] = (
        np.nan
    )
    table[:, [0, -1]] = np.nan
    table[:5, 0] = table[-5:, -1] = 3
    root = fit_answer_model(from_dense(table), settings_for("latent"), Workers(), SILENT).root
    assert root[0] > root[-1] + 0.5  # Plain damped means would be equal.


@pytest.fixture(scope="module")
def relabelled(project):
    """Its genres cut across the tastes, so that only the lean can tell of them."""
    genres = tuple((("Western",), ("Musical",), ("Horror",), ())[k % 4] for k in range(60))
    catalogue = replace(project.model.catalogue, genres=genres)
    return replace(project.model, predictor=replace(project.model.predictor, catalogue=catalogue))


def test_distinctive_picks_lean_to_liked_genres_and_safe_ones_do_not(project, relabelled):
    plain, leaning = (Conversation(each.interviewer) for each in (project.model, relabelled))
    for each in (plain, leaning):
        each.answer(0, Answer.LIKE)
        each.answer(1, Answer.DISLIKE)
    assert lister_of(leaning).top(20) == lister_of(plain).top(20)
    top = lister_of(leaning, distinctiveness=1).top(6)
    assert [item % 4 for item in top].count(0) >= 4
    assert not any(item % 4 == 1 for item in top)


@pytest.mark.parametrize(("rows", "size"), [(1, 1), (37, 5)])
def test_systems_solved_side_by_side_are_each_solved(rows, size):
    random = np.random.default_rng(0)
    halves, ridge = random.normal(size=(rows, size, 3)), np.arange(1.0, size + 1)
    systems, right = halves @ halves.swapaxes(1, 2), random.normal(size=(rows, size))
    expected = np.linalg.solve(systems + np.diag(ridge), right[..., None])[..., 0]
    solve_in_place(systems[:, *np.triu_indices(size)], ridge, right)
    assert right == pytest.approx(expected)

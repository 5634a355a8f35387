from itertools import islice

import numpy as np
import pytest
from factories import fan_ratings, from_dense, random_table, to_dense
from people import scores

from recboot_gui.core.progress import SILENT, Cancelled, Monitor
from recboot_gui.data.ratings import Answer
from recboot_gui.data.sparse_rows import SparseRows
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.node_stats import PathScores
from recboot_gui.methods.fmf.profiles import ProfileSearch
from recboot_gui.methods.fmf.strategy import Alternation, fit_fmf
from recboot_gui.methods.shared.factorization import FactorSettings, RatingTable
from recboot_gui.questions.evidence import Evidence
from recboot_gui.questions.question_set import Title
from recboot_gui.system.parallel import Workers, start_workers
from recboot_gui.trees.routing import membership
from recboot_gui.trees.search import Group


@pytest.fixture(scope="module")
def data():
    return SplitRatings(fan_ratings(users=800), Split())


@pytest.fixture(scope="module")
def fitted(data):
    return fit_fmf(data.training, Workers(), SILENT)


def _shrunk(table, vectors, parent, shrink):
    """Return the best profile of these users, and its penalised squared error."""
    users, items = np.nonzero(~np.isnan(table))
    design = np.vstack((vectors[items], shrink**0.5 * np.eye(len(parent))))
    wanted = np.concatenate((table[users, items], shrink**0.5 * parent))
    profile = np.linalg.lstsq(design, wanted)[0]
    return profile, np.sum((design @ profile - wanted) ** 2)


def test_profiles_and_gains_are_those_of_least_squares():
    table, shrink = random_table(0, 50, 8, 0.5), 7.0
    ratings, pool = from_dense(table), np.ones(8, bool)
    vectors = np.random.default_rng(1).normal(size=(8, 3)).astype(np.float32)
    sums = RatingTable(ratings, ratings.values, FactorSettings(), Workers()).sums(
        vectors, np.zeros(8, np.float32), by_user=True
    )
    search = ProfileSearch(pool, SparseRows.of_answers(ratings), *sums, shrink)
    root = search.profile(Group((), np.arange(50)))
    users = np.flatnonzero(np.isnan(table[:, 2]))
    group, own = Group(((Title((2,)), Answer.UNKNOWN),), users), table[users]
    profile, _ = _shrunk(own, vectors, root, shrink)
    assert root == pytest.approx(_shrunk(table, vectors, np.zeros(3), shrink)[0], abs=1e-4)
    assert search.profile(group) == pytest.approx(profile, abs=1e-4)

    (found,) = search.score([group], pool, Workers())
    assert found.items.tolist() == [0, 1, 3, 4, 5, 6, 7]
    for item, gain in zip(found.items, found.gains, strict=True):
        branches = own[:, item] >= 4, own[:, item] < 4, np.isnan(own[:, item])
        after = sum(_shrunk(own[each], vectors, profile, shrink)[1] for each in branches)
        assert gain == pytest.approx(np.nansum((own - vectors @ profile) ** 2) - after, rel=1e-3)


def test_item_factors_are_a_ridge_fit_to_the_leaves_profiles(data):
    training = data.training
    model = next(islice(Alternation(training, Workers(), SILENT).rounds(50, 3), 1, None))
    own = model.profiles[membership(model.tree, training).leaves]
    factors, column = model.factors, to_dense(training)[:, 5]
    errors = (column - factors.offsets[5]) / factors.spread - own @ factors.vectors[5]
    assert np.nan_to_num(errors) @ own[:, :-1] == pytest.approx(
        3 * factors.vectors[5, :-1], abs=0.01
    )
    assert np.abs(factors.vectors[5, :-1]).max() > 0.05


def test_answers_lower_the_error_of_new_users(data, fitted):
    model = fitted.predictor
    errors = PathScores.of(model.tree, fitted, data.held_out(), Workers()).sums.sum(axis=0)
    assert errors[-1] < 0.9 * errors[0]


def test_an_interview_follows_the_tree_and_gets_its_leaf_s_profile(fitted):
    talk, model = Conversation(fitted), fitted.predictor
    while talk.page:
        talk.answer(talk.page[0], Answer.UNKNOWN if talk.shown else Answer.LIKE)
    leaf, factors = model.tree.walk(talk.evidence), model.factors
    assert talk.shown > 1 and model.tree.is_leaf(leaf)
    expected = factors.offsets + factors.spread * factors.vectors @ model.profiles[leaf]
    assert scores(model, talk.evidence) == pytest.approx(expected, abs=1e-5)
    assert not np.allclose(expected, scores(model, Evidence()))


def test_threads_change_nothing(data, fitted):
    with start_workers(2) as workers:
        again = fit_fmf(data.training, workers, SILENT)
    assert np.array_equal(again.predictor.profiles, fitted.predictor.profiles)


def test_two_users_get_predictions_without_questions():
    fitted = fit_fmf(from_dense(random_table(0, 2, 3, 1)), Workers(), SILENT)
    assert not Conversation(fitted).page
    assert np.isfinite(scores(fitted.predictor, Evidence())).all()


def test_it_can_be_cancelled(ratings):
    monitor = Monitor(lambda stage, _: "Tuning" in stage and monitor.cancelled.set())
    with pytest.raises(Cancelled):
        fit_fmf(ratings, Workers(monitor=monitor), monitor)

"""The paper preset against a naive implementation."""

import naive
import numpy as np
import pytest
from factories import from_dense, questions_by_path, random_table, to_dense
from hypothesis import assume, given
from hypothesis import strategies as st

import recboot_gui as rb
from recboot_gui.data.ratings import Answer, Scale
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.methods.paper import search as paper_search
from recboot_gui.questions.evidence import Evidence
from recboot_gui.system.parallel import Workers
from recboot_gui.training.registry import settings_for
from recboot_gui.trees.search import Group
from recboot_gui.trees.tree import ROOT, Stop, typical_of

tables = st.builds(
    random_table, st.integers(0, 10**6), st.integers(4, 120), st.integers(1, 12), st.floats(0.05, 1)
)


def paper(table, **settings):
    split = Split(settings.get("holdout", 0))
    assume(np.ptp(SplitRatings(from_dense(table), split).training.values) > 0)
    return rb.train(from_dense(table), **{"preset": "paper", "holdout": 0, **settings})


@given(tables, st.integers(1, 4), st.integers(0, 30))
def test_splits_equal_the_naive_ones(table, depth, min_ratings):
    (tree,) = paper(table, depth=depth, min_ratings=min_ratings).trees
    assert questions_by_path(tree) == naive.grow(table, depth, min_ratings)


@given(tables, st.sampled_from([0.5, 3, 200]))
def test_predictions_and_node_rmses_equal_the_naive_ones(table, smoothing):
    model = paper(table, depth=3, holdout=0.4, smoothing=smoothing)
    data = SplitRatings(from_dense(table), model.split)
    training, known, scored = map(
        to_dense, (data.training, data.validation.known, data.validation.scored)
    )
    (tree,), (stats,) = model.trees, model.stats
    questions = questions_by_path(tree)
    expected = naive.predictions(training, questions, smoothing)
    trained, held = naive.members(training, questions), naive.members(known, questions)
    for node, path in enumerate(questions):
        interview = model.interview()
        for item, answer in typical_of(tree.route(node)).answers.items():
            interview.answer(f"i{item}", answer.word)
        assert interview.predict(model.catalogue.ids) == pytest.approx(expected[path], abs=1e-5)
        figures = stats.train_score[node], stats.heldout_score[node], stats.parent_score[node]
        wanted = (
            naive.rmse(training[trained[path]], expected[path]),
            naive.rmse(scored[held[path]], expected[path]),
            naive.rmse(scored[held[path]], expected[path[:-1]]) if path else np.nan,
        )
        assert figures == pytest.approx(wanted, abs=1e-5, nan_ok=True)
        assert (tree.users[node], stats.heldout_users[node]) == (
            len(naive.counted(training, questions)[path]),
            len(naive.counted(known, questions)[path]),
        )


@pytest.mark.parametrize("block_users", [90, 1000])
@pytest.mark.parametrize("dense_from", [0, 0.3, 2], ids=["dense", "mixed", "sparse"])
def test_every_gain_is_right_however_a_large_node_is_laid_out(monkeypatch, dense_from, block_users):
    """400 users overflow the packed counts, 80 items fill two strips, and tasks are small."""
    limits = {"_DENSE_FROM": dense_from, "_BLOCK_USERS": block_users}
    for name, value in (limits | {"_SHARED_FROM": 1, "_TASK_RATINGS": 5000}).items():
        monkeypatch.setattr(paper_search, name, value)
    _check_every_gain(random_table(1, 400, 80, np.linspace(0.95, 0.02, 80)))


def test_every_gain_is_right_where_raters_share_few_items():
    _check_every_gain(random_table(1, 150, 200, 0.01))


def _check_every_gain(table):
    users, everything = np.arange(len(table)), np.ones(table.shape[1], dtype=bool)
    search = paper_search.PaperSearch(from_dense(table), everything, settings_for("paper"))
    scores, nobody = search.score([Group((), users), Group((), users[:0])], everything, Workers())
    unbiased = naive.without_bias(table)
    expected = [naive.gain(table, unbiased, users, item) for item in range(table.shape[1])]
    assert scores.gains == pytest.approx(expected, rel=1e-3, abs=1e-6)
    assert scores.gains.max() == pytest.approx(max(expected), rel=1e-10)
    assert not len(nobody.items)


def test_of_two_items_rated_alike_the_first_is_asked():
    table = random_table(2, 40, 6, 0.7)
    best = paper(table, depth=1).trees[0].items[ROOT, 0]
    twins = np.hstack((table, np.repeat(table[:, [best]], 3, axis=1)))
    assert paper(twins, depth=1).trees[0].items[ROOT, 0] == best


def test_zero_and_negative_ratings_are_ordinary_values():
    table = random_table(3, 60, 8, 0.5)
    lowered = rb.train(from_dense(table - 3, Scale(-2, 2, 1)), "paper", depth=3, holdout=0)
    assert questions_by_path(lowered.trees[0]) == naive.grow(table, 3)


@pytest.mark.parametrize(
    ("settings", "stop"),
    [({"min_gain": 1e6}, Stop.GAIN), ({"min_ratings": 10**6}, Stop.FEW_RATINGS)],
)
def test_a_stopped_root_records_its_rule(settings, stop):
    assert paper(random_table(0, 30, 5, 0.5), **settings).trees[0].stop.tolist() == [stop]


def test_leaves_record_depth_or_too_few_users():
    (tree,) = paper(random_table(0, 40, 8, 0.4), depth=3).trees
    small = (tree.users < 2) & (tree.depth < 3)
    assert set(tree.stop[small]) == {Stop.FEW_USERS}
    assert set(tree.stop[tree.depth == 3]) == {Stop.DEPTH}


@pytest.mark.parametrize("alike", [True, False])
def test_the_smoothing_is_chosen_by_how_much_the_answers_tell(alike):
    random = np.random.default_rng(0)
    tastes = np.outer(random.choice([-1, 1], 600), random.choice([-1, 1], 30))
    table = 3.5 + tastes * (not alike) + random.normal(0, 0.7, (600, 30))
    table = np.where(random.random(table.shape) < 0.6, np.rint(table).clip(1, 5), np.nan)
    model = paper(table, depth=3)
    assert model.settings.smoothing is None and (model.predictor.smoothing >= 200) == alike
    assert paper(table, depth=3, smoothing=7).predictor.smoothing == 7


def test_ranking_runs_from_predicted_rating_to_difference_from_everyone(project):
    model = project.models[0]
    interview, ids = model.interview(), np.array(model.catalogue.ids)
    root = interview.predict(ids)
    interview.answer(asked := interview.questions[0], "like")
    for share, distinctiveness in ((0, 0), (0.8, None), (1, 1)):
        order = ids[np.argsort(share * root - interview.predict(ids), kind="stable")]
        expected = [item for item in order if item != asked][:10]
        assert interview.recommend(10, distinctiveness=distinctiveness) == expected


def test_random_trees_draw_questions_by_a_power_of_the_gain():
    table = random_table(4, 40, 4, 0.6)
    gains = [naive.gain(table, naive.without_bias(table), np.arange(40), k) for k in range(4)]
    roots = [tree.items[ROOT, 0] for tree in paper(table, depth=1, trees=200, greediness=3).trees]
    odds = np.power(gains, 3)
    assert np.bincount(roots, minlength=4) / 200 == pytest.approx(odds / odds.sum(), abs=0.08)


@pytest.mark.parametrize("blend", ["weighted", "mean"])
def test_the_blend_weighs_each_tree_by_the_answers_on_its_path(ratings, blend):
    model = rb.train(
        ratings, "paper", depth=3, trees=4, holdout=0, blend=blend, greediness=1, smoothing=200
    )
    table, answers = to_dense(ratings), {item: Answer(item % 3) for item in range(ratings.n_items)}
    paths = [tree.path(tree.walk(Evidence(answers))) for tree in model.trees]
    own = [
        naive.predictions(table, questions_by_path(tree))[path]
        for tree, path in zip(model.trees, paths, strict=True)
    ]
    weights = [(5 * p.count("L") + p.count("D") + 0.02 * p.count("U")) ** 2 for p in paths]
    assert len(set(weights)) > 1
    interview = model.interview()
    while interview.questions:
        item = interview.questions[0]
        interview.answer(item, answers[ratings.catalogue.index(item)].word)
    expected = np.average(own, axis=0, weights=weights if blend == "weighted" else None)
    assert interview.predict(ratings.catalogue.ids) == pytest.approx(expected, abs=1e-5)

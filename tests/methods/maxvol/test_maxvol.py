from dataclasses import replace

import numpy as np
import pytest
from factories import from_dense, random_table, to_dense
from hypothesis import given
from hypothesis import strategies as st
from people import scores

from recboot_gui.core.progress import SILENT
from recboot_gui.data.ratings import Answer, Feedback, Scale
from recboot_gui.methods.maxvol.strategy import Regression, item_factors, max_volume_list
from recboot_gui.methods.maxvol.volume import representatives
from recboot_gui.methods.shared.validation import validation_folds
from recboot_gui.questions.evidence import Evidence
from recboot_gui.system.parallel import Workers


def _volume(rows):
    return np.linalg.det(rows.T @ rows) ** 0.5


@given(st.integers(0, 1000), st.integers(1, 5))
def test_no_swap_enlarges_the_square_and_each_later_row_adds_most(seed, rank):
    factors = np.random.default_rng(seed).normal(size=(25, rank))
    chosen = representatives(factors, 10)
    square = chosen[:rank]
    for place in range(rank):
        swaps = [[*square[:place], row, *square[place + 1 :]] for row in range(25)]
        best = max(abs(np.linalg.det(factors[rows])) for rows in swaps)
        assert best <= 1.011 * _volume(factors[square])
    for count in range(rank, 10):
        rest = set(range(25)) - set(chosen[:count])
        assert chosen[count] == max(rest, key=lambda row: _volume(factors[[*chosen[:count], row]]))


def test_the_factors_are_the_singular_vectors(ratings):
    exact = np.linalg.svd(np.nan_to_num(to_dense(ratings)), full_matrices=False).Vh[:3]
    found = item_factors(ratings, 3, Workers())
    assert np.abs(exact @ found) == pytest.approx(np.eye(3), abs=1e-3)


def test_the_ranking_is_a_ridge_regression_on_the_answers(ratings):
    table = to_dense(ratings)
    asked = np.column_stack([side[:, item] for item in (7, 2) for side in (table >= 4, table < 4)])
    centred, likes = asked - asked.mean(axis=0), table >= 4
    slopes = np.linalg.solve(centred.T @ centred + 25 * np.eye(4), centred.T @ likes)
    expected = likes.mean(axis=0) + ([0, 1, 0, 0] - asked.mean(axis=0)) @ slopes
    evidence = Evidence({7: Answer.DISLIKE, 2: Answer.UNKNOWN})
    regression = Regression(ratings, [7, 2, 4], Workers())
    before, after = scores(regression, Evidence()), scores(regression, evidence)
    assert before == pytest.approx(likes.mean(axis=0)) and after == pytest.approx(
        expected, abs=1e-5
    )


def test_a_log_gives_the_same_list_whatever_its_counts(ratings):
    counts = np.random.default_rng(0).pareto(1, ratings.n_ratings).astype(np.float32) + 1
    lists = [
        max_volume_list(log, 12, Workers(), SILENT)
        for values in (counts, counts**0)
        for log in [
            replace(ratings, values=values, scale=Scale.of_log(values), feedback=Feedback.COUNTS)
        ]
    ]
    assert lists[0] == lists[1] and len(set(lists[0])) == 12


@pytest.mark.parametrize("users", [1, 2, 60])
def test_a_small_catalogue_is_listed_once_without_its_unrated_item(users):
    table = np.column_stack((np.full(users, np.nan), random_table(0, users, 4, 0.7)))
    items = max_volume_list(from_dense(table), 100, Workers(), SILENT)
    assert sorted(items) == [1, 2, 3, 4]


def test_trials_are_scored_on_users_that_they_were_not_fitted_to(ratings):
    folds = validation_folds(ratings, seed=0)
    assert len({user for fold in folds for user in fold.people.known.user_ids}) == 400
    for fold in folds:
        assert (fold.fitted.n_users, fold.people.n_users) == (300, 100)
        assert not set(fold.fitted.user_ids) & set(fold.people.known.user_ids)

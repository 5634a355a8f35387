"""Each fixed list's order, on tables small enough to work out on paper."""

from dataclasses import replace

import numpy as np
import pytest
from factories import from_dense, to_dense
from people import covariance

from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.evaluation.baselines import SHUFFLES
from recboot_gui.evaluation.latent_baselines import LATENT
from recboot_gui.evaluation.model_cache import ModelCache, Recipe
from recboot_gui.evaluation.strategies import STRATEGIES
from recboot_gui.interview.metrics import ANSWERED
from recboot_gui.system.parallel import Workers

A, B, C, D, E, F = range(6)
_ = np.nan
# fmt: off
TABLE = np.array([
    # A  B  C  D  E  F
    [5, 1, 1, _, _, _],
    [5, 3, 5, _, _, _],
    [5, 5, _, 3, _, _],
    [5, _, _, 3, 1, _],
    [5, _, _, 3, _, _],
    [5, _, _, 3, _, _],
    [5, _, _, 5, _, _],
    [_, _, _, 5, _, _],
])
# fmt: on


def cache_of(ratings, count=30, recipe=LATENT):
    return ModelCache(SplitRatings(ratings, Split(holdout=0)), [recipe], count, Workers())


def lists_of(name, cache):
    interviewer = STRATEGIES[name].fit(cache)
    return [list(policy.items) for policy in (interviewer.policy, *interviewer.alternatives)]


def order(name, table=TABLE, count=30):
    (items,) = lists_of(name, cache_of(from_dense(table), count))
    return items


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        # Ratings: A 7, D 6, B 3, C 2, E 1. Nobody rated F, so it is never asked.
        ("popularity", [A, D, B, C, E]),
        # Bits: B 1.58, C 1, D 0.92; A and E tie at 0, and A is first in the file.
        ("entropy", [B, C, D, A, E]),
        # −p log₂ p is 0.375, 0.5, 0.424, 0.311 and 0.169 at 1/8, 2/8, 5/8, 6/8 and 7/8.
        # B 3·0.375 + 0.212, D 0.5 + 0.5 + 0.25, C 0.75 + 0.156, E 0.375 + 0.084, A 0.169 + 0.188.
        ("entropy0", [B, D, C, E, A]),
        # (log n / log 8, H / log 3): D (0.862, 0.579) → 0.693, B (0.528, 1) → 0.691, C → 0.436.
        ("helf", [D, B, C, A, E]),
        # C √2·4 = 5.66, B √3·8/3 = 4.62, D √6·8/9 = 2.18.
        ("var", [C, B, D, A, E]),
        # Users have 2, 2, 2, 2, 1, 1, 1 and 0 other ratings: A 11, D 7, B 6, C 4, E 2.
        ("coverage", [A, D, B, C, E]),
    ],
)
def test_order(name, expected):
    assert order(name) == expected
    assert order(name, count=2) == expected[:2]


def test_coverage_prefers_the_items_of_heavy_raters_to_popular_ones():
    table = np.array([[2, _, _, _], [4, _, _, _], [4, 4, _, _], [_, 4, 4, 4]])
    assert order("popularity", table) == [A, B, C, D]  # 3, 2, 1, 1
    assert order("coverage", table) == [B, C, D, A]  # 3, 2, 2, 1


def test_entropy0_gives_not_rated_half_weight():
    # Of 16 users, −p log₂ p is 0.243 for 13, 0.453 for 3 and 0.5 for 8. A is 0.243 + 0.453 / 2,
    # B 0.453 + 0.243 / 2, C 0.243 + 0.453, D 0.5 + 0.5 / 2. At full weight, A, B and C would tie.
    columns = [[1] * 13 + [_] * 3, [_] * 13 + [1] * 3, [1] * 13 + [5] * 3, [1] * 8 + [_] * 8]
    assert order("entropy0", np.array(columns).T) == [D, C, B, A]


def test_random_is_many_shuffles_of_the_rated_items():
    lists = lists_of("random", cache_of(from_dense(TABLE)))
    assert len(set(map(tuple, lists))) > SHUFFLES / 2
    assert all(sorted(each) == [A, B, C, D, E] for each in lists)


def test_random_scores_as_the_average_item_would(project, comparison):
    known = ~np.isnan(to_dense(project.data.held_out().known))
    assert known.mean(axis=0).std() > 0.1  # What one shuffle's first item would miss by.
    found = comparison.curve("random").value(ANSWERED)[1:6]
    assert found == pytest.approx(known.mean(), abs=0.07)


def test_most_asked_begins_with_the_root_and_follows_the_largest_branch(ratings):
    cache = cache_of(ratings, 12, Recipe(replace(LATENT.settings, depth=2)))
    (items,) = lists_of("most-asked", cache)
    tree = cache.lead.trees[0]
    assert items[:2] == [tree.items[0, 0], tree.items[1 + tree.users[1:4].argmax(), 0]]
    assert len(set(items)) == 12


def test_greedy_skips_a_question_that_repeats_an_earlier_one():
    # Items 0 to 3 are copies that tell one taste, and 4 to 6 copies that tell another.
    first, second = np.array([[1, 1, 5, 5], [1, 5, 1, 5]]).repeat(100, axis=1)
    chosen = order("greedy", np.column_stack([first] * 4 + [second] * 3).astype(float))
    assert chosen[0] < 4 <= chosen[1]
    assert sorted(chosen) == list(range(7))


def test_greedy_agrees_with_trying_every_item(ratings):
    cache = cache_of(ratings, 5)
    model = cache.lead.predictor
    moments, tastes = model.moments, len(model.taste_vectors)

    def error_removed(items):
        cross = moments.cross[items][:, :, :tastes].reshape(-1, tastes)
        return np.trace(cross.T @ np.linalg.solve(covariance(moments, items), cross))

    chosen = []
    for _step in range(5):
        others = [item for item in range(len(model.root)) if item not in chosen]
        chosen.append(max(others, key=lambda item: error_removed([*chosen, item])))
    assert lists_of("greedy", cache) == [chosen]

import numpy as np
import pytest
from factories import from_dense, random_table
from hypothesis import given
from hypothesis import strategies as st

from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.interview import neighbours
from recboot_gui.interview.neighbours import NEIGHBOURS, Neighbours
from recboot_gui.questions.evidence import NO_ITEM
from recboot_gui.system.parallel import Workers, start_workers


@given(st.integers(0, 1000), st.integers(2, 150), st.integers(1, 40), st.floats(0.1, 1))
def test_neighbours_are_the_items_with_the_highest_similarity(seed, users, items, density):
    table = random_table(seed, users, items, density)
    liked = (table >= 4).astype(float)
    counts = liked.sum(axis=1)
    weights = (counts + neighbours._DAMPING) ** -neighbours.USER_DISCOUNT
    weights /= np.average(weights, weights=counts) if counts.any() else 1
    sizes = weights @ liked + neighbours._DAMPING
    cosines = (liked.T * weights) @ liked / np.sqrt(np.outer(sizes, sizes))
    cosines *= liked.T @ liked >= LEAST_GROUP
    np.fill_diagonal(cosines, 0)
    found = Neighbours.of(from_dense(table), Workers())
    for own, nearest, similarities in zip(cosines, found.items, found.similarities, strict=True):
        best = [item for item in np.argsort(-own, kind="stable") if own[item]][:NEIGHBOURS]
        gaps = NEIGHBOURS - len(best)
        assert nearest[len(best) :].tolist() == [NO_ITEM] * gaps
        assert own[nearest[: len(best)]] == pytest.approx(own[best])  # Ties may round either way.
        assert len(set(nearest[: len(best)])) == len(best)
        assert similarities == pytest.approx([*own[best], *[0] * gaps], rel=1e-3)


def test_a_sample_of_users_finds_the_same_tastes_on_any_number_of_threads(ratings, monkeypatch):
    whole = Neighbours.of(ratings, Workers())
    monkeypatch.setattr(neighbours, "_MOST_PAIRS", 50_000)
    monkeypatch.setattr(neighbours, "_ITEMS_AT_ONCE", 7)
    with start_workers(3) as workers:
        one, three = (Neighbours.of(ratings, each) for each in (Workers(), workers))
    assert (one.items == three.items).all() and (one.items != whole.items).any()
    assert (one.items[:, 0] % 3 == np.arange(60) % 3).all()

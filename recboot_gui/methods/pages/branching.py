"""Dividing a page's users into three branches, by where their answers put them."""

from collections.abc import Sequence

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.ratings import Answer
from recboot_gui.questions.page import Page
from recboot_gui.questions.question_set import BRANCHES

_TRIES, _ROUNDS = 4, 8
_NOBODY = -1e9  # The votes for a branch that is not needed.


def page_of(items: Sequence[int], answers: Ints, counts: Ints, embeddings: Floats) -> Page:
    """`counts` users gave each row of `answers` (rows, items), and then had those `embeddings`.

    Embeddings are fitted as a sum of one vector per answer. The nearest of three centres is then
    the branch with the most votes.
    """
    given = np.eye(len(Answer))[answers].reshape(len(answers), -1)
    weighted = given.T * counts
    centred = embeddings - np.average(embeddings, axis=0, weights=counts)
    vectors = np.linalg.solve(weighted @ given + np.eye(len(weighted)), weighted @ centred)
    centres = _centres(given @ vectors, counts)
    votes = np.full((len(vectors), BRANCHES), _NOBODY)
    votes[:, : len(centres)] = vectors @ centres.T - (centres**2).sum(axis=1) / (2 * len(items))

    members = np.eye(BRANCHES)[(given @ votes).argmax(axis=1)].T * counts
    shares = members @ given / members.sum(axis=1, keepdims=True).clip(1)
    shares = shares.reshape(BRANCHES, len(items), -1)[:, :, :2]
    order = _like_answers(shares, members.any(axis=1))
    page = Page(tuple(items), votes.reshape(len(items), -1, BRANCHES)[:, :, order], shares[order])
    return page.without_small_groups(members.sum(axis=1)[order])


def _like_answers(shares: Floats, taken: Floats) -> list[int]:
    """Order the branches as a title's are: who liked most first, who knew least last."""
    last = int(np.where(taken, shares.sum(axis=(1, 2)), np.inf).argmin())
    others = [branch for branch in range(BRANCHES) if branch != last]
    return [*sorted(others, key=lambda branch: -shares[branch, :, 0].sum()), last]


def _centres(points: Floats, counts: Ints) -> Floats:
    """Return up to three k-means centres, the best of a few starts."""
    random, tries = np.random.default_rng(0), []
    for _ in range(_TRIES):
        centres = points[[random.choice(len(points), p=counts / counts.sum())]]
        while len(centres) < BRANCHES:
            odds = counts * _distances(points, centres).min(axis=1)
            if odds.sum() < 1e-12:
                break
            centres = np.vstack((centres, points[random.choice(len(points), p=odds / odds.sum())]))
        for _ in range(_ROUNDS):
            members = np.eye(len(centres))[_distances(points, centres).argmin(axis=1)].T * counts
            sizes = members.sum(axis=1)
            members = members[sizes >= min(LEAST_GROUP, sizes.max())]
            centres = members @ points / members.sum(axis=1, keepdims=True)
        tries.append((counts @ _distances(points, centres).min(axis=1), centres))
    best: Floats = min(tries, key=lambda each: each[0])[1]
    return best


def _distances(points: Floats, centres: Floats) -> Floats:
    squares = np.einsum("pv,pv->p", points, points)[:, None] + (centres**2).sum(axis=1)
    distances: Floats = (squares - 2 * points @ centres.T).clip(0)
    return distances

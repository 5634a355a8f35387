"""Dividing visitors into groups, by the direction in which their opening moves their list."""

from collections.abc import Sequence

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.methods.pages.choosing import PagePredictor
from recboot_gui.questions.evidence import Choice, EvidenceBatch
from recboot_gui.questions.opening import MOST_GROUPS, Opening
from recboot_gui.questions.topics import simulated_marks

SKIP_SHARE = 0.2  # Of simulated users. It only gives that branch users to grow from and score.

_MOST_USERS = 3000
_TRIES, _ROUNDS = 3, 10
_LEAST_GAIN = 0.02  # Of the users' mean cosine with their group, for one more group.
_USERS_PER_GROUP = 50  # The fewest, so that each group's pages are chosen from enough people.


def opening_of(predictor: PagePredictor, choices: Sequence[Choice], training: Ratings) -> Opening:
    """Each mark has a vector. The group nearest in angle to their sum gets the most votes."""
    count = len(choices)
    single = np.full((len(Answer), count, count), Answer.UNKNOWN, np.int8)
    single[:, np.arange(count), np.arange(count)] = np.arange(len(Answer))[:, None]
    single[Answer.DISLIKE, [isinstance(each, tuple) for each in choices]] = Answer.UNKNOWN
    places = predictor.embedding(EvidenceBatch.of_marks(choices, single.reshape(-1, count)))
    places = places.reshape(len(Answer), count, -1)
    vectors = (places - places[Answer.UNKNOWN]).swapaxes(0, 1)  # (choices, answers, axes)

    marks = simulated_marks(training, choices)
    marks = marks[(marks != Answer.UNKNOWN).any(axis=1)]
    least_share = _USERS_PER_GROUP / max(len(marks), 1)
    marks = marks[:: len(marks) // _MOST_USERS + 1]
    given = np.eye(len(Answer))[marks]
    centres = _group_centres(_unit(np.tensordot(given, vectors, 2)), least_share)
    votes = vectors @ centres.T

    members = np.eye(len(centres) + 1)[np.tensordot(given, votes, 2).argmax(axis=1)]
    sizes = members.sum(axis=0)
    shares = np.tensordot(members.T / sizes[:, None].clip(1), given[:, :, :2], 1)
    order = np.argsort(-sizes[:-1], kind="stable")
    return Opening(tuple(choices), votes[:, :, order], shares[[*order, -1]], SKIP_SHARE)


def _group_centres(points: Floats, least_share: float) -> Floats:
    """Add groups for as long as each one fits clearly better, and none gets too small."""
    random, centres = np.random.default_rng(0), _unit(points.sum(axis=0, keepdims=True))
    while len(centres) < min(MOST_GROUPS, len(points)):
        nearness = (points @ centres.T).max(axis=1)
        odds = (1 - nearness).clip(1e-9)
        seeds = random.choice(len(points), _TRIES, p=odds / odds.sum())
        tries = [_spherical_k_means(points, np.vstack((centres, points[k]))) for k in seeds]
        fits = [
            (points @ each.T).max(axis=1).mean() * (sizes.min() >= least_share * len(points))
            for each, sizes in tries
        ]
        if max(fits) < max(nearness.mean(), 0) + _LEAST_GAIN:
            break
        centres = tries[int(np.argmax(fits))][0]
    return centres


def _spherical_k_means(points: Floats, centres: Floats) -> tuple[Floats, Ints]:
    for _ in range(_ROUNDS):
        centres = _unit(np.eye(len(centres))[(points @ centres.T).argmax(axis=1)].T @ points)
    return centres, np.bincount((points @ centres.T).argmax(axis=1), minlength=len(centres))


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
    return units

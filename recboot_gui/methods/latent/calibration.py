"""How far to trust the answer model, measured on training users that a trial fit leaves out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, cast

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import HeldOut, hold_out
from recboot_gui.interview.ranking import NO_ITEM, top_items
from recboot_gui.methods.latent.answer_fitting import fit_answer_model
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.follow_up import BestForEveryone
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.questions.replies import answers_to
from recboot_gui.system.parallel import Workers, kernel, spans

_FOLDS = 4
_ENOUGH_USERS = 1000  # Validation users after which no further fold is fitted.
_MOST_USERS = 4000  # Per fold.
_MOST_TRIAL_RATINGS = 3_000_000
_FEWEST_USERS = 40
_QUESTIONS = 8
_LIST_LENGTH = 20
_DISCOUNTS = 1 / np.log2(np.arange(_LIST_LENGTH) + 2)
_CELLS_AT_ONCE = 500_000
_WIDEST = 20_000  # Past this many items, fewer users at once would only mean more passes over them.
_ROUNDING = 1e-6
_TRUSTS = np.linspace(0, 1.5, 7, dtype=np.float32)


class _Evidence(NamedTuple):
    """Per validation user: sums for a least-squares slope, and NDCG at each trust."""

    slope_sums: Floats
    ndcgs: Floats


def fit_calibrated(
    training: Ratings, settings: LatentSettings, workers: Workers, monitor: Monitor
) -> AnswerModel:
    folds = _folds(training, settings.seed)
    sizes = [int(training.user_counts[fitted].sum()) for fitted, _ in folds]
    final_part, *parts = monitor.shared([training.n_ratings, *sizes])

    def trial(fold: int) -> list[_Evidence]:
        fitted, left_out = folds[fold]
        model = fit_answer_model(training.of_users(fitted), settings, workers, parts[fold])
        parts[fold].report("Tuning on validation users", 1)
        return _interview(model, hold_out(training, left_out, settings.seed), workers)

    fits: list[Callable[[], Any]] = [
        partial(fit_answer_model, training, settings, workers, final_part),
        *(partial(trial, fold) for fold in range(len(folds))),
    ]
    final, *trials = workers.map(lambda fit: fit(), fits)
    evidence = list(chain.from_iterable(trials))
    return replace(
        cast(AnswerModel, final),
        rating_trust=_rating_trust([row for each in evidence for row in each.slope_sums]),
        ranking_trust=_ranking_trust([row for each in evidence for row in each.ndcgs]),
    )


def _folds(training: Ratings, seed: int) -> list[tuple[Bools, Bools]]:
    """Return, for each trial, the users that it is fitted to and those that it interviews."""
    if training.n_users < _FEWEST_USERS:
        return []
    rank = np.random.default_rng(seed).permutation(training.n_users)
    in_trial = rank < max(
        _FEWEST_USERS, training.n_users * _MOST_TRIAL_RATINGS / training.n_ratings
    )
    count = min(_FOLDS, int(np.ceil(_ENOUGH_USERS * _FOLDS / in_trial.sum())))
    eligible = in_trial & (rank < _FOLDS * _MOST_USERS)
    left_out = [eligible & (rank % _FOLDS == fold) for fold in range(count)]
    return [(in_trial & ~users, users) for users in left_out]


def _interview(model: AnswerModel, users: HeldOut, workers: Workers) -> list[_Evidence]:
    """Put one fixed list to everyone, so the trust does not depend on which trees are grown."""
    if not users.n_users:
        return []
    known, plain = users.known, LatentSettings()
    everything: Bools = np.ones(known.n_items, dtype=bool)
    follow_up = BestForEveryone(
        model.moments, model.emphasis(plain.ranking_weight), everything, plain
    )
    questions = follow_up.questions((), _QUESTIONS)
    answers = np.array([answers_to(known, np.arange(users.n_users), item) for item in questions])
    tastes, patterns = model.movements(np.array(questions), answers.T)
    cuts = spans(np.full(users.n_users, min(known.n_items, _WIDEST)), _CELLS_AT_ONCE)
    chunks = [np.arange(*cut) for cut in cuts]
    return workers.map(lambda own: _score(model, users, own, tastes[own], patterns[own]), chunks)


def _score(
    model: AnswerModel, users: HeldOut, own: Ints, tastes: Floats, patterns: Floats
) -> _Evidence:
    """Return the evidence from the consecutive users `own`."""
    who, items, values = _rows_of(users.scored, own)
    change = np.einsum("nk,kn->n", tastes[who], model.taste_vectors[:, items])
    movement = (model.root[items] + change).clip(model.scale.low, model.scale.high)
    movement -= model.root[items]
    products = movement * (values - model.root[items]), movement**2
    sums = np.array([np.bincount(who, each, len(own)) for each in products], float).T

    relevant = np.zeros((len(own), len(model.root) + 1), bool)  # The last is NO_ITEM.
    relevant[who, items] = users.scored.scale.likes(values)
    shift, known = patterns @ model.like_vectors, _rows_of(users.known, own)[:2]
    tops = _tops(model.like_share, shift, known)
    gains = relevant[np.arange(len(own))[:, None], tops] @ _DISCOUNTS
    liked = np.bincount(who, relevant[who, items], len(own)).astype(int).clip(max=_LIST_LENGTH)
    return _Evidence(sums, (gains / np.cumsum(_DISCOUNTS)[liked - 1]).T[liked > 0])


def _tops(usual: Floats, shift: Floats, known: tuple[Ints, Ints]) -> Ints:
    """Return (trusts, users, places): the best items by usual + trust · shift, less the known.

    An item's score lies between those at the two extreme trusts, which rules most items out.
    """
    worst = np.empty(shift.shape, np.float32)
    _fill_worst(usual, shift, _TRUSTS[-1], worst)
    worst[known] = -np.inf
    last = top_items(worst, np.ones(len(usual), bool), _LIST_LENGTH)[:, -1]
    bars = np.where(last == NO_ITEM, -np.inf, worst[np.arange(len(worst)), last] - _ROUNDING)
    items = np.flatnonzero(_in_reach(usual, shift, _TRUSTS[-1], bars.astype(np.float32)))
    base, shift = np.where(worst[:, items] > -np.inf, usual[items], -np.inf), shift[:, items]
    everything = np.ones(len(items), bool)
    tops = [top_items(base + trust * shift, everything, _LIST_LENGTH) for trust in _TRUSTS]
    return np.append(items, NO_ITEM).take(np.array(tops))


@kernel
def _fill_worst(usual: Floats, shift: Floats, trust: np.float32, worst: Floats) -> None:
    for user in range(len(shift)):
        for item in range(len(usual)):
            worst[user, item] = usual[item] + min(trust * shift[user, item], np.float32(0))


@kernel
def _in_reach(usual: Floats, shift: Floats, trust: np.float32, bars: Floats) -> Bools:
    reached = np.zeros(len(usual), np.bool_)
    for user in range(len(shift)):
        for item in range(len(usual)):
            best = usual[item] + max(trust * shift[user, item], np.float32(0))
            reached[item] |= best >= bars[user]
    return reached


def _rows_of(ratings: Ratings, users: Ints) -> tuple[Ints, Ints, Floats]:
    rows = slice(ratings.starts[users[0]], ratings.starts[users[-1] + 1])
    who = np.repeat(np.arange(len(users)), ratings.user_counts[users])
    return who, ratings.items[rows], ratings.values[rows]


def _rating_trust(slope_sums: list[Floats]) -> float:
    """Return the least-squares slope, pulled toward 1 as far as it is uncertain."""
    agreement, size = np.array(slope_sums).reshape(-1, 2).T
    if size.sum() <= 0:
        return 1.0
    slope = agreement.sum() / size.sum()
    variance = np.sum((agreement - slope * size) ** 2) / size.sum() ** 2
    prior_variance = 0.2**2
    return float(np.clip(1 + (slope - 1) * prior_variance / (prior_variance + variance), 0, 1.5))


def _ranking_trust(ndcgs: list[Floats]) -> float:
    """Return the peak of a parabola through the NDCGs, which is steadier than the best of them."""
    if len(ndcgs) < _FEWEST_USERS:
        return 1.0
    fine = np.linspace(0.1, 1.2, 23)
    return float(fine[np.argmax(np.polyval(np.polyfit(_TRUSTS, np.mean(ndcgs, axis=0), 2), fine))])

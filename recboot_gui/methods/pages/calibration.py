"""How far to trust the belief, measured on training users that a trial fit leaves out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import HeldOut, hold_out
from recboot_gui.interview.ranking import top_items
from recboot_gui.interview.yardsticks import RMSE
from recboot_gui.methods.pages.belief import Belief
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.pages.type_fitting import table_of
from recboot_gui.questions.evidence import Evidence
from recboot_gui.questions.replies import answer_table
from recboot_gui.system.parallel import Workers

_FEWEST_USERS = 1000  # With fewer, a trial could not tell the candidates apart.
_MOST_TRIAL_RATINGS, _MOST_TRIAL_USERS = 1_500_000, 30_000
_MOST_INTERVIEWS = 4000
_QUESTIONS = 15
_RANKED_ITEMS = 1500
_DISCOUNTS = 1 / np.log2(np.arange(20) + 2)
_USERS_AT_ONCE = 250
# Standard errors by which a candidate must beat the first. A few heavy raters sway the error.
_RANKING_DOUBT, _RATING_DOUBT = 0.5, 2.0
# Recall and power. Where people rate little of what they know, an unknown says little.
_CAUTIONS = (0.7, 0.85), (0.5, 0.7), (0.3, 0.6)
_RATING_FACTORS = 1.0, 0.85, 0.7, 0.4, 0.0, 1.15


def trial_users(training: Ratings, seed: int) -> tuple[Bools, Bools] | None:
    """Return the users that a trial is fitted to, and those that it interviews."""
    count = training.n_users
    if count < _FEWEST_USERS:
        return None
    rank = np.random.default_rng(seed).permutation(count)[::-1]
    left_out = min(count // 4, _MOST_INTERVIEWS)
    fitted = np.clip(count * _MOST_TRIAL_RATINGS / training.n_ratings, left_out, _MOST_TRIAL_USERS)
    return (rank >= left_out) & (rank < left_out + fitted), rank < left_out


def calibrated(
    belief: Belief, trial: Belief, training: Ratings, left_out: Bools, seed: int, workers: Workers
) -> Belief:
    """Put one fixed list to everyone, so that the trust does not depend on the tree."""
    people, count = hold_out(training, left_out, seed), training.n_items
    pages = trial.follow_up(
        PageSettings(page_size=_QUESTIONS), np.ones(count, bool), np.full(count, -1)
    )
    users, questions = np.arange(people.n_users), pages.page(Evidence(), _QUESTIONS)
    if len(users) < 2:
        return belief
    answers = answer_table(people.known, users, questions)
    items = np.broadcast_to(np.array(questions), answers.shape)

    def trusting(model: Belief, **changes: float) -> Belief:
        return replace(model, trust=replace(model.trust, **changes))  # type: ignore[arg-type]

    rivals = [trusting(trial, recall=recall, power=power) for recall, power in _CAUTIONS]
    ndcgs = [_ranking_gains(each, people, items, answers, workers) for each in rivals]
    best = _clear_best(ndcgs, _RANKING_DOUBT)
    belief = trusting(belief, recall=_CAUTIONS[best][0], power=_CAUTIONS[best][1])
    if not trial.has_ratings:
        return belief
    rivals = [trusting(rivals[best], ratings=by * trial.trust.ratings) for by in _RATING_FACTORS]
    errors = (
        RMSE.after_answers(each.forecast_each, people, users, items, answers, workers)
        for each in rivals
    )
    factor = _RATING_FACTORS[_clear_best([-each for each in errors], _RATING_DOUBT)]
    return trusting(belief, ratings=factor * belief.trust.ratings)


def _clear_best(scores: Sequence[Floats], doubt: float) -> int:
    """Return the place of the best of these scores by user: the first, unless one is clearly so."""
    leads = np.array(scores) - scores[0]
    return int(np.argmax(leads.mean(axis=1) - doubt * leads.std(axis=1) / leads.shape[1] ** 0.5))


def _ranking_gains(
    belief: Belief, people: HeldOut, items: Ints, answers: Ints, workers: Workers
) -> Floats:
    """Return each user's NDCG@20, ranking the best-liked items only."""
    ranked = np.argsort(-belief.items.usual, kind="stable")[:_RANKED_ITEMS]
    liked = table_of(people.scored, people.scored.scale.likes(people.scored.values) * np.float32(1))
    ideal = _DISCOUNTS.cumsum()[liked.sum(axis=1).astype(int).clip(1, len(_DISCOUNTS)) - 1]
    known, liked = table_of(people.known)[:, ranked], liked[:, ranked]

    def gains(first: int) -> Floats:
        own = slice(first, first + _USERS_AT_ONCE)
        scores = belief.forecast_each(items[own], answers[own]).ranking(0, ranked)
        scores[known[own].nonzero()] = -1
        top = top_items(scores, np.ones(len(ranked), bool), min(len(_DISCOUNTS), len(ranked)))
        found: Floats = np.take_along_axis(liked[own].toarray(), top, 1) @ _DISCOUNTS[: len(ranked)]
        return found

    ndcgs: Floats = np.concatenate(workers.map(gains, range(0, len(items), _USERS_AT_ONCE))) / ideal
    return ndcgs

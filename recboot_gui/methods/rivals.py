"""What the published rivals share. They are strategies to compare with, and are never stored."""

import numpy as np

from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import HeldOut, hold_out
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.policy import Policy
from recboot_gui.interview.predictor import Predictor

_FEWEST_USERS = 40
_MOST_VALIDATED = 1000
_MOST_RATINGS = 3_000_000


def tuning_split(training: Ratings) -> tuple[Ratings, HeldOut] | None:
    """Return some training users to fit trials to, and others to score them on, if there are."""
    rank = np.random.default_rng(0).permutation(training.n_users)
    validated = rank < min(training.n_users // 4, _MOST_VALIDATED)
    people = hold_out(training, validated, seed=0)
    if training.n_users < _FEWEST_USERS or not people.n_users:
        return None
    sampled = rank < _MOST_VALIDATED + training.n_users * _MOST_RATINGS / training.n_ratings
    return training.of_users(sampled & ~validated), people


def interviewer_for(training: Ratings, policy: Policy, predictor: Predictor) -> Interviewer:
    """Return one that may recommend any rated item, and knows no series."""
    catalogue = training.catalogue
    rated = np.arange(len(catalogue.ids)) < len(catalogue)
    return Interviewer(catalogue, policy, predictor, rated, np.full(len(catalogue), -1))

"""Learning what a chosen topic, or an attribute's value, says of a person's cluster."""

from collections.abc import Sequence

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.core.errors import SettingError
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.ratings import Answer, Attribute, Ratings
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.cluster_fitting import TrainingUsers
from recboot_gui.methods.pages.logistic import chances, logistic_slopes
from recboot_gui.methods.pages.tables import AskedAttribute, OpeningChoice, as_float16
from recboot_gui.questions.topics import simulated_marks
from recboot_gui.system.parallel import Workers

_LEAST_SHARE = 0.05  # Any cluster may say anything, so that no logarithm is infinite.


def enabled_attributes(ratings: Ratings, names: Sequence[str]) -> list[Attribute]:
    known = {attribute.name: attribute for attribute in ratings.attributes}
    for name in names:
        if name not in known:
            offer = f"It has: {', '.join(known)}." if known else "It has none."
            raise SettingError(f"{ratings.name} has no user attribute called {name!r}. {offer}")
    return [known[name] for name in names]


def fit_topics(users: TrainingUsers, workers: Workers) -> tuple[OpeningChoice, ...]:
    topics = users.ratings.catalogue.topics
    recalls = workers.map(
        lambda seed: simulated_marks(users.ratings, topics, seed + 1), range(constants.RECALLS)
    )
    said = np.hstack(
        [
            sum((marks == answer).astype(np.float32) for marks in recalls)
            for answer in (Answer.LIKE, Answer.DISLIKE)
        ]
    )
    everyone = np.ones(len(said), bool)
    chosen, avoided = np.split(_log_likelihoods(users, said / len(recalls), everyone, workers), 2)
    return tuple(map(OpeningChoice, topics, chosen, avoided))


def fit_attribute(users: TrainingUsers, attribute: Attribute, workers: Workers) -> AskedAttribute:
    said = attribute.codes[:, None] == np.arange(len(attribute.values))
    said = said.astype(np.float32)
    weights = _log_likelihoods(users, said, attribute.codes >= 0, workers)
    return AskedAttribute(attribute.name, tuple(map(OpeningChoice, attribute.values, weights)))


def _log_likelihoods(users: TrainingUsers, said: Floats, asked: Bools, workers: Workers) -> Floats:
    """Return (choices, clusters), relative to everyone's chance.

    `said` is (users, choices): how often each user says it.
    What too few users said tells nothing, since it would tell of them.
    """
    features, counts = users.cluster_features, said.sum(axis=0)
    weights, common = np.zeros((len(counts), len(features))), counts >= LEAST_GROUP
    if common.any():
        trials = np.bincount(users.labels, asked).astype(np.float32)
        sums = said[:, common].T @ features[users.labels]
        own = chances(
            features, logistic_slopes(features, trials, sums, constants.TOPIC_RIDGE, workers)
        )
        relative = own / np.average(own, axis=0, weights=users.sizes)
        weights[common] = np.log(_LEAST_SHARE + (1 - _LEAST_SHARE) * relative).T
    return as_float16(weights)

"""Learning what a chosen topic, or an attribute's value, says of a person's cluster."""

from collections.abc import Sequence

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.core.errors import SettingError
from recboot_gui.data.ratings import Attribute, Ratings
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.cluster_fitting import TrainingUsers
from recboot_gui.methods.pages.logistic import chances, logistic_slopes
from recboot_gui.methods.pages.tables import LEAST_GROUP, AskedAttribute, OpeningChoice, as_float16
from recboot_gui.questions.topics import topic_choices
from recboot_gui.system.parallel import Workers

_LEAST_SHARE = 0.05  # Any cluster may say anything, so that no logarithm is infinite.
_LIST_LENGTH = 10
_MOST_LIFT = 300.0


def enabled_attributes(ratings: Ratings, names: Sequence[str]) -> list[Attribute]:
    known = {attribute.name: attribute for attribute in ratings.attributes}
    for name in names:
        if name not in known:
            offer = f"It has: {', '.join(known)}." if known else "It has none."
            raise SettingError(f"{ratings.name} has no user attribute called {name!r}. {offer}")
    return [known[name] for name in names]


def fit_topics(
    users: TrainingUsers, base_scores: Floats, workers: Workers
) -> tuple[OpeningChoice, ...]:
    catalogue = users.ratings.catalogue
    chosen = topic_choices(users.ratings, catalogue.topics)
    weights = _log_likelihoods(users, chosen, np.ones(len(chosen), bool), workers)
    best, choices = np.sort(base_scores)[::-1], []
    for topic, own in zip(catalogue.topics, weights, strict=True):
        top = np.sort(base_scores[catalogue.in_topic(topic)])[::-1][:_LIST_LENGTH]
        behind = best[len(top) - 1] / top[-1] if len(top) else 1
        choices.append(
            OpeningChoice(topic, own, float(min(constants.TOPIC_LEAD * behind, _MOST_LIFT)))
        )
    return tuple(choices)


def fit_attribute(users: TrainingUsers, attribute: Attribute, workers: Workers) -> AskedAttribute:
    said = attribute.codes[:, None] == np.arange(len(attribute.values))
    weights = _log_likelihoods(users, said, attribute.codes >= 0, workers)
    return AskedAttribute(attribute.name, tuple(map(OpeningChoice, attribute.values, weights)))


def _log_likelihoods(users: TrainingUsers, said: Bools, asked: Bools, workers: Workers) -> Floats:
    """Return (choices, clusters), relative to everyone's chance. `said` is (users, choices).

    What too few users said tells nothing, since it would tell of them.
    """
    features, counts = users.cluster_features, said.sum(axis=0)
    weights, common = np.zeros((len(counts), len(features))), counts >= LEAST_GROUP
    if common.any():
        trials = np.bincount(users.labels, asked).astype(np.float32)
        sums = said[:, common].T.astype(np.float32) @ features[users.labels]
        own = chances(
            features, logistic_slopes(features, trials, sums, constants.TOPIC_RIDGE, workers)
        )
        relative = own / np.average(own, axis=0, weights=users.sizes)
        weights[common] = np.log(_LEAST_SHARE + (1 - _LEAST_SHARE) * relative).T
    return as_float16(weights)

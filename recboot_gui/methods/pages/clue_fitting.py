"""Learning what a chosen topic, or an attribute's value, says of a person's type."""

from collections.abc import Sequence

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.core.errors import SettingError
from recboot_gui.data.ratings import Attribute, Ratings
from recboot_gui.methods.pages.algebra import chances, logistic_slopes
from recboot_gui.methods.pages.tables import LEAST_GROUP, AskedAttribute, Clue, halved
from recboot_gui.methods.pages.type_fitting import Crowd
from recboot_gui.questions.topics import topic_choices
from recboot_gui.system.parallel import Workers

_RIDGE = 20.0
_EVEN_SHARE = 0.05  # Any type may say anything.
_LIST_LENGTH = 10
_TOPIC_LEAD = 2.3  # A chosen topic's tenth item scores this multiple of the tenth of all.
_MOST_LIFT = 300.0


def enabled_attributes(ratings: Ratings, names: Sequence[str]) -> list[Attribute]:
    known = {attribute.name: attribute for attribute in ratings.attributes}
    for name in names:
        if name not in known:
            offer = f"It has: {', '.join(known)}." if known else "It has none."
            raise SettingError(f"{ratings.name} has no user attribute called {name!r}. {offer}")
    return [known[name] for name in names]


def fit_topics(crowd: Crowd, usual: Floats, workers: Workers) -> tuple[Clue, ...]:
    catalogue = crowd.ratings.catalogue
    chosen = topic_choices(crowd.ratings, crowd.ratings, catalogue.topics)
    weights = _log_chances(crowd, chosen, np.ones(len(chosen), bool), workers)
    best, clues = np.sort(usual)[::-1], []
    for topic, own in zip(catalogue.topics, weights, strict=True):
        top = np.sort(usual[catalogue.in_topic(topic)])[::-1][:_LIST_LENGTH]
        behind = best[len(top) - 1] / top[-1] if len(top) else 1
        clues.append(Clue(topic, own, float(min(_TOPIC_LEAD * behind, _MOST_LIFT))))
    return tuple(clues)


def fit_attribute(crowd: Crowd, attribute: Attribute, workers: Workers) -> AskedAttribute:
    said = attribute.codes[:, None] == np.arange(len(attribute.values))
    weights = _log_chances(crowd, said, attribute.codes >= 0, workers)
    return AskedAttribute(attribute.name, tuple(map(Clue, attribute.values, weights)))


def _log_chances(crowd: Crowd, said: Bools, asked: Bools, workers: Workers) -> Floats:
    """Return (clues, types), relative to everyone's chance, given who said what (users, clues).

    What too few users said tells nothing, since it would tell of them.
    """
    traits, counts = crowd.type_traits, said.sum(axis=0)
    weights, common = np.zeros((len(counts), len(traits))), counts >= LEAST_GROUP
    if common.any():
        trials = np.bincount(crowd.labels, asked).astype(np.float32)
        sums = said[:, common].T.astype(np.float32) @ traits[crowd.labels]
        own = chances(traits, logistic_slopes(traits, trials, sums, _RIDGE, workers))
        relative = own / np.average(own, axis=0, weights=crowd.sizes)
        weights[common] = np.log(_EVEN_SHARE + (1 - _EVEN_SHARE) * relative).T
    return halved(weights)

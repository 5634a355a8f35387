"""Fitting the belief to training users."""

from dataclasses import replace

import numpy as np

from recboot_gui.core.progress import Monitor
from recboot_gui.data.item_stats import item_means
from recboot_gui.data.ratings import Ratings
from recboot_gui.methods.pages.belief import Belief
from recboot_gui.methods.pages.calibration import calibrated, trial_users
from recboot_gui.methods.pages.clue_fitting import enabled_attributes, fit_attribute, fit_topics
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.pages.tables import Trust
from recboot_gui.methods.pages.taste_fitting import fit_tastes
from recboot_gui.methods.pages.type_fitting import Crowd, fit_types
from recboot_gui.system.parallel import Workers

# The tables settle long before these sizes; past them, users are sampled.
MOST_RATINGS, MOST_USERS = 12_000_000, 200_000
_DISTINCT_ECHO = 2.0
_KINSHIP = 0.1, 3.5
_MOST_RATING_TRUST, _HALF_TRUSTED_USERS = 1.08, 100  # Few users' factors are partly chance.


def fit_belief(
    training: Ratings, settings: PageSettings, workers: Workers, monitor: Monitor
) -> Belief:
    enabled_attributes(training, settings.attribute_names)  # A wrong name is refused at once.
    if not (users := trial_users(training, settings.seed)):
        return _fitted(training, settings, workers, monitor)
    trial = training.of_users(users[0])
    sizes = [min(training.n_ratings, MOST_RATINGS), trial.n_ratings]
    jobs = zip((training, trial), monitor.part(0, 0.9).shared(sizes), strict=True)
    beliefs = workers.map(lambda job: _fitted(job[0], settings, workers, job[1]), jobs)
    monitor.report("Tuning on validation users", 0.9)
    return calibrated(beliefs[0], beliefs[1], training, users[1], settings.seed, workers)


def _fitted(
    training: Ratings, settings: PageSettings, workers: Workers, monitor: Monitor
) -> Belief:
    share = min(MOST_RATINGS / training.n_ratings, MOST_USERS / training.n_users)
    rank = np.random.default_rng(settings.seed).permutation(training.n_users)
    sample = training.of_users(rank < share * training.n_users)
    attributes = enabled_attributes(sample, settings.attribute_names)

    crowd = Crowd.of(sample, settings.seed, workers, monitor.part(0, 0.5))
    monitor.report("Learning what each type likes", 0.5)
    types, items, echo = fit_types(crowd, settings.seed, workers)
    tastes, (mean, means) = None, item_means(training, settings.root_smoothing)
    if training.graded:
        tastes = fit_tastes(crowd, settings, workers, monitor.part(0.75, 0.95))
        left_out = means - item_means(sample, settings.root_smoothing)[1]
        tastes = replace(tastes, means=tastes.means + left_out)
    monitor.report("Learning what topics say", 0.95)
    rating_trust = _MOST_RATING_TRUST * sample.n_users / (sample.n_users + _HALF_TRUSTED_USERS)
    return Belief(
        scale=training.scale,
        types=types,
        items=items,
        tastes=tastes,
        trust=Trust(np.outer([1, _DISTINCT_ECHO], echo), np.array(_KINSHIP), ratings=rating_trust),
        global_mean=mean,
        topic_clues=fit_topics(crowd, items.usual, workers),
        asked_attributes=tuple(fit_attribute(crowd, each, workers) for each in attributes),
        catalogue=training.catalogue,
    )

"""Fitting the cluster model to training users."""

from dataclasses import replace

import numpy as np

from recboot_gui.core.progress import Monitor
from recboot_gui.data.item_stats import item_means
from recboot_gui.data.ratings import Ratings
from recboot_gui.interview.neighbours import Neighbours
from recboot_gui.methods.method import Job
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.anonymity import anonymised
from recboot_gui.methods.pages.calibration import calibrated
from recboot_gui.methods.pages.cluster_fitting import TrainingUsers, fit_clusters
from recboot_gui.methods.pages.neighbour_fitting import completed
from recboot_gui.methods.pages.opening_fitting import enabled_attributes, fit_attribute, fit_topics
from recboot_gui.methods.pages.predictor import ClusterModel
from recboot_gui.methods.pages.rating_fitting import fit_rating_model
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.pages.tables import Calibration
from recboot_gui.methods.shared.rare_items import plain_means
from recboot_gui.methods.shared.validation import validation_folds
from recboot_gui.system.parallel import Workers

# The tables settle long before these sizes; past them, users are sampled.
MOST_RATINGS, MOST_USERS = 12_000_000, 200_000


def fit_calibrated(job: Job[PageSettings], monitor: Monitor) -> ClusterModel:
    training, settings, workers = job.training, job.settings, job.workers
    enabled_attributes(training, settings.attribute_names)  # A wrong name is refused at once.
    if not (folds := validation_folds(training, settings.seed, most=1)):
        return fit_cluster_model(training, settings, workers, monitor)
    sets = training, folds[0].fitted
    parts = monitor.part(0, 0.9).shared([min(each.n_ratings, MOST_RATINGS) for each in sets])
    model, trial = workers.map(
        lambda k: fit_cluster_model(sets[k], settings, workers, parts[k]), range(2)
    )
    monitor.report("Tuning on validation users", 0.9)
    return calibrated(model, trial, folds[0], job)


def fit_cluster_model(
    training: Ratings, settings: PageSettings, workers: Workers, monitor: Monitor
) -> ClusterModel:
    share = min(MOST_RATINGS / training.n_ratings, MOST_USERS / training.n_users)
    rank = np.random.default_rng(settings.seed).permutation(training.n_users)
    sample = training.of_users(rank < share * training.n_users)
    attributes = enabled_attributes(sample, settings.attribute_names)

    users = TrainingUsers.of(sample, settings.seed, workers, monitor.part(0, 0.5))
    monitor.report("Learning what each cluster likes", 0.5)
    clusters, items, item_to_item = fit_clusters(users, settings.seed, workers)
    rating_model, (mean, means) = None, item_means(training, settings.root_smoothing)
    if training.graded:
        rating_model = fit_rating_model(users, settings, workers, monitor.part(0.75, 0.95))
        left_out = means - item_means(sample, settings.root_smoothing)[1]
        rating_model = replace(rating_model, means=rating_model.means + left_out)
    monitor.report("Learning what topics say", 0.95)
    # With few users the taste factors are partly chance, so ratings move less far.
    rating_scale = (
        constants.RATING_SCALE * sample.n_users / (sample.n_users + constants.HALF_SCALE_USERS)
    )
    model = ClusterModel(
        scale=training.scale,
        clusters=clusters,
        items=items,
        rating_model=rating_model,
        calibration=Calibration(
            item_to_item,
            *constants.CALIBRATIONS[0],
            rating_scale,
            constants.NEIGHBOUR_WEIGHTS[0],
            constants.DEVOTION_PRIORS[0],
        ),
        nearest=None,
        global_mean=mean,
        topic_choices=fit_topics(users, workers),
        asked_attributes=tuple(fit_attribute(users, each, workers) for each in attributes),
        catalogue=training.catalogue,
    )
    model = anonymised(model, plain_means(training, settings.root_smoothing))
    return replace(model, nearest=completed(Neighbours.of(sample, workers), model, workers))

"""The numbers that the page method learns. Arrays are float64 here, whatever a file holds."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints

_LARGEST_HALF = float(np.finfo(np.float16).max)


def as_float16(values: Floats) -> Floats:
    """Round to the float16 of a file, so that a model asks the same before and after saving."""
    clipped = values.clip(-_LARGEST_HALF, _LARGEST_HALF)
    return np.ascontiguousarray(clipped, np.float16).astype(float)


@dataclass(frozen=True, eq=False)
class UserClusters:
    """Groups of training users who know much the same items."""

    sizes: Ints  # (clusters): users
    activity: Floats  # (clusters): ratings per user, as a multiple of everyone's
    features: Floats  # (clusters, features): they predict which items a member knows
    like_factors: Floats  # (clusters, like factors): how its likes differ from everyone's
    embedding: Floats  # (clusters, axes): far apart for clusters whose top lists differ


@dataclass(frozen=True, eq=False)
class ItemTables:
    raters: Ints  # (items)
    base_scores: Floats  # (items): for someone who has said nothing
    exposure: Floats  # (items, features): times a cluster's, the log-odds that it knows the item
    like_factors: Floats  # (items, like factors): times a person's, the relative change in score
    popularity_weights: Floats  # (items): how strongly a like of it enters the item-to-item term
    genres: Floats  # (items, genres): of length 1, or 0 for an item without any


@dataclass(frozen=True, eq=False)
class RatingModel:
    """How people rate. A rating is the item's mean + spread · (its vector · the person's taste).

    The vectors are whitened: a distance between tastes is a root mean square rating error.
    """

    spread: float
    noise: float  # A rating's variance, in units of spread², once the taste is known.
    variance: float  # What knowing the taste takes off that variance, given the cluster.
    means: Floats  # (items)
    vectors: Floats  # (items, factors)
    like_odds: Floats  # (items): the log-odds of a like among those who know the item
    # (items, 3): the rating, about the mean, that a like stands for; a dislike's; their variance
    pseudo_ratings: Floats
    cluster_tastes: Floats  # (clusters, factors)
    precision: Floats  # (factors, factors): of a person's taste about their cluster's


@dataclass(frozen=True, eq=False)
class OpeningChoice:
    """Something that a person may say on the opening screen."""

    name: str  # A topic, or an attribute's value.
    log_likelihoods: Floats  # (clusters): that a member says it, relative to everyone
    avoided: Floats | None = None  # For a topic, the same of turning it down.


@dataclass(frozen=True, eq=False)
class AskedAttribute:
    """An attribute that the opening screen asks about."""

    name: str
    values: tuple[OpeningChoice, ...]


@dataclass(frozen=True, eq=False)
class Calibration:
    """How much each kind of evidence counts, where that depends on the data."""

    item_to_item: Floats  # (like factors): the weight of that term
    recall: float  # The chance that a person marks an item that they know.
    tempering: float  # The power on the likelihood, since answers are not independent.
    rating_scale: float  # The factor on a rating's movement from the item's mean.
    neighbour_weight: float  # Of the term that raises a like's nearest neighbours.
    devotion: float  # The prior chance that someone who chose one topic wants nothing else.

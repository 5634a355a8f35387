"""The numbers that a belief is made of. Arrays are float64 here, whatever a file holds."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints

LEAST_GROUP = 5  # The fewest users that a type stands for.
_LARGEST_HALF = float(np.finfo(np.float16).max)


def halved(values: Floats) -> Floats:
    """Round to the float16 of a file, so that a model asks the same before and after saving."""
    return np.ascontiguousarray(values.clip(-_LARGEST_HALF, _LARGEST_HALF), np.float16).astype(
        float
    )


@dataclass(frozen=True, eq=False)
class Types:
    """Groups of training users who know much the same items."""

    sizes: Ints  # (types): users
    activity: Floats  # (types): ratings per user, as a multiple of everyone's
    traits: Floats  # (types, traits)
    patterns: Floats  # (types, patterns): how its likes differ from everyone's
    outlooks: Floats  # (types, views): far apart for types whose top lists differ


@dataclass(frozen=True, eq=False)
class Items:
    raters: Ints  # (items)
    usual: Floats  # (items): the score for someone who has said nothing
    knowing: Floats  # (items, traits): times a type's traits, the log-odds that it knows the item
    patterns: Floats  # (items, patterns): times a person's, the relative change in the score
    loudness: Floats  # (items): scales the patterns that a like of the item adds to a person's
    genres: Floats  # (items, genres): of length 1, or 0 for an item without any


@dataclass(frozen=True, eq=False)
class Tastes:
    """How people rate. A rating is the item's mean + spread · (its vector · the person's taste).

    The vectors are whitened: a distance between tastes is a root mean square rating error.
    """

    spread: float
    noise: float  # A rating's variance, in units of spread², once the taste is known.
    variance: float  # What knowing the taste takes off it, given the type.
    means: Floats  # (items)
    vectors: Floats  # (items, factors)
    like_odds: Floats  # (items): the log-odds of a like among those who know the item
    readings: Floats  # (items, 3): a like and a dislike as ratings about the mean; their variance
    of_types: Floats  # (types, factors)
    precision: Floats  # (factors, factors): of a person's taste about their type's


@dataclass(frozen=True, eq=False)
class Clue:
    """Something that a person may say of themselves."""

    name: str  # A topic, or an attribute's value.
    weights: Floats  # (types): the log of the chance that a member says it
    lift: float = 1.0  # For a topic, the factor on its items' scores.


@dataclass(frozen=True, eq=False)
class AskedAttribute:
    """An attribute that the opening screen asks about."""

    name: str
    values: tuple[Clue, ...]


@dataclass(frozen=True, eq=False)
class Trust:
    """How much each kind of evidence counts."""

    # These two have a row for distinctiveness 0, and one for 1.
    echo: Floats  # (2, patterns): on what a like adds directly
    kinship: Floats  # (2): from likeness in genre to the liked items, to the log of the score
    recall: float = 0.7  # The chance that a person marks an item that they know.
    power: float = 0.85  # On the likelihood of the answers, which are not independent,
    fading: float = 0.025  # and less so with each known item.
    taste_power: float = 0.7  # The same for the types that the prior taste comes from.
    verdict: float = 1.4  # From a type's taste for an item to its log-odds of a like.
    dislike: float = -0.4  # What a dislike adds directly, as a share of a like.
    lean: float = 0.45  # From a rise in the predicted rating to the log of the score.
    ratings: float = 1.0  # On a rating's movement from the item's mean.

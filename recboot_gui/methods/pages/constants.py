"""The page method's hand-set modelling constants.

`benchmarks/ablation.py` measures what each is worth, and docs/method.md has its results and the
equations that these appear in. Read them as `constants.NAME`, so that the script can change them.
"""

# Clustering the training users by what they know.
USER_FEATURES = 40  # The rank of the SVD of who rated what.
POPULARITY_DISCOUNT = 0.15  # In that table, an item counts as its raters to minus this power,
LIKE_BONUS = 1.0  # and a like counts this much more than any other rating.
FEATURE_WHITENING = 0.5  # 0 leaves the features' variances as they are; 1 makes them equal.
EXPOSURE_RIDGE = 20.0  # Shrinks each item's logistic regression of being known.
CLUSTERING_ITEMS = 500  # Users are clustered by their chances of knowing these best-known items.
MOST_CLUSTERS = 1000

# What each cluster likes.
LIKE_FACTORS = 64  # The rank of the SVD of the likes.
USER_NORMALISATION = 0.5  # A user's likes count as their number to minus this power.
LOG_WEIGHT_POWER = 0.25  # From the weight of a log's row to the strength of its like.
ITEM_TO_ITEM = 6.0  # How much a like directly raises the items that are liked with it,
ITEM_POPULARITY_POWER = 0.5  # and how much more if the liked item is rare.

# How people rate.
RATING_NOISE = 0.6  # Of a rating's variance, what no taste explains.
NOISE_DAMPING = 60  # Ratings at which an item's own noise counts as much as that.
FEATURE_RIDGE = 300.0  # Shrinks the regression of a user's taste on their features.
CLUSTER_RESIDUAL_SHARE = 0.5  # Of what a cluster's members' tastes add to that regression.
COVARIANCE_WIDENING = 1.7  # Fitted tastes are shrunken, so their covariance is widened.
AUDIENCE_AXES = 32  # Features of an item's raters, by which its mean rating is smoothed.
RATING_SCALE = 1.08  # On a predicted rating's movement from the item's mean,
HALF_SCALE_USERS = 100  # and the number of training users at which that is halved.

# The likelihood of the answers.
# Recall and tempering. The first pair holds unless validation users clearly prefer another.
CALIBRATIONS = (0.7, 0.85), (0.5, 0.7), (0.3, 0.6)
NEIGHBOUR_WEIGHTS = 0.0, 3.0, 10.0, 30.0  # Tried on validation users, likewise.
TEMPERING_DECAY = 0.025  # Each known title tempers the likelihood further.
TASTE_TEMPERING = 0.7  # The power on the likelihood where it sets the prior taste.
VERDICT_SLOPE = 1.4  # From a cluster's taste for an item to its log-odds of a like.

# The score.
DISLIKE_WEIGHT = -0.4  # A dislike in the item-to-item and genre terms, where a like is 1.
GRADE_RANGE = 0.75, 1.5  # There too, the lowest rating that is a like, and the highest.
NEIGHBOUR_POWER = 2.0  # On a neighbour's similarity, so that the nearest count most.
RATING_LEAN = 0.45  # From a rise in an item's predicted rating to the log of its score.
GENRE_SIMILARITY = 0.1, 3.5  # From its likeness in genre to the likes; at distinctiveness 0 and 1.
OBSCURITY_GUARD = 0.1  # Distinctive picks divide by the base score plus this share of the best.

# Topics.
TOPIC_RIDGE = 20.0  # Shrinks each topic's logistic regression of being chosen.
RECALLS = 4  # Times that each training user is simulated choosing, from other likes.
TOPIC_POWERS = 1.0, 0.6, 0.3, 0.1  # On the topics' likelihood. Tried on validation users.
TOPIC_LEAN = 0.15  # What a chosen topic adds to the log of its items' scores,
DEVOTED_LEAN = 9.0  # and what all the chosen topics together add for a devotee.
# A devotee's chance of each Answer: about a title outside their topics, and one inside them all.
DEVOTEE_ANSWERS = (0.02, 0.02, 0.96), (0.7, 0.05, 0.25)
DEVOTION_PRIORS = 0.1, 0.02, 0.004  # Tried on validation users. None is 0: visitors include some.
FURTHER_TOPIC = 1.0  # Taken off the log-odds of devotion for each topic after the first.
MOST_TESTED_FACETS = 2  # With more chosen topics, slots do not test for devotion,
REFUTED = -2.3  # and nor do they once the answers have moved its log-odds this far.

# Choosing questions.
EMBEDDING_AXES = 24  # Principal components of the clusters' lists,
TOP_POWER = 2.5  # compared to this power, so that the top of a list counts most.
SLOT_SHARES = 0.8, 0.4  # Of a page past a leaf: for a devotee, and for one who may be.
RANKING_GROWTH = 0.08  # Of ranking's weight with each answer. The first settle how one rates.

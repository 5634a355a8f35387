"""What is measured, under which names, and what each figure hides."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.evaluation.options import FEWEST_USERS
from recboot_gui.evaluation.scoring import UserScores
from recboot_gui.interview.ranking import NO_ITEM

# Each user's part of a numerator and of a denominator: (users, steps or 1).
Parts = tuple[Floats | Ints, Floats | Ints]

# Sun et al. (WSDM 2013) timed screens of 1 to 4 titles at 4.4, 6.7, 7.9 and 10.4 s.
SCREEN_SECONDS, TITLE_SECONDS = 2.4, 2.0


@dataclass(frozen=True)
class Metric:
    """A ratio of sums over users, to a power. In the texts, {k} stands for the list's length."""

    key: str
    title: str
    meaning: str
    parts: Callable[[UserScores], Parts] | None = None
    better: int = 0  # 1 when higher is better, -1 when lower is, 0 when it only describes.
    decimals: int = 4
    power: float = 1
    at_k: bool = False
    needs_ratings: bool = False

    def name(self, k: int) -> str:
        """Return the name used in exports."""
        return f"{self.key}@{k}" if self.at_k else self.key

    def label(self, k: int) -> str:
        return f"{self.title}@{k}" if self.at_k else self.title

    def explanation(self, k: int) -> str:
        return self.meaning.format(k=k)

    def shown(self, value: float, signed: bool = False) -> str:
        return f"{value:{'+' if signed else ''}z,.{self.decimals}f}".replace("-", "−")


def ranking_quality(hits: Bools, relevant: Ints) -> tuple[Floats, Floats, Floats]:
    """Return precision, recall and NDCG, each (users, steps); 0 for a user with nothing relevant.

    `hits` is (users, steps, k): whether each place in a list holds a relevant item.
    """
    k = hits.shape[2]
    discounts = 1 / np.log2(np.arange(k) + 2)
    found, possible = hits.sum(axis=2), np.maximum(relevant, 1)[:, None]
    ideal = np.cumsum(discounts)[np.minimum(possible, k) - 1]
    return found / k, found / possible, np.einsum("usk,k->us", hits, discounts) / ideal


def _squared(scores: UserScores) -> Parts:
    return scores.squared, scores.counts


def _absolute(scores: UserScores) -> Parts:
    return scores.absolute, scores.counts


def _own_rmse(scores: UserScores) -> Parts:
    return np.sqrt(scores.squared / scores.counts), np.ones_like(scores.counts)


def _ranking(which: int) -> Callable[[UserScores], Parts]:
    def parts(scores: UserScores) -> Parts:
        ranked = (scores.relevant > 0)[:, None] * (
            np.count_nonzero(scores.relevant) >= FEWEST_USERS
        )
        return ranking_quality(scores.hits, scores.relevant)[which] * ranked, ranked.astype(int)

    return parts


def _popularity(scores: UserScores) -> Parts:
    listed = scores.lists != NO_ITEM
    return (scores.popularity[scores.lists] * listed).sum(axis=2), listed.sum(axis=2)


def _answered(scores: UserScores) -> Parts:
    return scores.shown - scores.given[:, :, Answer.UNKNOWN], scores.shown


def _seconds(scores: UserScores) -> Parts:
    choices = scores.shown + scores.opening[:, None]
    return SCREEN_SECONDS * scores.screens + TITLE_SECONDS * choices, np.ones_like(scores.counts)


# fmt: off
MSE = Metric("mse", "MSE", "Mean squared error over all scored ratings. A few large misses, "
             "and the heaviest raters, make up much of it.", _squared, -1, needs_ratings=True)
RMSE = Metric("rmse", "RMSE", "Typical miss in rating points, over all scored ratings. It mostly "
              "describes heavy raters, and not the top of anyone's list.",
              _squared, -1, power=0.5, needs_ratings=True)
MAE = Metric("mae", "MAE", "Mean size of a miss, over all scored ratings. It plays down rare "
             "large misses, and heavy raters still dominate.", _absolute, -1, needs_ratings=True)
USER_RMSE = Metric("user_rmse", "RMSE per user", "Each user's own RMSE, averaged, so everyone "
                   "counts once. It is noisy for people with few ratings.",
                   _own_rmse, -1, needs_ratings=True)
PRECISION = Metric("precision", "Precision", "Share of the top {k} that the user liked. Untried "
                   "items count as misses, which flatters popular ones.", _ranking(0), 1, at_k=True)
RECALL = Metric("recall", "Recall", "Share of the user's scored likes that reach the top {k}. "
                "People with many likes cannot score well.", _ranking(1), 1, at_k=True)
NDCG = Metric("ndcg", "NDCG", "Liked items in the top {k}, worth more near the top; 1 is perfect. "
              "Untried items count as misses, which flatters popular ones.",
              _ranking(2), 1, at_k=True)
COVERAGE = Metric("coverage", "Catalogue coverage", "Share of the rated items in anyone's top "
                  "{k}. It grows with the number of users, and random lists would win it.")
POPULARITY = Metric("popularity", "Popularity", "Mean number of training users who know an item of "
                    "the top {k}. High means safe and obvious; low need not mean good.",
                    _popularity, decimals=1)
ANSWERED = Metric("answered", "Share answered", "Share of the titles shown that the user knew. "
                  "People know more than the data says, so live figures are higher.",
                  _answered, decimals=3)
SECONDS = Metric("estimated_seconds", "Estimated seconds", "How long answering takes: an estimate, "
                 f"at {SCREEN_SECONDS:g} s a screen and {TITLE_SECONDS:g} s a title or choice.",
                 _seconds, decimals=1)
TRAINING_TIME = Metric("training_seconds", "Training time (s)", "Seconds to train, without "
                       "compiling. A shared model counts in full each time.", decimals=2)
# fmt: on

# Training time is apart: it does not vary with users or questions.
SCORED = [
    *(MSE, RMSE, MAE, USER_RMSE, PRECISION, RECALL, NDCG),
    *(COVERAGE, POPULARITY, ANSWERED, SECONDS),
]

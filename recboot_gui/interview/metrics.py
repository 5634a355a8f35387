"""The metrics: how each is computed from simulated interviews, and what each figure hides."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import HeldOut
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.scoring import LIST_LENGTH, UserScores, score
from recboot_gui.interview.simulator import Interviews
from recboot_gui.questions.evidence import NO_ITEM
from recboot_gui.system.parallel import Workers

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
    logs_only: bool = False

    def applies(self, graded: bool) -> bool:
        """Whether it can be measured on ratings, if `graded`, or else on a log."""
        return not (self.logs_only if graded else self.needs_ratings)

    def name(self, k: int) -> str:
        """Return the name used in exports."""
        return f"{self.key}@{k}" if self.at_k else self.key

    def label(self, k: int = LIST_LENGTH) -> str:
        return f"{self.title}@{k}" if self.at_k else self.title

    def explanation(self, k: int) -> str:
        return self.meaning.format(k=k)

    def shown(self, value: float, signed: bool = False) -> str:
        return f"{value:{'+' if signed else ''}z,.{self.decimals}f}".replace("-", "−")

    def pooled(self, sums: Floats | Ints, counts: Floats | Ints) -> Floats:
        """Return a group's value from its numerator and denominator; NaN where none is counted."""
        values: Floats = (sums / np.where(counts > 0, counts, np.nan)) ** self.power
        return values

    def measure(
        self,
        interviewer: Interviewer,
        people: HeldOut,
        interviews: Interviews,
        steps: Ints,
        workers: Workers,
        k: int = LIST_LENGTH,
    ) -> tuple[Floats, Ints]:
        """Score no more than this metric needs. Return its sums and counts, by user and step."""
        assert self.parts
        k, ratings = (0, True) if self.needs_ratings else (k, False)
        sums, counts = self.parts(
            score(interviewer, people, interviews, steps, workers, k, ratings)
        )
        return sums.astype(float), np.broadcast_to(counts, sums.shape).astype(np.int64)


def _errors(kind: int) -> Callable[[UserScores], Parts]:
    """Σ (r − r̂)² for kind 0, or Σ |r − r̂| for kind 1, over the number of scored ratings."""

    def parts(scores: UserScores) -> Parts:
        assert scores.errors is not None
        return scores.errors[:, :, kind], scores.counts

    return parts


def _own_rmse(scores: UserScores) -> Parts:
    squared, counts = _errors(0)(scores)
    return np.sqrt(squared / counts), np.ones_like(counts)


def _precision(scores: UserScores) -> Parts:
    """Hits over k. Like recall and NDCG, it leaves out users with no like to find."""
    return scores.hits.mean(axis=2), np.minimum(scores.relevant, 1)


def _recall(scores: UserScores) -> Parts:
    """Hits over the user's scored likes."""
    return scores.hits.sum(axis=2) / np.maximum(scores.relevant, 1), np.minimum(scores.relevant, 1)


def _ndcg(scores: UserScores) -> Parts:
    """Σ hit / log₂(1 + place), over the same sum for a list that starts with all the user's likes.

    This is the NDCG of Järvelin and Kekäläinen (2002) with a gain of 1 for a like. A disliked
    item and an unrated one both gain 0.
    """
    discounts = 1 / np.log2(np.arange(scores.hits.shape[2]) + 2)
    ideal = discounts.cumsum()[scores.relevant.clip(1, len(discounts)) - 1]
    return scores.hits @ discounts / ideal, np.minimum(scores.relevant, 1)


def _found(scores: UserScores) -> Parts:
    """Likes picked on the pages, plus hits in the list."""
    return scores.picked + scores.hits.sum(axis=2), np.ones_like(scores.counts)


def _popularity(scores: UserScores) -> Parts:
    assert scores.popularity is not None
    listed = scores.lists != NO_ITEM
    return (scores.popularity[scores.lists] * listed).sum(axis=2), listed.sum(axis=2)


def _answered(scores: UserScores) -> Parts:
    return scores.shown - scores.given[:, :, Answer.UNKNOWN], scores.shown


def _seconds(scores: UserScores) -> Parts:
    interviews = scores.interviews
    pages = (interviews.page_ends[:, None, :] < scores.steps[:, :, None]).sum(axis=2)
    opening = (interviews.said.marks != Answer.UNKNOWN).sum(axis=1)
    screens, choices = pages + interviews.has_opening, scores.shown + opening[:, None]
    return SCREEN_SECONDS * screens + TITLE_SECONDS * choices, np.ones_like(scores.counts)


# fmt: off
MSE = Metric("mse", "MSE", "Mean squared error over all scored ratings. A few large misses, "
             "and the heaviest raters, make up much of it.", _errors(0), -1, needs_ratings=True)
RMSE = Metric("rmse", "RMSE", "Typical miss in rating points, over all scored ratings. It mostly "
              "describes heavy raters, and not the top of anyone's list.",
              _errors(0), -1, power=0.5, needs_ratings=True)
MAE = Metric("mae", "MAE", "Mean size of a miss, over all scored ratings. It plays down rare "
             "large misses, and heavy raters still dominate.", _errors(1), -1, needs_ratings=True)
USER_RMSE = Metric("user_rmse", "RMSE per user", "Each user's own RMSE, averaged, so everyone "
                   "counts once. It is noisy for people with few ratings.",
                   _own_rmse, -1, needs_ratings=True)
PRECISION = Metric("precision", "Precision", "Share of the top {k} that the user liked. Untried "
                   "items count as misses, which flatters popular ones.", _precision, 1, at_k=True)
RECALL = Metric("recall", "Recall", "Share of the user's scored likes that reach the top {k}. "
                "People with many likes cannot score well.", _recall, 1, at_k=True)
NDCG = Metric("ndcg", "NDCG", "Liked items in the top {k}, worth more near the top; 1 is perfect. "
              "Untried items count as misses, which flatters popular ones.",
              _ndcg, 1, at_k=True)
FOUND = Metric("found", "Likes found", "The user's likes that the pages and the top {k} show "
               "together. Good questions use up the easiest hits, so on a log the list alone "
               "cannot judge them.", _found, 1, decimals=3, logs_only=True)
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
    *(MSE, RMSE, MAE, USER_RMSE, PRECISION, RECALL, NDCG, FOUND),
    *(COVERAGE, POPULARITY, ANSWERED, SECONDS),
]


def main_metric(graded: bool) -> Metric:
    """Return what nodes and edits are judged by: on ratings, or on a log."""
    return RMSE if graded else FOUND

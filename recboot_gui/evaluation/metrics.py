"""What is measured, under which names, and what each figure hides."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Metric:
    """In the texts, {k} stands for the length of the recommended list."""

    key: str
    title: str
    meaning: str
    better: int = 0  # 1 when higher is better, -1 when lower is, 0 when it only describes.
    decimals: int = 4
    at_k: bool = False

    def name(self, k: int) -> str:
        """Return the name used in exports."""
        return f"{self.key}@{k}" if self.at_k else self.key

    def label(self, k: int) -> str:
        return f"{self.title}@{k}" if self.at_k else self.title

    def explanation(self, k: int) -> str:
        return self.meaning.format(k=k)

    def shown(self, value: float, signed: bool = False) -> str:
        return f"{value:{'+' if signed else ''}z,.{self.decimals}f}".replace("-", "−")


# fmt: off
MSE = Metric("mse", "MSE", "Mean squared error over all scored ratings. A few large misses, "
             "and the heaviest raters, make up much of it.", -1)
RMSE = Metric("rmse", "RMSE", "Typical miss in rating points, over all scored ratings. It mostly "
              "describes heavy raters, and not the top of anyone's list.", -1)
MAE = Metric("mae", "MAE", "Mean size of a miss, over all scored ratings. It plays down rare "
             "large misses, and heavy raters still dominate.", -1)
USER_RMSE = Metric("user_rmse", "RMSE per user", "Each user's own RMSE, averaged, so everyone "
                   "counts once. It is noisy for people with few ratings.", -1)
PRECISION = Metric("precision", "Precision", "Share of the top {k} that the user liked. Unrated "
                   "items count as misses, which flatters popular ones.", 1, at_k=True)
RECALL = Metric("recall", "Recall", "Share of the user's scored likes that reach the top {k}. "
                "People with many likes cannot score well.", 1, at_k=True)
NDCG = Metric("ndcg", "NDCG", "Liked items in the top {k}, worth more near the top; 1 is perfect. "
              "Unrated items count as misses, which flatters popular ones.", 1, at_k=True)
COVERAGE = Metric("coverage", "Catalogue coverage", "Share of the catalogue in anyone's top {k}. "
                  "It grows with the number of users, and random lists would win it.")
POPULARITY = Metric("popularity", "Popularity", "Mean number of training ratings of the top {k}. "
                    "High means safe and obvious; low need not mean good.", decimals=1)
ANSWERED = Metric("answered", "Share answered", "Share of questions that got a like or a dislike. "
                  "People know more than they rated, so live figures are higher.", decimals=3)
TRAINING_TIME = Metric("training_seconds", "Training time (s)", "Seconds to train, with a shared "
                       "answer model counted in full each time. A first run includes compiling.",
                       decimals=2)
# fmt: on

# The order of a result's rows. Training time is apart: it does not vary with users or questions.
SCORED = (MSE, RMSE, MAE, USER_RMSE, PRECISION, RECALL, NDCG, COVERAGE, POPULARITY, ANSWERED)
METRICS = (*SCORED, TRAINING_TIME)


def ranking_quality(hits: Bools, relevant: Ints) -> tuple[Floats, Floats, Floats]:
    """Return precision, recall and NDCG, each (users, steps); 0 for a user with nothing relevant.

    `hits` is (users, steps, k): whether each place in a list holds a relevant item.
    """
    k = hits.shape[2]
    discounts = 1 / np.log2(np.arange(k) + 2)
    found, possible = hits.sum(axis=2), np.maximum(relevant, 1)[:, None]
    ideal = np.cumsum(discounts)[np.minimum(possible, k) - 1]
    return found / k, found / possible, np.einsum("usk,k->us", hits, discounts) / ideal

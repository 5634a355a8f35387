"""Fixed lists: the same questions, in the same order, for everyone."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import entr

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.item_stats import ItemStats, item_means
from recboot_gui.data.ratings import Ratings
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.follow_up import BestForEveryone
from recboot_gui.methods.latent.settings import LatentSettings

_UNRATED_WEIGHT = 0.5
_TIE_DIGITS = 12  # Scores that differ only by rounding are tied.


@dataclass(frozen=True, eq=False)
class PlainForecast:
    """The `none` baseline: damped item means and the most-liked list, without any model."""

    means: Floats
    likes: Ints

    @classmethod
    def of(cls, training: Ratings, stats: ItemStats, settings: LatentSettings) -> "PlainForecast":
        return cls(item_means(training, settings.root_smoothing)[1], stats.likes)

    def ratings(self, items: Ints) -> Floats:
        return self.means[None, items]

    def ranking(self) -> Floats:
        return self.likes[None].astype(np.float32)


def _entropy0(stats: ItemStats, users: int) -> Floats:
    counts = np.column_stack((users - stats.popularity, stats.histogram))
    weights = np.array([_UNRATED_WEIGHT] + [1] * len(stats.bin_values))
    scores: Floats = entr(counts / users) @ weights / weights.sum()
    return scores


def _helf(stats: ItemStats, users: int) -> Floats:
    known = np.log(np.maximum(stats.popularity, 1)) / np.log(users)
    contested = stats.contention / np.log2(max(len(stats.bin_values), 2))
    scores: Floats = 2 * known * contested / np.maximum(known + contested, 1e-300)
    return scores


_SCORES: dict[str, Callable[[ItemStats, int], Floats | Ints]] = {
    "random": lambda stats, _: np.random.default_rng(0).permutation(len(stats.popularity)),
    "popularity": lambda stats, _: stats.popularity,
    "entropy": lambda stats, _: stats.contention,
    "entropy0": _entropy0,
    "helf": _helf,
    "var": lambda stats, _: np.sqrt(stats.popularity) * stats.variance,
    "coverage": lambda stats, _: stats.coverage,
}


def scored_list(name: str, stats: ItemStats, users: int, count: int) -> list[int]:
    """Return the best `count` items rated in training. Of ties, the first in the file wins."""
    rated = np.flatnonzero(stats.popularity)
    scores = _SCORES[name](stats, users)[rated]
    relative = np.round(scores / (scores.max() or 1), _TIE_DIGITS)
    return list(rated[np.argsort(-relative, kind="stable")[:count]].tolist())


def greedy_list(model: AnswerModel, settings: LatentSettings, count: int) -> list[int]:
    """With the model's own ridge, an item's latent gain is the training error that it removes."""
    exact = replace(settings, gain_ridge=model.moments.ridge, familiar=0.0)
    everything = np.ones(len(model.root), dtype=bool)
    return BestForEveryone(model.moments, model.emphasis(0), everything, exact).questions((), count)

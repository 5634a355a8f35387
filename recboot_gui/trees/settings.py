"""What shapes a model."""

from dataclasses import dataclass
from typing import Any

from recboot_gui.core.errors import SettingError
from recboot_gui.core.limits import MAX_DEPTH, MAX_TREES
from recboot_gui.core.settings import MAX_SEED, Checked, setting


def _main(default: Any, label: str, help: str, **spec: Any) -> Any:
    return setting(default, label, help, advanced=False, **spec)


def _paper(default: Any, label: str, help: str, **spec: Any) -> Any:
    return setting(default, label, help, preset="paper", **spec)


def _default(default: Any, label: str, help: str, **spec: Any) -> Any:
    return setting(default, label, help, preset="default", **spec)


def _year(label: str, help: str) -> Any:
    return _main(None, label, help, kind=int, low=-3000, high=3000, optional=True)


@dataclass(frozen=True)
class Settings(Checked):
    preset: str = _main(
        "default",
        "Method",
        "default suits data of any size; paper is the method of Golbandi, Koren and Lempel.",
        choices=("default", "paper"),
    )
    depth: int = _main(6, "Questions per tree", "How deep a tree grows.", low=1, high=MAX_DEPTH)
    trees: int = _main(
        1, "Trees", "Each tree adds a question to every page.", low=1, high=MAX_TREES
    )
    familiar: float = _main(
        0.0,
        "Favour familiar titles",
        "0 asks whatever tells most; toward 1, fewer answers are “haven't seen”.",
        high=1,
        preset="default",
    )
    year_from: int | None = _year("From year", "Ask and recommend nothing older.")
    year_to: int | None = _year("To year", "Ask and recommend nothing newer.")
    seed: int = setting(0, "Seed", "The same seed gives the same model.", high=MAX_SEED)
    min_ratings: int | None = setting(
        None,
        "Fewest ratings to split",
        "A node with fewer is a leaf. Unset, it is 0.2% of the training ratings.",
        kind=int,
        optional=True,
    )
    min_gain: float = setting(0.0, "Least gain", "A question must gain more than this.")

    bias_weight: float = _paper(7.0, "Bias damping", "Pulls a user's mean toward the global mean.")
    smoothing: float = _paper(200.0, "Smoothing", "Pulls a node's means toward its parent's.")
    root_smoothing: float = setting(
        5.0, "Item mean damping", "Pulls a rarely rated item's mean toward the global mean."
    )
    distinctiveness: float = _paper(
        0.8,
        "Distinctive ranking",
        "0 ranks by predicted rating, 1 by its difference from everyone's.",
        high=1,
    )
    greediness: float = _paper(
        10.0, "Greediness", "Several trees draw questions by gain to this power.", high=1000
    )
    blend: str = _paper(
        "weighted",
        "Blend",
        "Weigh each tree by the answers on its path, or take the plain mean.",
        choices=("weighted", "mean"),
    )
    like_weight: float = _paper(5.0, "Weight of a like", "In the weighted blend.")
    dislike_weight: float = _paper(1.0, "Weight of a dislike", "In the weighted blend.")
    unknown_weight: float = _paper(0.02, "Weight of an unknown", "In the weighted blend.")

    min_users: int = _default(10, "Fewest users to split", "A node with fewer is a leaf.", low=2)
    pool_size: int = _default(
        500, "Candidate questions", "Only this many of the most-rated items.", low=1, high=20_000
    )
    ranking_weight: float = _default(
        0.45,
        "Weight of ranking",
        "0 picks questions for ratings alone, 1 for the top list.",
        high=1,
    )
    prior_users: float = _default(
        30.0, "Prior users", "Users' worth of global statistics added to each node's.", low=1
    )
    gain_ridge: float = _default(
        25.0, "Gain ridge", "Discounts questions that few people can answer.", low=0.01
    )
    skip_share: float = _default(
        0.25, "Skipped share", "How often people pass over an item that they know.", high=0.9
    )
    factors: int = _default(12, "Taste factors", "Size of the rating model.", low=1, high=40)
    factor_ridge: float = _default(11.0, "Factor ridge", "Shrinks the taste factors.", low=0.01)
    bias_ridge: float = _default(5.0, "Bias ridge", "Shrinks user and item biases.", low=0.01)
    patterns: int = _default(
        32, "Answer patterns", "Rank of the model of who answers what.", low=1, high=256
    )
    answer_ridge: float = _default(25.0, "Answer ridge", "Shrinks each answer's effect.", low=0.01)

    def __post_init__(self) -> None:
        super().__post_init__()
        if None not in (self.year_from, self.year_to) and (self.year_from or 0) > (
            self.year_to or 0
        ):
            raise SettingError(f"year_from ({self.year_from}) is after year_to ({self.year_to}).")

    @property
    def summary(self) -> str:
        trees = "1 tree" if self.trees == 1 else f"{self.trees} trees"
        return f"{self.preset}, {trees}, depth {self.depth}"

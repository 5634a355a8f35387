"""The latent method's settings."""

from dataclasses import dataclass

from recboot_gui.core.settings import setting
from recboot_gui.trees.settings import Settings


@dataclass(frozen=True)
class LatentSettings(Settings):
    preset, label = "default", "latent"

    familiar: float = setting(
        0.0,
        "Favour familiar titles",
        "0 asks whatever tells most; toward 1, fewer answers are “haven't seen”.",
        high=1,
        advanced=False,
    )
    min_users: int = setting(10, "Fewest users to split", "A node with fewer is a leaf.", low=2)
    pool_size: int = setting(
        500, "Candidate questions", "Only this many of the most-rated items.", low=1, high=20_000
    )
    ranking_weight: float = setting(
        0.45,
        "Weight of ranking",
        "0 picks questions for ratings alone, 1 for the top list.",
        high=1,
    )
    prior_users: float = setting(
        30.0, "Prior users", "Users' worth of global statistics added to each node's.", low=1
    )
    gain_ridge: float = setting(
        25.0, "Gain ridge", "Discounts questions that few people can answer.", low=0.01
    )
    skip_share: float = setting(
        0.25, "Skipped share", "How often people pass over an item that they know.", high=0.9
    )
    factors: int = setting(12, "Taste factors", "Size of the rating model.", low=1, high=40)
    factor_ridge: float = setting(11.0, "Factor ridge", "Shrinks the taste factors.", low=0.01)
    bias_ridge: float = setting(5.0, "Bias ridge", "Shrinks user and item biases.", low=0.01)
    patterns: int = setting(
        32, "Answer patterns", "Rank of the model of who answers what.", low=1, high=256
    )
    answer_ridge: float = setting(25.0, "Answer ridge", "Shrinks each answer's effect.", low=0.01)

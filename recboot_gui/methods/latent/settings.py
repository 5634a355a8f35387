"""The latent method's settings."""

from dataclasses import dataclass

from recboot_gui.core.settings import setting
from recboot_gui.methods.shared.factorization import FactorSettings
from recboot_gui.methods.shared.settings import (
    familiar_setting,
    min_users_setting,
    pool_size_setting,
    ranking_weight_setting,
)
from recboot_gui.trees.settings import Settings


@dataclass(frozen=True)
class LatentSettings(Settings):
    preset = "latent"

    familiar: float = familiar_setting()
    min_users: int = min_users_setting(10)
    pool_size: int = pool_size_setting()
    ranking_weight: float = ranking_weight_setting(0.45)
    prior_users: float = setting(
        30.0, "Prior users", "Users' worth of global statistics added to each node's.", low=1
    )
    gain_ridge: float = setting(
        25.0, "Gain ridge", "Discounts questions that few people can answer.", low=0.01
    )
    skip_share: float = setting(
        0.25, "Skipped share", "How often people pass over an item that they know.", high=0.9
    )
    factors: int = setting(
        FactorSettings.factors, "Taste factors", "Size of the rating model.", low=1, high=40
    )
    factor_ridge: float = setting(
        FactorSettings.factor_ridge, "Factor ridge", "Shrinks the taste factors.", low=0.01
    )
    bias_ridge: float = setting(
        FactorSettings.bias_ridge, "Bias ridge", "Shrinks user and item biases.", low=0.01
    )
    patterns: int = setting(
        32, "Answer patterns", "Rank of the model of who answers what.", low=1, high=256
    )
    answer_ridge: float = setting(25.0, "Answer ridge", "Shrinks each answer's effect.", low=0.01)

    @property
    def factorization(self) -> FactorSettings:
        return FactorSettings(self.factors, self.factor_ridge, self.bias_ridge, self.seed)

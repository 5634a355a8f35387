"""The paper's constants."""

from dataclasses import dataclass

from recboot_gui.core.settings import setting
from recboot_gui.trees.settings import Settings


@dataclass(frozen=True)
class PaperSettings(Settings):
    preset = "paper"

    bias_weight: float = setting(7.0, "Bias damping", "Pulls a user's mean toward the global mean.")
    smoothing: float | None = setting(
        None,
        "Smoothing",
        "Pulls a node's means toward its parent's. Unset, it is chosen on validation users.",
        kind=float,
        optional=True,
    )
    distinctiveness: float = setting(
        0.8,
        "Distinctive ranking",
        "0 ranks by predicted rating, 1 by its difference from everyone's.",
        high=1,
    )
    greediness: float = setting(
        10.0, "Greediness", "Several trees draw questions by gain to this power.", high=1000
    )
    blend: str = setting(
        "weighted",
        "Blend",
        "Weigh each tree by the answers on its path, or take the plain mean.",
        choices=("weighted", "mean"),
    )
    like_weight: float = setting(5.0, "Weight of a like", "In the weighted blend.")
    dislike_weight: float = setting(1.0, "Weight of a dislike", "In the weighted blend.")
    unknown_weight: float = setting(0.02, "Weight of an unknown", "In the weighted blend.")

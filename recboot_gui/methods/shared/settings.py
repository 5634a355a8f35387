"""Settings that mean the same for several methods, each of which gives its own default."""

from typing import Any

from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.core.settings import setting


def familiar_setting() -> Any:
    meaning = "0 asks whatever tells most; toward 1, fewer answers are “haven't seen”."
    return setting(0.0, "Favour familiar titles", meaning, high=1, advanced=False)


def min_users_setting(default: int) -> Any:
    meaning = f"A node with fewer is a leaf, as is any with fewer than {LEAST_GROUP}."
    return setting(default, "Fewest users to split", meaning, low=2)


def pool_size_setting() -> Any:
    meaning = "Only this many of the most-rated items."
    return setting(500, "Candidate questions", meaning, low=1, high=20_000)


def ranking_weight_setting(default: float) -> Any:
    meaning = "0 picks questions for ratings alone, 1 for the top list."
    return setting(default, "Weight of ranking", meaning, high=1)

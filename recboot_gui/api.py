"""The public functions. Each imports its machinery when called, so that start-up stays quick."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING, Any

from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import specs
from recboot_gui.data.split import Split
from recboot_gui.system.paths import as_path
from recboot_gui.trees.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from recboot_gui.data.ratings import Ratings
    from recboot_gui.interview.model import Model


def read_ratings(source: str | PathLike[str] | pd.DataFrame, **options: Any) -> Ratings:
    """Read a file, folder, archive or DataFrame. Bad input raises DataError."""
    from recboot_gui.data import reading

    return reading.read_ratings(source, **options)


def train(
    ratings: Ratings,
    preset: str = "default",
    depth: int = 6,
    trees: int = 1,
    holdout: float = 0.25,
    split_seed: int = 0,
    seed: int = 0,
    threads: int | None = None,
    **settings: Any,
) -> Model:
    """Train on all users but a `holdout` share. Further settings are taken by name."""
    from recboot_gui.data.ratings import Ratings
    from recboot_gui.data.split import SplitRatings
    from recboot_gui.training.train import train_model

    if not isinstance(ratings, Ratings):
        raise SettingError(
            f"train takes what read_ratings returns, not a value of type {type(ratings).__name__}."
        )
    if unknown := sorted(settings.keys() - specs(Settings).keys()):
        raise SettingError(f"There is no setting called {unknown[0]}.")
    chosen = Settings(preset=preset, depth=depth, trees=trees, seed=seed, **settings)
    for name in settings:
        if not (spec := specs(Settings)[name]).applies_to(chosen.preset):
            raise SettingError(f"{name} has an effect only with preset={spec.preset!r}.")
    return train_model(SplitRatings(ratings, Split(holdout, split_seed)), chosen, threads=threads)


def load_model(path: str | PathLike[str]) -> Model:
    """Open a model file, or a project's current model."""
    from recboot_gui.storage import files

    return files.load_model(as_path(path))

"""The public functions. Each imports its machinery when called, so that start-up stays quick."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

from recboot_gui.core.errors import SettingError
from recboot_gui.data.split import Split
from recboot_gui.system.paths import as_path

if TYPE_CHECKING:
    import pandas as pd

    from recboot_gui.api.by_hand import Ids
    from recboot_gui.api.model import TrainedModel
    from recboot_gui.api.visits import Visits
    from recboot_gui.data.ratings import Ratings


def read_ratings(source: str | PathLike[str] | pd.DataFrame, **options: Any) -> Ratings:
    """Read a file, folder, archive or DataFrame. Bad input raises DataError."""
    from recboot_gui.data import reading

    return reading.read_ratings(source, **options)


def read_visits(paths: str | PathLike[str] | Iterable[str | PathLike[str]]) -> Visits:
    """Read files of visits and answer logs together. A visit in two of them counts once."""
    from recboot_gui.api.visits import Visits
    from recboot_gui.data.reading.visit_files import read_visit_files

    several = isinstance(paths, Iterable) and not isinstance(paths, str | bytes)
    given: list[Any] = list(paths) if several else [paths]  # type: ignore[arg-type]
    if not given or not all(isinstance(path, str | PathLike) for path in given):
        raise SettingError(f"read_visits takes a path or several, not {paths!r:.60}.")
    return Visits(read_visit_files([as_path(path) for path in given]))


def load_sample() -> Ratings:
    """Return the film ratings that come with RecBoot."""
    from recboot_gui.data import sample

    return sample.load_sample()


def train(
    ratings: Ratings,
    preset: str | None = None,
    depth: int | None = None,
    trees: int = 1,
    holdout: float = 0.25,
    split_seed: int = 0,
    seed: int = 0,
    threads: int | None = None,
    *,
    pins: Ids | Mapping[str, Ids] = (),
    never_ask: Ids | PathLike[str] = (),
    never_recommend: Ids | PathLike[str] = (),
    **settings: Any,
) -> TrainedModel:
    """Train on all users but a `holdout` share. Further settings are taken by name.

    Without a `preset`, the method is `pages`, or else the first that takes every setting given.
    """
    from recboot_gui.api.by_hand import listed, pinned
    from recboot_gui.api.model import TrainedModel
    from recboot_gui.data.ratings import Ratings
    from recboot_gui.data.split import SplitRatings
    from recboot_gui.training.registry import settings_for
    from recboot_gui.training.train import train_model
    from recboot_gui.trees.edits import Action

    if not isinstance(ratings, Ratings):
        raise SettingError(
            f"train takes what read_ratings returns, not a value of type {type(ratings).__name__}."
        )
    settings |= {"trees": trees, "seed": seed} | ({} if depth is None else {"depth": depth})
    if isinstance(names := settings.get("attributes"), list | tuple):
        settings["attributes"] = ", ".join(map(str, names))
    chosen = settings_for(preset, **settings)
    data, catalogue = SplitRatings(ratings, Split(holdout, split_seed)), ratings.catalogue
    lists = listed(Action.BAN, never_ask, catalogue) + listed(
        Action.HIDE, never_recommend, catalogue
    )
    return TrainedModel.of(pinned(train_model(data, chosen, lists, threads=threads), data, pins))


def load_model(path: str | PathLike[str]) -> TrainedModel:
    """Open a model file, or a project's current model."""
    from recboot_gui.api.model import TrainedModel
    from recboot_gui.storage import files

    return TrainedModel.of(files.load_model(as_path(path)))

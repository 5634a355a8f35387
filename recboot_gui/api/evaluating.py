"""From what a caller gives `evaluate` to a plan and its splits."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.settings import Spec
from recboot_gui.data.catalogue import as_id
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import HeldOut, Split, SplitRatings
from recboot_gui.evaluation.custom import custom_strategy, item_list
from recboot_gui.evaluation.model_cache import Recipe
from recboot_gui.evaluation.naming import Identity
from recboot_gui.evaluation.notes import Note
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.plan import Fold, Plan, built_in, check_enough, fold_of
from recboot_gui.evaluation.results import Origin, data_hash
from recboot_gui.evaluation.strategies import CURRENT, usual
from recboot_gui.evaluation.strategy import Strategy
from recboot_gui.interview.model import Model


def numbers(name: str, given: Any, highest: int) -> list[int]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    spec = Spec("", "", kind=int, high=highest)
    found = [spec.checked(name, each) for each in (given if several else [given])]
    if not found or len(set(found)) < len(found):
        raise SettingError(f"{name} needs at least one number, and none twice.")
    return found


def plan_for(ratings: Ratings, strategies: Any) -> Plan:
    if not isinstance(ratings, Ratings):
        kind = type(ratings).__name__
        raise SettingError(f"evaluate takes what read_ratings returns, not a value of type {kind}.")
    if strategies is None:
        strategies = [name for name in usual(ratings) if name != CURRENT]
    elif isinstance(strategies, str) or not isinstance(strategies, Iterable):
        strategies = [strategies]
    named = (
        strategies.items() if isinstance(strategies, Mapping) else ((None, s) for s in strategies)
    )
    named_strategies: dict[str, Strategy] = {}
    for given_name, strategy in named:
        name = _free_name(strategy, named_strategies) if given_name is None else str(given_name)
        if name in named_strategies:
            raise SettingError(f"Two strategies are called {name!r}.")
        title = "" if given_name is None and isinstance(strategy, str) else name
        named_strategies[name] = replace(
            _as_strategy(name, strategy, ratings), name=name, title=title
        )
    return Plan(tuple(named_strategies.values())).suited_to(ratings.graded)


def folds_for(
    ratings: Ratings, plan: Plan, options: Options, holdout: float, seeds: list[int], split: Any
) -> tuple[Plan, list[Fold], Origin]:
    """A model that was not trained on just a split's training users is trained again on them."""
    if split is None:
        splits = (SplitRatings(ratings, Split(holdout, seed)) for seed in seeds)
        folds = [fold_of(data, options, plan.seen) for data in splits]
        origin = Origin(data_hash(ratings), float(holdout), tuple(seeds))
    elif len(seeds) > 1:
        raise SettingError("A split that is given takes the place of several seeds.")
    elif plan.seen:
        raise SettingError("A model that was edited with users in view needs a split by seed.")
    else:
        folds = [_given_fold(ratings, split, seeds[0])]
        origin = Origin(
            data_hash(ratings, folds[0].users.known, folds[0].users.scored), None, tuple(seeds)
        )
    retrained = (
        Note("retrained", Identity.of(each))
        for each in plan.strategies
        if each.recipe and each.recipe.trained
        if not all(each.recipe.is_ready_for(fold.data) for fold in folds)
    )
    return replace(plan, notes=(*plan.notes, *retrained)), folds, origin


def _free_name(strategy: Any, taken: Mapping[str, Strategy]) -> str:
    if isinstance(strategy, str):
        return strategy
    own = getattr(strategy, "name", None)
    if isinstance(own, str) and own and not isinstance(strategy, pd.Series | pd.Index):
        return own
    if hasattr(strategy, "ask"):
        stem = type(strategy).__name__
        if stem not in taken:
            return stem
    else:
        stem = "model" if isinstance(strategy, Model) else "list"
    count = 1 + (stem in taken)
    while f"{stem}-{count}" in taken:
        count += 1
    return f"{stem}-{count}"


def _as_strategy(name: str, strategy: Any, ratings: Ratings) -> Strategy:
    if isinstance(strategy, str):
        return built_in(strategy)
    if isinstance(strategy, Model):
        if strategy.edits and strategy.catalogue.ids != ratings.catalogue.ids:
            raise DataError(f"The pins or lists of {name!r} are for another catalogue.")
        return Strategy.of_model(name, name, "", Recipe.of(strategy))
    if isinstance(strategy, type):
        raise SettingError(f"The strategy {strategy.__name__!r} is a class. Give an object of it.")
    if callable(getattr(strategy, "ask", None)):
        return custom_strategy(name, strategy)
    if isinstance(strategy, Sequence | np.ndarray | pd.Series | pd.Index):
        items = item_list(name, strategy, ratings.catalogue)
        return Strategy.of_lists(name, name, "", lambda _: [items])
    raise SettingError(
        "A strategy is a built-in name, a trained model, a list of ids, or an object with "
        f"ask(answers). A value of type {type(strategy).__name__} is none of these."
    )


def _given_fold(ratings: Ratings, split: Any, seed: int) -> Fold:
    """Whoever the two tables name is held out. Items that `ratings` lacks can only be scored."""
    if not (isinstance(split, Sequence) and len(split) == 2):
        raise SettingError("split is two DataFrames: the ratings to answer from, and to score on.")
    known, scored = (_rows(each, ratings) for each in split)
    if pd.concat((known, scored)).duplicated(["user", "item"]).any():
        raise DataError("The split names one user's rating of an item twice.")
    held, users = {*known.user, *scored.user}, pd.Index(scored.user.unique())
    training = ratings.of_users(np.array([each not in held for each in ratings.user_ids]))
    ids = pd.Index([*ratings.catalogue.ids, *sorted({*scored.item} - {*ratings.catalogue.ids})])
    places = pd.Index(ratings.user_ids).get_indexer(users)

    def part(rows: pd.DataFrame, n_items: int) -> Ratings:
        rows = rows.assign(
            user=users.get_indexer(pd.Index(rows.user)), item=ids.get_indexer(pd.Index(rows.item))
        )
        rows = rows[(rows.user >= 0) & rows.item.between(0, n_items - 1)].sort_values(
            ["user", "item"]
        )
        return replace(
            ratings,
            user_ids=tuple(users),
            starts=np.searchsorted(rows.user, np.arange(len(users) + 1)).astype(np.int64),
            items=rows.item.to_numpy(np.int32),
            values=rows.rating.to_numpy(np.float32),
            times=None,
            attributes=tuple(
                replace(each, codes=np.append(each.codes, -1)[places])
                for each in ratings.attributes
            ),
        )

    data = SplitRatings(training, Split(0, seed))
    fold = Fold(data, HeldOut(part(known, ratings.n_items), part(scored, len(ids))))
    check_enough(data, fold.users, "held-out users")
    return fold


def _rows(table: Any, ratings: Ratings) -> pd.DataFrame:
    columns = ["user", "item", "rating"][: 2 + ratings.graded]
    if not (isinstance(table, pd.DataFrame) and {*columns} <= {*table.columns}):
        raise SettingError(f"Each part of split is a DataFrame of {', '.join(columns)}.")
    if table[columns].isna().any(axis=None):
        raise DataError("The split has an empty cell.")
    scale = ratings.scale
    values = pd.to_numeric(table.rating, errors="coerce") if ratings.graded else scale.high
    rows = table[["user", "item"]].map(as_id).assign(rating=values)
    if not np.isfinite(rows.rating).all():
        raise DataError("The split has a rating that is not a number.")
    return rows if ratings.graded else rows.drop_duplicates()

"""`evaluate`, which imports its machinery when called, so that start-up stays quick."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from recboot_gui.api.evaluated import Evaluation
    from recboot_gui.data.ratings import Ratings


def evaluate(
    ratings: Ratings,
    strategies: Iterable[Any] | Mapping[str, Any] | None = None,
    questions: int | Iterable[int] = 30,
    seeds: int | Iterable[int] = (0,),
    *,
    holdout: float = 0.25,
    split: tuple[pd.DataFrame, pd.DataFrame] | None = None,
    scoring: str = "random",
    k: int = 10,
    most_users: int = 3000,
    variety: int | None = None,
) -> Evaluation:
    """Score strategies on the same held-out users, under one split for each seed.

    A strategy is a built-in name, a trained model, a list of ids, or an object with
    `ask(answers)`. `split` names the held-out users' ratings instead: (answered from, scored on).
    """
    from recboot_gui.api.evaluated import Evaluation
    from recboot_gui.api.evaluating import folds_for, numbers, plan_for
    from recboot_gui.core.errors import SettingError
    from recboot_gui.core.settings import MAX_SEED
    from recboot_gui.evaluation.options import MOST_QUESTIONS, MOST_SPLITS, Options

    steps = numbers("questions", questions, MOST_QUESTIONS)
    seeds = numbers("seeds", seeds, MAX_SEED)
    if len(seeds) > MOST_SPLITS:
        raise SettingError(f"A comparison takes at most {MOST_SPLITS} seeds, not {len(seeds)}.")
    options = Options(
        scoring, len(seeds), k, most_users, max(*steps, 1), variety, cross_validate=False
    )
    plan = plan_for(ratings, strategies)
    plan, folds, origin = folds_for(ratings, plan, options, holdout, seeds, split)
    only = sorted(steps) if isinstance(questions, Iterable) or steps == [0] else []
    return Evaluation(plan, folds, options, origin, only)

"""A comparison as the API hands it out: as DataFrames."""

from collections.abc import Sequence
from functools import cached_property
from itertools import permutations
from os import PathLike

import numpy as np
import pandas as pd

from recboot_gui.core.progress import SILENT
from recboot_gui.evaluation.comparing import begun, run
from recboot_gui.evaluation.naming import Identity
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.plan import Fold, Plan
from recboot_gui.evaluation.report import report
from recboot_gui.evaluation.results import CSV_HEADER, Origin
from recboot_gui.evaluation.standings import reading
from recboot_gui.interview.metrics import SCORED, USER_RMSE
from recboot_gui.interview.scoring import UserScores
from recboot_gui.storage.comparison import exporter_for
from recboot_gui.system.paths import as_path


class Evaluation:
    def __init__(
        self, plan: Plan, folds: Sequence[Fold], options: Options, origin: Origin, only: list[int]
    ) -> None:
        """`only` holds rising numbers of questions to score after; left empty, all are."""
        self._only, self._k, self._seeds = only, options.k, origin.seeds
        self._users: list[pd.DataFrame] = []
        self._comparison = run(
            begun(plan, folds, options, origin), plan, folds, SILENT, self._keep, only
        )

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Every metric of every strategy, with its 95% interval."""
        return pd.DataFrame(self._comparison.figures(), columns=CSV_HEADER)

    @cached_property
    def per_user(self) -> pd.DataFrame:
        """A row for each strategy, seed, user and number of questions."""
        return pd.concat(self._users, ignore_index=True)

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Each strategy minus each other one, on the same users."""
        rows = [
            (
                own.name,
                other.name,
                step,
                metric.name(self._k),
                *gap.at(step),
                reading(gap, metric, step),
            )
            for own, other in permutations(self._comparison.curves, 2)
            for metric in self._comparison.metrics
            for gap in [own.minus(other, metric)]
            for step in np.flatnonzero(gap.defined).tolist()
        ]
        return pd.DataFrame(rows, columns=["strategy", "reference", *CSV_HEADER[1:], "reading"])

    @property
    def notes(self) -> list[str]:
        """Who was scored, and what was left out or done differently."""
        return [self._comparison.scope, *self._comparison.remarks]

    @property
    def provenance(self) -> dict[str, str]:
        return self._comparison.provenance

    def save(self, path: str | PathLike[str]) -> None:
        """Write every figure as .csv, or a table as .tex."""
        target, comparison = as_path(path), self._comparison
        exporter_for(target)(target, comparison, self._only or comparison.usual_steps)

    def __str__(self) -> str:
        return report(self._comparison, self._only or [self._comparison.options.questions])

    def __repr__(self) -> str:
        return f"<Evaluation of {', '.join(each.name for each in self._comparison.curves)}>"

    def _keep(self, who: Identity, repeat: int, scores: UserScores) -> None:
        steps, users = self._only or range(scores.steps.shape[1]), scores.people.scored
        columns = {
            "strategy": who.name,
            "seed": self._seeds[repeat],
            "user": np.repeat(np.array(users.user_ids, object), len(steps)),
            "questions": np.tile(steps, users.n_users),
            "scored": np.repeat(users.user_counts, len(steps)),
        }
        for metric in SCORED:
            if (
                metric.parts
                and metric is not USER_RMSE
                and metric.applies(scores.errors is not None)
            ):
                columns[metric.name(self._k)] = metric.pooled(*metric.parts(scores)).ravel()
        self._users.append(pd.DataFrame(columns))

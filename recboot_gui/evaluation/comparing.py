"""Running a comparison from start to finish. The window and the command line both come here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import add
from typing import TYPE_CHECKING

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.split import HeldOut
from recboot_gui.evaluation.bootstrap import Resamples, Tally
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.groups import activity_starts, group_sums
from recboot_gui.evaluation.lab import Groundwork, Lab, Outcome
from recboot_gui.evaluation.options import MOST_QUESTIONS, Options
from recboot_gui.evaluation.plan import (
    Plan,
    data_key,
    eligible_users,
    make_plan,
    repeated,
    scored_users,
)
from recboot_gui.evaluation.results import Comparison
from recboot_gui.evaluation.strategies import USUAL, Strategy
from recboot_gui.system.parallel import start_workers

if TYPE_CHECKING:
    from recboot_gui.project.project import Project

_STEPS = range(MOST_QUESTIONS + 1)
_FITTING_SHARE = 0.2  # Of a split's progress.


@dataclass(eq=False)
class Record:
    """One strategy's trials so far, one per split."""

    strategy: Strategy
    tallies: list[Tally] = field(default_factory=list)
    shown: list[Floats] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    from_trees: list[int] = field(default_factory=list)

    def add(self, outcome: Outcome, popularity: Ints, draws: Ints, monitor: Monitor) -> None:
        scores = outcome.scores
        self.tallies.append(Tally.of(scores, popularity, draws, monitor))
        self.shown.append(scores.given.sum(axis=2).mean(axis=0))
        self.seconds.append(outcome.seconds)
        self.from_trees += scores.from_trees.tolist()

    def pooled(self) -> Curve:
        own, shown = self.strategy, np.mean(self.shown, axis=0)
        return Curve(
            own.name,
            own.label,
            own.about,
            own.kind,
            *Curve.packed(reduce(add, self.tallies)),
            shown=shown,
            seconds=np.full(len(shown), np.mean(self.seconds)),
            trees_end=sorted(self.from_trees)[len(self.from_trees) // 2],
        )


def compare(
    project: Project,
    names: Iterable[str] = USUAL,
    options: Options | None = None,
    monitor: Monitor = SILENT,
) -> Comparison:
    """Score the named strategies on the same users.

    The monitor is handed a Comparison after each strategy of the first split, and then after each
    further split, so that whatever it holds was scored on the same users.
    """
    options = options or Options()
    plan = make_plan(project, names, options)
    panels = []
    for repeat in range(options.repeats):
        monitor.report("Choosing the ratings to score", 0)
        panels.append(scored_users(repeated(project.data, repeat), options, plan.unseen_only))
    resamples = Resamples(panels, monitor)
    result = _without_results(project, plan, options, panels[0])
    records = [Record(each.strategy) for each in plan.entrants]
    sums: dict[int, Floats] = {}
    with start_workers(None, monitor) as workers:
        for repeat, panel in enumerate(panels):
            part = monitor.part(repeat / len(panels), (repeat + 1) / len(panels))
            data, draws = repeated(project.data, repeat), resamples.draws(panel)
            base = Groundwork.fit(data, workers, part.part(0, _FITTING_SHARE))
            lab = Lab(data, base, panel, options.k, workers)
            part = part.part(_FITTING_SHARE, 1)
            for index, (entrant, record) in enumerate(zip(plan.entrants, records, strict=True)):
                own = part.part(index / len(records), (index + 1) / len(records))
                outcome = lab.run(entrant.strategy, _STEPS, own, None if repeat else entrant.model)
                record.add(outcome, base.stats.popularity, draws, monitor)
                grouped = group_sums(outcome.scores, base.plain.means, result.activity_starts)
                sums[index] = sums.get(index, 0) + grouped
                if not repeat:
                    curves = (*result.curves, record.pooled())
                    result = replace(result, curves=curves, group_sums=tuple(sums.values()))
                    monitor.publish(result)
            if repeat:
                result = _pooled(result, records, tuple(sums.values()), panels[: repeat + 1])
                monitor.publish(result)
    return result


def _pooled(
    result: Comparison, records: list[Record], sums: tuple[Floats, ...], panels: Sequence[HeldOut]
) -> Comparison:
    return replace(
        result,
        curves=tuple(each.pooled() for each in records),
        group_sums=sums,
        users=len({user for panel in panels for user in panel.scored.user_ids}),
        splits=len(panels),
    )


def _without_results(project: Project, plan: Plan, options: Options, panel: HeldOut) -> Comparison:
    notes = list(plan.notes)
    if plan.unseen_only:
        notes.append("A model was edited by hand, so only the unseen half of users is scored.")
    if (count := len(eligible_users(project.data, plan.unseen_only))) > options.most_users:
        drawn = f"A random {options.most_users:,} of the {count:,} users were drawn"
        fewer = f", and {panel.n_users:,} of those had a rating to score"
        notes.append(f"{drawn}{fewer * (panel.n_users < options.most_users)}.")
    scored = [project.models.index(each.model) for each in plan.entrants if each.model]
    return Comparison(
        options=options,
        curves=(),
        group_sums=(),
        activity_starts=activity_starts(panel),
        users=panel.n_users,
        splits=1,
        unseen_only=plan.unseen_only,
        notes=tuple(notes),
        data_key=data_key(project.data),
        models=tuple((index, project.models[index].fingerprint) for index in scored),
        current=project.model.fingerprint if project.model else "",
    )

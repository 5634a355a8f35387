"""Running a comparison from start to finish. The window, the command and the API all come here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import add

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.core.errors import SettingError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.item_order import places_in
from recboot_gui.data.split import HeldOut
from recboot_gui.evaluation.accumulator import Accumulator, UserGroups
from recboot_gui.evaluation.baselines import planned_length
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.model_cache import ModelCache
from recboot_gui.evaluation.naming import Identity
from recboot_gui.evaluation.notes import Note
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.plan import Fold, Plan, folds_of, make_plan
from recboot_gui.evaluation.results import (
    Comparison,
    Origin,
    ProjectLike,
    current_fingerprint,
    data_hash,
    data_key,
)
from recboot_gui.evaluation.strategies import usual
from recboot_gui.evaluation.strategy import Kind, LeftOut, Strategy
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.predictor import Predictor
from recboot_gui.interview.scoring import UserScores, score
from recboot_gui.interview.simulator import simulate
from recboot_gui.system.parallel import start_workers

Listener = Callable[[Identity, int, UserScores], None]  # The number is the split's place.

_TRAINED_AT, _INTERVIEWED_AT = 0.3, 0.4  # Shares of one strategy's progress.


@dataclass(frozen=True, eq=False)
class Outcome:
    """One strategy's result under one split."""

    interviewer: Interviewer
    scores: UserScores
    seconds: float  # What training this strategy alone would take.


def evaluate_strategy(
    strategy: Strategy,
    cache: ModelCache,
    people: HeldOut,
    steps: Sequence[int],
    options: Options,
    monitor: Monitor,
) -> Outcome:
    """Fit a strategy, interview the people, and score them after each number of questions."""
    interviewer, seconds = cache.timed(strategy.fit, monitor.part(0, _TRAINED_AT))
    interviewer, stage = (
        replace(interviewer, style=interviewer.styled(None, options.variety)),
        Identity.of(strategy).label,
    )
    popularity = np.pad(cache.stats.popularity, (0, cache.training.catalogue.n_new))
    if model := strategy.earlier:
        people, seconds = people.for_catalogue(model.catalogue), model.training_seconds
        popularity = np.append(popularity, 0)[places_in(model.catalogue, cache.training.catalogue)]
    monitor.report(f"Interviewing with {stage}", _TRAINED_AT)
    interviews = simulate(
        interviewer, people.answering, cache.workers, strategy.user_model, None, max(steps)
    )
    part = monitor.part(_INTERVIEWED_AT, 1)
    scores = score(
        interviewer,
        people,
        interviews,
        interviews.after(np.array(steps)),
        cache.workers,
        options.k,
        on_progress=lambda done: part.report(f"Scoring {stage}", done),
    )
    return Outcome(interviewer, replace(scores, popularity=popularity), seconds)


@dataclass(eq=False)
class PooledOutcomes:
    """One strategy's outcomes so far, one for each split."""

    who: Identity
    totals: list[Accumulator] = field(default_factory=list)
    shown: list[Floats] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    from_trees: list[int] = field(default_factory=list)

    def add(self, outcome: Outcome, groups: UserGroups) -> "PooledOutcomes":
        self.totals.append(Accumulator.of(outcome.scores, groups))
        self.shown.append(outcome.scores.shown.mean(axis=0))
        self.seconds.append(outcome.seconds)
        self.from_trees += outcome.scores.interviews.from_trees.tolist()
        return self

    def curve(self) -> Curve:
        totals, shown = reduce(add, self.totals), np.mean(self.shown, axis=0)
        return replace(
            Curve.of(self.who, totals, shown, float(np.mean(self.seconds))),
            trees_end=sorted(self.from_trees)[len(self.from_trees) // 2],
        )


def compare(
    project: ProjectLike,
    names: Iterable[str] | None = None,
    options: Options | None = None,
    monitor: Monitor = SILENT,
) -> Comparison:
    """Score the named strategies, by default the usual ones, on the same users."""
    options, data = options or Options(), project.data
    plan = make_plan(project, usual(data.ratings) if names is None else names, options)
    monitor.report("Choosing the ratings to score", 0)
    # An earlier model was trained on the users of the other folds.
    may_cross = options.cross_validate and not plan.earlier_models
    folds = folds_of(data, replace(options, cross_validate=may_cross), plan.seen)
    seeds = tuple(dict.fromkeys(each.data.split.split_seed for each in folds))
    origin = Origin(
        data_hash(data.ratings), data.split.holdout, seeds, folds=len(folds) // len(seeds)
    )
    scored = (each.number - 1 for each in plan.strategies if each.number)
    start = replace(
        begun(plan, folds, options, origin),
        data_key=data_key(data),
        models=tuple((each, project.models[each].fingerprint) for each in scored),
        current=current_fingerprint(project),
    )
    ends = (each.settings for each in plan.recipes)
    marks = {*range(0, options.questions, options.every), options.questions}
    marks |= {min(each.depth * each.page_size * each.trees, options.questions) for each in ends}
    result = run(start, plan, folds, monitor, only=sorted(marks))
    return replace(result, planned=result.step_from(result.planned))


def begun(plan: Plan, folds: Sequence[Fold], options: Options, origin: Origin) -> Comparison:
    """Return a comparison that has no results yet."""
    first = folds[0]
    return Comparison(
        options=options,
        origin=origin,
        graded=first.data.ratings.graded,
        curves=(),
        users=len({user for each in folds for user in each.users.scored.user_ids}),
        splits=len(folds),
        planned=options.questions,
        unseen_only=bool(plan.seen),
        notes=(*plan.notes, *first.notes),
    )


def run(
    result: Comparison,
    plan: Plan,
    folds: Sequence[Fold],
    monitor: Monitor,
    listener: Listener | None = None,
    only: Sequence[int] = (),
) -> Comparison:
    """With `only`, other numbers of questions get no figures, which is much quicker."""
    options = result.options
    steps = only or range(options.questions + 1)
    groups = UserGroups([each.users for each in folds])
    pools = {strategy: PooledOutcomes(Identity.of(strategy)) for strategy in plan.strategies}
    lengths: dict[Strategy, int] = {}  # What each interview with trees plans to ask.
    with start_workers(None, monitor) as workers:
        for repeat, fold in enumerate(folds):
            cache = ModelCache(fold.data, plan.recipes, options.questions, workers, plan.own_models)
            ends = np.linspace(repeat, repeat + 1, len(pools) + 1) / len(folds)
            predictors: dict[Strategy, Predictor] = {}
            for (strategy, pool), *span in zip(list(pools.items()), ends, ends[1:], strict=False):
                try:
                    part = monitor.part(*span)
                    outcome = evaluate_strategy(strategy, cache, fold.users, steps, options, part)
                except LeftOut as obstacle:
                    # Without an opening screen, a bare list is the fixed list, and is not missed.
                    if strategy.kind is not Kind.BARE:
                        note = Note(str(obstacle), pool.who)
                        result = replace(result, notes=(*result.notes, note))
                    del pools[strategy]
                    continue
                pool.add(outcome, groups)
                if listener:
                    listener(pool.who, repeat, outcome.scores)
                predictors[strategy] = outcome.interviewer.predictor
                if not repeat and any(pool.from_trees):
                    lengths[strategy] = planned_length(outcome.interviewer, options.questions)
    of_lists = [own for each, own in predictors.items() if each.kind in (Kind.FIXED, Kind.BARE)]
    for strategy, pool in pools.items():
        shares = any(predictors[strategy] is each for each in of_lists)
        pool.who = replace(pool.who, shares_predictor=shares)
    if not pools:
        raise SettingError(" ".join(result.remarks) or "There is no opening screen to leave out.")
    # The interview that is weighed against the lists decides after how many titles.
    leading = max(pools, key=lambda each: (each in lengths, pools[each].who.shares_predictor))
    curves = tuple(each.curve().spaced(steps) for each in pools.values())
    return replace(result, curves=curves, planned=lengths.get(leading, result.planned))

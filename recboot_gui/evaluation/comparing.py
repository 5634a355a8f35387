"""Running a comparison from start to finish. The window, the command and the API all come here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import add

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.core.errors import SettingError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.evaluation.contenders import Contender, LeftOut, Trained, Variant
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.groups import activity_starts, group_sums
from recboot_gui.evaluation.lab import Lab, Recipe
from recboot_gui.evaluation.latent_baselines import LATENT
from recboot_gui.evaluation.naming import Identity
from recboot_gui.evaluation.notes import Note
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.plan import Fold, Plan, fold_of, make_plan, repeated
from recboot_gui.evaluation.results import (
    Bench,
    Comparison,
    Origin,
    current_fingerprint,
    data_hash,
    data_key,
)
from recboot_gui.evaluation.scoring import Trial, UserScores
from recboot_gui.evaluation.strategies import NO_QUESTIONS, STRATEGIES, usual
from recboot_gui.evaluation.tally import Grouped, Tally
from recboot_gui.interview.conversation import Conversation
from recboot_gui.questions.topics import simulated_topics
from recboot_gui.system.parallel import start_workers
from recboot_gui.training.registry import methods_for, settings_for
from recboot_gui.trees.settings import Settings

Listener = Callable[[Identity, int, UserScores], None]  # The number is the split's place.

_TRAINING_SHARE = 0.3  # Of a strategy's progress.


@dataclass(frozen=True, eq=False)
class Outcome:
    trial: Trial
    scores: UserScores
    seconds: float  # What training this strategy alone would take.


def try_out(
    contender: Contender,
    lab: Lab,
    fold: Fold,
    steps: Sequence[int],
    options: Options,
    monitor: Monitor,
) -> Outcome:
    lab.begin(monitor.part(0, _TRAINING_SHARE))
    trial, seconds = lab.timed(lambda: contender.prepare(lab))
    lab.begin(Monitor(cancelled=monitor.cancelled))
    scores = UserScores(fold.users, steps, options, lab.stats.popularity)
    stage = f"Scoring {contender.label}"
    offered = trial.interviewers[0].predictor.topics * trial.manner.topics
    topics = simulated_topics(fold.users.known, lab.training, offered) if offered else []
    scores.fill(trial, topics, stage, lab.workers, monitor.part(_TRAINING_SHARE, 1))
    return Outcome(trial, scores, seconds)


@dataclass(eq=False)
class Record:
    """One strategy's trials so far, one per split."""

    who: Identity
    tallies: list[Tally] = field(default_factory=list)
    shown: list[Floats] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    from_trees: list[int] = field(default_factory=list)
    group_sums: list[Floats] = field(default_factory=list)

    def add(self, outcome: Outcome, grouped: Grouped) -> "Record":
        self.tallies.append(Tally.of(outcome.scores, grouped))
        self.shown.append(outcome.scores.shown.mean(axis=0))
        self.seconds.append(outcome.seconds)
        self.from_trees += outcome.scores.from_trees.tolist()
        return self

    def pooled(self) -> Curve:
        tally, shown = reduce(add, self.tallies), np.mean(self.shown, axis=0)
        return replace(
            Curve.of(self.who, tally, shown, float(np.mean(self.seconds))),
            trees_end=sorted(self.from_trees)[len(self.from_trees) // 2],
            group_sums=reduce(add, self.group_sums) if self.group_sums else None,
        )


def compare(
    bench: Bench,
    names: Iterable[str] | None = None,
    options: Options | None = None,
    monitor: Monitor = SILENT,
) -> Comparison:
    """Score the named strategies, by default the usual ones, on the same users.

    The monitor is handed a Comparison after each strategy of the first split, and then after each
    further split, so that whatever it holds was scored on the same users.
    """
    options, data = options or Options(), bench.data
    plan = make_plan(bench, usual(data.ratings) if names is None else names, options)
    folds = []
    for repeat in range(options.repeats):
        monitor.report("Choosing the ratings to score", 0)
        folds.append(fold_of(repeated(data, repeat), options, plan.seen))
    seeds = tuple(each.data.split.split_seed for each in folds)
    start = replace(
        begun(plan, folds, options, Origin(data_hash(data.ratings), data.split.holdout, seeds)),
        data_key=data_key(data),
        models=tuple((e.who.model - 1, e.model.fingerprint) for e in plan.entrants if e.model),
        current=current_fingerprint(bench),
    )
    return run(start, plan, folds, monitor)


def begun(plan: Plan, folds: Sequence[Fold], options: Options, origin: Origin) -> Comparison:
    """Return a comparison that has no results yet."""
    first = folds[0]
    return Comparison(
        options=options,
        origin=origin,
        graded=first.data.ratings.graded,
        curves=(),
        activity_starts=activity_starts(first.users),
        users=first.users.n_users,
        splits=1,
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
    grouped, recipes = (
        Grouped([each.users for each in folds]),
        _recipes(plan, folds[0].data.ratings),
    )
    records = {entrant: Record(entrant.who) for entrant in plan.entrants}
    with start_workers(None, monitor) as workers:
        for repeat, fold in enumerate(folds):
            lab = Lab(fold.data, recipes, options.questions, workers)
            for entrant in records:
                if entrant.model and entrant.model.split == fold.data.split:
                    lab.adopt(entrant.model)
            ends = np.linspace(repeat, repeat + 1, len(records) + 1) / len(folds)
            quiet = Monitor(cancelled=monitor.cancelled)
            plain = try_out(STRATEGIES[NO_QUESTIONS], lab, fold, [0], options, quiet).scores
            for entrant, *span in zip(list(records), ends, ends[1:], strict=False):
                try:
                    outcome = try_out(
                        entrant.contender, lab, fold, steps, options, monitor.part(*span)
                    )
                except LeftOut as obstacle:
                    result = replace(
                        result, notes=(*result.notes, Note(str(obstacle), entrant.who))
                    )
                    del records[entrant]
                    continue
                record = records[entrant].add(outcome, grouped)
                sums = None if only else group_sums(outcome.scores, plain, result.activity_starts)
                if sums is not None:
                    record.group_sums.append(sums)
                if listener:
                    listener(entrant.who, repeat, outcome.scores)
                if not repeat:
                    result = _with_first(result, record, outcome, lab)
                    monitor.publish(result)
            if repeat:
                users = {
                    user for each in folds[: repeat + 1] for user in each.users.scored.user_ids
                }
                curves = tuple(each.pooled() for each in records.values())
                result = replace(result, curves=curves, users=len(users), splits=repeat + 1)
                monitor.publish(result)
    if not records:
        raise SettingError(" ".join(result.remarks))
    return replace(result, curves=tuple(each.spaced(steps) for each in result.curves))


def fullest_settings(ratings: Ratings) -> Settings:
    """Return those of the method that the window would train on this data."""
    return settings_for(methods_for(ratings)[0].settings.preset)


def _recipes(plan: Plan, ratings: Ratings) -> list[Recipe]:
    contenders = [each.contender for each in plan.entrants]
    recipes = [(each.settings, each.edits) for each in contenders if isinstance(each, Trained)]
    plain = ratings.graded and not any(isinstance(each, Variant) for each in contenders)
    return [*recipes, (LATENT if plain else fullest_settings(ratings), ())]


def _with_first(result: Comparison, record: Record, outcome: Outcome, lab: Lab) -> Comparison:
    """Add a strategy's curve from the first split."""
    interviewer = outcome.trial.interviewers[0]
    record.who = replace(record.who, shares_predictor=lab.leads_with(interviewer.predictor))
    if not result.curves and outcome.scores.from_trees.any():
        result = replace(result, planned=min(Conversation(interviewer).planned, result.planned))
    return replace(result, curves=(*result.curves, record.pooled()))

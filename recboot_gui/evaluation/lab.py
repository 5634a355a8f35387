"""Trains strategies on one set of training users, and tries them on held-out ones."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from recboot_gui.core.progress import Monitor
from recboot_gui.data.item_stats import ItemStats, item_stats
from recboot_gui.data.split import HeldOut, SplitRatings
from recboot_gui.evaluation.baselines import PlainForecast, greedy_list, scored_list
from recboot_gui.evaluation.ceiling import informed_forecasts
from recboot_gui.evaluation.scoring import Predictions, UserScores
from recboot_gui.evaluation.sittings import Sitting, adaptive_sittings, fixed_sittings
from recboot_gui.evaluation.strategies import NO_QUESTIONS, Kind, Strategy
from recboot_gui.interview.model import Model
from recboot_gui.interview.predictor import Predictor
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.calibration import fit_calibrated
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.questions.evidence import Evidence
from recboot_gui.system.parallel import Workers
from recboot_gui.training.train import train_model
from recboot_gui.trees.settings import Settings

_TRAINING_SHARE = 0.3  # Of a tree strategy's progress.


@dataclass(frozen=True, eq=False)
class Outcome:
    scores: UserScores
    seconds: float  # What training this strategy alone would take.


@dataclass(frozen=True, eq=False)
class Groundwork:
    """Fitted once, it serves the default trees, the fixed lists and the ceiling."""

    answer_model: AnswerModel
    stats: ItemStats
    plain: PlainForecast
    fit_seconds: float  # Of the answer model.
    stats_seconds: float  # Of the other two.

    @classmethod
    def fit(cls, data: SplitRatings, workers: Workers, monitor: Monitor) -> "Groundwork":
        training, began = data.training, time.perf_counter()
        answer_model = fit_calibrated(training, LatentSettings(), workers, monitor.part(0, 0.9))
        fitted = time.perf_counter()
        stats = item_stats(training, monitor.part(0.9, 1))
        plain = PlainForecast.of(training, stats, LatentSettings())
        _FITTED[data] = cls(
            answer_model, stats, plain, fitted - began, time.perf_counter() - fitted
        )
        return _FITTED[data]

    @classmethod
    def of(cls, data: SplitRatings, workers: Workers, monitor: Monitor) -> "Groundwork":
        """Return the last fit to this data, if there is one."""
        return _FITTED.get(data) or cls.fit(data, workers, monitor)


_FITTED: WeakKeyDictionary[SplitRatings, Groundwork] = WeakKeyDictionary()


class Lab:
    """`base` must have been fitted to the training users of `data`."""

    def __init__(
        self, data: SplitRatings, base: Groundwork, users: HeldOut, k: int, workers: Workers
    ) -> None:
        self._data, self._users, self._k, self._workers = data, users, k, workers
        self.base, self._defaults = base, LatentSettings()
        self._models: dict[Settings, Model] = {}

    def run(
        self, strategy: Strategy, steps: Sequence[int], monitor: Monitor, model: Model | None = None
    ) -> Outcome:
        """Score `model` if given, which must have been trained without the scored users."""
        known, most = self._users.known, max(steps)
        predictor: Predictor = self.base.answer_model
        if strategy.kind is Kind.CEILING:
            return Outcome(
                self._fill(strategy, steps, self._informed(), monitor), self.base.fit_seconds
            )
        if strategy.name == NO_QUESTIONS:
            everyone = [(Sitting(np.arange(known.n_users), ()), self.base.plain)]
            return Outcome(self._fill(strategy, steps, everyone, monitor), self.base.stats_seconds)
        if strategy.settings is None:
            questions, seconds = self._fixed_list(strategy.name, most)
            sittings = fixed_sittings(questions, known)
        else:
            model = model or self._model(strategy.settings, monitor.part(0, _TRAINING_SHARE))
            monitor = monitor.part(_TRAINING_SHARE, 1)
            sittings = adaptive_sittings(model, known, most)
            seconds = model.training_seconds + strategy.borrows_answer_model * self.base.fit_seconds
            if not strategy.borrows_answer_model:
                predictor = model.predictor
        forecasts = (
            (each, predictor.forecast(Evidence(dict(each.route)), steps)) for each in sittings
        )
        return Outcome(self._fill(strategy, steps, forecasts, monitor), seconds)

    def _fill(
        self,
        strategy: Strategy,
        steps: Sequence[int],
        sittings: Iterable[tuple[Sitting, Predictions]],
        monitor: Monitor,
    ) -> UserScores:
        scores = UserScores(self._users, steps, self._k)
        return scores.fill(sittings, f"Scoring {strategy.label}", monitor)

    def _informed(self) -> Iterator[tuple[Sitting, Predictions]]:
        known = self._users.known
        forecasts = informed_forecasts(self.base.answer_model, known, self._defaults, self._workers)
        return ((Sitting(np.array([user]), ()), each) for user, each in enumerate(forecasts))

    def _fixed_list(self, name: str, count: int) -> tuple[list[int], float]:
        began, seconds = time.perf_counter(), self.base.fit_seconds
        if name == "greedy":
            questions = greedy_list(self.base.answer_model, self._defaults, count)
        else:
            questions = scored_list(name, self.base.stats, self._data.training.n_users, count)
            seconds += self.base.stats_seconds
        return questions, seconds + time.perf_counter() - began

    def _model(self, settings: Settings, monitor: Monitor) -> Model:
        if settings not in self._models:
            self._models[settings] = self._train(settings, monitor)
        return self._models[settings]

    def _train(self, settings: Settings, monitor: Monitor) -> Model:
        quiet = replace(monitor, on_partial=None)  # Nobody here draws the growing tree.
        if replace(settings, trees=self._defaults.trees) != self._defaults:
            return train_model(self._data, settings, monitor=quiet)
        model = train_model(self._data, settings, monitor=quiet, predictor=self.base.answer_model)
        return replace(model, training_seconds=model.training_seconds + self.base.fit_seconds)

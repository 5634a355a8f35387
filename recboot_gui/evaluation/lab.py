"""Trains strategies on one set of training users, and tries them on held-out ones."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.data.item_stats import item_stats
from recboot_gui.data.split import HeldOut, SplitRatings
from recboot_gui.evaluation.baselines import greedy_list, scored_list
from recboot_gui.evaluation.ceiling import informed_forecasts
from recboot_gui.evaluation.scoring import Predictions, UserScores
from recboot_gui.evaluation.sittings import Sitting, adaptive_sittings, fixed_sittings
from recboot_gui.evaluation.strategies import NO_QUESTIONS, Kind, Strategy
from recboot_gui.model import Model
from recboot_gui.parallel import Workers
from recboot_gui.prediction.blend import Blend
from recboot_gui.prediction.calibration import fit_calibrated
from recboot_gui.prediction.predictor import Predictor
from recboot_gui.progress import Monitor
from recboot_gui.settings import Settings
from recboot_gui.training.train import train_model

_TRAINING_SHARE = 0.3  # Of a tree strategy's progress.


@dataclass(frozen=True, eq=False)
class Outcome:
    scores: UserScores
    seconds: float  # What training this strategy alone would take.


class Lab:
    """One answer model, fitted once, serves the default trees, the fixed lists and the ceiling."""

    def __init__(
        self, data: SplitRatings, users: HeldOut, k: int, workers: Workers, monitor: Monitor
    ) -> None:
        self._data, self._users, self._k, self._workers = data, users, k, workers
        self._settings = Settings()
        self._models: dict[Settings, Model] = {}
        training = data.training
        began = time.perf_counter()
        self.answer_model = fit_calibrated(training, self._settings, workers, monitor.part(0, 0.9))
        fitted = time.perf_counter()
        self.stats = item_stats(training, monitor.part(0.9, 1))
        self._fit_seconds, self._stats_seconds = fitted - began, time.perf_counter() - fitted

    def run(
        self, strategy: Strategy, steps: Sequence[int], monitor: Monitor, model: Model | None = None
    ) -> Outcome:
        """Score `model` if given, which must have been trained without the scored users."""
        known, most = self._users.known, max(steps)
        predictor: Predictor = self.answer_model
        if strategy.kind is Kind.CEILING:
            return Outcome(
                self._fill(strategy, steps, self._informed(), monitor), self._fit_seconds
            )
        if strategy.settings is None:
            questions, seconds = self._fixed_list(strategy.name, most)
            sittings = fixed_sittings(questions, known)
        else:
            model = model or self._model(strategy.settings, monitor.part(0, _TRAINING_SHARE))
            monitor = monitor.part(_TRAINING_SHARE, 1)
            sittings = adaptive_sittings(model, known, most)
            seconds = model.training_seconds + strategy.borrows_answer_model * self._fit_seconds
            if not strategy.borrows_answer_model:
                predictor = model.predictor
        forecasts = ((each, predictor.forecast(each.route, steps)) for each in sittings)
        return Outcome(self._fill(strategy, steps, forecasts, monitor), seconds)

    def _fill(
        self,
        strategy: Strategy,
        steps: Sequence[int],
        sittings: Iterator[tuple[Sitting, Predictions]],
        monitor: Monitor,
    ) -> UserScores:
        scores = UserScores(self._users, steps, self._k)
        return scores.fill(sittings, f"Scoring {strategy.label}", monitor)

    def _informed(self) -> Iterator[tuple[Sitting, Predictions]]:
        known = self._users.known
        forecasts = informed_forecasts(self.answer_model, known, self._settings, self._workers)
        return ((Sitting(np.array([user]), ()), each) for user, each in enumerate(forecasts))

    def _fixed_list(self, name: str, count: int) -> tuple[list[int], float]:
        began, seconds = time.perf_counter(), self._fit_seconds
        if name == NO_QUESTIONS:
            questions = []
        elif name == "greedy":
            questions = greedy_list(self.answer_model, self._settings, count)
        else:
            questions = scored_list(name, self.stats, self._data.training.n_users, count)
            seconds += self._stats_seconds
        return questions, seconds + time.perf_counter() - began

    def _model(self, settings: Settings, monitor: Monitor) -> Model:
        # The blend plays no part in growing, so both blends use the same trees.
        grown = replace(settings, blend=self._settings.blend)
        if grown not in self._models:
            self._models[grown] = self._train(grown, monitor)
        model = self._models[grown]
        if isinstance(model.predictor, Blend):
            return replace(model, predictor=replace(model.predictor, settings=settings))
        return model

    def _train(self, settings: Settings, monitor: Monitor) -> Model:
        quiet = replace(monitor, on_partial=None)  # Nobody here draws the growing tree.
        if replace(settings, trees=self._settings.trees) != self._settings:
            return train_model(self._data, settings, monitor=quiet)
        model = train_model(self._data, settings, monitor=quiet, answer_model=self.answer_model)
        return replace(model, training_seconds=model.training_seconds + self._fit_seconds)

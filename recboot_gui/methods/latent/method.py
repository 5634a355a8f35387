"""The tree chooses the questions; one linear model, learned from everyone, predicts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Ratings
from recboot_gui.methods.latent.anonymity import anonymised
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.calibration import fit_calibrated
from recboot_gui.methods.latent.search import LatentSearch
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.methods.latent.stored import ANSWER_MODEL
from recboot_gui.methods.latent.targets import user_weights
from recboot_gui.methods.method import Job, LoadContext, Method
from recboot_gui.trees.tree import Tree

# The search's sums settle long before this many ratings; past it, users are sampled.
_PANEL_RATINGS = 4_000_000


class Latent(Method[LatentSettings, AnswerModel]):
    settings = LatentSettings
    label = "Adaptive single titles"
    about = "One title at a time, with a model that takes any answers in any order."
    stored, stored_as = ANSWER_MODEL, "answers"
    endless = True

    def fit(self, job: Job[LatentSettings], monitor: Monitor) -> AnswerModel:
        return fit_calibrated(job, monitor)

    def memory(self, training: Ratings, settings: LatentSettings) -> float:
        tastes = settings.factors + 1
        per_user = max(4 * tastes**2, 25 * (tastes + settings.patterns))
        per_item = max(8 * tastes**2, 120 * (tastes + settings.patterns))
        return 12 * training.n_ratings + per_user * training.n_users + per_item * training.n_items

    def search(self, job: Job[LatentSettings], predictor: AnswerModel) -> LatentSearch:
        training, settings = job.training, job.settings
        pool = np.zeros(training.n_items, dtype=bool)
        pool[predictor.moments.best_known(job.candidates, settings.pool_size)] = True
        rank = np.random.default_rng(settings.seed).permutation(training.n_users)
        sampled = rank < training.n_users * _PANEL_RATINGS / training.n_ratings
        panel = training.of_users(sampled)
        return LatentSearch(
            pool=pool,
            settings=settings,
            moments=predictor.moments,
            emphasis=predictor.emphasis(settings.ranking_weight),
            panel=panel,
            panel_users=np.flatnonzero(sampled),
            weights=user_weights(panel.user_counts, training.n_users),
        )

    def anonymised(
        self, predictor: AnswerModel, trees: tuple[Tree, ...], kept: Sequence[Bools]
    ) -> AnswerModel:
        return anonymised(predictor)

    def reordered(
        self, predictor: AnswerModel, order: Ints, catalogue: Catalogue, trees: tuple[Tree, ...]
    ) -> AnswerModel:
        return replace(super().reordered(predictor, order, catalogue, trees), catalogue=catalogue)

    def read(self, context: LoadContext[LatentSettings], **given: Any) -> AnswerModel:
        context.sizes["tastes"] = context.settings.factors + 1
        return super().read(context, catalogue=context.catalogue)

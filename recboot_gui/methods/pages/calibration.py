"""How far to trust the cluster model, measured on training users that a trial fit leaves out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.interview.metrics import MSE, NDCG
from recboot_gui.methods.method import Job
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.choosing import OwnPages
from recboot_gui.methods.pages.predictor import ClusterModel
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.pages.tables import OpeningChoice, as_float16
from recboot_gui.methods.shared.validation import Fold, Panel
from recboot_gui.questions.evidence import NO_ITEM, Evidence, EvidenceBatch
from recboot_gui.questions.replies import answer_table
from recboot_gui.questions.topics import simulated_marks

V = TypeVar("V")

_QUESTIONS = 15
_FAVOURITES = 3
_TOPIC_QUESTIONS = 6
_USERS_AT_ONCE = 100
_FEWEST_CALIBRATED_USERS = 1000  # With fewer, a trial could not tell the subtler candidates apart.
_RATING_FACTORS = 1.0, 0.85, 0.7, 0.4, 0.0, 1.15
# Standard errors by which a candidate must beat the first. A few heavy raters sway the error.
_RANKING_MARGIN, _RATING_MARGIN = 0.5, 2.0
_TOPIC_MARGIN = 2.0  # On little data a lower power often wins by chance, and then costs much.


def calibrated(
    model: ClusterModel, trial: ClusterModel, fold: Fold, job: Job[PageSettings]
) -> ClusterModel:
    """Return the model with the calibration that serves the trial best."""
    everything = np.ones(len(job.series), bool)
    follow_up = trial.follow_up(PageSettings(page_size=_QUESTIONS), everything, job.series)
    (asked,) = follow_up.pages(Evidence().batch, _QUESTIONS)
    panel = Panel.of(fold, trial, asked[asked != NO_ITEM].tolist(), job.relations, job.workers)

    scores_of = cache(lambda rival, own: own.sums(NDCG, rival))

    def tuned(
        step: Callable[[ClusterModel, V], ClusterModel],
        values: Sequence[V],
        *panels: Panel,
        margin: float = _RANKING_MARGIN,
    ) -> tuple[ClusterModel, ClusterModel]:
        """Both models have the first value. Try the others for as long as each does better."""
        rivals, scores = [trial, *(step(trial, value) for value in values[1:])], list[Floats]()
        for rival in rivals:
            scores.append(np.concatenate([scores_of(rival, own) for own in panels]))
            if len(scores) > 1 and scores[-1].sum() < scores[-2].sum():
                break
        best = _clear_best(scores, margin)
        return step(model, values[best]), rivals[best]

    favourites = panel.naming_favourites(_FAVOURITES)
    model, trial = tuned(_with_neighbour_weight, constants.NEIGHBOUR_WEIGHTS, panel, favourites)
    if trial.topics:
        choosers = _choosing_topics(panel, follow_up, trial.topics)
        model, trial = tuned(
            _with_topic_power, constants.TOPIC_POWERS, choosers, margin=_TOPIC_MARGIN
        )
        model, trial = tuned(_with_devotion, constants.DEVOTION_PRIORS, choosers)
    if job.training.n_users < _FEWEST_CALIBRATED_USERS:
        return model
    model, trial = tuned(_with_recall, constants.CALIBRATIONS, panel)
    if not trial.has_ratings:
        return model
    scale = trial.calibration.rating_scale
    errors = [panel.sums(MSE, _with(trial, rating_scale=by * scale)) for by in _RATING_FACTORS]
    factor = _RATING_FACTORS[_clear_best([-each for each in errors], _RATING_MARGIN)]
    return _with(model, rating_scale=factor * model.calibration.rating_scale)


def _choosing_topics(panel: Panel, follow_up: OwnPages, topics: Sequence[str]) -> Panel:
    """Return the same users, who have also marked topics and been asked titles from inside them."""
    known, said = panel.people.answering, panel.interviews.said
    opened = EvidenceBatch.of_marks(topics, simulated_marks(known, topics))
    parts = np.array_split(np.arange(len(said)), len(said) // _USERS_AT_ONCE + 1)
    items = np.vstack(
        panel.workers.map(
            lambda own: follow_up.slots(opened[own], said.items[own], _TOPIC_QUESTIONS), parts
        )
    )
    answers = answer_table(known, panel.interviews.users, items)
    said = replace(said, choices=opened.choices, marks=opened.marks)
    return panel.having_said(said.with_answers(items, answers, np.full(items.shape, np.nan)))


def _with_neighbour_weight(model: ClusterModel, weight: float) -> ClusterModel:
    return _with(model, neighbour_weight=weight)


def _with_devotion(model: ClusterModel, prior: float) -> ClusterModel:
    return _with(model, devotion=prior)


def _with_recall(model: ClusterModel, pair: tuple[float, float]) -> ClusterModel:
    return _with(model, recall=pair[0], tempering=pair[1])


def _with_topic_power(model: ClusterModel, power: float) -> ClusterModel:
    """Where users know few titles, their topics mostly restate those, and say little of others."""

    def tempered(topic: OpeningChoice) -> OpeningChoice:
        assert topic.avoided is not None
        chosen, avoided = as_float16(power * np.array([topic.log_likelihoods, topic.avoided]))
        return OpeningChoice(topic.name, chosen, avoided)

    return replace(model, topic_choices=tuple(map(tempered, model.topic_choices)))


def _with(model: ClusterModel, **changes: float) -> ClusterModel:
    return replace(model, calibration=replace(model.calibration, **changes))  # type: ignore[arg-type]


def _clear_best(scores: Sequence[Floats], margin: float) -> int:
    """Return the place of the best of these scores by user: the first, unless one is clearly so."""
    leads = np.array(scores) - scores[0]
    if leads.shape[1] < 2:
        return 0
    return int(np.argmax(leads.mean(axis=1) - margin * leads.std(axis=1) / leads.shape[1] ** 0.5))

"""How far to trust the cluster model, measured on training users that a trial fit leaves out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.interview.metrics import MSE, NDCG
from recboot_gui.methods.method import Job
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.predictor import ClusterModel
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.shared.validation import Fold, Panel
from recboot_gui.questions.evidence import NO_ITEM, Evidence

_QUESTIONS = 15
_RATING_FACTORS = 1.0, 0.85, 0.7, 0.4, 0.0, 1.15
# Standard errors by which a candidate must beat the first. A few heavy raters sway the error.
_RANKING_MARGIN, _RATING_MARGIN = 0.5, 2.0


def calibrated(
    model: ClusterModel, trial: ClusterModel, fold: Fold, job: Job[PageSettings]
) -> ClusterModel:
    """Return the model with the recall, tempering and rating scale that serve the trial best."""
    everything = np.ones(len(job.series), bool)
    follow_up = trial.follow_up(PageSettings(page_size=_QUESTIONS), everything, job.series)
    (asked,) = follow_up.pages(Evidence().batch, _QUESTIONS)
    panel = Panel.of(fold, trial, asked[asked != NO_ITEM].tolist(), job.series, job.workers)

    rivals = [_with(trial, recall=r, tempering=t) for r, t in constants.CALIBRATIONS]
    best = rivals[_clear_best([panel.sums(NDCG, each) for each in rivals], _RANKING_MARGIN)]
    model = _with(model, recall=best.calibration.recall, tempering=best.calibration.tempering)
    if not trial.has_ratings:
        return model
    scale = trial.calibration.rating_scale
    errors = [panel.sums(MSE, _with(best, rating_scale=by * scale)) for by in _RATING_FACTORS]
    factor = _RATING_FACTORS[_clear_best([-each for each in errors], _RATING_MARGIN)]
    return _with(model, rating_scale=factor * model.calibration.rating_scale)


def _with(model: ClusterModel, **changes: float) -> ClusterModel:
    return replace(model, calibration=replace(model.calibration, **changes))  # type: ignore[arg-type]


def _clear_best(scores: Sequence[Floats], margin: float) -> int:
    """Return the place of the best of these scores by user: the first, unless one is clearly so."""
    leads = np.array(scores) - scores[0]
    if leads.shape[1] < 2:
        return 0
    return int(np.argmax(leads.mean(axis=1) - margin * leads.std(axis=1) / leads.shape[1] ** 0.5))

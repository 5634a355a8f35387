"""How far to trust the answer model, measured on training users that a trial fit leaves out."""

from dataclasses import replace

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.core.progress import Monitor
from recboot_gui.interview.metrics import MSE, NDCG
from recboot_gui.methods.latent.answer_fitting import fit_answer_model
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.methods.method import Job
from recboot_gui.methods.shared.validation import FEWEST_USERS, Fold, Panel, validation_folds

_QUESTIONS = 8
_RATING_SCALES = 0.0, 0.5, 1.0  # Three points fix the parabola that a squared error follows.
_RANKING_SCALES = np.linspace(0, 1.5, 5).tolist()


def fit_calibrated(job: Job[LatentSettings], monitor: Monitor) -> AnswerModel:
    folds = validation_folds(job.training, job.settings.seed)
    sets = [job.training, *(fold.fitted for fold in folds)]
    parts = monitor.part(0, 0.9).shared([each.n_ratings for each in sets])
    final, *trials = job.workers.map(
        lambda k: fit_answer_model(sets[k], job.settings, job.workers, parts[k]), range(len(sets))
    )
    if not folds:
        return final
    monitor.report("Tuning on validation users", 0.9)
    results = job.workers.map(lambda k: _validate(job, trials[k], folds[k]), range(len(folds)))
    errors, ndcgs = map(np.hstack, zip(*results, strict=True))
    return replace(final, rating_trust=_rating_trust(errors), ranking_trust=_ranking_trust(ndcgs))


def _validate(job: Job[LatentSettings], trial: AnswerModel, fold: Fold) -> tuple[Floats, Floats]:
    """Return (scales, users) twice: squared errors and NDCGs, with the estimates so scaled."""
    follow_up = trial.follow_up(LatentSettings(), np.ones(len(job.series), bool), job.series)
    panel = Panel.of(fold, trial, follow_up.questions((), _QUESTIONS), job.relations, job.workers)
    errors = [panel.sums(MSE, replace(trial, rating_trust=each)) for each in _RATING_SCALES]
    ndcgs = [panel.sums(NDCG, replace(trial, ranking_trust=each)) for each in _RANKING_SCALES]
    return np.array(errors), np.array(ndcgs)


def _rating_trust(errors: Floats) -> float:
    """Return the scale with the least squared error, pulled toward 1 as far as it is uncertain."""
    size, linear, _ = np.polyfit(_RATING_SCALES, errors, 2)
    if size.sum() <= 1e-6 * errors.sum():
        return 1.0
    slope = -linear.sum() / (2 * size.sum())
    variance = np.sum((linear / 2 + slope * size) ** 2) / size.sum() ** 2
    prior_variance = 0.2**2
    return float(np.clip(1 + (slope - 1) * prior_variance / (prior_variance + variance), 0, 1.5))


def _ranking_trust(ndcgs: Floats) -> float:
    """Return the peak of a parabola through the NDCGs, which is steadier than the best of them."""
    if ndcgs.shape[1] < FEWEST_USERS:
        return 1.0
    fine, parabola = np.linspace(0.1, 1.2, 23), np.polyfit(_RANKING_SCALES, ndcgs.mean(axis=1), 2)
    return float(fine[np.argmax(np.polyval(parabola, fine))])

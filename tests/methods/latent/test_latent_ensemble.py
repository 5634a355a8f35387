"""What the later trees of an ensemble aim at, and two rules that only show at other sizes."""

from dataclasses import replace

import numpy as np
import pytest
from factories import from_dense, to_dense
from people import covariance, scores

from recboot_gui.data.ratings import Answer
from recboot_gui.methods.latent.method import Latent
from recboot_gui.methods.shared import validation
from recboot_gui.questions.evidence import Evidence
from recboot_gui.system.parallel import Workers
from recboot_gui.training.editing import job_of
from recboot_gui.training.train import train_model


def test_the_next_tree_aims_at_what_this_one_left_unexplained(project):
    skip, training = 0.3, project.data.training
    settings = replace(project.model.settings, depth=1, skip_share=skip)
    model = train_model(project.data, settings)
    search = Latent().search(job_of(model, training, Workers()), model.predictor)
    moments, (tree,), table = search.moments, model.trees, to_dense(training)
    (item,) = tree.items_at(0)

    said = np.stack((table >= 4, table < 4), axis=2).astype(float)  # (users, items, 2)
    # A user's estimate is linear in the answer, which they give unless they skip it.
    deviations = (1 - skip) * said[:, item] - moments.mean[item]
    explained = deviations @ np.linalg.solve(covariance(moments, [item]), moments.cross[item])
    explained -= np.average(explained, axis=0, weights=search.weights)
    taken = (1 - skip) * np.einsum("u,uia,ut->iat", search.weights, said, explained)
    found = moments.cross - search.after(tree, Workers()).moments.cross
    assert found == pytest.approx(taken, abs=1e-3 * np.abs(taken).max())


def test_the_genre_lean_grows_with_the_root_of_the_number_of_answers(project):
    model, four = project.model.predictor, dict.fromkeys([0, 3, 6, 9], Answer.LIKE)

    def log_factor(answers):
        said = Evidence(answers | {1: Answer.UNKNOWN})
        return np.log(scores(model, said, 1) / scores(model, said, 0))

    alone, together = (log_factor(each) - log_factor({}) for each in ({0: Answer.LIKE}, four))
    assert alone.any() and together == pytest.approx(2 * alone, abs=1e-4)


def test_a_large_table_needs_one_trial_and_a_small_one_every_fold():
    def trials(users):
        table = np.resize([1.0, 5.0], (users, 2))
        return len(validation.validation_folds(from_dense(table), 0))

    assert trials(validation._ENOUGH_USERS) == validation._FOLDS > 1
    assert trials(validation._ENOUGH_USERS * validation._FOLDS) == 1

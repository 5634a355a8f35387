"""The figures, against one plain interview per user and scikit-learn's metrics."""

from dataclasses import replace

import numpy as np
import pytest
from factories import to_dense
from people import scores
from sklearn import metrics as reference

from recboot_gui.data.ratings import Answer
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.latent_baselines import Informed
from recboot_gui.evaluation.options import Options
from recboot_gui.interview import metrics
from recboot_gui.interview.metrics import ANSWERED, NDCG, RMSE, SECONDS
from recboot_gui.questions.evidence import Evidence
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Action, Edit


def answer_to(rating):
    return Answer.UNKNOWN if np.isnan(rating) else Answer.LIKE if rating >= 4 else Answer.DISLIKE


def interviewed(model, known, questions):
    """Hold one interview through the public API, and return it with the answers given."""
    interview, given = model.interview(), []
    while len(given) < questions:
        if not interview.questions:
            if model.settings.preset == "paper":
                break
            interview.extend(len(model.trees))
        item = interview.questions[0]
        given.append(answer_to(known[int(item[1:])]))
        interview.answer(item, given[-1].word)
    return interview, given


@pytest.mark.parametrize(("index", "questions"), [(0, 3), (1, 20), (2, 9), (3, 5), (3, 17)])
def test_every_metric_agrees_with_plain_interviews(project, index, questions):
    model, users = project.models[index], project.data.held_out()
    ids = np.array(model.catalogue.ids)
    popularity = (~np.isnan(to_dense(project.data.training))).sum(axis=0)
    truths, guesses, rankings, lists, answers = [], [], [], [], []
    for known, scored in zip(to_dense(users.known), to_dense(users.scored), strict=True):
        interview, given = interviewed(model, known, questions)
        answers += given
        truths.append(scored[~np.isnan(scored)])
        guesses.append(interview.predict(ids[~np.isnan(scored)]))
        lists.append([int(id[1:]) for id in interview.recommend(10, ids[~np.isnan(known)])])
        if (liked := scored >= 4).any():
            places = np.zeros(len(ids))
            places[lists[-1]] = np.arange(10, 0, -1)
            hits = liked[lists[-1]].sum()
            ndcg = reference.ndcg_score([liked], [places], k=10)
            rankings.append((hits / 10, hits / liked.sum(), ndcg))
    pooled = np.concatenate(truths), np.concatenate(guesses)
    expected = (
        reference.mean_squared_error(*pooled),
        reference.root_mean_squared_error(*pooled),
        reference.mean_absolute_error(*pooled),
        np.mean(list(map(reference.root_mean_squared_error, truths, guesses))),
        *np.mean(rankings, axis=0),
        len(np.unique(lists)) / len(ids),
        popularity[lists].mean(),
        np.mean([each is not Answer.UNKNOWN for each in answers]),
    )
    (curve,) = compare(project, [f"model-{index + 1}"], Options(cross_validate=False)).curves
    checked = (each for each in metrics.SCORED if each.applies(True) and each is not SECONDS)
    found = [curve.value(metric)[questions] for metric in checked]
    assert found == pytest.approx(expected, rel=1e-5)
    assert curve.shown[questions] == pytest.approx(len(answers) / users.n_users)


def test_none_is_the_item_means_and_the_most_liked_list(project, comparison):
    training, users = to_dense(project.data.training), project.data.held_out()
    known, scored = to_dense(users.known), to_dense(users.scored)
    counts = (~np.isnan(training)).sum(axis=0)
    means = (np.nansum(training, axis=0) + 5 * np.nanmean(training)) / (counts + 5)
    most_liked = (training >= 4).sum(axis=0) - np.arange(len(counts)) / 1000
    some = (scored >= 4).any(axis=1)
    ndcg = reference.ndcg_score(
        scored[some] >= 4, np.where(np.isnan(known), most_liked, -9)[some], k=10
    )
    curve = comparison.curve("none")
    assert curve.value(RMSE) == pytest.approx(np.sqrt(np.nanmean((scored - means) ** 2)))
    assert curve.value(NDCG) == pytest.approx(ndcg)
    assert not curve.estimate(ANSWERED).defined.any()


def test_the_ceiling_ranks_as_if_every_item_were_asked(project):
    model, known = project.models[2].predictor, project.data.held_out().known
    informed = Informed(model, project.data.training)
    for row in to_dense(known)[:5]:
        answers = dict(enumerate(map(answer_to, row)))
        rated = {item: row[item] for item in np.flatnonzero(~np.isnan(row)).tolist()}
        found = scores(informed, Evidence({item: answers[item] for item in rated}, rated))
        expected = scores(replace(model, ranking_trust=1.0), Evidence(answers))
        assert found == pytest.approx(expected, abs=1e-4)


def test_lists_keep_to_the_years_the_never_list_and_the_series_cap(project):
    hidden = Edit(Action.HIDE, items=(21, 24))
    model = train_model(project.data, settings_for("latent", year_from=1980, depth=3), [hidden])
    model = replace(model, series=np.arange(60, dtype=np.int32) % 3)
    users, ids = project.data.held_out(), np.array(model.catalogue.ids)
    found, expected = [], []
    for variety in (0, 2):
        gains = []
        for known, scored in zip(to_dense(users.known), to_dense(users.scored), strict=True):
            top = interviewed(model, known, 5)[0].recommend(
                10, ids[~np.isnan(known)], variety=variety
            )
            top = [int(each[1:]) for each in top]
            assert min(top, default=20) >= 20 and not {21, 24} & set(top)
            if (liked := scored >= 4).any():
                discounts = 1 / np.log2(np.arange(10) + 2)
                gains.append(liked[top] @ discounts[: len(top)] / discounts[: liked.sum()].sum())
        result = compare(
            project.with_model(model), ["current"], Options(cross_validate=False, variety=variety)
        )
        found.append(result.curves[0].value(NDCG)[5])
        expected.append(np.mean(gains))
    assert found == pytest.approx(expected) and found[0] != pytest.approx(found[1])


def test_seconds_count_screens_and_titles(project):
    result = compare(
        project, ["model-4", "popularity", "none"], Options(cross_validate=False, questions=7)
    )
    fixed = result.curve("popularity").value(SECONDS)  # On the leading model's pages of 3.
    assert fixed[[0, 1, 3, 4]] == pytest.approx([0, 4.4, 8.4, 12.8])
    assert not result.curve("none").value(SECONDS).any()


def test_the_ceiling_has_the_least_error(comparison):
    best = min(comparison.curves, key=lambda curve: curve.value(RMSE)[10])
    assert best.name == "ceiling"


def test_the_paper_variants_ask_alike_and_predict_differently(comparison):
    for name, variant in (("paper-5", "paper-5-mean"), ("paper-1", "paper-1-answers")):
        first, second = comparison.curve(name), comparison.curve(variant)
        assert np.array_equal(first.value(ANSWERED), second.value(ANSWERED), equal_nan=True)
        assert abs(first.value(RMSE)[6] - second.value(RMSE)[6]) > 1e-4


def test_paper_keeps_its_last_prediction_and_latent_goes_on(comparison):
    paper, default = comparison.curve("paper-1"), comparison.curve("model-3")
    assert paper.value(RMSE)[6:] == pytest.approx(paper.value(RMSE)[6])
    assert paper.shown[30] <= 6
    assert default.shown.tolist() == list(range(31))
    assert 0 < default.trees_end <= 4
    assert default.value(RMSE)[30] < default.value(RMSE)[4]


def test_a_shared_model_counts_once_in_every_training_time(project):
    slow = replace(project, models=(replace(project.model, training_seconds=100.0),), current=0)
    for curve in compare(
        slow, ["current", "latent-5", "most-asked", "greedy", "helf"], Options(cross_validate=False)
    ).curves:
        assert 100 <= curve.seconds[0] < 200, curve.name

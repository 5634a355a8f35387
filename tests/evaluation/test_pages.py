"""What comes with the page method: logs, the opening screen, grades and attributes."""

from dataclasses import replace

import numpy as np
import pytest
from factories import fan_log, fan_ratings, to_dense, with_attributes

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT
from recboot_gui.data.ratings import Answer
from recboot_gui.evaluation.attribute_ablation import attribute_effects, attribute_verdict
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.report import report
from recboot_gui.evaluation.strategies import known_strategies
from recboot_gui.evaluation.sweeps import sweep_attributes, sweep_data
from recboot_gui.interview.metrics import ANSWERED, FOUND, NDCG, RMSE, SECONDS
from recboot_gui.project.project import Project
from recboot_gui.questions.topics import simulated_marks
from recboot_gui.storage.latex import latex_table
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model

SHORT = Options(cross_validate=False, questions=9)


def trained(ratings, **settings):
    project = Project.of(ratings)
    settings = settings_for("pages", depth=2, page_size=3, **settings)
    return project.with_model(train_model(project.data, settings))


@pytest.fixture(scope="module")
def paged(ratings):
    return trained(ratings)


@pytest.mark.parametrize("name", ["current", "titles", "titles", "topics", "graded", "kiosk"])
def test_each_way_of_answering_scores_as_interviews_by_hand_do(paged, name):
    model, users, ids = paged.model, paged.data.held_out(), np.array(paged.model.catalogue.ids)
    offered = np.array(model.interviewer.topics)
    marks = simulated_marks(users.known, model.interviewer.topics)
    errors, hits, length = [], [], 6 if name == "kiosk" else 9
    for known, scored, own in zip(
        to_dense(users.known), to_dense(users.scored), marks, strict=True
    ):
        interview = model.interview()
        for topic in offered[own == Answer.LIKE].tolist() * (name != "titles"):
            interview.prefer(topic)
        for topic in offered[own == Answer.DISLIKE].tolist() * (name not in ("titles", "topics")):
            interview.avoid(topic)
        interview.extend(3)
        for item in (interview.questions[0] for _ in range(length)):
            rating = known[int(item[1:])]
            if rating >= {"graded": 1, "kiosk": 5}.get(name, np.inf):
                interview.rate(item, rating)
            else:
                interview.answer(
                    item, "like" if rating >= 4 else "dislike" if rating < 4 else "unknown"
                )
        errors.append(interview.predict(ids) - scored)
        if (liked := ids[scored >= 4]).size:
            hits.append(np.isin(interview.recommend(10, ids[known > 0]), liked).sum() / 10)
    result = compare(paged, {"current", name}, SHORT)
    curve, precision = result.curves[-1], next(m for m in result.metrics if m.key == "precision")
    assert curve.value(RMSE)[9] == pytest.approx(np.sqrt(np.nanmean(np.square(errors))), rel=1e-5)
    assert curve.value(precision)[9] == pytest.approx(np.mean(hits))
    tapped = marks == Answer.LIKE if name == "topics" else marks != Answer.UNKNOWN
    opening = 0 if name == "titles" else 2.4 + 2 * tapped.sum(axis=1).mean()
    assert curve.value(SECONDS)[9] == pytest.approx(opening + length * 2.8)


def test_the_kiosks_opening_screen_is_scored_only_if_it_is_shown(paged):
    without = replace(paged, kiosk=replace(paged.kiosk, ask_topics=False))
    assert compare(without, ["current", "kiosk"], SHORT).curve("kiosk").value(SECONDS)[0] == 0


def test_fixed_lists_borrow_the_leading_models_predictor(paged):
    own, latent, *lists = compare(
        paged, ["current", "latent-1", "greedy", "most-asked"], SHORT
    ).curves
    assert own.who.shares_predictor and not latent.who.shares_predictor
    assert (
        {each.value(RMSE)[0] for each in lists} == {own.value(RMSE)[0]} != {latent.value(RMSE)[0]}
    )


def test_the_most_asked_list_starts_with_the_title_that_everyone_gets(ratings):
    own, most_asked = compare(Project.of(ratings), ["latent-1", "most-asked"], SHORT).curves
    assert most_asked.value(ANSWERED)[1] == own.value(ANSWERED)[1]


def test_a_log_is_scored_by_ranking_alone():
    project = trained(fan_log())
    result = compare(project, ["current", *known_strategies()], SHORT)
    left_out = {note.who.name for note in result.notes if note.key == "needs-ratings"}
    assert {"latent-1", "paper-1", "greedy", "graded", "ceiling"} <= left_out
    assert not left_out & {each.name for each in result.curves}
    assert result.curves[0].minus(result.curve("none"), NDCG).low[9] > 0
    assert sweep_data(project, result, SILENT).curves[0].has(NDCG)
    for export in (report(result, [6]), latex_table(result, [6]), str(result.rows())):
        assert "ndcg" in export.lower() and "mse" not in export.lower()
    assert compare(project, options=SHORT).remarks == []


def test_an_attribute_is_worth_what_it_tells(ratings):
    with pytest.raises(DataError, match="no attributes"):
        sweep_attributes(bare := Project.of(ratings), compare(bare, ["none"]), SILENT)
    project = trained(with_attributes(fan_ratings(800)))
    sweep = sweep_attributes(project, compare(project, ["current"], SHORT), SILENT)
    rows = attribute_effects(sweep, NDCG)
    assert [(row.users, row.titles) for row in rows[:4]] == [(600, 0), (600, 6), (60, 0), (60, 6)]
    assert rows[0].call == "better" and rows[0].change[0] > 0.05
    assert attribute_verdict(rows, "NDCG").headline.startswith("Asking for “club” can improve")
    assert attribute_verdict(rows[4:], "NDCG").headline.startswith("No attribute")


def test_on_a_log_the_likes_found_are_those_picked_and_those_listed():
    project = trained(fan_log())
    users, found = project.data.held_out().answering, []
    for user in range(users.n_users):
        likes = {users.catalogue.ids[item] for item in users.items[users.rows(user)]}
        interview, shown = project.model.interview(), []
        while page := interview.questions:
            for item in page:
                interview.answer(item, "like" if item in likes else "unknown")
            shown += page
        found.append(len(likes & {*shown, *interview.recommend(10)}))
    curve = compare(project, ["current", "titles"], SHORT).curve("titles")
    assert curve.value(FOUND)[6] == pytest.approx(np.mean(found))


def test_groups_are_made_of_the_topics_on_offer(ratings):
    model = trained(ratings, year_from=1990).model
    assert model.trees[0].opening.choices == model.interviewer.choices != model.predictor.topics

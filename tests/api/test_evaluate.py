"""`rb.evaluate`, as a researcher would call it."""

import runpy
import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from factories import fan_ratings, to_dense

import recboot_gui as rb
from recboot_gui.data import sample
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.options import Options
from recboot_gui.project.project import Project


class Asks:
    def __init__(self, reply, **others):
        self.ask = reply
        vars(self).update(others)


def frame(ratings):
    table = pd.DataFrame(to_dense(ratings), ratings.user_ids, ratings.catalogue.ids)
    return (
        table.rename_axis(index="user", columns="item").stack().dropna().reset_index(name="rating")
    )


def value(result, strategy, metric, questions):
    rows = result.summary.set_index(["strategy", "metric", "questions"])
    return rows.value[strategy, metric, questions]


@pytest.fixture(scope="module")
def result(ratings):
    return rb.evaluate(ratings, ["latent-1", "popularity", "none"], questions=4, seeds=[0, 1])


def test_the_summary_is_the_tabs(ratings, result):
    names, options = ["latent-1", "popularity", "none"], Options(repeats=2, questions=4)
    assert list(result.summary) == ["strategy", "questions", "metric", "value", "low", "high"]
    found = set(result.summary.itertuples(index=False, name=None))
    assert found == set(compare(Project.of(ratings), names, options).figures())


def test_chosen_numbers_of_questions_get_the_same_figures(ratings, result):
    few = rb.evaluate(ratings, ["latent-1", "popularity", "none"], [3, 1], seeds=[0, 1])
    for part in ("summary", "differences", "per_user"):
        expected = getattr(result, part).query("questions in (1, 3)").reset_index(drop=True)
        pd.testing.assert_frame_equal(getattr(few, part), expected, atol=1e-5)
    assert "Titles shown: 3" in str(few) and "nan" not in str(few)


def test_the_users_add_up_to_the_summary(result):
    users = result.per_user.query("strategy == 'popularity' and questions == 3")
    assert len(users) == 200 and set(users.seed) == {0, 1}
    pooled = np.sqrt(np.average(users.rmse**2, weights=users.scored))
    assert pooled == pytest.approx(value(result, "popularity", "rmse", 3))
    assert users["ndcg@10"].mean() == pytest.approx(value(result, "popularity", "ndcg@10", 3))


def test_a_difference_is_the_strategy_minus_the_reference(result):
    rows = result.differences.set_index(["strategy", "reference", "metric", "questions"])
    row, back = rows.loc["latent-1", "none", "rmse", 4], rows.loc["none", "latent-1", "rmse", 4]
    gap = value(result, "latent-1", "rmse", 4) - value(result, "none", "rmse", 4)
    assert row.value == pytest.approx(gap, abs=1e-6) and row.low < gap < row.high < 0
    assert (row.reading, back.reading, back.low) == ("better", "worse", -row.high)


def test_a_name_a_model_a_list_and_an_object_stand_equal(ratings):
    training = SplitRatings(ratings, Split()).training
    best = [f"i{item}" for item in np.argsort(-np.bincount(training.items), kind="stable")[:4]]
    own = Asks(lambda answers: best, name="mine")
    found = rb.evaluate(ratings, [rb.train(ratings), "pages", "popularity", best, own], [2, 4])
    table = found.summary.pivot(index=["metric", "questions"], columns="strategy", values="value")
    assert set(found.summary.questions) == {2, 4}
    for first, second in (("model-1", "pages"), ("list-1", "popularity"), ("mine", "list-1")):
        assert table[first].tolist() == table[second].tolist()
    assert table["model-1"].tolist() != table["mine"].tolist()


def test_a_model_that_saw_the_scored_users_is_trained_again(ratings):
    models = {"all": rb.train(ratings, holdout=0), "same": "pages"}
    found = rb.evaluate(ratings, models, questions=3)
    assert value(found, "all", "rmse", 3) == value(found, "same", "rmse", 3)
    assert "all is trained again" in found.notes[1]


def test_models_with_equal_settings_are_each_scored_as_they_are(ratings):
    upside_down = rb.train(replace(ratings, values=6 - ratings.values))
    models = {"wrong": upside_down, "right": rb.train(ratings), "built in": "pages"}
    together = rb.evaluate(ratings, models, questions=[5])
    for name, model in models.items():
        alone = rb.evaluate(ratings, {name: model}, questions=[5])
        assert value(together, name, "rmse", 5) == value(alone, name, "rmse", 5)
    assert value(together, "wrong", "rmse", 5) > 1.2 * value(together, "right", "rmse", 5)


def test_an_object_is_called_on_one_thread_and_for_scored_items_only(ratings):
    threads, sizes = set(), []

    def predict(answers, items):
        threads.add(threading.current_thread())
        sizes.append(len(items) if len(answers) == 8 else 0)
        return [3] * len(items)

    own = Asks(lambda answers: f"i{len(answers)}", predict=predict)
    rb.evaluate(ratings, own, questions=8)
    assert threads == {threading.current_thread()}
    assert sum(sizes) <= SplitRatings(ratings, Split()).held_out().scored.n_ratings


def test_an_object_sees_training_users_only_and_may_predict(ratings):
    seen = []
    own = Asks(
        lambda answers: None if answers else ["i0", "i1"],
        fit=seen.append,
        recommend=lambda answers: ["i7"],
        predict=lambda answers, items: [3.0 + len(answers) / 2] * len(items),
    )
    found = rb.evaluate(ratings, own, questions=3)
    data = SplitRatings(ratings, Split())
    pd.testing.assert_frame_equal(seen[0], frame(data.training), check_dtype=False)
    scored = data.held_out().scored.values
    for step, guess in ((0, 3), (3, 4)):
        assert value(found, "Asks", "mae", step) == pytest.approx(np.abs(scored - guess).mean())
    assert value(found, "Asks", "coverage", 2) == pytest.approx(1 / 60)


@pytest.mark.parametrize(
    ("strategy", "cause"),
    [
        (Asks(lambda answers: "nope"), "gave the unknown id 'nope'"),
        (Asks(lambda answers: "i1"), "'i1', which it had asked already"),
        (Asks(lambda answers: ["i1", "i1"]), "'i1' twice"),
        (Asks(lambda answers: 1 / 0), r"failed in ask\(\): ZeroDivisionError"),
        (Asks(lambda answers: None, fit=lambda rows: rows.nope), r"failed in fit\(\)"),
        (Asks(lambda answers: None, predict=lambda *_: [np.nan]), "finite numbers"),
        (Asks(lambda answers: None, recommend=lambda _: [{}]), "unknown id {}"),
        (["i1", "nope"], "lists the unknown id 'nope'"),
        ([], "no id at all"),
    ],
)
def test_a_bad_strategy_is_named(strategy, cause):
    with pytest.raises(rb.DataError, match=f"The strategy 'odd' .*{cause}"):
        rb.evaluate(fan_ratings(60, 12), {"odd": strategy}, questions=2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"strategies": ["gredy"]}, "no strategy called 'gredy'"),
        ({"strategies": [3.5]}, "type float is none of these"),
        ({"strategies": [Asks]}, "'Asks' is a class"),
        ({"strategies": ["none", "none"]}, "Two strategies"),
        ({"strategies": []}, "at least one"),
        ({"questions": 1000}, "questions must be"),
        ({"seeds": [1, 1]}, "none twice"),
        ({"split": (1, 2)}, "DataFrame of user, item, rating"),
    ],
)
def test_bad_arguments_are_refused(ratings, arguments, cause):
    with pytest.raises(rb.DataError, match=cause):
        rb.evaluate(ratings, **arguments)


def test_a_given_split_scores_as_interviews_by_hand_do(ratings):
    rows = frame(ratings)
    held = rows[rows.user.str[1:].astype(int) >= 340]
    known = held.sample(frac=0.75, random_state=0)
    never_trained_on = pd.DataFrame({"user": ["u399"], "item": ["new"], "rating": [5.0]})
    scored = pd.concat((held.drop(known.index), never_trained_on))
    training = ratings.of_users(np.arange(400) < 340)
    model, errors = rb.train(training, "latent", holdout=0), []
    for user, own in scored.groupby("user"):
        interview, said = model.interview(), known[known.user == user].set_index("item").rating
        for item in (interview.questions[0] for _ in range(3)):
            liking = ("dislike", "like")[int(said.get(item, 0) >= 4)]
            interview.answer(item, liking if item in said else "unknown")
        errors += list(interview.predict(own.item) - own.rating)
    for source in (training, replace(ratings, times=None)):  # With or without those users.
        found = rb.evaluate(source, [model], questions=3, split=(known, scored))
        assert value(found, "model-1", "mse", 3) == pytest.approx(np.mean(np.square(errors)))
    with pytest.raises(rb.DataError, match="twice"):
        rb.evaluate(ratings, ["none"], split=(held, scored))


def test_exports_record_where_they_came_from(result, tmp_path):
    for name in ("a.csv", "a.tex"):
        result.save(tmp_path / name)
        content = (tmp_path / name).read_text()
        assert all(each in content for each in result.provenance.values())
    assert result.provenance["seeds"] == "0 1"
    other = rb.evaluate(fan_ratings(seed=1), "none", questions=1)
    assert other.provenance["data_sha256"] != result.provenance["data_sha256"]
    with pytest.raises(rb.DataError, match="must end in"):
        result.save(tmp_path / "a.txt")


def test_the_example_runs(monkeypatch, capsys):
    monkeypatch.setattr(sample, "load_sample", lambda: fan_ratings(80, 24))
    monkeypatch.setattr(sys, "argv", ["own_strategy.py"])
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "own_strategy.py"))
    assert "known-to-fans popularity" in " ".join(capsys.readouterr().out.split())

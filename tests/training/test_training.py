"""What holds for both presets."""

import subprocess
import sys

import numpy as np
import pytest
from factories import fan_ratings, from_dense, random_table
from hypothesis import given
from hypothesis import strategies as st
from people import predicted, scores

import recboot_gui as rb
from recboot_gui.core.progress import Cancelled, Monitor
from recboot_gui.data import sparse_rows
from recboot_gui.data.ratings import Answer
from recboot_gui.methods.paper import search as paper_search
from recboot_gui.questions.evidence import Evidence
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model

both_presets = pytest.mark.parametrize("preset", ["paper", "latent"])


def figures(model):
    said = Evidence({0: Answer.LIKE, 4: Answer.DISLIKE})
    arrays = [scores(model.predictor, said), predicted(model.predictor, said)]
    for tree, stats in zip(model.trees, model.stats, strict=True):
        arrays += [tree.items[:, 0], tree.gain, stats.train_score, stats.heldout_score]
    return [array.tobytes() for array in arrays]


@both_presets
def test_the_seed_decides_the_model_and_the_thread_count_does_not(monkeypatch, ratings, preset):
    monkeypatch.setattr(paper_search, "_SHARED_FROM", 2000)
    monkeypatch.setattr(paper_search, "_TASK_RATINGS", 1000)
    monkeypatch.setattr(sparse_rows, "_CHUNK_ENTRIES", 500)
    one, two, five, other = (
        figures(rb.train(ratings, preset, depth=3, trees=2, threads=threads, seed=seed))
        for threads, seed in ((1, 0), (2, 0), (5, 0), (2, 1))
    )
    assert one == two == five != other


@both_presets
@given(
    st.integers(0, 10**6),
    st.integers(2, 60),
    st.integers(1, 8),
    st.sampled_from([0, 0.3, 1]),
    st.sampled_from([None, 1.0, 5.0]),
    st.sampled_from([{}, {"skip_share": 0, "answer_ridge": 0.01, "gain_ridge": 0.01}]),
)
def test_tiny_or_flat_data_gives_a_working_interview(
    preset, seed, users, items, density, flat, extra
):
    table = random_table(seed, users, items, density)
    if flat:
        table[~np.isnan(table)] = flat
    table[:2, 0] = 2, 3
    settings = extra if preset == "latent" else {}
    model = rb.train(from_dense(table), preset, trees=2, holdout=0, **settings)
    interview, asked = model.interview(), []
    while interview.questions:
        asked.append(interview.questions[0])
        interview.answer(asked[-1], "unknown")
    assert len(set(asked)) == len(asked)
    predicted = interview.predict(model.catalogue.ids)
    assert ((predicted >= 1) & (predicted <= 5)).all()
    assert sorted(interview.recommend(100)) == sorted(model.catalogue.ids)


@both_presets
def test_an_interview_beats_asking_nothing_on_held_out_users(preset):
    model = rb.train(fan_ratings(users=1500), preset, depth=3)
    (tree,), (stats,) = model.trees, model.stats
    leaves = (tree.first_child < 0) & (stats.heldout_ratings > 0)
    error = np.average(stats.heldout_score[leaves] ** 2, weights=stats.heldout_ratings[leaves])
    assert np.sqrt(error) < 0.98 * stats.heldout_score[0]


@both_presets
def test_a_year_range_bounds_what_is_asked_and_recommended(ratings, preset):
    interview = rb.train(ratings, preset, year_from=1980, year_to=1989).interview()
    named = set(interview.recommend(100))
    while interview.questions:
        named.add(interview.questions[0])
        interview.answer(interview.questions[0], "unknown")
    assert named == {f"i{item}" for item in range(20, 30)}


@both_presets
def test_progress_rises_and_the_first_tree_is_published_level_by_level(project, preset):
    shares, saplings = [], []
    monitor = Monitor(lambda _, share: shares.append(share), saplings.append)
    train_model(project.data, settings_for(preset=preset, depth=3, trees=2), monitor=monitor)
    known = [share for share in shares if share is not None]
    assert np.diff(known).min() > -1e-9
    assert known[-1] == pytest.approx(1)
    assert [partial.tree.depth.max() for partial in saplings] == [1, 2, 3, 3]


@both_presets
def test_cancelling_stops_training(project, preset):
    monitor = Monitor(on_partial=lambda _: monitor.cancelled.set())
    with pytest.raises(Cancelled):
        train_model(project.data, settings_for(preset=preset), monitor=monitor)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"depth": 0}, "depth must be a whole number from 1 to 30"),
        ({"depth": 2.5}, "depth must be a whole number"),
        ({"trees": 201}, "trees must be a whole number from 1 to 200"),
        ({"trees": True}, "trees must be"),
        ({"holdout": 1}, "holdout must be a number from 0 to 0.9"),
        ({"holdout": float("nan")}, "holdout must be"),
        ({"preset": "best"}, "pages or latent or paper"),
        ({"threads": 0}, "threads must be"),
        ({"threads": "2"}, "threads must be .* not '2'"),
        ({"preset": "pages", "smoothing": 9}, "smoothing has an effect only with preset paper"),
        ({"page_size": 2, "smoothing": 9}, "only with preset paper"),
        ({"seed": -1}, "seed must be"),
        ({"deepness": 3}, "no setting called deepness"),
        ({"year_from": 2000, "year_to": 1990}, "is after year_to"),
        ({"year_from": 2500}, "its years run from 1960 to 2019"),
    ],
)
def test_a_bad_setting_is_named(ratings, settings, words):
    with pytest.raises(rb.DataError, match=words):
        rb.train(ratings, **settings)


def test_the_public_api_works_without_qt(tmp_path):
    program = """
import sys
sys.modules["PySide6"] = sys.modules["pyqtgraph"] = None
import pandas as pd
import recboot_gui as rb
rows = [(user, item, 1 + (user + item) % 5) for user in range(20) for item in range(6)]
ratings = rb.read_ratings(pd.DataFrame(rows, columns=["user", "item", "rating"]))
rb.train(ratings, "paper").save(sys.argv[1])
print(len(rb.load_model(sys.argv[1]).interview().recommend(3)))
"""
    command = [sys.executable, "-c", program, tmp_path / "model.recboot"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "3\n"


@both_presets
def test_a_constant_rating_is_refused(preset):
    with pytest.raises(rb.DataError, match=r"Every training rating is 1, .* feedback set to likes"):
        rb.train(from_dense(np.ones((30, 5))), preset)

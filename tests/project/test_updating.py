"""Newer ratings for a project: what is read, what is kept, and whom both models are scored on."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import visit_files
from factories import fan_ratings
from hypothesis import given
from hypothesis import strategies as st

from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Scale
from recboot_gui.data.reading import ReadOptions, import_ratings
from recboot_gui.data.roster import Roster
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.options import Options
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.contrast import contrast
from recboot_gui.interview.metrics import main_metric
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.project.changes import changes
from recboot_gui.project.project import Project
from recboot_gui.project.updating import retrained, with_newer_ratings
from recboot_gui.storage import files
from recboot_gui.training.editing import apply_edit
from recboot_gui.training.registry import METHODS, settings_for
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Action, Edit

GUESS = ReadOptions()


def table_of(ratings, details=True):
    catalogue, items = ratings.catalogue, ratings.items
    table = pd.DataFrame(
        {
            "user": np.repeat(ratings.user_ids, ratings.user_counts),
            "item": np.array(catalogue.ids)[items],
            "rating": ratings.values,
        }
    )
    genres = np.array(["|".join(own) for own in catalogue.genres])
    more = {"title": np.array(catalogue.titles)[items], "genres": genres[items]}
    return table.assign(**more) if details else table


def project_of(table, **options):
    ratings, report = import_ratings(table, ReadOptions(**options))
    return Project.of(ratings, report.to_json())


def pairs_of(project):
    return {user + item: value for user, item, value in table_of(project.ratings, False).to_numpy()}


def log(*rows, columns="user item quantity date"):
    return pd.DataFrame([row.split() for row in rows], columns=columns.split())


WHOLE = table_of(fan_ratings(users=500))
NUMBERS = WHOLE.user.str[1:].astype(int)
# The later export has lost 20 users and an item, and gained 100 users and an item that sorts first.
FIRST = WHOLE[(NUMBERS < 400) & (WHOLE.item != "i1")]
LATER = WHOLE[(NUMBERS >= 20) & (WHOLE.item != "i7")][::-1]


def edited(preset):
    project = replace(project_of(FIRST), kiosk=KioskSettings(title="Ours"))
    data, index = project.data, project.ratings.catalogue.index
    model = train_model(data, settings_for(preset, depth=3))
    tree = model.trees[0]
    first, second = sorted(tree.children(0), key=lambda node: -tree.users[node])[:2]
    for edit in (
        Edit(Action.BAN, items=(index("i12"),)),
        Edit(Action.HIDE, items=(index("i7"), index("i30"))),
        Edit(Action.ASK, 0, tree.route(first), (index("i25"),)),
        Edit(Action.ASK, 0, tree.route(second), (index("i7"),)),
    ):
        model = apply_edit(model, data, edit)
    return project.with_model(model)


@pytest.fixture(scope="module", params=METHODS)
def update(request):
    before = edited(request.param)
    after, report = with_newer_ratings(before, LATER, GUESS)
    return before, retrained(after), report


def test_edits_and_settings_follow_their_items(update):
    before, after, _ = update
    old, new = after.models
    ids = new.catalogue.ids
    assert (old, after.model, after.kiosk) == (before.model, new, before.kiosk)
    assert (new.settings, new.split) == (old.settings, old.split)
    named = [(edit.action, [ids[item] for item in edit.items]) for edit in new.edits]
    assert named == [("ban", ["i12"]), ("hide", ["i7", "i30"]), ("ask", ["i25"])]
    tree, ask = new.trees[0], new.edits[-1]
    assert ids.index("i25") in tree.items_at(tree.find(ask.path))
    assert ids.index("i12") not in tree.items
    assert "i30" not in new.interview().recommend(100)


def test_the_changes_are_told(update):
    told = "\n".join(changes(*update))
    assert "Replaced the ratings" in told and "of 4 kept" in told
    assert "Users: 400 before, 480 now (100 new, 20 gone)." in told
    assert "Items: 59 before, 59 now (1 new, 1 gone)." in told
    assert "Asking “Film 7” no longer applies: the ratings no longer have “Film 7”." in told
    assert "never-recommend list, but no longer in the ratings: “Film 7”" in told


def test_both_models_come_back_from_a_file(update, tmp_path):
    _, after, _ = update
    files.save_project(replace(after, current=0), tmp_path / "p.recboot")
    loaded = files.load(tmp_path / "p.recboot")
    assert np.array_equal(loaded.data.roles, after.data.roles)
    assert [each.is_of(loaded.ratings) for each in loaded.models] == [False, True]
    served = files.load_model(tmp_path / "p.recboot")
    for ours, theirs in zip(
        (*after.models, after.models[0]), (*loaded.models, served), strict=True
    ):
        assert ours.interview().recommend(10) == theirs.interview().recommend(10)
    assert loaded.model_name(0).endswith("earlier ratings)")
    pinned = loaded.lasting_edits(served.settings)
    assert loaded.ratings.catalogue.ids[pinned[0].items[0]] == "i12"


def test_the_old_model_is_scored_on_users_that_neither_was_trained_on(update):
    before, after, _ = update
    held = {*after.data.held_out().scored.user_ids}
    assert held.isdisjoint(before.data.training.user_ids) and held - {*before.ratings.user_ids}
    result = compare(after, ["current", "model-1", "none", "popularity"], Options(questions=4))
    assert result.splits == 1 and any("earlier ratings" in each for each in result.remarks)
    assert [each.who.model for each in result.curves][:2] == [2, 1]
    found = contrast(TreeAnalysis(after.model, after.data, 0), after.models[0])
    assert found.verdict.measurable and found.diff.changed.any()
    repeated = compare(after, ["model-1", "none"], Options(questions=2, repeats=2))
    assert [each.name for each in repeated.curves] == ["none"]


def test_other_numbers_for_the_items_do_not_change_a_model_s_score():
    before = project_of(FIRST)
    before = before.with_model(train_model(before.data, settings_for(depth=2)))
    # A training user rates one more item, which moves every other one.
    row = pd.DataFrame({"user": before.data.training.user_ids[:1], "item": "a", "rating": 5})
    after, _ = with_newer_ratings(before, pd.concat([FIRST, row]), GUESS)
    assert after.ratings.catalogue.ids[0] == "a"
    options, ndcg = Options(cross_validate=False, questions=10), main_metric(False)
    ours, theirs = (compare(each, ["current"], options).curves[0] for each in (before, after))
    for metric in (ndcg, main_metric(True)):
        assert np.array_equal(ours.estimate(metric).at(10), theirs.estimate(metric).at(10), True)


def test_the_same_file_again_changes_no_page():
    before = edited("pages")
    before = before.with_current(retrained(before).model)
    after, report = with_newer_ratings(before, FIRST, GUESS)
    told = "\n".join(changes(before, retrained(after), report))
    assert "Pages: 0 of" in told and "4 of 4 kept" in told and "asked:" not in told


@given(
    st.lists(st.lists(st.integers(0, 40), min_size=2, unique=True), min_size=2, max_size=5),
    st.sampled_from([0, 0.1, 0.25, 0.9]),
)
def test_nobody_changes_sides_even_after_an_absence(ratings, exports, holdout):
    sides, roster = {}, None
    for numbers in exports:
        ids = tuple(map(str, numbers))
        data = SplitRatings(replace(ratings, user_ids=ids), Split(holdout, 3))
        if sides:
            roster = roster.updated(ids)
            data = replace(data, roster=roster)
        roster = roster or Roster.of(ids)
        for user, role in zip(ids, data.roles, strict=True):
            assert sides.setdefault(user, role) == role


def test_users_who_come_one_at_a_time_are_held_out_too(ratings):
    roster = Roster.of(ratings.user_ids)
    for count in range(1, 401):
        roster = roster.updated([f"new {k}" for k in range(count)])
    shares = np.bincount(SplitRatings(ratings, Split(), roster=roster).roles) / 400
    assert shares == pytest.approx([0.75, 0.125, 0.125], abs=0.06)


def test_a_week_s_file_is_added_and_keeps_what_was_known():
    before = project_of(FIRST.assign(gender=np.where(NUMBERS[FIRST.index] % 2, "F", "M")))
    week = log("u3 i2 1", "zed i2 5", "zed x 2", columns="user item rating")
    after, report = with_newer_ratings(before, week, GUESS)
    assert pairs_of(after) == pairs_of(before) | {"u3i2": 1, "zedi2": 5, "zedx": 2}
    assert report.earlier + 3 == report.kept + report.repeated
    ratings = after.ratings
    assert (ratings.title("i2"), ratings.scale) == ("Film 2", before.ratings.scale)
    assert ratings.catalogue.topics == before.ratings.catalogue.topics
    (gender,) = ratings.attributes
    codes = dict(zip(ratings.user_ids, gender.codes, strict=True))
    assert (codes["u3"], codes["u4"], codes["zed"]) == (0, 1, -1)
    assert with_newer_ratings(before, week, GUESS, add=False)[0].ratings.n_ratings == 3


def test_a_return_meets_last_week_s_order_and_no_row_counts_twice():
    before = project_of(log("a 1 2 2024-03-01", "a 2 6 2024-03-02", "b 1 1 2024-03-02"))
    week = log("a 1 -2 2024-03-08", "a 2 -1 2024-03-02", "b 1 1 2024-03-02", "b 1 4 2024-03-09")
    after, report = with_newer_ratings(before, week, GUESS, add=True)
    assert pairs_of(after) == {"a2": 5, "b1": 5}
    assert (report.taken_back, report.counted_before) == (1, 1)
    whole = log("a 2 6 2024-03-02", "a 2 -1 2024-03-02", "b 1 4 2024-03-09")
    assert pairs_of(with_newer_ratings(after, whole, GUESS, add=True)[0]) == pairs_of(after)


def test_a_file_is_read_with_the_options_of_the_last_of_its_kind():
    columns, weights = "who what event", {"view": 0, "buy": 2}
    first = log("a 1 buy", "b 1 buy", "b 2 view", columns=columns)
    project = project_of(first, user=1, item=2, event_weights=weights)
    for week in (log("1 c", columns="item user"), log("d 1 buy", "d 2 view", columns=columns)):
        project, _ = with_newer_ratings(project, week, GUESS, add=True)
    assert pairs_of(project) == {"a1": 2, "b1": 2, "c1": 1, "d1": 2}


def test_visits_are_added(tmp_path):
    before = project_of(log("a 1 9", "b 1 2", "b 2 7", columns="user item rating"), like_from=7)
    assert before.ratings.scale == visit_files.TEN
    talk = visit_files.write_talk(tmp_path / "talk.visits")
    after, _ = with_newer_ratings(before, talk, GUESS)
    assert pairs_of(after).items() >= (pairs_of(before) | {"ann1": 10, "bob1": 7}).items()
    assert pairs_of(with_newer_ratings(after, talk, GUESS, add=True)[0]) == pairs_of(after)


def test_a_hidden_item_that_misses_an_export_is_still_hidden_when_it_is_back():
    project = edited("latent")
    for table in (LATER, FIRST):
        project = retrained(with_newer_ratings(project, table, GUESS)[0])
    assert "i7" not in project.model.interview().recommend(100)
    assert project.model.catalogue.find("i7") is not None


@pytest.mark.parametrize(
    ("before", "table", "cause"),
    [
        (
            FIRST,
            FIRST.assign(rating=2 * FIRST.rating),
            "run from 2 to 10, and the project's from 1",
        ),
        (FIRST.assign(rating=2 * FIRST.rating), FIRST, "run from 1 to 5"),
        (FIRST, FIRST[["user", "item"]], "holds ratings, and this file likes"),
        (FIRST[["user", "item"]], FIRST, "holds likes, and this file ratings"),
    ],
)
def test_another_kind_of_rating_is_refused(before, table, cause):
    with pytest.raises(DataError, match=cause):
        with_newer_ratings(project_of(before), table, GUESS)


def test_the_like_threshold_stays_and_the_scale_may_gain_a_half_star():
    before = project_of(FIRST, like_from=3)
    week = log("a i2 0.5", columns="user item rating")
    assert with_newer_ratings(before, week, GUESS)[0].ratings.scale == Scale(0.5, 5, 3)


def test_an_id_that_pandas_wrote_as_a_float_is_the_same_id():
    project = project_of(log("7 1 2 2024-03-01", "8 1 1 2024-03-02"))
    week = log("7.0 1.0 3 2024-03-09", "9.0 1.0 1 2024-03-09")
    assert pairs_of(with_newer_ratings(project, week, GUESS, True)[0]) == {
        "71": 5,
        "81": 1,
        "9.01": 1,
    }


def added(project, *tables):
    for table in tables:
        project = with_newer_ratings(project, table, GUESS, True)[0]
    return pairs_of(project)


def test_a_forgotten_week_is_added_after_a_later_one():
    project = project_of(log("a 1 2 2024-03-01", "a 1 1 2024-03-20", "b 1 1 2024-03-02"))
    assert added(project, log("a 1 4 2024-03-10")) == {"a1": 7, "b1": 1}


def test_a_log_without_times_counts_once_however_often_it_is_added():
    start, week, other = (
        log(*rows, columns="user item quantity")
        for rows in (["a 1 9", "b 1 1"], ["a 1 -2", "b 1 3"], ["c 1 1"])
    )
    assert added(project_of(start), week, other, week) == {"a1": 7, "b1": 4, "c1": 1}


def test_an_order_that_was_refunded_since_the_last_export_is_taken_back():
    def orders(*statuses):
        rows = ["a 1 2 2024-03-01", "a 2 5 2024-03-01", "a 2 1 2024-03-02", "b 1 1 2024-03-03"]
        lines = (f"{row} {status}" for row, status in zip(rows, statuses, strict=True))
        return log(*lines, columns="user item quantity date status")

    project = project_of(orders("paid", "paid", "failed", "paid"))
    later = orders("refunded", "paid", "failed", "paid")
    assert added(project, later) == pairs_of(project_of(later)) == {"a2": 5, "b1": 1}


def test_to_buy_the_same_again_is_not_a_new_export_of_everything():
    project = project_of(log("a 1 2 2024-03-01", "b 1 1 2024-03-02", "c 1 1 2024-03-02"))
    after, _ = with_newer_ratings(project, log("b 1 1 2024-03-09", "a 1 1 2024-03-08"), GUESS)
    assert pairs_of(after) == {"a1": 3, "b1": 2, "c1": 1}
    assert after.ratings.user_ids == project.ratings.user_ids


def test_a_guess_does_not_drop_much_of_the_only_copy():
    rows = ["a 1 2 2024-03-01", "b 1 1 2024-03-02", "c 1 1 2024-03-02"]
    project, cut_short = project_of(log(*rows)), log(*rows[:2])
    with pytest.raises(DataError, match=r"repeats 67%.*--add"):
        with_newer_ratings(project, cut_short, GUESS, in_place=True)
    assert with_newer_ratings(project, cut_short, GUESS)[0].ratings.n_users == 2

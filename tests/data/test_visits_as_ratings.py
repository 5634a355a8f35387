import pandas as pd
import pytest
from visit_files import OLD_LOG, TALK, TEN, said, talk, visit, write, write_talk

import recboot_gui as rb
from recboot_gui.cli import main
from recboot_gui.data.ratings import Scale
from recboot_gui.data.reading import ReadWarning, import_ratings, preview


def by_visit(ratings):
    ids = ratings.catalogue.ids
    return [
        {
            ids[item]: value
            for item, value in zip(ratings.items[own], ratings.values[own], strict=True)
        }
        for own in map(ratings.rows, range(ratings.n_users))
    ]


def exported(path, tmp_path):
    rb.read_visits(path).export(tmp_path / "export.csv")
    return tmp_path / "export.csv"


@pytest.mark.parametrize("export", [False, True])
def test_marks_are_read_on_the_models_scale(tmp_path, export):
    path = exported(TALK, tmp_path) if export else TALK
    ratings, report = import_ratings(path)
    assert ratings.scale == TEN
    assert by_visit(ratings) == [{"1": 10, "2": 4}, {"1": 7, "-4": 7}, {"1": 4}]
    assert ratings.title("2") == "=1+1"
    assert not report.needs_attention
    assert preview(path).known_layout


@pytest.mark.parametrize("export", [False, True])
def test_a_model_of_a_log_gives_likes(tmp_path, export):
    path = write(tmp_path / "log.visits", *talk(), scale=None)
    ratings = rb.read_ratings(exported(path, tmp_path) if export else path)
    assert (ratings.feedback, by_visit(ratings)) == ("likes", [{"1": 1}, {"1": 1, "-4": 1}])


@pytest.mark.parametrize("export", [False, True])
def test_scales_that_disagree_are_named_until_one_is_chosen(tmp_path, export):
    other = visit("eve", (1, 0, {"answers": (said("1", "like", 5.0),)}), version="two")
    path = write(write_talk(tmp_path / "two.visits"), other, scale=Scale(1, 5, 4))
    path = exported(path, tmp_path) if export else path
    with pytest.raises(rb.DataError, match="1 to 10 with likes from 7, and 1 to 5"):
        rb.read_ratings(path)
    ratings = rb.read_ratings(path, scale=(0, 100), like_from=80)
    assert by_visit(ratings) == [{"1": 100, "2": 40}, {"1": 80, "-4": 80}, {"1": 40}, {"1": 100}]


def test_a_higher_threshold_turns_no_like_into_a_dislike():
    assert by_visit(rb.read_ratings(TALK, like_from=9))[1] == {"1": 9, "-4": 9}


@pytest.mark.parametrize("source", [OLD_LOG, pd.read_csv(OLD_LOG)], ids=["file", "frame"])
def test_an_old_log_says_which_scale_it_was_put_on(source):
    with pytest.warns(ReadWarning, match="does not name its model's scale.*1 to 5"):
        assert by_visit(rb.read_ratings(source)) == [{"1": 5, "2": 2}, {"1": 4, "5": 4}]


@pytest.mark.filterwarnings("error")
def test_an_old_log_needs_no_guess_with_a_scale_or_with_only_likes():
    ratings = rb.read_ratings(OLD_LOG, scale=(0.5, 5), like_from=3.5)
    assert by_visit(ratings) == [{"1": 5, "2": 1.5}, {"1": 3.5, "5": 3.5}]
    likes = pd.read_csv(OLD_LOG).query("answer != 'dislike'").drop(columns="rating")
    assert rb.read_ratings(likes).feedback == "likes"


def test_an_old_log_of_two_models_is_refused():
    log = pd.read_csv(OLD_LOG)
    log.loc[5, "rating"] = 10
    with pytest.raises(rb.DataError, match="different scales"):
        rb.read_ratings(log)


def test_visits_without_a_mark_are_no_ratings(tmp_path):
    with pytest.raises(rb.DataError, match="holds no ratings"):
        rb.read_ratings(write(tmp_path / "idle.visits", talk()[3]))


def test_the_train_command_takes_visits(tmp_path):
    def marks(person):
        words = ("like", "dislike", "like")
        return tuple(said(str(item), words[(person + item) % 3]) for item in range(12))

    visits = (visit(f"p{k}", ("list", 0, {"answers": marks(k)})) for k in range(60))
    path, model = write(tmp_path / "talk.visits", *visits), tmp_path / "model.recboot"
    assert main(["train", str(path), "-o", str(model), "--preset", "paper"]) == 0
    assert rb.load_model(model).title("1") == "Amélie (2001)"

"""Nothing that is scored may shape what is asked or predicted."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from factories import fan_ratings, from_dense, to_dense

from recboot_gui.core.errors import SettingError
from recboot_gui.core.progress import SILENT
from recboot_gui.data.item_stats import item_means
from recboot_gui.data.split import HeldOut, Role, Split, SplitRatings, hold_out
from recboot_gui.evaluation.comparing import compare, evaluate_strategy
from recboot_gui.evaluation.model_cache import ModelCache, Recipe
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.plan import folds_of, make_plan
from recboot_gui.evaluation.strategies import known_strategies
from recboot_gui.evaluation.strategy import LeftOut
from recboot_gui.interview.metrics import RMSE
from recboot_gui.interview.predictor import EVERY_ITEM
from recboot_gui.project.project import Project
from recboot_gui.system.parallel import Workers
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Action, Edit


def transcript(data, users):
    """Return all that each strategy asks and predicts, and the errors that it is given."""
    said, errors, cache = [], [], ModelCache(data, [], 8, Workers())
    for strategy in known_strategies().values():
        with suppress(LeftOut):
            outcome = evaluate_strategy(strategy, cache, users, range(9), Options(), SILENT)
            evidence = outcome.scores.interviews.said
            own = outcome.interviewer.predictor.predict(evidence)
            tables = own.ratings(EVERY_ITEM), own.scores(EVERY_ITEM, 0), outcome.scores.lists
            said += [each.tobytes() for each in (evidence.items, evidence.answers, *tables)]
            errors.append(outcome.scores.errors[:, :, 0].sum())
    return said, np.array(errors)


@pytest.fixture(scope="module")
def small():
    """With enough training users for the answer model to tune itself."""
    return Project.of(fan_ratings(100, 24))


@pytest.fixture(scope="module")
def before(small):
    return transcript(small.data, small.data.validation)


def test_held_out_users_change_no_tree_and_no_prediction(small, before):
    table, held = to_dense(small.ratings), small.data.roles != Role.TRAINING
    table[held] = 6 - table[held][:, ::-1]  # Other items, with opposite ratings.
    changed = SplitRatings(from_dense(table, catalogue=small.ratings.catalogue), Split())
    assert transcript(changed, small.data.validation)[0] == before[0]
    for settings in (settings_for("latent", trees=2), settings_for(preset="paper", trees=2)):
        trees = (train_model(data, settings).trees for data in (small.data, changed))
        for old, new in zip(*trees, strict=True):
            assert np.array_equal(old.items[:, 0], new.items[:, 0])
            assert np.array_equal(old.gain, new.gain, equal_nan=True)


def test_scored_ratings_change_no_question_and_no_prediction(small, before):
    users, table = small.data.validation, to_dense(small.ratings)
    rows = [small.ratings.user_ids.index(each) for each in users.scored.user_ids]
    table[rows] = np.where(np.isnan(to_dense(users.scored)), table[rows], 6 - table[rows])
    changed = SplitRatings(from_dense(table, catalogue=small.ratings.catalogue), Split())
    said, errors = transcript(changed, changed.validation)
    assert said == before[0]
    assert (errors > before[1]).all()


def test_the_transcript_notices_changed_answers(small, before):
    users = small.data.validation
    opposite = HeldOut(replace(users.known, values=6 - users.known.values), users.scored)
    assert transcript(small.data, opposite)[0] != before[0]


@pytest.mark.parametrize("split", [Split(holdout=0), Split(split_seed=1), Split(holdout=0.1)])
def test_a_model_of_another_split_is_never_scored(project, split):
    project = project.with_model(replace(project.model, split=split))
    plan = make_plan(project, ["current", "model-5", "none"], Options())
    assert [each.name for each in plan.strategies] == ["none"]
    assert plan.notes[0].words.startswith("Model 5 is left out")
    with pytest.raises(SettingError, match="Model 5 is left out"):
        make_plan(project, ["current"], Options())


def test_other_splits_train_the_projects_model_again(project):
    pooled = compare(project, ["model-1"], Options(repeats=2))
    squared = ratings = 0
    for seed in (0, 1):
        alone = Project(SplitRatings(project.ratings, Split(split_seed=seed)))
        alone = alone.with_model(train_model(alone.data, project.models[0].settings))
        count = alone.data.held_out().scored.n_ratings
        squared += (
            count
            * compare(alone, ["current"], Options(cross_validate=False)).curves[0].value(RMSE) ** 2
        )
        ratings += count
    assert pooled.curves[0].value(RMSE) == pytest.approx(np.sqrt(squared / ratings))
    assert "trained again" in pooled.remarks[0]


@pytest.mark.parametrize(
    ("users", "holdout", "count"), [(101, 0.25, 4), (90, 0.7, 2), (400, 0.05, 10)]
)
def test_cross_validation_scores_everyone_once_and_never_trains_on_them(users, holdout, count):
    data = SplitRatings(fan_ratings(users), Split(holdout))
    folds = folds_of(data, Options())
    scored = [user for each in folds for user in each.users.scored.user_ids]
    assert len(folds) == count and sorted(scored) == sorted(data.ratings.user_ids)
    for each in folds:
        assert not {*each.users.scored.user_ids} & {*each.data.training.user_ids}
    assert len(folds_of(data, Options(most_users=users - 1))) == 1


def test_a_fold_with_too_few_users_leaves_the_one_split():
    assert len(folds_of(SplitRatings(fan_ratings(38), Split()), Options())) == 1


def test_other_folds_train_the_projects_model_again():
    """Everyone rates everything, so no count tells the folds' training users apart."""
    project = Project.of(from_dense(np.random.default_rng(0).integers(1, 6, (80, 12)) * 1.0))
    model = train_model(project.data, settings_for("paper", depth=2))
    for fold in folds_of(project.data, Options()):
        cache = ModelCache(fold.data, [Recipe.of(model)], 2, Workers(), [model])
        assert (cache.first is model) == (fold.data is project.data)


def test_an_edited_model_restricts_scoring_to_the_unseen_half(project):
    edited = train_model(
        project.data, settings_for("latent"), [Edit(Action.BAN, items=(0,), seen=Split())]
    )
    project = project.with_model(edited)
    result = compare(project, ["current", "latent-1", "none"])
    unseen = project.data.held_out(Role.UNSEEN)
    means = item_means(project.data.training, 5)[1]
    rmse = np.sqrt(np.nanmean((to_dense(unseen.scored) - means) ** 2))
    assert [each.name for each in result.curves] == ["model-5", "latent-1", "none"]
    assert result.users == unseen.n_users
    assert result.curve("none").value(RMSE)[0] == pytest.approx(rmse)
    assert "unseen half" in result.scope
    assert not make_plan(project, ["model-1", "none"], Options()).seen
    repeats = make_plan(project, ["current", "none"], Options(repeats=2))
    assert [each.name for each in repeats.strategies] == ["none"]


def test_users_in_view_under_an_earlier_split_are_not_scored():
    ratings, earlier = fan_ratings(1000, 24), Split(holdout=0.5, split_seed=1)
    data = SplitRatings(ratings, Split())
    model = train_model(
        data, settings_for("latent", depth=2), [Edit(Action.BAN, items=(0,), seen=earlier)]
    )
    result = compare(Project(data).with_model(model), ["current", "none"], Options(questions=2))
    fresh = (data.roles != Role.TRAINING) & (SplitRatings(ratings, earlier).roles == Role.UNSEEN)
    errors = to_dense(hold_out(ratings, fresh, 0).scored) - item_means(data.training, 5)[1]
    assert result.curve("none").value(RMSE)[0] == pytest.approx(np.sqrt(np.nanmean(errors**2)))
    assert (
        f"Of 250 users who could be scored, {250 - fresh.sum()} were in view" in result.remarks[0]
    )


def test_a_model_edited_with_everyone_in_view_is_left_out(project):
    edits = (Edit(Action.BAN, items=(0,), seen=Split(holdout=0)),)
    result = compare(project.with_current(replace(project.model, edits=edits)), ["current", "none"])
    assert [each.name for each in result.curves] == ["none"] and result.users == 400
    assert "in view while it was edited" in result.remarks[0]

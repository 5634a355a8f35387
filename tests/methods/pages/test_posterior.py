from dataclasses import replace

import numpy as np
import pytest
from factories import GENRES, fan_log, fan_ratings, from_dense, random_table, with_attributes
from hypothesis import given
from hypothesis import strategies as st

import recboot_gui as rb
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.data.ratings import Answer, Scale
from recboot_gui.questions.evidence import Evidence

EVERY = np.arange(60)
LIKE, DISLIKE, UNKNOWN = Answer
answer_sets = st.dictionaries(st.integers(0, 59), st.sampled_from(Answer), max_size=12)


@pytest.fixture(scope="module")
def belief():
    return rb.train(with_attributes(fan_ratings()), "pages", attributes="club, coin").predictor


@pytest.fixture(scope="module")
def log_belief():
    return rb.train(fan_log()).predictor


def scores(belief, evidence, distinctiveness=0):
    return belief.forecast(evidence).ranking(distinctiveness)[0]


def genre_shares(belief, evidence, distinctiveness=0):
    own = np.delete(scores(belief, evidence, distinctiveness), list(evidence.answers))
    return np.bincount(np.delete(EVERY % 3, list(evidence.answers)), own) / own.sum()


def test_the_posterior_is_the_one_worked_out_answer_by_answer(belief):
    answers, grades = {3: LIKE, 7: DISLIKE, 11: UNKNOWN, 20: LIKE}, {20: 5.0}
    types, tastes, trust = belief.types, belief.tastes, belief.trust
    knowing, verdicts = np.ones((2, len(types.sizes)))
    for item, answer in answers.items():
        marks = trust.recall / (1 + np.exp(-types.traits @ belief.items.knowing[item]))
        odds = tastes.like_odds[item] + trust.verdict * tastes.of_types @ tastes.vectors[item]
        likes = 1 / (1 + np.exp(-odds))
        knowing *= 1 - marks if answer == UNKNOWN else marks
        verdicts *= (likes, 1 - likes, 1)[answer]
    weights = types.sizes * (knowing * verdicts) ** (trust.power / (1 + 3 * trust.fading))
    raters = types.sizes * types.activity * knowing**trust.taste_power
    taste, covariance = raters @ tastes.of_types / raters.sum(), np.linalg.inv(tastes.precision)
    observed = [
        (3, tastes.readings[3, 0], tastes.readings[3, 2]),
        (7, tastes.readings[7, 1], tastes.readings[7, 2]),
        (20, (5 - tastes.means[20]) / tastes.spread, tastes.noise),
    ]
    for item, reading, noise in observed:
        vector = tastes.vectors[item]
        gain = covariance @ vector / (vector @ covariance @ vector + noise)
        taste = taste + gain * (reading - vector @ taste)
        covariance = covariance - np.outer(gain, vector @ covariance)

    forecast = belief.forecast(Evidence(answers, grades))
    expected = tastes.means + trust.ratings * tastes.spread * tastes.vectors @ taste
    assert forecast.posterior.weights[0] == pytest.approx(weights / weights.sum(), rel=1e-3)
    assert forecast.ratings(EVERY)[0] == pytest.approx(expected.clip(1, 5), abs=1e-4)


@pytest.mark.parametrize("boost", [1, 1000], ids=["usual", "past the limit"])
def test_scores_follow_their_formula(belief, boost):
    belief = replace(belief, trust=replace(belief.trust, kinship=boost * belief.trust.kinship))
    person = belief.forecast(Evidence({3: LIKE, 7: DISLIKE, 11: UNKNOWN})).posterior
    items, trust, tally = belief.items, belief.trust, person.tally
    patterns = person.weights[0] @ belief.types.patterns + trust.echo[0] * tally.echo[0]
    lean = items.genres @ tally.genres[0] * trust.kinship[0] / 3
    lean += trust.lean * belief.tastes.vectors @ person._taste_update[0]
    expected = (1 + items.patterns @ patterns).clip(0.05) * np.exp(lean.clip(-10, 10)) * items.usual
    assert (abs(lean).max() > 10) == (boost > 1)
    assert person.ranking()[0] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("count", [0, 1, 30, 60])
def test_remembered_terms_are_those_worked_out_in_one_go(belief, monkeypatch, count):
    monkeypatch.setattr("recboot_gui.methods.pages.belief._TERMS_KEPT", 40)
    monkeypatch.setattr("recboot_gui.methods.pages.belief._LONGEST_INTERVIEW", 50)
    items = np.arange(count)
    for grade in (np.nan, 4.0, 5.0, 4.0):
        graded = {} if np.isnan(grade) else dict.fromkeys(range(0, count, 3), grade)
        said = replace(Evidence.of(items[::-1], items[::-1] % 3), ratings=graded)
        expected = belief.terms(items, items % 3, np.where(items % 3, np.nan, grade))
        for kept, fresh in zip(belief.terms_of(said), expected, strict=True):
            assert kept == pytest.approx(fresh)


@given(answer_sets)
def test_the_order_of_answers_changes_nothing(belief, answers):
    one, other = (
        belief.forecast(Evidence(dict(pairs), topics=topics))
        for pairs, topics in [
            (answers.items(), ("Drama", "1990s")),
            (reversed(answers.items()), ("1990s", "Drama")),
        ]
    )
    assert (one.ranking(0.5) == other.ranking(0.5)).all()
    assert (one.ratings(EVERY) == other.ratings(EVERY)).all()


@given(answer_sets)
def test_each_step_is_the_forecast_from_the_answers_so_far(belief, answers):
    steps = belief.forecast(Evidence(answers, topics=("Drama",)), range(len(answers) + 2))
    for step, ranking in enumerate(steps.ranking(0.5)):
        alone = belief.forecast(Evidence(dict(list(answers.items())[:step]), topics=("Drama",)))
        assert ranking == pytest.approx(alone.ranking(0.5)[0])
        assert steps.ratings(EVERY)[step] == pytest.approx(alone.ratings(EVERY)[0])


@pytest.mark.parametrize("count", [0, 7])
def test_the_batched_path_equals_the_interview(belief, log_belief, count):
    random = np.random.default_rng(0)
    items = np.array([random.permutation(60)[:count] for _ in range(9)])
    answers = random.integers(3, size=items.shape)
    people = list(map(Evidence.of, items, answers))
    for model in belief, log_belief:
        expected = np.array([scores(model, each) for each in people])
        assert model.forecast_each(items, answers).ranking() == pytest.approx(expected)
    expected = np.vstack([belief.forecast(each).ratings(EVERY) for each in people])
    assert belief.forecast_each(items, answers).ratings(EVERY) == pytest.approx(expected)


@given(answer_sets, st.sampled_from([0, 0.5]))
def test_an_effect_is_what_the_score_loses_without_its_cause(belief, answers, distinctiveness):
    said = Evidence(answers, topics=("Drama", "1990s"), attributes={"club": "Comedy"})
    others = [replace(said, answers={k: v for k, v in answers.items() if k != i}) for i in answers]
    others += [replace(said, topics=(topic,)) for topic in reversed(said.topics)]
    lost = [
        scores(belief, said, distinctiveness) - scores(belief, e, distinctiveness) for e in others
    ]
    effects = belief.forecast(said).ranking_effects(EVERY, distinctiveness)
    assert effects == pytest.approx(np.array(lost), abs=1e-9)


def test_rating_effects_add_up_to_the_prediction(belief):
    forecast = belief.forecast(Evidence({3: LIKE, 4: DISLIKE, 5: UNKNOWN}))
    before, after = belief.forecast(Evidence()).ratings(EVERY)[0], forecast.ratings(EVERY)[0]
    assert abs(after - before).max() > 0.1
    assert (before + forecast.rating_effects(EVERY).sum(axis=0)).clip(1, 5) == pytest.approx(after)


def test_each_item_is_raised_most_by_the_like_in_its_genre(belief):
    effects = belief.forecast(Evidence({0: LIKE, 1: LIKE})).ranking_effects(np.arange(3, 30))
    assert effects.argmax(axis=0).reshape(-1, 3)[:, :2].tolist() == [[0, 1]] * 9


def test_likes_raise_their_genre_and_dislikes_lower_it(belief):
    usual, liked, disliked = (
        genre_shares(belief, Evidence(dict.fromkeys([0, 3], answer)))[0]
        for answer in (UNKNOWN, LIKE, DISLIKE)
    )
    assert liked > 0.5 and disliked < min(usual + 0.02, 0.3)


def test_a_higher_grade_counts_for_more(belief):
    forecasts = [belief.forecast(Evidence({0: LIKE}, {0: grade})) for grade in (4.0, 5.0)]
    liked, loved = (each.ratings(EVERY[3::3]) for each in forecasts)
    assert (loved > liked).all()
    liked, loved = (genre_shares(belief, Evidence({0: LIKE}, {0: g}))[0] for g in (4.0, 5.0))
    assert loved > liked


def test_distinctive_picks_keep_closer_to_what_was_liked(belief):
    safe, distinctive = (genre_shares(belief, Evidence({0: LIKE}), far)[0] for far in (0, 1))
    assert distinctive > safe + 0.1


def test_a_topic_rules_the_list_until_likes_outside_it_come(belief):
    chosen = Evidence(topics=("Drama",))
    assert genre_shares(belief, chosen)[1] > 0.7
    assert genre_shares(belief, replace(chosen, answers=dict.fromkeys([0, 3, 6], LIKE)))[0] > 0.4


def test_an_attribute_counts_as_far_as_it_tells(belief):
    assert belief.attributes == {"club": list(GENRES), "coin": ["heads", "tails"]}
    usual, club, coin = (
        genre_shares(belief, Evidence(attributes=told))
        for told in ({}, {"club": "Sci-Fi"}, {"coin": "heads"})
    )
    assert club[2] > usual[2] + 0.15
    assert coin == pytest.approx(usual, abs=0.04)


def test_attributes_are_off_until_named_and_a_wrong_name_is_refused():
    ratings = with_attributes(fan_ratings(60))
    assert rb.train(ratings, "pages", depth=1).interview().attributes == {}
    with pytest.raises(SettingError, match=r"'age'\. It has: club, coin"):
        rb.train(ratings, "pages", attributes="club,age")


def test_a_log_has_two_answers_and_no_ratings(log_belief):
    picked, passed, disliked = (scores(log_belief, Evidence({0: each})) for each in (0, 2, 1))
    usual = scores(log_belief, Evidence())
    assert (passed == disliked).all()
    assert abs(passed - usual).sum() < abs(picked - usual).sum() / 2
    assert not log_belief.has_ratings
    with pytest.raises(DataError, match="log"):
        log_belief.forecast(Evidence()).ratings(EVERY)


def test_heavier_rows_of_a_log_rank_higher():
    log = fan_log()
    weights = np.where(log.items == 30, 50, 1).astype(np.float32)
    heavy = replace(log, values=weights, scale=Scale.of_log(weights))
    plain, weighted = (
        scores(rb.train(each, depth=1).predictor, Evidence()) for each in (log, heavy)
    )
    assert weighted[30] / weighted.sum() > 1.5 * plain[30] / plain.sum()


def test_no_type_stands_for_fewer_than_five_users(belief):
    assert belief.smallest_group == belief.types.sizes.min() >= 5
    assert belief.types.sizes.sum() == 300 and len(belief.types.sizes) > 40


def test_the_rating_scale_changes_only_the_units():
    ratings = fan_ratings(150)
    wide = replace(
        ratings, values=ratings.values * 2**20, scale=Scale(2.0**20, 5 * 2.0**20, 2.0**22)
    )
    said = Evidence({0: LIKE, 1: DISLIKE})
    small, large = (rb.train(r, "pages", depth=1).predictor.forecast(said) for r in (ratings, wide))
    assert large.ratings(EVERY) == pytest.approx(2**20 * small.ratings(EVERY), rel=1e-3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("like_from", [1.0, 4.0, 5.5])
@pytest.mark.parametrize("shape", [(2, 2, 1), (3, 1, 1), (4, 30, 0.2), (40, 3, 0.5), (1100, 8, 0)])
def test_odd_little_sets_train_save_and_interview(tmp_path, shape, like_from):
    ratings = from_dense(random_table(1, *shape), Scale(1.0, 5.5, like_from))
    rb.train(ratings, "pages", holdout=0).save(tmp_path / "model.recboot")
    interview, asked = rb.load_model(tmp_path / "model.recboot").interview(), []
    while interview.questions:
        asked.append(interview.questions[0])
        interview.answer(asked[-1], "like" if len(asked) % 2 else "unknown")
    assert len(set(asked)) == len(asked) == min(15, shape[1])
    assert np.isfinite(interview.predict(ratings.catalogue.ids)).all()

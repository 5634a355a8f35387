from dataclasses import astuple, replace

import numpy as np
import pytest
from factories import GENRES, fan_log, fan_ratings, from_dense, random_table, with_attributes
from hypothesis import given
from hypothesis import strategies as st
from people import predicted, scores

import recboot_gui as rb
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.data.ratings import Answer, Scale
from recboot_gui.interview.reasons import without_each
from recboot_gui.methods.pages import constants, posterior
from recboot_gui.questions.evidence import Evidence, EvidenceBatch

EVERY = np.arange(60)
LIKE, DISLIKE, UNKNOWN = Answer
answer_sets = st.dictionaries(st.integers(0, 59), st.sampled_from(Answer), max_size=12)


@pytest.fixture(scope="module")
def predictor():
    return rb.train(with_attributes(fan_ratings()), "pages", attributes="club, coin").predictor


@pytest.fixture(scope="module")
def log_predictor():
    return rb.train(fan_log()).predictor


def genre_shares(predictor, evidence, distinctiveness=0):
    own = np.delete(scores(predictor, evidence, distinctiveness), list(evidence.answers))
    return np.bincount(np.delete(EVERY % 3, list(evidence.answers)), own) / own.sum()


def test_the_posterior_is_the_one_worked_out_answer_by_answer(predictor):
    answers, grades = {3: LIKE, 7: DISLIKE, 11: UNKNOWN, 20: LIKE}, {20: 5.0}
    clusters, tastes, calibration = (
        predictor.clusters,
        predictor.rating_model,
        predictor.calibration,
    )
    exposure, verdicts = np.ones((2, len(clusters.sizes)))
    for item, answer in answers.items():
        marks = calibration.recall / (
            1 + np.exp(-clusters.features @ predictor.items.exposure[item])
        )
        odds = (
            tastes.like_odds[item]
            + constants.VERDICT_SLOPE * tastes.cluster_tastes @ tastes.vectors[item]
        )
        likes = 1 / (1 + np.exp(-odds))
        exposure *= 1 - marks if answer == UNKNOWN else marks
        verdicts *= (likes, 1 - likes, 1)[answer]
    weights = clusters.sizes * (exposure * verdicts) ** (
        calibration.tempering / (1 + 3 * constants.TEMPERING_DECAY)
    )
    raters = clusters.sizes * clusters.activity * exposure**constants.TASTE_TEMPERING
    taste, covariance = (
        raters @ tastes.cluster_tastes / raters.sum(),
        np.linalg.inv(tastes.precision),
    )
    observed = [
        (3, tastes.pseudo_ratings[3, 0], tastes.pseudo_ratings[3, 2]),
        (7, tastes.pseudo_ratings[7, 1], tastes.pseudo_ratings[7, 2]),
        (20, (5 - tastes.means[20]) / tastes.spread, tastes.noise),
    ]
    for item, reading, noise in observed:
        vector = tastes.vectors[item]
        gain = covariance @ vector / (vector @ covariance @ vector + noise)
        taste = taste + gain * (reading - vector @ taste)
        covariance = covariance - np.outer(gain, vector @ covariance)

    person = predictor.posterior(Evidence(answers, grades).batch)
    expected = tastes.means + calibration.rating_scale * tastes.spread * tastes.vectors @ taste
    assert person.weights[0] == pytest.approx(weights / weights.sum(), rel=1e-3)
    assert person.ratings(EVERY)[0] == pytest.approx(expected.clip(1, 5), abs=1e-4)


@pytest.mark.parametrize("boost", [1, 1000], ids=["usual", "past the limit"])
def test_scores_follow_their_formula(predictor, boost, monkeypatch):
    monkeypatch.setattr(constants, "GENRE_SIMILARITY", (0.1 * boost, 3.5))
    predictor = replace(predictor, calibration=replace(predictor.calibration, neighbour_weight=3))
    person = predictor.posterior(Evidence({3: LIKE, 7: DISLIKE, 11: UNKNOWN}).batch)
    items, calibration, statistics = predictor.items, predictor.calibration, person.statistics
    patterns = (
        person.weights[0] @ predictor.clusters.like_factors
        + calibration.item_to_item * statistics.item_to_item[0]
    )
    lean = items.genres @ statistics.genres[0] * 0.1 * boost / 3
    lean += constants.RATING_LEAN * predictor.rating_model.vectors @ person._taste_update[0]
    changes, base = items.like_factors @ patterns, items.base_scores
    for near, similarity in zip(*(each[3] for each in astuple(predictor.nearest)), strict=True):
        changes[near] += similarity**constants.NEIGHBOUR_POWER * base.max() / base[near]
    limit = posterior._MOST_LEAN
    expected = (1 + changes).clip(0.05) * np.exp(lean.clip(-limit, limit)) * base
    assert (abs(lean).max() > limit) == (boost > 1)
    assert person.scores(EVERY, 0)[0] == pytest.approx(expected, rel=1e-12)


def test_remembered_terms_add_up_to_those_worked_out_afresh(predictor, monkeypatch):
    monkeypatch.setattr(posterior, "_TERMS_KEPT", 40)
    predictor, answers = replace(predictor), {item: Answer(item % 3) for item in range(60)}
    for grade in (None, 4.0, 5.0, 4.0):
        grades = dict.fromkeys(range(0, 60, 3), grade) if grade else {}
        terms = [predictor.terms(*each, grades.get(each[0])) for each in answers.items()]
        for found, *own in zip(
            predictor.statistics(Evidence(answers, grades).batch), *terms, strict=True
        ):
            assert found[0] == pytest.approx(sum(own))


@given(answer_sets)
def test_the_order_of_answers_changes_nothing(predictor, answers):
    one = Evidence(answers, topics=("Drama", "1990s"))
    other = Evidence(dict(reversed(answers.items())), topics=("1990s", "Drama"))
    assert scores(predictor, one, 0.5) == pytest.approx(scores(predictor, other, 0.5), rel=1e-12)
    assert (predicted(predictor, one) == predicted(predictor, other)).all()


@given(answer_sets.filter(bool))
def test_a_row_without_a_like_is_the_person_who_never_said_it(predictor, answers):
    said = Evidence(answers, topics=("Drama", "1990s"), attributes={"club": "Comedy"})
    others = [replace(said, answers={k: v for k, v in answers.items() if k != i}) for i in answers]
    found = predictor.predict(without_each(said, list(answers))).scores(EVERY, 0.5)
    assert found == pytest.approx(np.array([scores(predictor, each, 0.5) for each in others]))


def test_each_item_is_raised_most_by_the_like_in_its_genre(predictor):
    without = predictor.predict(without_each(Evidence({0: LIKE, 1: LIKE}), [0, 1]))
    lowest = without.scores(np.arange(3, 30), 0).argmin(axis=0)
    assert lowest.reshape(-1, 3)[:, :2].tolist() == [[0, 1]] * 9


def test_likes_raise_their_genre_and_dislikes_lower_it(predictor):
    usual, liked, disliked = (
        genre_shares(predictor, Evidence(dict.fromkeys([0, 3], answer)))[0]
        for answer in (UNKNOWN, LIKE, DISLIKE)
    )
    assert liked > 0.5 and disliked < min(usual + 0.02, 0.3)


def test_a_higher_grade_counts_for_more(predictor):
    liked, loved = (predicted(predictor, Evidence({0: LIKE}, {0: g}))[3::3] for g in (4.0, 5.0))
    assert (loved > liked).all()
    liked, loved = (genre_shares(predictor, Evidence({0: LIKE}, {0: g}))[0] for g in (4.0, 5.0))
    assert loved > liked


def test_distinctive_picks_keep_closer_to_what_was_liked(predictor):
    safe, distinctive = (genre_shares(predictor, Evidence({0: LIKE}), far)[0] for far in (0, 1))
    assert distinctive > safe + 0.1


def test_a_topic_rules_the_list_until_likes_outside_it_come(predictor):
    chosen = Evidence(topics=("Drama",))
    assert genre_shares(predictor, chosen)[1] > 0.7
    assert genre_shares(predictor, replace(chosen, answers=dict.fromkeys([0, 3, 6], LIKE)))[0] > 0.4


def test_an_attribute_counts_as_far_as_it_tells(predictor):
    assert predictor.attributes == {"club": list(GENRES), "coin": ["heads", "tails"]}
    usual, club, coin = (
        genre_shares(predictor, Evidence(attributes=told))
        for told in ({}, {"club": "Sci-Fi"}, {"coin": "heads"})
    )
    assert club[2] > usual[2] + 0.15
    assert coin == pytest.approx(usual, abs=0.04)


def test_attributes_are_off_until_named_and_a_wrong_name_is_refused():
    ratings = with_attributes(fan_ratings(60))
    assert rb.train(ratings, "pages", depth=1).interview().attributes == {}
    with pytest.raises(SettingError, match=r"'age'\. It has: club, coin"):
        rb.train(ratings, "pages", attributes="club,age")


def test_a_log_has_two_answers_and_no_ratings(log_predictor):
    picked, passed, disliked = (scores(log_predictor, Evidence({0: each})) for each in (0, 2, 1))
    usual = scores(log_predictor, Evidence())
    assert (passed == disliked).all()
    assert abs(passed - usual).sum() < abs(picked - usual).sum() / 2
    assert not log_predictor.has_ratings
    with pytest.raises(DataError, match="log"):
        predicted(log_predictor, Evidence())


def test_heavier_rows_of_a_log_rank_higher():
    log = fan_log()
    weights = np.where(log.items == 30, 50, 1).astype(np.float32)
    heavy = replace(log, values=weights, scale=Scale.of_log(weights))
    plain, weighted = (
        scores(rb.train(each, depth=1).predictor, Evidence()) for each in (log, heavy)
    )
    assert weighted[30] / weighted.sum() > 1.5 * plain[30] / plain.sum()


def test_no_cluster_stands_for_fewer_than_five_users(predictor):
    assert predictor.clusters.sizes.min() >= 5
    assert predictor.clusters.sizes.sum() == 300 and len(predictor.clusters.sizes) > 40


def test_the_rating_scale_changes_only_the_units():
    ratings = fan_ratings(150)
    wide = replace(
        ratings, values=ratings.values * 2**20, scale=Scale(2.0**20, 5 * 2.0**20, 2.0**22)
    )
    said = Evidence({0: LIKE, 1: DISLIKE})
    small, large = (predicted(rb.train(r, depth=1).predictor, said) for r in (ratings, wide))
    assert large == pytest.approx(2**20 * small, rel=1e-3)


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


def test_a_topic_that_is_turned_down_is_evidence_against_its_items(predictor):
    usual, avoided = (genre_shares(predictor, Evidence(avoided=each)) for each in ((), ("Drama",)))
    assert avoided[1] < usual[1] - 0.05


def test_devotion_follows_bayes_rule_over_the_clusters(predictor):
    said = Evidence({1: LIKE, 4: DISLIKE, 7: UNKNOWN, 0: UNKNOWN, 2: LIKE}, topics=("Drama",))
    person = predictor.posterior(said.batch)
    devotee = np.prod([constants.DEVOTEE_ANSWERS[i % 3 == 1][a] for i, a in said.answers.items()])
    terms = [predictor.terms(*each, None) for each in said.answers.items()]
    chances = np.exp(sum(each.exposure + each.verdicts for each in terms))
    other = np.average(chances, weights=predictor.clusters.sizes * np.exp(person.opening[0]))
    expected = 0.1 * devotee / (0.1 * devotee + 0.9 * other)
    assert predictor.devotion(person).chances(0.1) == pytest.approx([expected])


def test_one_person_s_topics_leave_another_s_scores_alone(predictor):
    choices = ("Drama", "1990s", "Comedy", ("club", "Drama"))
    random = np.random.default_rng(0)
    marks = random.integers(3, size=(12, 4)).astype(np.int8)
    marks[:, 3], marks[0] = marks[:, 3] // 2 * 2, UNKNOWN
    answered = EvidenceBatch.of(np.arange(6), random.integers(3, size=(12, 6)))
    said = replace(answered, choices=choices, marks=marks)
    expected = [scores(predictor, said.person(row), 0.3) for row in range(12)]
    assert predictor.predict(said).scores(EVERY, 0.3) == pytest.approx(np.array(expected))

"""The list: the cap on a series, dislikes, reasons, and items that nobody has rated."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import recboot_gui as rb
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.arrivals import Arrivals
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.interviewer import Interviewer, ListStyle
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.predictor import Forecast
from recboot_gui.interview.ranking import NO_ITEM, top_items
from recboot_gui.questions.evidence import Evidence
from recboot_gui.training.registry import METHODS

COMEDIES = [f"i{item}" for item in range(0, 60, 3)]


def naive_top(scores, allowed, count, series, most):
    waiting = [int(item) for item in np.argsort(-scores, kind="stable") if allowed[item]]
    listed = []
    while waiting and len(listed) < count:
        block = []
        for item in waiting:
            kin = sum(series[other] == series[item] >= 0 for other in block)
            if len(block) < 10 and not 0 < most <= kin:
                block.append(item)
        listed += block
        waiting = [item for item in waiting if item not in block]
    return listed[:count]


@given(st.integers(0, 10**6), st.integers(1, 50), st.integers(0, 3), st.integers(1, 6))
def test_the_capped_top_equals_the_naive_one(seed, count, most, kinds):
    random = np.random.default_rng(seed)
    scores, allowed = random.integers(0, 12, (3, 40)).astype(np.float32), random.random(40) < 0.8
    series = random.integers(-(seed % 2), kinds, 40).astype(np.int32)
    for own, top in zip(
        scores.copy(), top_items(scores, allowed, count, series, most), strict=True
    ):
        assert top[top != NO_ITEM].tolist() == naive_top(own, allowed, count, series, most)


@pytest.fixture(scope="module", params=METHODS)
def model(request, ratings):
    """All the comedies are one series."""
    series = np.where(np.arange(60) % 3 == 0, 0, -1).astype(np.int32)
    return replace(rb.train(ratings, request.param, depth=3), series=series)


def comedy_fan(model):
    interview = model.interview()
    for item in COMEDIES[:4]:
        interview.answer(item, "like")
    while interview.questions:
        item = interview.questions[0]
        interview.answer(item, "like" if item in COMEDIES else "unknown")
    return interview


def test_a_top_ten_holds_at_most_two_of_a_series_unless_that_is_turned_off(model):
    interview = comedy_fan(model)

    def comedies(**style):
        return len(set(interview.recommend(10, **style)) & set(COMEDIES))

    assert comedies(variety=0) > comedies(variety=2) == comedies(variety=True) == 2
    released = model.settings.preset in ("paper", "default")
    assert comedies() == (comedies(variety=0) if released else 2)


def test_a_dislike_takes_its_series_off_the_list(model):
    interview = comedy_fan(model)
    interview.answer("i57", "dislike")
    released = model.settings.preset in ("paper", "default")
    assert bool(set(interview.recommend(10, variety=0)) & set(COMEDIES)) == released
    assert not set(interview.recommend(60, variety=2)) & set(COMEDIES)


def test_lists_for_many_steps_equal_the_conversations(model):
    answers = {3: Answer.LIKE, 4: Answer.UNKNOWN, 6: Answer.DISLIKE, 1: Answer.LIKE}
    host, evidence, steps = model.interviewer, Evidence(answers), range(5)
    forecast = host.predictor.forecast(evidence, steps)
    lists = Lister(host, evidence, forecast, ListStyle(0.5, 2), steps).lists(10, [1, 3, 6])
    conversation = Conversation(host)
    for own, answer in zip(lists, [*answers.items(), None], strict=True):
        assert own.tolist() == conversation.top(10, [1, 3, 6], 0.5, variety=2)
        if answer:
            conversation.answer(*answer)


@given(st.dictionaries(st.integers(0, 59), st.sampled_from(Answer), max_size=25))
def test_a_reason_is_a_like_that_raised_the_item(model, answers):
    conversation = Conversation(model.interviewer)
    for answer in answers.items():
        conversation.answer(*answer)
    for pick in conversation.explain(conversation.top(10)):
        if pick.because is not None:
            effects = conversation.forecast.ranking_effects(np.array([pick.item]))
            assert answers[pick.because] is Answer.LIKE
            assert effects[list(answers).index(pick.because), 0] > 0


def test_reasons_vary_and_claim_nothing_without_a_like(project):
    interview = project.model.interview()
    interview.answer("i1", "dislike")
    assert set(map(str, interview.reasons(interview.recommend()))) == {
        "Popular with people like you"
    }
    interview = comedy_fan(project.model)
    reasons = interview.reasons(interview.recommend())
    assert {reason.item for reason in reasons} <= set(COMEDIES)
    assert max(Counter(reasons).values()) <= 5


@pytest.fixture
def arrivals(ratings):
    """Items 60 to 62 have no rating: a new comedy, a new drama and an old comedy."""
    old = ratings.catalogue
    catalogue = type(old)(
        (*old.ids, "new comedy", "new drama", "old comedy"),
        (*old.titles, "A", "B", "C"),
        np.append(old.years, [2020, 2020, 1970]).astype(np.int16),
        (*old.genres, ("Comedy",), ("Drama",), ("Comedy",)),
        n_new=3,
    )
    return Arrivals.of(catalogue, catalogue.topics)


@pytest.mark.parametrize(
    ("evidence", "expected", "reason"),
    [
        (Evidence(), [], None),
        (Evidence(topics=("Comedy",)), [60], "Comedy"),
        (Evidence(topics=("Comedy", "1990s")), [], None),
        (Evidence({1: Answer.LIKE, 4: Answer.LIKE, 0: Answer.DISLIKE}), [61], 1),
        (Evidence({0: Answer.LIKE, 1: Answer.LIKE, 2: Answer.LIKE}), [], None),
    ],
)
def test_recent_unrated_items_are_matched_by_topic(arrivals, evidence, expected, reason):
    assert arrivals.matching(evidence, np.ones(63, bool)) == expected
    assert arrivals.matching(evidence, np.zeros(63, bool)) == []
    assert [arrivals.reason(evidence, item) for item in expected] == [reason] * len(expected)


def test_a_chosen_topic_shares_the_reasons_with_the_likes(ratings):
    interview = rb.train(ratings, "pages").interview()
    interview.prefer("Comedy")
    for item in COMEDIES[:4]:
        interview.answer(item, "like")
    reasons = Counter(interview.reasons(interview.recommend()))
    assert {reason.topic for reason in reasons} == {"Comedy", None}
    assert max(reasons.values()) <= 6


def test_a_like_is_no_reason_for_an_item_that_it_pushed_down():
    class Lifted(Forecast):
        """The like raises every score, but takes item 1 from the first place to the third."""

        def ranking(self, distinctiveness=None):
            return np.array([[0.0, 5, 7, 6]])

        def ranking_effects(self, items, distinctiveness=None):
            return np.array([[0.0, 1, 5, 5]])[:, items]

    catalogue, predictor = Catalogue.untitled("abcd"), SimpleNamespace(has_ratings=False, topics=())
    host = Interviewer(catalogue, None, predictor, np.ones(4, bool), np.full(4, -1))
    picks = Lister(host, Evidence({0: Answer.LIKE}), Lifted(), ListStyle()).explain([2, 3, 1])
    assert [pick.because for pick in picks] == [0, 0, None]

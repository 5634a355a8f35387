"""The list: the cap on a series, dislikes, reasons, and items that nobody has rated."""

from collections import Counter
from dataclasses import astuple, replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from people import lister_of, scores

import recboot_gui as rb
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.cold_items import ColdItems
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.interviewer import Interviewer, ListStyle
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.predictor import Predictions
from recboot_gui.interview.reasons import NEAREST, explain
from recboot_gui.questions.evidence import Evidence
from recboot_gui.training.registry import METHODS

COMEDIES = [f"i{item}" for item in range(0, 60, 3)]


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

    assert comedies(variety=0) > comedies(variety=2) == comedies() == 2
    with pytest.raises(rb.DataError, match="variety must be a whole number"):
        comedies(variety=True)


def test_a_dislike_takes_its_series_off_the_list(model):
    interview = comedy_fan(model)
    interview.answer("i57", "dislike")
    for variety in (None, 0, 2):
        assert not set(interview.recommend(60, variety=variety)) & set(COMEDIES)


def test_a_list_within_a_few_items_is_the_whole_list_s_order(model):
    conversation, within = Conversation(model.interviewer), np.arange(60) % 7 == 1
    conversation.answer(3, Answer.LIKE)
    whole = lister_of(conversation, 0.5, 0).top(60)
    assert lister_of(conversation, 0.5, 0).top(60, (), within) == [i for i in whole if within[i]]


@given(st.dictionaries(st.integers(0, 59), st.sampled_from(Answer), max_size=25))
def test_a_reason_is_a_like_that_raised_the_item(model, answers):
    conversation = Conversation(model.interviewer)
    for answer in answers.items():
        conversation.answer(*answer)
    lister = lister_of(conversation)
    for pick in explain(lister, lister.top(10)):
        if pick.because is not None:
            others = Evidence({k: v for k, v in answers.items() if k != pick.because})
            without = scores(model.predictor, others, lister.style.distinctiveness)
            assert answers[pick.because] is Answer.LIKE
            assert lister.scores[0, pick.item] > without[pick.item]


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
def cold_items(ratings):
    """Items 60 to 62 have no rating: a new comedy, a new drama and an old comedy."""
    old = ratings.catalogue
    catalogue = type(old)(
        (*old.ids, "new comedy", "new drama", "old comedy"),
        (*old.titles, "A", "B", "C"),
        np.append(old.years, [2020, 2020, 1970]).astype(np.int16),
        (*old.genres, ("Comedy",), ("Drama",), ("Comedy",)),
        n_new=3,
    )
    return ColdItems.of(catalogue, catalogue.topics)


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
def test_recent_unrated_items_are_matched_by_topic(cold_items, evidence, expected, reason):
    assert cold_items.items[np.isfinite(cold_items.scores(evidence.batch)[0])].tolist() == expected
    assert [cold_items.reason(evidence, item) for item in expected] == [reason] * len(expected)


def test_a_reason_is_a_like_near_the_item_or_else_its_chosen_topic(ratings):
    model = rb.train(ratings, "pages")
    interview, (near, similarities) = model.interview(), astuple(model.predictor.neighbours)
    interview.prefer("Drama")
    likes = [0, 3, 6, 9]
    for item in likes:
        interview.answer(f"i{item}", "like")
    top = [int(item[1:]) for item in interview.recommend()]
    reasons = interview.reasons(f"i{item}" for item in top)
    assert {reason.topic for reason in reasons} == {"Drama", None}
    for item, reason in zip(top, reasons, strict=True):
        if item % 3 == 0:
            nearness = ((near[likes] == item) * similarities[likes]).sum(axis=1)
            among_nearest = (near[likes, :NEAREST] == item).any(axis=1)
            named = nearness[likes.index(int(reason.item[1:]))]
            assert named > 0 and (named >= nearness[among_nearest]).all()
        elif reason.item:
            assert item in near[int(reason.item[1:])]
        else:
            assert reason.topic == ("Drama" if item % 3 == 1 else None)


def test_a_like_is_no_reason_for_an_item_that_it_pushed_down():
    class Lifted(Predictions):
        """The like raises every score, but takes item 1 from the first place to the third."""

        def __init__(self, said):
            self.liked = said.counts[:, None]

        def scores(self, items, distinctiveness):
            return np.where(self.liked, [0.0, 5, 7, 6], [0.0, 4, 2, 1])[:, items]

    predictor = SimpleNamespace(has_ratings=False, topics=(), neighbours=None, predict=Lifted)
    interviewer = Interviewer.plain(Catalogue.untitled("abcd"), None, predictor)
    lister = Lister(interviewer, Evidence({0: Answer.LIKE}).batch, ListStyle())
    assert [pick.because for pick in explain(lister, [2, 3, 1])] == [0, 0, None]


def test_new_items_take_every_tenth_place_and_any_that_are_left(ratings):
    old, new = ratings.catalogue, [f"new {k}" for k in range(4)]
    years = np.append(old.years, [2020] * 4).astype(np.int16)
    genres = (*old.genres, *[("Comedy",)] * 4)
    catalogue = Catalogue((*old.ids, *new), (*old.titles, *"ABCD"), years, genres, n_new=4)
    model = rb.train(replace(ratings, catalogue=catalogue), depth=1, show_new_items=True)
    interview = model.interview()
    interview.prefer("Comedy")
    top = interview.recommend(25, [new[0]])
    assert [(place, item) for place, item in enumerate(top) if item in new] == [
        (9, new[1]),
        (19, new[2]),
    ]
    assert interview.recommend(10, old.ids[12:])[-1] == new[0]
    assert interview.recommend(10, old.ids[2:])[2:] == new

"""What every model's interview must do, then what only the default preset's can."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import recboot_gui as rb
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.conversation import Conversation

answer_sets = st.dictionaries(st.integers(0, 59), st.sampled_from(Answer), max_size=25)
EVERY_ITEM = np.arange(60)


@pytest.fixture(params=range(4), ids=["paper", "paper-3", "default", "default-3"])
def model(request, project):
    return project.models[request.param]


def finish(interview, answer="unknown"):
    asked = []
    while interview.questions:
        asked.append(interview.questions[0])
        interview.answer(asked[-1], answer)
    return asked


def conversation_with(model, answers):
    conversation = Conversation(model)
    for item, answer in answers:
        conversation.answer(item, answer)
    return conversation


def test_a_page_holds_each_trees_question_and_none_comes_twice(model):
    interview = model.interview()
    roots = [model.catalogue.ids[tree.question[0]] for tree in model.trees]
    assert interview.questions == list(dict.fromkeys(roots))
    asked = finish(interview, "like")
    assert len(set(asked)) == len(asked) <= 4 * len(model.trees)


@given(answer_sets)
def test_nothing_liked_disliked_or_excluded_is_recommended(model, answers):
    top = conversation_with(model, answers.items()).top(100, exclude=[7])
    known = {item for item, answer in answers.items() if answer is not Answer.UNKNOWN}
    assert sorted(top) == sorted(set(range(60)) - known - {7})


@given(answer_sets)
def test_the_order_of_answers_does_not_matter(model, answers):
    forward = conversation_with(model, answers.items()).forecast
    backward = conversation_with(model, reversed(answers.items())).forecast
    assert forward.ratings(EVERY_ITEM) == pytest.approx(backward.ratings(EVERY_ITEM), abs=1e-4)
    assert forward.ranking() == pytest.approx(backward.ranking(), abs=1e-4)


@given(answer_sets)
def test_effects_add_up_to_the_prediction(model, answers):
    forecast, before = (model.predictor.forecast(each) for each in (tuple(answers.items()), ()))
    total = model.predictor.root + forecast.rating_effects(EVERY_ITEM).sum(axis=0)
    assert total.clip(1, 5) == pytest.approx(forecast.ratings(EVERY_ITEM)[0], abs=1e-4)
    lift = (forecast.ranking() - before.ranking())[0]
    assert forecast.ranking_effects(EVERY_ITEM).sum(axis=0) == pytest.approx(lift, abs=1e-4)


def test_each_step_of_a_forecast_equals_stopping_there(model):
    conversation = Conversation(model)
    while conversation.page:
        conversation.answer(conversation.page[0], Answer(conversation.shown % 3))
    route = tuple(conversation.answers.items())
    steps = model.predictor.forecast(route, range(len(route) + 2)).ratings(EVERY_ITEM)
    for step, predicted in enumerate(steps):
        alone = model.predictor.forecast(route[:step]).ratings(EVERY_ITEM)[0]
        assert predicted == pytest.approx(alone, abs=1e-4)


def test_back_undoes_an_answer_and_a_changed_answer_moves_the_tree(model):
    conversation = Conversation(model)
    page, top = conversation.page, conversation.top(10)
    conversation.answer(page[0], Answer.LIKE)
    conversation.answer(page[0], Answer.DISLIKE)
    assert model.trees[0].path(conversation.nodes[0]).startswith("D")
    assert conversation.shown == 1
    conversation.back()
    conversation.back()
    assert (conversation.page, conversation.top(10), conversation.answers) == (page, top, {})


def test_an_unknown_id_gets_the_global_mean_but_cannot_be_answered(project, model):
    interview = model.interview()
    assert interview.predict(["new"]) == pytest.approx([project.data.training.values.mean()])
    assert interview.predict([]).shape == (0,)
    with pytest.raises(rb.DataError, match="No rated item has the id 'new'"):
        interview.answer("new", "like")
    with pytest.raises(rb.DataError, match="like, dislike or unknown"):
        interview.answer("i0", "love")


@pytest.mark.parametrize("trees", [1, 3])
def test_default_asks_its_full_number_past_an_early_leaf(ratings, trees):
    model = rb.train(ratings, depth=5, trees=trees, min_users=200)
    assert model.trees[0].depth.max() < 5
    assert len(set(finish(model.interview(), "like"))) == 5 * trees


def test_default_goes_on_until_the_catalogue_ends(ratings):
    interview = rb.train(ratings, depth=2, pool_size=4).interview()
    asked = finish(interview)
    interview.extend(3)
    asked += finish(interview)
    assert len(asked) == 5
    interview.extend(1000)
    assert sorted(asked + finish(interview)) == sorted(ratings.catalogue.ids)


def test_a_volunteered_favourite_uses_up_no_question(project):
    interview = project.model.interview()
    interview.answer("i59", "like")
    assert len(finish(interview)) == 4


def test_paper_says_that_it_cannot_go_on(project):
    with pytest.raises(rb.DataError, match="Only the default preset"):
        project.models[0].interview().extend(3)


@pytest.fixture(scope="module")
def relabelled(project):
    """Its genres cut across the tastes, so that only the lean can tell of them."""
    genres = tuple((("Western",), ("Musical",), ("Horror",), ())[k % 4] for k in range(60))
    return replace(project.model, catalogue=replace(project.model.catalogue, genres=genres))


def test_distinctive_picks_lean_to_liked_genres_and_safe_ones_do_not(project, relabelled):
    answers = [(0, Answer.LIKE), (1, Answer.DISLIKE)]
    plain, leaning = (conversation_with(each, answers) for each in (project.model, relabelled))
    assert leaning.top(20) == plain.top(20)
    top = leaning.top(6, distinctiveness=1)
    assert [item % 4 for item in top].count(0) >= 4
    assert not any(item % 4 == 1 for item in top)


@given(answer_sets.filter(bool), st.sampled_from([0, 0.5]))
def test_the_reason_is_the_answer_whose_terms_lift_the_score_most(relabelled, answers, share):
    conversation, route = conversation_with(relabelled, answers.items()), tuple(answers.items())
    for pick in conversation.explain(conversation.top(5, distinctiveness=share), share):
        item = np.array([pick.item])
        terms = conversation.forecast.ranking_effects(item)[:, 0]
        leans = share * relabelled.genre_lean.effects(route, item)[:, 0]
        usual = relabelled.predictor.like_share[pick.item]
        without = (usual + terms.sum() - terms) * np.exp(leans.sum() - leans)
        lifted = without.min() < (usual + terms.sum()) * np.exp(leans.sum())
        assert pick.because == (route[without.argmin()] if lifted else None)

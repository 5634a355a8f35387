"""What the interview of every registered method must do, then what some can."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import recboot_gui as rb
from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.node_stats import Walks
from recboot_gui.interview.policy import FixedList
from recboot_gui.questions.evidence import Evidence
from recboot_gui.questions.replies import answer_table
from recboot_gui.system.parallel import Workers
from recboot_gui.training.registry import METHODS

answer_sets = st.dictionaries(st.integers(0, 59), st.sampled_from(Answer), max_size=25)
EVERY_ITEM = np.arange(60)


KINDS = [*((preset, 1) for preset in METHODS), ("paper", 3), ("default", 3)]


@pytest.fixture(scope="module", params=KINDS, ids=lambda kind: f"{kind[0]}-{kind[1]}")
def model(request, ratings):
    preset, trees = request.param
    return rb.train(ratings, preset, depth=4, trees=trees)


def finish(interview, answer="unknown"):
    asked = []
    while interview.questions:
        asked.append(interview.questions[0])
        interview.answer(asked[-1], answer)
    return asked


def conversation_with(model, answers):
    conversation = Conversation(model.interviewer)
    for item, answer in answers:
        conversation.answer(item, answer)
    return conversation


def test_a_page_holds_each_trees_question_and_none_comes_twice(model):
    interview = model.interview()
    roots = [model.catalogue.ids[item] for tree in model.trees for item in tree.items_at(0)]
    assert interview.questions == list(dict.fromkeys(roots))
    asked = finish(interview, "like")
    assert len(set(asked)) == len(asked) <= model.settings.questions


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


def test_forecasts_for_many_equal_each_ones_own(model):
    random = np.random.default_rng(0)
    items = np.array([random.permutation(60)[:30] for _ in range(8)])
    answers = random.integers(0, 3, items.shape)
    for count in (0, 30):
        many = model.predictor.alone(0).forecast_each(items[:, :count], answers[:, :count])
        for row, evidence in enumerate(map(Evidence.of, items[:, :count], answers[:, :count])):
            own = model.predictor.alone(0).forecast(evidence)
            assert many.ranking()[row] == pytest.approx(own.ranking()[0], abs=1e-4)
            expected = own.ratings(EVERY_ITEM)[0]
            assert many.ratings(EVERY_ITEM)[row] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("preset", METHODS)
def test_node_statistics_score_the_interview_that_people_get(ratings, preset):
    model = rb.train(ratings, preset, depth=3)
    (tree,), people = model.trees, SplitRatings(ratings, model.split).validation
    walks = Walks.of(tree, model.predictor, people, Workers())
    for user in range(people.n_users):
        conversation, rows = Conversation(model.interviewer), people.scored.rows(user)
        for depth, node in enumerate(tree.lineage(walks.members.leaves[user])):
            errors = (
                conversation.forecast.ratings(people.scored.items[rows])
                - people.scored.values[rows]
            )
            assert walks.sums[user, depth] == pytest.approx(np.sum(errors**2), rel=1e-4, abs=1e-4)
            if page := tree.items_at(node):
                assert conversation.page == page
                (answers,) = answer_table(people.known, np.array([user]), page).tolist()
                for item, answer in zip(page, answers, strict=True):
                    conversation.answer(item, Answer(answer))


def test_a_rating_is_a_like_or_a_dislike_and_must_be_on_the_scale(model):
    interview = model.interview()
    interview.rate("i7", 5)
    interview.rate("i8", 1.5)
    assert not {"i7", "i8"} & set(interview.recommend(100))
    for bad in (0, 5.5, float("nan"), "5", True):
        with pytest.raises(rb.DataError, match="from 1 to 5"):
            interview.rate("i7", bad)


def test_a_fork_goes_its_own_way(model):
    conversation = Conversation(model.interviewer)
    page, top, fork = conversation.page, conversation.top(10), conversation.fork()
    fork.answer(page[0], Answer.LIKE)
    assert (conversation.page, conversation.top(10), conversation.answers) == (page, top, {})
    assert fork.can_go_back and not conversation.can_go_back


def test_a_fixed_list_pairs_with_any_predictor(model):
    conversation = Conversation(replace(model.interviewer, policy=FixedList([5, 3, 9], 2)))
    assert (conversation.page, conversation.planned) == ((5, 3), 3)
    for item in (5, 3):
        conversation.answer(item, Answer.LIKE)
    assert conversation.page == (9,)


def test_each_step_of_a_forecast_equals_stopping_there(model):
    conversation = Conversation(model.interviewer)
    while conversation.page:
        conversation.answer(conversation.page[0], Answer(conversation.shown % 3))
    evidence = conversation.evidence
    steps = model.predictor.forecast(evidence, range(conversation.shown + 2)).ratings(EVERY_ITEM)
    for step, predicted in enumerate(steps):
        alone = model.predictor.forecast(evidence.first(step)).ratings(EVERY_ITEM)[0]
        assert predicted == pytest.approx(alone, abs=1e-4)


def test_back_undoes_an_answer_and_a_changed_answer_moves_the_tree(model):
    conversation = Conversation(model.interviewer)
    page, top = conversation.page, conversation.top(10)
    conversation.answer(page[0], Answer.LIKE)
    conversation.answer(page[0], Answer.DISLIKE)
    assert (conversation.answers, conversation.shown) == ({page[0]: Answer.DISLIKE}, 1)
    if model.settings.page_size == 1:
        tree, node = model.policy.reached(conversation.evidence)[0]
        assert tree.path(node).startswith("D")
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
    with pytest.raises(rb.DataError, match="cannot ask on"):
        project.models[0].interview().extend(3)


def test_no_topic_is_offered_from_outside_the_year_range(ratings):
    whole, limited = (
        rb.train(ratings, "pages", depth=1, year_from=year).interview().topics
        for year in (None, 1990)
    )
    assert set(whole) - set(limited) == {"1960s", "1970s", "1980s"}

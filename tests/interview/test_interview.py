"""What the interview of every registered method must do, then what some can."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from people import lister_of, predicted, scores

import recboot_gui as rb
from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.conversation import MOST_UNASKED, Conversation
from recboot_gui.interview.node_stats import PathScores
from recboot_gui.interview.policy import FixedList
from recboot_gui.questions.evidence import Evidence, EvidenceBatch
from recboot_gui.questions.opening import SKIPPED
from recboot_gui.questions.replies import answer_table
from recboot_gui.system.parallel import Workers
from recboot_gui.training.registry import METHODS

answer_sets = st.dictionaries(st.integers(0, 59), st.sampled_from(Answer), max_size=25)
EVERY_ITEM = np.arange(60)


KINDS = [*((preset, 1) for preset in METHODS), ("paper", 3), ("latent", 3)]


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
    firsts = (tree.items_at(tree.find(SKIPPED) if tree.opening else 0) for tree in model.trees)
    roots = [model.catalogue.ids[item] for page in firsts for item in page]
    assert interview.questions == list(dict.fromkeys(roots))
    asked = finish(interview, "like")
    assert len(set(asked)) == len(asked) <= model.settings.questions


@given(answer_sets)
def test_nothing_liked_disliked_or_excluded_is_recommended(model, answers):
    top = lister_of(conversation_with(model, answers.items())).top(100, exclude=[7])
    known = {item for item, answer in answers.items() if answer is not Answer.UNKNOWN}
    assert sorted(top) == sorted(set(range(60)) - known - {7})


@given(answer_sets)
def test_the_order_of_answers_does_not_matter(model, answers):
    forward, backward = Evidence(answers), Evidence(dict(reversed(answers.items())))
    for of in predicted, scores:
        assert of(model.predictor, forward) == pytest.approx(
            of(model.predictor, backward), abs=1e-4
        )


def test_predictions_for_many_equal_each_ones_own_wherever_the_gaps_are(model):
    random = np.random.default_rng(0)
    items = np.array([random.permutation(60) for _ in range(8)])
    everything = EvidenceBatch.of(items, random.integers(0, 3, items.shape))
    said = everything.only(random.random(items.shape) < np.linspace(0, 1, 8)[:, None])
    many, some = model.predictor.predict(said), np.array([9, 2])
    for row in range(len(said)):
        own = scores(model.predictor, said.person(row), 0.5)
        assert many.scores(EVERY_ITEM, 0.5)[row] == pytest.approx(own, rel=1e-3, abs=1e-4)
        assert many.scores(some, 0.5)[row] == pytest.approx(own[some], rel=1e-3, abs=1e-4)
        expected = predicted(model.predictor, said.person(row))
        assert many.ratings(EVERY_ITEM)[row] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("preset", METHODS)
def test_node_statistics_score_the_interview_that_people_get(ratings, preset):
    model = rb.train(ratings, preset, depth=3)
    (tree,), people = model.trees, SplitRatings(ratings, model.split).validation
    paths = PathScores.of(tree, model.interviewer_of(0), people, Workers())
    for user in range(people.n_users):
        conversation, rows = Conversation(model.interviewer), people.scored.rows(user)
        for depth, node in enumerate(tree.lineage(paths.members.leaves[user])):
            errors = (
                predicted(model.predictor, conversation.evidence)[people.scored.items[rows]]
                - people.scored.values[rows]
            )
            assert paths.sums[user, depth] == pytest.approx(np.sum(errors**2), rel=1e-4, abs=1e-4)
            if node == 0 and tree.opening:
                marked = tree.opening.simulated(people.known).person(user)
                for topic, answer in marked.choices.items():
                    conversation.mark_topic(topic, answer)
            elif drawn := tree.items_at(node):
                page = conversation.page
                assert page[: len(drawn)] == drawn and len(page) == len(drawn) + tree.slots[node]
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


def test_a_fixed_list_pairs_with_any_predictor(model):
    conversation = Conversation(replace(model.interviewer, policy=FixedList([5, 3, 9], 2)))
    assert (conversation.page, conversation.budget) == ((5, 3), 3)
    for item in (5, 3):
        conversation.answer(item, Answer.LIKE)
    assert conversation.page == (9,)


def test_a_changed_answer_moves_the_tree(model):
    conversation = Conversation(model.interviewer)
    first, tree = conversation.page[0], model.trees[0]
    conversation.answer(first, Answer.LIKE)
    conversation.answer(first, Answer.DISLIKE)
    assert (conversation.evidence.answers, conversation.shown) == ({first: Answer.DISLIKE}, 1)
    if model.settings.page_size == 1:
        assert tree.path(tree.walk(conversation.evidence)).startswith("D")


def test_an_unknown_id_gets_the_global_mean_but_cannot_be_answered(project, model):
    interview = model.interview()
    assert interview.predict(["new"]) == pytest.approx([project.data.training.values.mean()])
    assert interview.predict([]).shape == (0,)
    with pytest.raises(rb.DataError, match="No rated item has the id 'new'"):
        interview.answer("new", "like")
    with pytest.raises(rb.DataError, match="like, dislike or unknown"):
        interview.answer("i0", "love")


@pytest.mark.parametrize("trees", [1, 3])
def test_latent_asks_its_full_number_past_an_early_leaf(ratings, trees):
    model = rb.train(ratings, "latent", depth=5, trees=trees, min_users=200)
    assert model.trees[0].depth.max() < 5
    assert len(set(finish(model.interview(), "like"))) == 5 * trees


def test_latent_goes_on_until_the_catalogue_ends(ratings):
    interview = rb.train(ratings, "latent", depth=2, pool_size=4).interview()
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


def test_only_so_many_unasked_answers_change_the_page(ratings):
    """That bounds the pages which a replay has to choose."""
    interview = rb.train(ratings, "pages", depth=1, page_size=3).interview()
    interview.extend(3)
    for item in interview.questions:
        interview.answer(item, "like")
    changes = []
    for count in range(3 * MOST_UNASKED):
        page = interview.questions
        item = next(each for each in ratings.catalogue.ids[count:] if each not in page)
        interview.answer(item, "like" if count % 2 else "dislike")
        changes.append(interview.questions != page)
    assert any(changes[:MOST_UNASKED]) and not any(changes[MOST_UNASKED:])


def test_paper_says_that_it_cannot_go_on(project):
    with pytest.raises(rb.DataError, match="cannot ask on"):
        project.models[0].interview().extend(3)


def test_no_topic_is_offered_from_outside_the_year_range(ratings):
    whole, limited = (
        rb.train(ratings, "pages", depth=1, year_from=year).interview().topics
        for year in (None, 1990)
    )
    assert set(whole) - set(limited) == {"1960s", "1970s", "1980s"}

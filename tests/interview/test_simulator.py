"""The simulator against live interviews, one person at a time."""

from dataclasses import replace

import numpy as np
import pytest
from factories import fan_log, to_dense
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

import recboot_gui as rb
from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.interview.metrics import FOUND, NDCG, PRECISION, RECALL
from recboot_gui.interview.policy import FixedList
from recboot_gui.interview.scoring import score
from recboot_gui.interview.simulator import simulate
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch
from recboot_gui.system.parallel import Workers, start_workers
from recboot_gui.training.editing import apply_edit, revoke_edit
from recboot_gui.training.measuring import panels
from recboot_gui.trees.edits import Action, Edit


@pytest.fixture(
    scope="module", params=[("pages", 1), ("latent", 1), ("latent", 3), ("paper", 1), ("paper", 3)]
)
def model(request, ratings):
    model = rb.train(ratings, request.param[0], depth=3, trees=request.param[1])
    return replace(model, series=np.where(np.arange(60) < 24, np.arange(60) % 4, -1).astype("i4"))


def opened(model, evidence):
    """Return a live interview in which the same topics are marked."""
    interview = model.interview()
    for topic in evidence.topics:
        interview.prefer(topic)
    for topic in evidence.avoided:
        interview.avoid(topic)
    return interview


def test_everyone_gets_the_questions_and_the_list_of_a_live_interview(model, project):
    people, ids = project.data.validation, np.array(model.catalogue.ids)
    done = simulate(model.interviewer, people.known, Workers())
    scores = score(model.interviewer, people, done, done.page_ends[:, -1:], Workers())
    for user, known in enumerate(to_dense(people.known)):
        interview, asked = opened(model, done.said.person(user)), []
        while page := interview.questions:
            for item in page:
                rating = known[int(item[1:])]
                word = "like" if rating >= 4 else "dislike" if rating < 4 else "unknown"
                interview.answer(item, word)
            asked += page
        assert ids[list(done.said.person(user).answers)].tolist() == asked
        listed = scores.lists[user, 0]
        assert ids[listed[listed != NO_ITEM]].tolist() == interview.recommend(10, ids[known > 0])


def test_threads_and_company_change_nobody_s_interview(model, project):
    known = project.data.held_out().known
    alone = simulate(model.interviewer, known, Workers(), users=np.array([7, 3]), questions=12)
    with start_workers(3) as workers:
        together = simulate(model.interviewer, known, workers, questions=12)
    assert [alone.said.person(row) for row in (0, 1)] == list(map(together.said.person, (7, 3)))
    assert (together.said.counts == 12).all() == model.policy.endless


def test_alternative_policies_are_dealt_out_in_turn(project):
    lists = replace(
        project.model.interviewer, policy=FixedList([1]), alternatives=(FixedList([2]),)
    )
    done = simulate(lists, project.data.validation.known, Workers())
    assert done.said.items[:4].tolist() == [[1], [2], [1], [2]]


@pytest.mark.parametrize("k", [1, 4, 10])
def test_ranking_metrics_agree_with_scikit_learn(project, k):
    interviewer, people = project.model.interviewer, project.data.validation
    done = simulate(interviewer, people.known, Workers())
    scores = score(interviewer, people, done, done.page_ends[:, -1:], Workers(), k)
    found = np.hstack([each.pooled(*each.parts(scores)) for each in (PRECISION, RECALL, NDCG)])
    for own, top, liked in zip(
        found, scores.lists[:, 0], to_dense(people.scored) >= 4, strict=True
    ):
        places = np.zeros(60)
        places[top] = np.arange(k, 0, -1)
        expected = [np.nan] * 3
        if liked.any():
            expected = [
                reference.precision_score(liked, places > 0),
                reference.recall_score(liked, places > 0),
                reference.ndcg_score([liked], [places], k=k),
            ]
        assert own == pytest.approx(expected, nan_ok=True)


@given(st.integers(0, 1000), st.integers(0, 4))
def test_distinct_rows_stand_for_everyone(seed, width):
    random = np.random.default_rng(seed)
    said = EvidenceBatch.of(np.arange(width), random.integers(3, size=(30, width)))
    said = replace(
        said, ratings=np.where(said.answers == 0, random.choice([4, 5.0], (30, 1)), np.nan)
    )
    distinct, places = said.distinct()
    people = [repr(distinct.person(row)) for row in range(len(distinct))]
    assert len(set(people)) == len(people)
    assert [people[place] for place in places] == [repr(said.person(row)) for row in range(30)]


def root_by_hand(model, data):
    """The validation users' likes in the list that the API gives before any answer, on average."""
    people, ids = panels(data, model.settings)[1], np.array(model.catalogue.ids)
    top = model.interview().recommend(10)
    return np.mean([np.isin(top, ids[likes > 0]).sum() for likes in to_dense(people.scored)])


def test_on_a_log_users_pick_every_like_shown_and_passed_items_are_never_hits():
    data = SplitRatings(fan_log(), Split())
    model, people = rb.train(data.ratings, depth=2), data.validation
    done = simulate(model.interviewer, people.answering, Workers())
    scores = score(model.interviewer, people, done, done.page_ends[:, -1:], Workers())
    for user, likes in enumerate(to_dense(people.scored) > 0):
        said, top = done.said.person(user), scores.lists[user, 0]
        assert said.items_with(Answer.LIKE) == [item for item in said.answers if likes[item]]
        assert not set(top) & set(said.answers)
        assert FOUND.parts(scores)[0][user, 0] == likes[[*said.answers, *top[top >= 0]]].sum()


def test_node_statistics_on_a_log_follow_every_rule_of_the_list():
    data, hidden = SplitRatings(fan_log(), Split()), Edit(Action.HIDE, items=tuple(range(45)))
    plain = rb.train(data.ratings, depth=1)
    titles = tuple(f"Book {k} (Saga {'AB'[k // 10]}, #{k % 10 + 1})" for k in range(20))
    books = replace(plain.catalogue, titles=(*titles, *plain.catalogue.titles[20:]))
    models = [
        plain,
        edited := apply_edit(plain, data, hidden),
        rb.train(data.ratings, depth=1, year_from=1990),
        rb.train(replace(data.ratings, catalogue=books), depth=1),
    ]
    roots = [model.stats[0].heldout_score[0] for model in models]
    assert roots == pytest.approx([root_by_hand(model, data) for model in models])
    assert len(set(np.round(roots, 4))) == len(roots)
    assert revoke_edit(edited, data, hidden).stats[0].heldout_score[0] == roots[0]
    assert np.isnan(plain.never_recommend("i3").stats[0].heldout_score).all()

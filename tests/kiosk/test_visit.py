from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recboot_gui.data.ratings import Answer
from recboot_gui.interview.conversation import Conversation
from recboot_gui.kiosk.path import forks
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.kiosk.visit import LIST_LENGTH, Visit
from recboot_gui.questions.evidence import Evidence

LIKE, DISLIKE, UNKNOWN = Answer.LIKE, Answer.DISLIKE, Answer.UNKNOWN
ANSWERS = st.sampled_from(list(Answer))
KINDS = st.sampled_from(["answer", "answer", "page", "any", "hide", "finish", "more"])
STEPS = st.lists(st.tuples(KINDS, st.integers(0, 59), ANSWERS), max_size=12)


@pytest.fixture(params=range(4), ids=["paper", "paper-3", "default", "default-3"])
def model(project, request):
    return project.models[request.param]


def begin(model, **settings):
    return Visit(model, KioskSettings(**settings))


def listed(visit):
    return [entry.pick.item for entry in visit.entries]


def state(visit):
    return visit.answers, visit.batch, visit.planned, [entry.pick for entry in visit.entries]


def finish(visit, answer):
    while not visit.finished:
        visit.answer(visit.waiting[:1], answer)
    return visit


def take(visit, kind, item, answer):
    """Take a step, if the screen would offer it, and say whether it did."""
    if kind in ("answer", "page") and not visit.finished:
        visit.answer(visit.waiting[: 1 if kind == "answer" else None], answer)
    elif kind == "any" and visit.answers.get(item) is not answer:
        visit.answer([item], answer)
    elif kind == "hide":
        visit.hide(listed(visit)[0])
    elif kind == "finish" and not visit.finished:
        visit.finish()
    elif kind == "more" and visit.finished and visit.can_ask_more:
        visit.ask_more()
        assert not visit.finished
    else:
        return False
    return True


@given(STEPS)
def test_nothing_liked_or_disliked_is_listed_and_back_undoes_each_step(model, steps):
    visit, states = begin(model), []
    for step in steps:
        before = state(visit)
        if take(visit, *step):
            states.append(before)
        assert len(set(listed(visit))) == LIST_LENGTH
        assert all(visit.answers.get(item, UNKNOWN) is UNKNOWN for item in listed(visit))
        assert visit.finished or (visit.waiting and visit.answered < visit.planned)
    for before in reversed(states):
        visit.back()
        assert state(visit) == before
    assert not visit.can_go_back


@given(STEPS, st.integers(0, 3))
def test_another_model_keeps_the_answers(project, model, steps, other):
    visit = begin(model)
    for step in steps:
        take(visit, *step)
    moved = visit.under(project.models[other], KioskSettings())
    assert moved.answers == visit.answers
    assert moved.finished or not visit.finished
    assert all(moved.answers.get(item, UNKNOWN) is UNKNOWN for item in listed(moved))


@given(st.lists(ANSWERS, min_size=1, max_size=6))
def test_a_reason_is_the_largest_of_effects_that_explain_the_whole_ranking(model, answers):
    visit = begin(model)
    visit.distinctiveness = 0.0
    for answer in answers:
        visit.answer(visit.waiting[:1], answer)
    route, items = tuple(visit.answers.items()), np.array(listed(visit))
    forecast = model.predictor.forecast(Evidence(dict(route)))
    effects = forecast.ranking_effects(items)
    moved = forecast.ranking(0.0) - model.predictor.forecast(()).ranking(0.0)
    np.testing.assert_allclose(effects.sum(axis=0), moved[0, items], atol=1e-4)
    for entry, own, rating in zip(visit.entries, effects.T, *forecast.ratings(items), strict=True):
        assert entry.pick.because == (route[own.argmax()] if own.max() > 0 else None)
        assert entry.pick.rating == pytest.approx(rating)


def test_reasons_take_in_the_genre_lean(project):
    genres = tuple((f"Genre {item % 7}",) for item in range(60))
    visit = begin(replace(project.model, catalogue=replace(project.model.catalogue, genres=genres)))
    conversation = Conversation(visit.model)
    for item in range(6):
        visit.answer([item], LIKE)
        conversation.answer(item, LIKE)
    picks = [entry.pick for entry in visit.entries]
    assert picks == conversation.explain(listed(visit), 0.5) != conversation.explain(listed(visit))


def test_marks_tell_how_the_last_answer_moved_the_list(project):
    visit = begin(project.model)
    before = listed(visit)
    assert not any(entry.new or entry.rise or entry.pick.because for entry in visit.entries)
    visit.answer(visit.waiting, LIKE)
    assert any(entry.new for entry in visit.entries)
    for place, entry in enumerate(visit.entries):
        assert entry.new == (entry.pick.item not in before)
        assert entry.rise == (0 if entry.new else before.index(entry.pick.item) - place)


def test_a_run_of_unknowns_ends_in_a_full_list(model):
    visit = finish(begin(model), UNKNOWN)
    assert len(listed(visit)) == LIST_LENGTH
    assert all(1 <= entry.pick.rating <= 5 for entry in visit.entries)


def test_asking_more_goes_on_until_every_item_is_asked(project):
    visit = finish(begin(project.model), LIKE)
    assert visit.answered == 4
    while visit.can_ask_more:
        answered = visit.answered
        visit.ask_more()
        assert answered < finish(visit, LIKE).answered <= answered + 3
    assert visit.answered > 40


def test_a_long_interview_stops_at_the_limit_and_pages_keep_their_size(project):
    visit = begin(project.models[3], most_questions=5, page_size=2)
    while not visit.finished:
        assert 1 <= len(visit.batch) <= 2
        visit.answer(visit.waiting, DISLIKE)
    assert visit.answered == 5
    assert visit.can_ask_more


def test_the_path_follows_the_answers_and_its_crowd_narrows(project):
    visit = finish(begin(project.models[0]), UNKNOWN)
    tree = visit.model.trees[0]
    way = forks(tree, visit.answers)
    assert [(fork.item, fork.answer) for fork in way] == list(visit.answers.items())
    crowds = [tree.users[0], *(fork.users[UNKNOWN] for fork in way[:-1])]
    assert [sum(fork.users) for fork in way] == crowds

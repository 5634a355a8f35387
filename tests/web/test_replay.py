"""Answers replayed all at once, as the server gives them, against the same answers one by one."""

import copy
import random

import pytest

import recboot_gui as rb
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.policy import TreePolicy
from recboot_gui.web.messages import SoFar
from recboot_gui.web.service import Service


@pytest.fixture(scope="module", params=["pages", "latent", "paper"])
def model(request, shop, graded_model):
    if request.param == "pages":
        return graded_model
    return rb.train(shop, preset=request.param, trees=2, depth=3)


@pytest.mark.parametrize("followed", [0, 0.1, 0.7, 1])
@pytest.mark.parametrize("extra", [0, 23, 200])
def test_a_replay_ends_where_the_live_interview_does(model, followed, extra):
    chance, interviewer = random.Random(extra), model.interviewer
    live = Conversation(interviewer)
    for topic in interviewer.topics[:1]:
        live.mark_topic(topic, Answer.LIKE)
    if interviewer.policy.endless:
        live.extend(extra)
    replay = copy.copy(live)
    for count in range(90):
        page = live.page
        follows = page and (chance.random() < followed or (followed and count < 15))
        item = chance.choice(page if follows else range(len(model.catalogue)))
        answer = chance.choice(list(Answer))
        rating = 5.0 if answer == Answer.LIKE and count % 2 else None
        live.answer(item, answer, rating)
        replay.answer(item, answer, rating)
        if count % 7 == 0:
            ended = copy.copy(replay)
            assert (ended.shown, ended.page) == (live.shown, live.page)


def test_unasked_answers_do_not_each_choose_a_page_alone(graded_model, monkeypatch):
    service, pages, calls = Service(graded_model), TreePolicy.pages, []
    monkeypatch.setattr(TreePolicy, "pages", lambda *given: calls.append(given) or pages(*given))
    old = [item for item in range(120) if graded_model.catalogue.years[item] < 1962]
    answers = [{"item": f"i{item}", "answer": "like"} for item in (old * 200)[:200]]
    service.next(SoFar(topics=graded_model.interview().topics[:1], answers=answers))
    assert len(calls) < 20

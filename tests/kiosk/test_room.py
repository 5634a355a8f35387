"""The stage's counts, its summary of a node, and the rehearsal that feeds them."""

import random
from dataclasses import replace

import pytest

import recboot_gui as rb
from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Feedback, Scale
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.data.visits.records import BlindTest, GivenAnswer, Screen, Source, VisitStep
from recboot_gui.data.visits.verdict import Verdict
from recboot_gui.kiosk import room as room_module
from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.kiosk.node_summary import summarise
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.rehearsal import rehearse
from recboot_gui.kiosk.room import Room
from recboot_gui.trees.tree import ROOT


def answering(model, visit, answer="like", number=1, **others):
    """A visitor who has answered the root's one title."""
    (item,) = model.trees[0].items_at(ROOT)
    answers = (GivenAnswer(model.catalogue.ids[item], answer, None, True),)
    step = VisitStep(visit, number, Source.PHONE, "", Screen.PAGE, path=answer[0].upper())
    return replace(step, answers=answers, **others)


def picking(item, rival="everyone"):
    return BlindTest(rival, ("own", "other"), ("own",), ("other",), (item,))


def counts(room):
    return room.joined, room.finished, room.reached.tolist(), +room.likes


@pytest.fixture(scope="module", params=["pages", "log", "paper"])
def rehearsed(request, ratings):
    if request.param == "log":
        ratings = replace(ratings, feedback=Feedback.LIKES, scale=Scale.of_log(ratings.values))
    model = rb.train(ratings, preset="paper" if request.param == "paper" else "pages")
    data = SplitRatings(ratings, model.split)
    cues = rehearse(PreparedModel.of(model), data, Rival(), audience=20)
    return model, data, [step for _, step in cues]


def test_a_rehearsal_takes_everyone_from_the_root_to_a_leaf_and_a_verdict(rehearsed):
    model, _, steps = rehearsed
    room = Room(model, simulated=True)
    for step in steps:
        assert step.visit in room.visitors or not step.path
        room.add(step)
    assert room.joined == room.finished == 20
    assert all(room.tree.is_leaf(each.node) for each in room.visitors.values())
    verdict = room.verdict(Rival().name)
    assert verdict == Verdict.of(step.blind_test for step in steps if step.blind_test)
    assert verdict.decided + verdict.ties == 20
    summary = summarise(room, ROOT)
    assert sum(each.room for each in summary.branches) == pytest.approx(1)
    assert any(each.room for each in summary.subjects)


def test_repeated_and_shuffled_steps_count_as_those_in_order(rehearsed):
    model, _, steps = rehearsed
    ordered, shuffled = Room(model, simulated=True), Room(model, simulated=True)
    for step in steps:
        ordered.add(step)
    for step in random.Random(0).sample(steps * 2, 2 * len(steps)):
        shuffled.add(step)
    assert counts(shuffled) == counts(ordered)
    assert shuffled.verdict(Rival().name) == ordered.verdict(Rival().name)


def test_simulated_users_are_refused_by_a_real_room(rehearsed):
    model, _, steps = rehearsed
    with pytest.raises(ValueError, match="never counted together"):
        Room(model).add(steps[0])


def test_a_rehearsal_says_why_there_is_nobody(project):
    prepared = PreparedModel.of(project.model)
    with pytest.raises(DataError, match="no held-out users"):
        rehearse(prepared, SplitRatings(project.ratings, Split(holdout=0)), None)
    with pytest.raises(DataError, match="model file"):
        rehearse(prepared, None, None)


def test_the_rooms_shares_wait_for_five_and_one_persons_answer_for_following(project):
    model = project.models[0]
    room, tree = Room(model), model.trees[0]
    for visit in "abcd":
        room.add(answering(model, visit))
    early = summarise(room, ROOT)
    assert {(each.room, each.followed) for each in early.subjects + early.branches} == {(None, "")}
    room.add(answering(model, "e", "dislike"))
    (title,) = summarise(room, ROOT, room.visitors["e"]).subjects
    assert (title.room, title.followed) == (0.8, "Disliked")
    assert title.training == pytest.approx(tree.users[tree.find("L")] / tree.users[ROOT])


def test_going_back_takes_an_answer_out_of_the_counts(project):
    model = project.models[0]
    room = Room(model)
    room.add(answering(model, "a"))
    room.add(answering(model, "a", number=2, path=""))
    assert (room.reached[ROOT], room.reached[1:].sum(), +room.likes) == (1, 0, {})


def test_a_visits_first_blind_test_counts_and_each_rival_has_its_own_verdict(project):
    model = project.models[0]
    room = Room(model)
    room.add(answering(model, "a", number=5, blind_test=picking("other")))
    room.add(answering(model, "a", number=3, blind_test=picking("own")))
    room.add(answering(model, "b", blind_test=picking("other", rival="Model 2")))
    assert (room.verdict("everyone"), room.verdict("Model 2")) == (Verdict(1), Verdict(0, 1))


def test_the_longest_idle_lose_their_dots_and_stay_in_the_counts(project, monkeypatch):
    monkeypatch.setattr(room_module, "MOST_VISITORS", 2)
    model = project.models[0]
    room = Room(model)
    for visit in "abac":
        room.add(answering(model, visit))
    assert (list(room.visitors), room.joined, room.reached[ROOT]) == (["a", "c"], 3, 3)

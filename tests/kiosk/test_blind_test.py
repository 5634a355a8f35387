import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recboot_gui.kiosk.blind_test import Rival, shelf_for, team_draft
from recboot_gui.kiosk.marks import Mark
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.kiosk.visit import Visit

LISTS = st.lists(st.sampled_from("abcdefghijklmnop"), unique=True, max_size=10)


@given(LISTS, LISTS, st.integers(0, 99))
def test_each_list_adds_its_best_and_as_many_as_the_other(first, second, seed):
    shelf, ours, theirs = team_draft(first, second, random.Random(seed))
    assert len(set(shelf)) == len(shelf) <= 10 and len(ours) == len(theirs)
    for team, ranking in (ours, first), (theirs, second):
        for title in team:
            assert set(ranking[: ranking.index(title)]) <= set(shelf[: shelf.index(title)])
    neither = [title for title in shelf if title not in ours + theirs]
    assert neither == first[: len(neither)] == second[: len(neither)]


def test_picking_by_place_favours_neither_list():
    drafts = (team_draft("abcdefghij", "akcbmnopqr", random.Random(k)) for k in range(2000))
    leads = [
        [(title in ours) - (title in theirs) for title in shelf] for shelf, ours, theirs in drafts
    ]
    assert np.abs(np.mean(leads, axis=0)).max() < 0.07


def visited(model):
    visit = Visit(PreparedModel.of(model), KioskSettings())
    for item in visit.prepared.for_everyone[:2]:
        visit.mark(item, Mark.LOVED)
    visit.hide(visit.prepared.for_everyone[2])
    return visit


def test_everyone_s_list_leaves_out_what_the_visitor_knows(project):
    visit, ids = visited(project.model), project.model.catalogue.ids
    test = shelf_for(visit.step, (), Rival(), "a")
    assert test == shelf_for(visit.step, (), Rival(), "a")
    assert test.rivals and not {ids[item] for item in visit.prepared.for_everyone[:3]} & {
        *test.shelf
    }
    assert set(test.own) <= {ids[entry.pick.item] for entry in visit.entries}


@pytest.mark.parametrize("other", [0, 2])
def test_a_rival_model_is_given_the_same_answers(project, other):
    visit, rival = (
        visited(project.model),
        Visit(PreparedModel.of(project.models[other]), KioskSettings()),
    )
    for item, mark in visit.marks.items():
        rival.mark(item, mark)
    rival.hide(*visit.hidden)
    test = shelf_for(visit.step, (), Rival("Model", rival.prepared), "a")
    assert set(test.rivals) <= {f"i{entry.pick.item}" for entry in rival.entries}
    assert bool(test.rivals) == (rival.model is not visit.model)

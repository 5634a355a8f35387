from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.inspection.naming import Branch, Terms
from recboot_gui.questions.nouns import nouns_for
from recboot_gui.questions.page import Page
from recboot_gui.questions.question_set import Title

TITLES = ("Alien", "Scream (a.k.a. Scary Movie)", "Heat: The Long Cut")
CATALOGUE = replace(Catalogue.untitled("abc"), titles=TITLES, kind="film")


def named(shares, kind="film", graded=True):
    votes = np.zeros((3, 3, 3))
    votes[:, Answer.UNKNOWN, 2] = 1
    return Terms(CATALOGUE, nouns_for(kind), graded).branches(
        Page((0, 1, 2), votes, np.array(shares))
    )


def test_branches_are_named_by_what_sets_them_apart():
    fans, others = [(0.9, 0), (0.8, 0.1), (0.1, 0)], [(0.1, 0), (0, 0), (0.1, 0.8)]
    assert named([fans, others, np.zeros((3, 2))]) == (
        Branch("liked Alien, Scream"),
        Branch("disliked Heat"),
        Branch("knew none", Answer.UNKNOWN),
    )


def test_a_branch_of_mixed_opinions_is_not_called_a_like():
    both, one = [(0.5, 0.45), (0.9, 0), (0, 0)], [(0.5, 0.45), (0, 0), (0, 0)]
    names = [each.name for each in named([both, one, [(0.2, 0.1)] * 3], "book")]
    assert names == ["liked Scream; knew Alien", "knew Alien; haven't read Scream", "knew few"]


def test_those_who_know_least_are_not_named_after_a_title_that_everyone_knows():
    most, some = [(0.9, 0), (0.9, 0), (0.9, 0)], [(0.9, 0), (0, 0), (0.9, 0)]
    assert named([most, some, [(0.4, 0.2), (0.1, 0), (0.1, 0)]])[2].name == "knew few"


def test_a_log_has_only_picks():
    names = [
        each.name
        for each in named(np.eye(3)[:, :, None] * [[[1, 0]], [[1, 0]], [[0, 0]]], graded=False)
    ]
    assert names == ["picked Alien", "picked Scream", "picked none"]


@given(arrays(float, (3, 3, 2), elements=st.sampled_from([0, 0.05, 0.3, 0.5])))
def test_siblings_never_share_a_name(shares):
    assert len({each.name for each in named(shares)}) == 3


@pytest.mark.parametrize(
    ("kind", "graded", "words"),
    [("book", True, "haven't read Alien"), ("artist", False, "didn't pick Alien")],
)
def test_a_lone_title_s_branches_are_its_answers(kind, graded, words):
    branches = Terms(CATALOGUE, nouns_for(kind), graded).branches(Title((0,)))
    assert [each.answer for each in branches] == list(Answer)
    assert branches[Answer.UNKNOWN].name == words

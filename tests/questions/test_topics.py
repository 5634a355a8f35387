"""What simulated users mark on the opening screen."""

import numpy as np
from factories import GENRES, from_dense, with_attributes
from hypothesis import given
from hypothesis import strategies as st

from recboot_gui.data.ratings import Answer
from recboot_gui.questions.topics import MOST_MARKED, RECALLED_LIKES, _recall, simulated_marks


def test_a_user_chooses_the_topics_that_stand_out_and_turns_down_those_they_lack(ratings):
    table = np.full((40, 60), np.nan)
    table[4:, :18] = 5  # These make every genre as usual as any other.
    table[0, 1:20:3] = 5  # Dramas of the 1960s and 1970s.
    table[1, :12] = 5  # Every genre alike.
    table[2, 1:20:3] = 1
    table[3, 2:50:3], table[3, 0] = 4, 5
    known = from_dense(table, catalogue=ratings.catalogue)
    marks = simulated_marks(known, GENRES)
    assert np.argwhere(marks == Answer.LIKE).tolist() == [[0, 1], [3, 2]]
    assert np.argwhere(marks == Answer.DISLIKE).tolist() == [[0, 0], [0, 2], [3, 1]]
    assert simulated_marks(known, ()).shape == (40, 0)


def test_a_user_marks_few_topics_and_tells_their_attributes(ratings):
    topics = ratings.catalogue.topics
    marks = simulated_marks(with_attributes(ratings), (("club", "Drama"), *topics))
    assert ((marks[:, 0] == Answer.LIKE) == (np.arange(400) % 3 == 1)).all()
    for answer in Answer.LIKE, Answer.DISLIKE:
        assert (marks[:, 1:] == answer).sum(axis=1).max() == MOST_MARKED


def recalled(liked, seed):
    """With a column for each item, the kernel's sums show which likes it drew."""
    users, items = liked.shape
    starts, columns = np.arange(users + 1) * items, np.tile(np.arange(items, dtype="i4"), users)
    return _recall(starts, columns, liked.ravel(), np.eye(items, dtype=np.uint8), seed)


@given(st.integers(0, 10**6))
def test_the_recalled_likes_are_those_of_plain_selection_sampling(seed):
    liked = np.random.default_rng(seed).random((8, 50)) < np.linspace(0, 1, 8)[:, None]
    expected, state = np.zeros(liked.shape, int), seed
    for own, likes in zip(expected, map(np.flatnonzero, liked), strict=True):
        for place, item in enumerate(likes):
            state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
            own[item] = (state >> 32) / 2**32 < (RECALLED_LIKES - own.sum()) / (len(likes) - place)
    found, likers = recalled(liked, seed)
    assert (found == expected).all() and (likers == liked.sum(axis=0)).all()
    assert (found.sum(axis=1) == liked.sum(axis=1).clip(max=RECALLED_LIKES)).all()


def test_every_like_is_as_likely_to_be_recalled():
    found, _ = recalled(np.ones((4000, 50), bool), 0)
    assert abs(found.mean(axis=0) - RECALLED_LIKES / 50).max() < 0.03

import numpy as np
from factories import GENRES, from_dense

from recboot_gui.questions.topics import topic_choices


def test_a_user_chooses_the_topics_that_stand_out_among_their_likes(ratings):
    table = np.full((40, 60), np.nan)
    table[4:] = 5  # These make every genre as usual as any other.
    table[0, 1:20:3] = 5  # Dramas of the 1960s and 1970s.
    table[1, :12] = 5  # Every genre alike.
    table[2, 1:20:3] = 1
    table[3, 2:60:3], table[3, 0] = 4, 5
    known = from_dense(table, catalogue=ratings.catalogue)
    assert np.argwhere(topic_choices(known, GENRES)).tolist() == [[0, 1], [3, 2]]
    assert topic_choices(known, ()).shape == (40, 0)

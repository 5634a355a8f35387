"""What users would say on the opening screen, as far as their likes and attributes tell."""

from collections.abc import Sequence

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.questions.evidence import Choice
from recboot_gui.system.parallel import kernel

RECALLED_LIKES = 20  # People judge from the likes that come to mind, not from their whole history.
MOST_MARKED = 3  # Topics that a user chooses, and topics that they turn down.


def simulated_marks(ratings: Ratings, choices: Sequence[Choice], seed: int = 0) -> Ints:
    """Return int8 (users, choices): LIKE for what is chosen or told, DISLIKE for what is refused.

    A user chooses the topics that their recalled likes hold at least one standard deviation more
    often than everyone's do. They turn down those that they would be expected to have, but lack.
    """
    marks = np.full((ratings.n_users, len(choices)), Answer.UNKNOWN, np.int8)
    columns = [place for place, each in enumerate(choices) if isinstance(each, str)]
    if columns:
        marks[:, columns] = _topic_marks(ratings, [str(choices[each]) for each in columns], seed)
    for attribute in ratings.attributes:
        for code, value in enumerate(attribute.values):
            if (attribute.name, value) in choices:
                marks[attribute.codes == code, choices.index((attribute.name, value))] = Answer.LIKE
    return marks


def _topic_marks(ratings: Ratings, topics: Sequence[str], seed: int) -> Ints:
    inside = np.ones((ratings.n_items, len(topics) + 1), np.uint8)  # The last counts every like.
    inside[:, :-1] = np.column_stack([ratings.catalogue.in_topic(topic) for topic in topics])
    liked = ratings.scale.likes(ratings.values)
    recalled, likers = _recall(ratings.starts, ratings.items, liked, inside, seed)
    totals = likers @ inside
    usual, found = totals[:-1] / max(totals[-1], 1), recalled[:, :-1]
    expected = recalled[:, -1:] * usual
    leanings = (found - expected) / np.sqrt(expected * (1 - usual) + 0.25)
    marks = np.full(found.shape, Answer.UNKNOWN, np.int8)
    for answer, strengths in (Answer.LIKE, leanings), (Answer.DISLIKE, -leanings * (found == 0)):
        ranks = np.argsort(np.argsort(-strengths, axis=1, kind="stable"), axis=1)
        marks[(strengths >= 1) & (ranks < MOST_MARKED)] = answer
    return marks


@kernel
def _recall(starts: Ints, items: Ints, liked: Bools, inside: Ints, seed: int) -> tuple[Ints, Ints]:
    """Draw each user's recalled likes. Return their sum of rows of `inside`, and items' likes."""
    recalled = np.zeros((len(starts) - 1, inside.shape[1]), np.uint8)
    likers, state = np.zeros(len(inside), np.int64), np.uint64(seed)
    for user in range(len(recalled)):
        left, wanted = 0, RECALLED_LIKES
        for row in range(starts[user], starts[user + 1]):
            left += liked[row]
        for row in range(starts[user], starts[user + 1]):
            if liked[row]:
                likers[items[row]] += 1
                # Knuth's linear congruential generator, and his selection sampling.
                state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                if (state >> np.uint64(32)) * left < wanted * 2.0**32:
                    wanted -= 1
                    for column in range(inside.shape[1]):
                        recalled[user, column] += inside[items[row], column]
                left -= 1
    return recalled, likers

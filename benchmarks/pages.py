"""The page method on MovieLens 1M, without a window: training, regrowing and one mark."""

from functools import partial
from random import Random

import numpy as np
from measuring import Row, median_seconds, peak_gigabytes, seconds

import recboot_gui as rb
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.interview import Interview
from recboot_gui.training.train import regrown

MOST_SECONDS, MOST_GIGABYTES, MOST_SAMPLE_SECONDS = 15, 1.5, 1.5
MOST_REGROWING = 0.2
FRAME_MILLISECONDS = 16
VISITORS = 60


def run(ratings: Ratings) -> list[Row]:
    train = partial(rb.train, ratings, "pages", threads=2)
    model = train()
    regrow = partial(regrown, model, SplitRatings(ratings, model.split))
    changes = {"depth": 4}, {"page_size": 6}
    whole, *again, sample = median_seconds(
        train,
        *(partial(regrow, **change) for change in changes),
        partial(rb.train, rb.load_sample(), "pages", threads=2),
        rounds=3,
    )
    random, style = Random(0), model.settings.distinctiveness
    marks = [each for _ in range(VISITORS) for each in _marks(model.interview(), style, random)]
    usual, slow = 1000 * np.quantile(marks, [0.5, 0.99])
    rows = [
        _under("Train `pages`", whole, MOST_SECONDS, "s"),
        _under("Train `pages`: peak memory", peak_gigabytes(), MOST_GIGABYTES, "GB"),
        _under("Train `pages` on the sample", sample, MOST_SAMPLE_SECONDS, "s"),
        _under("`pages`: mark to list with reasons, median", usual, FRAME_MILLISECONDS, "ms"),
        _under("`pages`: the same, 99th percentile", slow, FRAME_MILLISECONDS, "ms"),
    ]
    for change, taken in zip(changes, again, strict=True):
        ((name, value),) = change.items()
        what = f"Regrow `pages` with `{name}={value}`"
        rows.append(_under(what, taken / whole, MOST_REGROWING, "of a training"))
    return rows


def _marks(interview: Interview, distinctiveness: float | None, random: Random) -> list[float]:
    """Time each mark of one visit. The last of a page includes choosing the next page."""

    def mark() -> None:
        interview.answer(interview.questions[0], random.choice(["like", "dislike", "unknown"]))
        top = interview.recommend(distinctiveness=distinctiveness)
        interview.reasons(top, distinctiveness=distinctiveness)
        waiting[:] = interview.questions

    for mark_topic in random.sample([interview.prefer, interview.avoid] * 3, random.randrange(7)):
        mark_topic(random.choice(interview.topics))
    waiting, times = interview.questions, []
    while waiting:
        times.append(seconds(mark))
    return times


def _under(what: str, value: float, limit: float, unit: str) -> Row:
    return what, f"{value:.2f} {unit}", f"under {limit} {unit}", value < limit

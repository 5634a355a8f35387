"""Print docs/method.md's tables of lists and attributes, for the datasets given."""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import recboot_gui as rb
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import HeldOut, SplitRatings
from recboot_gui.interview.interview import Interview
from recboot_gui.questions.topics import simulated_topics

PAGES, PAGE_SIZE, LOG_PAGE_SIZE = 3, 5, 12
MOST_USERS = 1000
DISCOUNTS = 1 / np.log2(np.arange(10) + 2)
ATTRIBUTES = "gender", "age"


def lists(ratings: Ratings) -> Iterator[str]:
    """What each of the kiosk's choices does to NDCG@10."""
    model = rb.train(ratings, "pages", page_size=PAGE_SIZE if ratings.graded else LOG_PAGE_SIZE)
    data = SplitRatings(ratings, model.split)
    people, shown = data.held_out(), model.interviewer.shown_with._asdict()
    topics = simulated_topics(people.known, data.training, model.interview().topics)
    rows = []
    for user in fans(people):
        plain, steered = model.interview(), model.interview()
        for topic in topics[user]:
            steered.prefer(topic)
        score = partial(ndcg, people, user)
        plain, steered = (answered(each, people, user) for each in (plain, steered))
        rows.append(
            [
                score(plain, variety=0),
                score(plain),
                score(plain, variety=0, distinctiveness=shown["distinctiveness"]),
                score(steered, variety=0),
                score(steered, **shown),
                score(model.interview(), variety=0),
            ]
        )
    yield f"| {ratings.name} | {' | '.join(f'{mean:.4f}' for mean in np.mean(rows, axis=0))} |"


def attributes(ratings: Ratings) -> Iterator[str]:
    """The change in NDCG@10 from telling an attribute, with its 95% margin."""
    if not {each.name for each in ratings.attributes}.issuperset(ATTRIBUTES):
        return
    for holdout in 0.25, 0.9:
        model = rb.train(ratings, "pages", holdout=holdout, attributes=",".join(ATTRIBUTES))
        people = SplitRatings(ratings, model.split).held_out()
        known = {each.name: each for each in people.known.attributes}
        told, rows = [(), *((name,) for name in ATTRIBUTES)], []
        for user in fans(people):
            for names in told:
                interview = model.interview()
                for own in map(known.__getitem__, names):
                    if own.codes[user] >= 0:
                        interview.tell(own.name, own.values[own.codes[user]])
                before = ndcg(people, user, interview)
                rows.append((before, ndcg(people, user, answered(interview, people, user))))
        for titles, table in zip(
            (0, PAGES * PAGE_SIZE),
            np.reshape(rows, (-1, len(told), 2)).transpose(2, 0, 1),
            strict=True,
        ):
            changes = pd.DataFrame(table[:, 1:] - table[:, :1])
            cells = map("{:+.4f} ± {:.4f}".format, changes.mean(), 1.96 * changes.sem())
            start = f"{round((1 - holdout) * ratings.n_users):,} | {titles}"
            yield f"| {start} | {table[:, 0].mean():.4f} | {' | '.join(cells)} |"


def rated(ratings: Ratings, user: int) -> dict[str, bool]:
    """Return whether the user likes each item that they rated."""
    rows = ratings.rows(user)
    ids = (ratings.catalogue.ids[item] for item in ratings.items[rows])
    return dict(zip(ids, ratings.scale.likes(ratings.values[rows]).tolist(), strict=True))


def fans(people: HeldOut) -> list[int]:
    users = np.random.default_rng(0).permutation(people.n_users).tolist()
    return [user for user in users if any(rated(people.scored, user).values())][:MOST_USERS]


def answered(interview: Interview, people: HeldOut, user: int) -> Interview:
    known = rated(people.known, user)
    while page := interview.questions:
        for item in page:
            interview.answer(
                item, {True: "like", False: "dislike", None: "unknown"}[known.get(item)]
            )
    return interview


def ndcg(people: HeldOut, user: int, interview: Interview, **style: float) -> float:
    scored = rated(people.scored, user)
    top = interview.recommend(len(DISCOUNTS), rated(people.known, user), **style)
    hits = [scored.get(item, False) for item in top]
    return float(hits @ DISCOUNTS[: len(top)] / DISCOUNTS[: sum(scored.values())].sum())


def main() -> None:
    tables = {table.__name__: table for table in (lists, attributes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="such as ml-1m.zip lastfm-2k.zip")
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    given = parser.parse_args()
    datasets = [rb.read_ratings(path) for path in given.data]
    for name in given.only:
        print(f"\n{tables[name].__doc__}\n")
        for ratings in datasets:
            for row in tables[name](ratings):
                print(row, flush=True)


if __name__ == "__main__":
    main()

"""On the bundled sample, an interview must pay for users that training never saw."""

import numpy as np
import pytest

import recboot_gui as rb
from recboot_gui.data.item_stats import item_means, item_stats
from recboot_gui.data.split import Split, SplitRatings

DISCOUNTS = 1 / np.log2(np.arange(10) + 2)


@pytest.fixture(scope="module")
def sample():
    return rb.load_sample()


def gains(sample, seed, **settings):
    """Return the percentages by which RMSE falls and NDCG@10 rises, and the share answered."""
    model, data = (
        rb.train(sample, split_seed=seed, **settings),
        SplitRatings(sample, Split(0.25, seed)),
    )
    people, ids = data.held_out(), np.array(sample.catalogue.ids)
    means = item_means(data.training, 5)[1]
    most_liked = ids[np.argsort(-item_stats(data.training).likes, kind="stable")[:2000]].tolist()
    errors, ndcgs, answered = [], [], []
    for user in range(people.n_users):
        own, hidden = people.known.rows(user), people.scored.rows(user)
        known = dict(zip(ids[people.known.items[own]], people.known.values[own], strict=True))
        interview = model.interview()
        while page := interview.questions:
            for item in page:
                answered.append(item in known)
                liked = "like" if known.get(item, 0) >= 4 else "dislike"
                interview.answer(item, liked if item in known else "unknown")
        items, truth = people.scored.items[hidden], people.scored.values[hidden]
        errors.append(np.array([interview.predict(ids[items]), means[items]]) - truth)
        if relevant := set(ids[items[truth >= 4]]):
            plain = [item for item in most_liked if item not in known][:10]
            lists = interview.recommend(10, known, variety=0), plain
            hits = np.array([[item in relevant for item in each] for each in lists])
            ndcgs.append(hits @ DISCOUNTS / DISCOUNTS[: len(relevant)].sum())
    rmse, ndcg = np.sqrt(np.mean(np.hstack(errors) ** 2, axis=1)), np.mean(ndcgs, axis=0)
    return 100 * (1 - rmse[0] / rmse[1]), 100 * (ndcg[0] / ndcg[1] - 1), np.mean(answered)


@pytest.mark.parametrize(
    ("preset", "least"), [("default", (2.5, 8, 0.2)), ("pages", (3.5, 20, 0.2))]
)
def test_it_beats_item_means_and_the_most_liked_list(sample, preset, least):
    measured = np.mean([gains(sample, seed, preset=preset) for seed in (0, 1)], axis=0)
    assert (measured > least).all(), measured

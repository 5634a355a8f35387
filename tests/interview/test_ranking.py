"""The ranking kernel against its rules, written out with lists and sets."""

import numpy as np
import pytest

from recboot_gui.interview.ranking import (
    BLOCK,
    MOST_LIKE_PLACES,
    Audience,
    Relations,
    Rules,
    Wishes,
    top_items,
)
from recboot_gui.questions.evidence import NO_ITEM

ITEMS, ROWS, TOPICS = 70, 2, 6


def given(row):
    return [each for each in row.tolist() if each >= 0]


def listable(rules, row, excluded):
    series, original, previous = rules.relations
    known, unknown = given(rules.known[row]), set(original[given(rules.unknown[row])])
    read = set(original[known]) | (set(original[excluded]) - unknown)
    barred = read | set(original[excluded]) | (set() if rules.lists_unknown else unknown)
    for item in known:
        while (item := previous[item]) >= 0:
            barred.add(original[item])
    return {
        item
        for item in np.flatnonzero(rules.allowed).tolist()
        if item not in barred
        and (previous[item] < 0 or original[previous[item]] in read)
        and series[item] not in given(rules.barred_series[row])
        and not rules.members[given(rules.barred_topics[row]), item].any()
    }


def has_room(item, block, rules):
    series = rules.relations.series
    return not 0 < rules.cap <= sum(series[other] == series[item] >= 0 for other in block)


def grant(block, ranked, rules, topics, neighbours, nearest):
    needed = {block[0]}

    def serve(wanted):
        """Return whether a place had to be given."""
        if serving := [item for item in block if item in wanted]:
            needed.add(serving[0])
            return False
        joining = [item for item in wanted if has_room(item, block, rules)]
        spare = [item for item in block if item not in needed]
        if joining and spare:
            block.remove(spare[-1])
            block.append(joining[0])
            needed.add(joining[0])
        return bool(joining and spare)

    for topic in topics:
        serve([item for item in ranked if rules.members[topic, item]])
    granted = 0
    for reach in (None, nearest):
        for own in neighbours.tolist():
            if granted < MOST_LIKE_PLACES:
                granted += serve([item for item in own if item in ranked][:reach])


def naive_top(scores, items, rules, row, excluded, wishes, size):
    allowed = listable(rules, row, excluded)
    order = np.argsort(-scores, kind="stable")
    waiting = [int(items[k]) for k in order if items[k] in allowed and scores[k] > -np.inf]
    listed = []
    while waiting:
        block = []
        for item in waiting:
            if len(block) < size and has_room(item, block, rules):
                block.append(item)
        if wishes and not listed and len(block) == size:
            grant(
                block,
                waiting,
                rules,
                given(wishes.topics[row]),
                wishes.neighbours[row],
                wishes.reach[row],
            )
        listed, size = listed + block, BLOCK
        waiting = [item for item in waiting if item not in block]
    return listed


def random_rules(random):
    def table(high, width, share=0.7):
        drawn = random.integers(high, size=(ROWS, width), dtype=np.int32)
        return np.where(random.random(drawn.shape) < share, drawn, np.int32(-1))

    items, kinds = np.arange(ITEMS, dtype=np.int32), random.integers(1, 12)
    series = np.where(random.random(ITEMS) < random.random() * 1.2, items % kinds, -1)
    original = np.where((items % 2 == 1) & (random.random(ITEMS) < 0.2), items - 1, items)
    previous = np.where(random.random(ITEMS) < random.random() / 2, (items - 2).clip(-1), -1)
    return Rules(
        allowed=(random.random(ITEMS) < 0.9) & (original == items),
        relations=Relations(series.astype(np.int32), original, previous),
        cap=int(random.integers(4)),
        known=table(ITEMS, 6),
        unknown=table(ITEMS, 6),
        lists_unknown=bool(random.integers(2)),
        barred_series=table(12, 2, 0.3),
        members=random.random((TOPICS, ITEMS)) < 0.08,
        barred_topics=table(TOPICS, 2, 0.3),
    ), table(TOPICS, 4)


@pytest.mark.parametrize("wished", [False, True])
def test_the_top_equals_the_naive_one(wished):
    for seed in range(200):
        random = np.random.default_rng(seed)
        (rules, topics), count = random_rules(random), int(random.integers(1, 50))
        items = np.flatnonzero(random.random(ITEMS) < 0.9)
        scores = random.integers(0, 25, (ROWS, len(items))).astype(np.float32)
        if not wished:
            scores[scores == 0] = -np.inf
        near = random.random((ROWS, 7, ITEMS)).argsort(axis=2)[:, :, :6].astype(np.int32)
        near[np.arange(6) >= random.integers(8, size=(ROWS, 7, 1))] = NO_ITEM
        sizes = random.integers(BLOCK - wished, BLOCK + 1, 3)
        wishes = Wishes(topics, near, random.integers(1, 8, ROWS), sizes) if wished else None
        bounds, excluded = np.array([0, 4, 4, 9]), random.integers(ITEMS, size=9, dtype=np.int32)
        audience = Audience(np.array([1, 0, 1]), bounds[:-1], bounds[1:], excluded)
        tops = top_items(scores, items, rules, audience, count, wishes)
        for top, size, row, first, stop in zip(tops, sizes, *audience[:3], strict=True):
            naive = naive_top(scores[row], items, rules, row, excluded[first:stop], wishes, size)
            assert given(top) == naive[:count], seed

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from factories import fan_log, fan_ratings
from people import scores

import recboot_gui as rb
from recboot_gui.data.ratings import Answer
from recboot_gui.methods.pages.branching import page_of
from recboot_gui.methods.pages.choosing import Chooser, Draft
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.questions.evidence import Evidence, EvidenceBatch
from recboot_gui.questions.opening import SKIPPED
from recboot_gui.questions.page import Page
from recboot_gui.questions.question_set import Title
from recboot_gui.trees.tree import Stop

EVERY, NO_SERIES = np.ones(60, bool), np.full(60, -1)


@pytest.fixture(scope="module")
def model(ratings):
    return rb.train(ratings, "pages", holdout=0)


def own_pages(model, allowed=EVERY, series=NO_SERIES, **settings):
    follow_up = model.predictor.follow_up(PageSettings(**settings), allowed, series)
    return lambda evidence, size: follow_up.pages(evidence.batch, size)[0].tolist()


def interviewed(model, topics=()):
    """Answer as a fan of every third item; return the pages and the list."""
    interview, pages = model.interview(), []
    for topic in topics:
        interview.prefer(topic)
    while page := interview.questions:
        pages.append([int(item[1:]) for item in page])
        for item, index in zip(page, pages[-1], strict=True):
            interview.answer(item, "unknown" if index % 3 else "like")
    return pages, interview.recommend(10)


def test_a_gain_is_the_variance_that_the_mark_explains_beyond_the_page_so_far():
    predictor, items = rb.train(fan_log(), depth=1).predictor, np.arange(60)
    said = Evidence({7: Answer.LIKE}).batch
    people, marking = predictor.posterior(said), predictor.mark_chances(items)
    chooser = Chooser(predictor, PageSettings(), NO_SERIES)
    draft = Draft(chooser, items, said, np.ones(1))
    (weights,) = people.weights
    joint = np.cov(
        np.vstack((marking, predictor.clusters.embedding.T)), aweights=weights, bias=True
    )
    chances = marking @ weights
    joint[items, items] = chances * (1 - chances)

    def explained(page):
        cross = joint[page, 60:]
        return np.trace(cross.T @ np.linalg.solve(joint[np.ix_(page, page)], cross))

    draft.force(0)
    draft.force(4)
    expected = [explained([0, 4, item]) - explained([0, 4]) for item in range(10, 20)]
    assert draft.gains()[0, 10:20] == pytest.approx(expected, rel=1e-6)


def test_an_interview_has_whole_pages_and_finds_the_fan(model):
    pages, top = interviewed(model)
    assert list(map(len, pages)) == [5, 5, 5] and len(set(np.ravel(pages))) == 15
    assert pages[0] == list(model.trees[0].items_at(model.trees[0].find(SKIPPED)))
    assert sum(int(item[1:]) % 3 == 0 for item in top) >= 8


def test_pages_past_a_leaf_follow_the_answers(model):
    pages = own_pages(model)
    fans = [Evidence(dict.fromkeys([first, first + 3], Answer.LIKE)) for first in range(3)]
    assert len({frozenset(pages(fan, 5)) for fan in fans}) == 3
    backward = Evidence(dict(reversed(fans[0].answers.items())))
    assert own_pages(model)(backward, 5) == pages(fans[0], 5)
    assert pages(fans[0], 2) == pages(fans[0], 5)[:2]


def test_a_topic_steers_the_questions(model):
    plain, steered = (np.ravel(interviewed(model, topics)[0]) for topics in ((), ["2010s"]))
    assert sum(item >= 50 for item in steered) >= sum(item >= 50 for item in plain) + 4


def test_a_page_holds_one_title_of_a_series_and_none_that_is_barred(model):
    series = np.full(60, -1)
    usual = own_pages(model)(Evidence(), 5)
    series[usual[:4]] = 7
    page = own_pages(model, np.arange(60) != usual[4], series)(Evidence(), 5)
    assert len(page) == 5 and set(page) & set(usual) == {usual[0]}


def test_the_tree_keeps_series_apart_and_heeds_years_and_bans(ratings):
    titles = tuple(f"Book {k} (Saga {'ABCDEFGHIJ'[k // 6]}, #{k % 6 + 1})" for k in range(60))
    books = replace(ratings, catalogue=replace(ratings.catalogue, titles=titles))
    model = rb.train(books, "pages", year_from=1962, never_ask=["i2", "i3"])
    drawn = [question for _, question in model.trees[0].asked[1:]]
    assert {len(each.items) + each.slots for each in drawn} == {5}
    met = [page for topics in ((), ["Drama"], ["1960s"]) for page in interviewed(model, topics)[0]]
    for page in [each.items for each in drawn] + met:
        assert len({item // 6 for item in page}) == len(page) and min(page) >= 4


def test_familiar_asks_better_known_titles(model):
    raters = model.predictor.items.raters
    plain, familiar = (own_pages(model, familiar=f, page_size=15)(Evidence(), 15) for f in (0, 1))
    assert raters[familiar].sum() > raters[plain].sum()


def test_a_long_interview_outgrows_a_small_pool(ratings):
    pages, _ = interviewed(rb.train(ratings, "pages", pool_size=3, depth=13))
    assert sorted(np.ravel(pages)) == list(range(60))


def test_one_title_a_page_gives_a_three_way_tree(ratings):
    (tree,) = rb.train(ratings, "pages", page_size=1).trees
    assert len(tree.asked) > 8 and all(isinstance(each, Title) for _, each in tree.asked[1:])


def test_a_node_whose_users_differ_is_a_leaf(ratings):
    full, strict = (
        rb.train(ratings, "pages", min_users=2, min_ratings=0, least_shared=share).trees[0]
        for share in (0, 1)
    )
    pages = [Counter(tree.pages_above[tree.splits[1:]].tolist()) for tree in (full, strict)]
    groups = len(full.opening.letters)
    assert pages[1] == {0: groups, 1: 3 * groups} and pages[0][2] > 6 * groups
    assert Stop.GAIN in strict.stop and Stop.GAIN not in full.stop


def test_a_pinned_title_leads_a_full_page(ratings):
    (tree,) = rb.train(ratings, "pages", depth=1, pins=["i59"]).trees
    for page in (tree.questions[node] for node in tree.children(0)):
        assert isinstance(page, Page) and page.items[0] == 59 and len(page.items) + page.slots == 5


def test_branches_part_the_kinds_of_user_and_end_with_who_knew_none():
    answers = np.array([[2, 2], [0, 2], [2, 1], [0, 1]])
    embedding = np.array([[0, 0], [3, 0], [0, 1], [3, 1.0]])
    page = page_of([8, 9], answers, np.array([50, 30, 30, 1]), embedding)
    assert page.branches(answers).tolist() == [2, 0, 1, 0]
    assert page.shares[0] == pytest.approx(np.array([[1, 0], [0, 1 / 31]]))


def test_no_branch_is_centred_on_a_lone_user():
    answers = np.array([[2, 2], [0, 2], [2, 0]])
    page = page_of([8, 9], answers, np.array([50, 30, 1]), np.array([[0, 0], [3, 0], [0, 9.0]]))
    assert len(set(page.branches(answers).tolist())) == 2


def test_threads_and_saving_change_nothing(tmp_path):
    ratings = fan_ratings(1400)
    one, three = (rb.train(ratings, "pages", threads=count) for count in (1, 3))
    three.save(tmp_path / "model.recboot")
    loaded = rb.load_model(tmp_path / "model.recboot")
    assert interviewed(one) == interviewed(loaded) and interviewed(one, ["Drama"]) == interviewed(
        loaded, ["Drama"]
    )
    said = Evidence({0: Answer.LIKE, 1: Answer.DISLIKE})
    assert (scores(one.predictor, said) == scores(loaded.predictor, said)).all()


def test_walking_a_tree_takes_the_branches_that_growing_it_did(model):
    (tree,) = model.trees
    node = tree.find(SKIPPED)
    page, children = tree.questions[node], tree.children(node)
    answers = np.array(list(product(Answer, repeat=len(page.items))))
    reached = tree.walk_all(EvidenceBatch.of(np.array(page.items), answers))
    assert (reached - children[0]).tolist() == page.branches(answers).tolist()
    assert set(reached) == set(children)

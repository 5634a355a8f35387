"""A whole visit through the API: the opening screen, the drawn tree, and the list's rules."""

from dataclasses import replace

import numpy as np
import pytest
from factories import GENRES, fan_log, fan_ratings, from_dense, to_dense, with_attributes

import recboot_gui as rb
from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.conversation import Conversation
from recboot_gui.questions.nouns import nouns_for
from recboot_gui.questions.opening import SKIPPED
from recboot_gui.questions.vocabulary import Vocabulary
from recboot_gui.training.registry import METHODS
from recboot_gui.trees.routing import membership

WORDS = [answer.word for answer in Answer]


@pytest.fixture(scope="module")
def model(ratings):
    return rb.train(ratings)


def indices(ids):
    return [int(each[1:]) for each in ids]


def retitled(ratings, titles):
    """Give some items other titles, all from one year."""
    old = ratings.catalogue
    years = old.years.copy()
    years[list(titles)] = 1990
    names = tuple(titles.get(item, title) for item, title in enumerate(old.titles))
    return replace(ratings, catalogue=replace(old, titles=names, years=years))


def visits(model, count=25):
    """Yield the pages and the interview of visitors who mark and answer at random."""
    random = np.random.default_rng(0)
    for _ in range(count):
        interview, pages = model.interview(), []
        for topic in random.permutation(interview.topics)[: random.integers(4)].tolist():
            (interview.prefer if random.random() < 0.7 else interview.avoid)(topic)
        while page := interview.questions:
            pages.append(indices(page))
            for item in random.permutation(page).tolist():
                interview.answer(item, WORDS[random.integers(3)])
        yield pages, interview


def finish(interview, likes):
    while page := interview.questions:
        interview.answer(page[0], "like" if likes(int(page[0][1:])) else "unknown")
    return indices(interview.recommend())


def test_every_visitor_walks_the_drawn_tree_and_sees_each_page_with_its_slots(model):
    (tree,), groups = model.trees, set()
    for pages, interview in visits(model, 40):
        leaf = tree.walk(interview._conversation.evidence)
        nodes = tree.lineage(leaf)[1:-1]
        groups.add(tree.path(leaf)[0])
        assert tree.is_leaf(leaf) and nodes and len(interview.path) == len(nodes) + 1
        assert list(map(len, pages)) == [5, 5, 5] and len(set(np.ravel(pages))) == 15
        for node, page in zip(nodes, pages, strict=False):
            slots = 0 if tree.path(node)[0] == SKIPPED else 2
            assert tuple(page[: 5 - slots]) == tree.items_at(node) and tree.slots[node] == slots
    assert groups == set(tree.opening.letters)


def test_the_groups_follow_the_tastes_and_have_users_and_errors(model, ratings):
    (tree,), (stats,), groups = model.trees, model.stats, set()
    for genre in GENRES:
        interview = model.interview()
        interview.prefer(genre)
        (name,) = interview.path
        groups.add(name)
        assert name.startswith(genre)
        assert all(GENRES[item % 3] == genre for item in indices(interview.questions[3:]))
    first = list(tree.children(0))
    assert len(groups) == 3 and tree.users[first].all()
    assert np.isfinite(stats.heldout_score[first]).all()
    members = membership(tree, SplitRatings(ratings, model.split).training)
    assert (members.stop - members.first == tree.users).all()


def test_the_path_grows_by_a_name_with_each_finished_page(model):
    interview = model.interview()
    assert interview.path == []
    *some, last = interview.questions
    for item in some:
        interview.answer(item, "unknown")
    assert interview.path == ["skipped"]
    interview.answer(last, "unknown")
    (tree,), words = model.trees, Vocabulary(model.catalogue, nouns_for(""), True)
    page = tree.questions[tree.find(SKIPPED)]
    assert interview.path == ["skipped", page.named_branches(words)[page.blank_branch].name]


def test_the_path_of_a_tree_of_titles_names_the_answers(project):
    interview = project.model.interview()
    (item,) = interview.questions
    interview.answer(item, "like")
    assert interview.path == [f"liked {project.model.catalogue.label(int(item[1:]))}"]


@pytest.mark.parametrize("count", [1, 4, 5])
def test_pins_are_on_every_first_page_and_bans_hold_for_everyone(ratings, count):
    pins, banned = list(range(55, 55 + count)), range(9)
    model = rb.train(ratings, pins=[f"i{k}" for k in pins], never_ask=[f"i{k}" for k in banned])
    for pages, _ in visits(model):
        asked = np.ravel(pages)
        assert pages[0][:count] == pins and len(set(asked)) == 15 and asked.min() > max(banned)


def test_a_topic_that_is_turned_down_stays_out_unless_a_like_says_otherwise(model):
    interview = model.interview()
    interview.avoid("Drama")
    assert {item % 3 for item in indices(interview.recommend(60))} == {0, 2}
    interview.answer("i1", "dislike")
    assert {item % 3 for item in indices(interview.recommend(60))} == {0, 2}
    interview.answer("i4", "like")
    assert 1 in {item % 3 for item in indices(interview.recommend(10))}
    with pytest.raises(rb.DataError, match="no topic called 'Opera'"):
        interview.avoid("Opera")


def test_the_later_mark_on_a_topic_holds(model):
    conversation = Conversation(model.interviewer)
    for topic, answer in zip(("Drama", "Comedy", "Drama"), (0, 0, 1), strict=True):
        conversation.mark_topic(topic, Answer(answer))
    assert (conversation.evidence.topics, conversation.evidence.avoided) == (
        ("Comedy",),
        ("Drama",),
    )
    conversation.mark_topic("Drama", Answer.LIKE)
    assert (set(conversation.evidence.topics), conversation.evidence.avoided) == (
        {"Comedy", "Drama"},
        (),
    )


def test_each_chosen_topic_has_a_place_from_the_first_moment_to_the_last(model):
    interview, topics = model.interview(), ("Comedy", "Drama", "2010s", "2000s")
    for topic in topics:
        interview.prefer(topic)
    for top in indices(interview.recommend()), finish(interview, lambda item: item % 3 == 2):
        assert all(model.catalogue.in_topic(topic)[top].any() for topic in topics)


def test_a_devotee_gets_a_list_inside_their_topic_and_others_do_not():
    model = rb.train(fan_ratings(items=180))
    inside, counts = model.catalogue.in_topic("2010s"), []
    for likes in (lambda item: inside[item], lambda item: item % 3 == 0):
        interview = model.interview()
        interview.prefer("2010s")
        counts.append(inside[finish(interview, likes)].sum())
    assert counts[0] == 10 and 1 <= counts[1] <= 4


def test_a_lone_like_of_another_taste_gets_a_place_and_is_named_for_it(model):
    interview = model.interview()
    for item in (*range(0, 24, 3), 1):
        interview.answer(f"i{item}", "like")
    top = interview.recommend()
    (nearest,) = set(indices(top)) & set(model.predictor.neighbours.items[1, :1])
    assert interview.reasons([f"i{nearest}"])[0].item == "i1"
    assert interview.recommend(4) == top[:4] and interview.recommend(30)[:10] == top


@pytest.mark.parametrize("graded", [False, True])
def test_a_passed_item_is_recommended_only_where_passing_means_not_seen(model, graded):
    interview = (model if graded else rb.train(fan_log(), depth=1)).interview()
    passed = interview.questions
    for item in passed:
        interview.answer(item, "unknown")
    assert set(passed) & set(interview.recommend(60)) == (set(passed) if graded else set())


@pytest.fixture(scope="module")
def books(ratings):
    return retitled(
        ratings, {k: f"Book {k} (Saga {'ABC'[k % 3]}, #{k // 3 + 1})" for k in range(12)}
    )


@pytest.mark.parametrize("preset", METHODS)
def test_only_the_next_volume_of_a_series_is_recommended(books, preset):
    interview = rb.train(books, preset, depth=1).interview()

    def volumes():
        return {item for item in indices(interview.recommend(60)) if item < 12}

    assert volumes() == {0, 1, 2}
    interview.answer("i3", "like")
    interview.answer("i1", "dislike")
    interview.answer("i2", "unknown")
    assert volumes() == {6, 2}


def test_nothing_more_of_a_series_is_asked_after_a_dislike_or_an_unread_volume(books):
    for pages, interview in visits(rb.train(books, depth=5)):
        answers = interview._conversation.evidence.answers
        for saga in range(3):
            asked = [item for page in pages for item in page if item < 12 and item % 3 == saga]
            assert all(answers[item] == Answer.LIKE for item in asked[:-1])


@pytest.fixture(scope="module")
def twins(ratings):
    """Items 0, 1 and 59 have one title, and 59 is the least known of them."""
    return retitled(ratings, dict.fromkeys([0, 1, 59], "Heat"))


@pytest.mark.parametrize("preset", METHODS)
def test_items_with_one_title_count_once(twins, preset):
    model, same = rb.train(twins, preset, depth=4), {0, 1, 59}
    assert len(same & set(indices(model.interview().recommend(60)))) == 1
    for pages, _ in visits(model, 10):
        assert sum(item in same for page in pages for item in page) <= 1
    interview = model.interview()
    interview.answer("i59", "like")
    assert not same & set(indices(interview.recommend(60)))


def test_a_pin_a_ban_or_hiding_covers_every_item_with_that_title(twins):
    same = {0, 1, 59}
    for pages, _ in visits(rb.train(twins, pins=["i59"], depth=6), 10):
        assert [item for page in pages for item in page if item in same] == [59]
    for pages, interview in visits(rb.train(twins, never_ask="i59", never_recommend="i59"), 10):
        assert not same & {*np.ravel(pages), *indices(interview.recommend(60))}


def test_decades_alone_make_no_opening_screen(ratings):
    dated = replace(ratings, catalogue=replace(ratings.catalogue, genres=((),) * 60))
    model = rb.train(dated, depth=2)
    assert not (model.trees[0].opening or model.interviewer.choices or model.trees[0].slots.any())
    assert tuple(indices(model.interview().questions)) == model.trees[0].items_at(0)


def test_attributes_route_at_the_opening(ratings):
    bare = with_attributes(from_dense(to_dense(ratings)))
    model, paths = rb.train(bare, depth=1, attributes="club"), []
    for genre in GENRES:
        interview = model.interview()
        interview.tell("club", genre)
        paths += interview.path
        assert len(interview.questions) == 5
    assert paths == [f"club {genre}" for genre in GENRES]


def test_no_group_is_named_after_what_everyone_says_as_often(ratings):
    model = rb.train(with_attributes(ratings), depth=1, attributes="coin")
    for genre in GENRES:
        interview = model.interview()
        interview.prefer(genre)
        assert interview.path[0].startswith(genre) and "coin" not in interview.path[0]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("users", "items"), [(2, 3), (5, 4), (12, 7), (70, 12)])
@pytest.mark.parametrize("page_size", [1, 2, 5])
def test_tiny_sets_with_topics_train_save_and_ask_all_they_can(tmp_path, users, items, page_size):
    ratings = retitled(fan_ratings(users, items), dict.fromkeys(range(items), ""))
    rb.train(ratings, holdout=0, page_size=page_size).save(tmp_path / "m.recboot")
    for pages, _ in visits(rb.load_model(tmp_path / "m.recboot"), 6):
        asked = [item for page in pages for item in page]
        assert len(set(asked)) == len(asked) == min(3 * page_size, items)

"""The kiosk on what only the page method has: topics, attributes, logs and long pages."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from recboot_gui.data.ratings import Answer, Attribute, Feedback, Scale
from recboot_gui.kiosk.marks import Mark
from recboot_gui.project.project import Project
from recboot_gui.selftest.driver import Driver
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model
from recboot_gui.ui.interview.controller import Place
from recboot_gui.ui.interview.view import InterviewView
from recboot_gui.ui.workspace import Workspace


@pytest.fixture
def start(qtbot, jobs):
    def started(ratings, **settings):
        project, workspace = Project.of(ratings), Workspace(jobs)
        model = train_model(project.data, settings_for("pages", **settings))
        workspace.open_project(project.with_model(model))
        view = InterviewView(workspace, kiosk=True)
        qtbot.addWidget(view)
        view.resize(1280, 720)
        view.show()
        user = Driver(view, jobs)
        user.wait_idle()
        user.click(view.welcome.start)
        return view, user

    return started


def choice(view, words):
    return next(each for each in view.opening.choices.buttons if each.words == words)


def to_the_results(view, user):
    while view.controller.place is Place.PAGE:
        user.click(view.page.next)


def listed(view):
    return [entry.pick.item for entry in view.controller.visit.entries]


@pytest.mark.parametrize("topics", [[], ["Drama"]])
def test_the_visit_is_the_interviews_and_its_path_starts_at_the_opening(start, ratings, topics):
    view, user = start(ratings, depth=2)
    visit = view.controller.visit
    interview, ids, (tree,) = visit.model.interview(), visit.model.catalogue.ids, visit.model.trees
    for topic in topics:
        user.click(choice(view, topic))
        interview.prefer(topic)
    user.click(view.opening.next)
    assert visit.page_count == 2
    while visit.page:
        assert [ids[item] for item in visit.page] == interview.questions
        for place, item in enumerate(visit.page):
            interview.answer(ids[item], "unknown" if place else "like")
        user.key(view, Qt.Key.Key_1)
        user.click(view.page.next)
    assert [ids[item] for item in listed(view)] == interview.recommend(10)
    user.click(view.results.path)
    view.grab()
    opening, *pages = view.path.steps
    assert [step.items for step in pages] == list(visit.turned)
    assert [step.branch for step in view.path.steps if step.users] == [
        branch for _, branch in tree.route(tree.walk(visit.evidence))
    ]
    assert sum(opening.users) == tree.users[0]
    assert interview.path[0] in view.path.group


@pytest.mark.parametrize("by_key", [False, True])
def test_a_topic_is_chosen_then_turned_down_then_cleared(start, ratings, by_key):
    view, user = start(ratings)
    tile, visit = view.opening.choices.buttons[0], view.controller.visit
    inside, seen = visit.model.catalogue.in_topic(tile.name), []
    user.key(view, Qt.Key.Key_Right)
    for _ in range(3):
        user.key(tile, Qt.Key.Key_Space) if by_key else user.click(tile)
        seen.append((tile.icon, tile.accessibleDescription(), view.opening.next.words))
        if visit.topics:
            assert view.controller.reason(visit.entries[0].pick) == f"You chose {tile.name}"
        assert inside[listed(view)].any() != bool(visit.avoided)
    assert seen == [("check", "Chosen", "Next"), ("ban", "Not for me", "Next"), ("", "", "Skip")]


def test_a_quick_double_tap_turns_a_topic_down_and_takes_it_out_of_the_filter(start, ratings):
    view, user = start(ratings)
    tile = choice(view, "Drama")
    QTest.mouseDClick(view.windowHandle(), Qt.MouseButton.LeftButton, pos=middle(tile, view))
    assert view.controller.current_evidence.avoided == ("Drama",)
    user.click(view.opening.next)
    user.click(view.page.genre)
    assert "Drama" not in [each.name for each in view.genres.choices.buttons]


def middle(widget, view):
    return widget.mapTo(view, widget.rect().center())


def test_decades_alone_get_no_opening_screen(start, ratings):
    catalogue = replace(ratings.catalogue, genres=((),) * len(ratings.catalogue.ids))
    view, user = start(replace(ratings, catalogue=catalogue))
    assert catalogue.topics
    assert view.page.isVisible()
    assert not view.page.back.isEnabled()
    to_the_results(view, user)
    user.click(view.results.path)
    assert all(step.items for step in view.path.steps)


@pytest.mark.parametrize("answers", [False, True])
def test_someone_who_knows_no_title_is_offered_search(start, ratings, answers):
    view, user = start(ratings)
    user.click(view.opening.next)
    to_the_results(view, user) if answers else user.click(view.page.finish)
    results = view.results
    assert results.summary == "We don't know your taste yet. Search for one you love."
    assert results.search.filled
    assert not any("you" in tile.reason.lower().split() for tile in results.picks.tiles)
    user.click(results.search)
    user.wait_idle()
    user.click(view.search.matches[0])
    assert results.summary.startswith("Your answers")
    assert not results.search.filled


def test_enabled_attributes_are_asked_and_can_be_skipped(start, ratings):
    codes = (np.arange(ratings.n_users) % 3 == 0).astype(np.int16)
    names = {"gender": ("F", "M"), "age_group": ("young", "old"), "zip": ("1", "2")}
    known = tuple(Attribute(name, values, codes) for name, values in names.items())
    view, user = start(replace(ratings, attributes=known), attributes="gender, age_group")
    user.click(view.opening.next)
    assert view.opening.heading == "About you: Gender"
    for words in ("Male", "Female"):
        user.click(choice(view, words))
    user.click(view.opening.next)
    assert (view.opening.heading, view.opening.next.words) == ("About you: Age group", "Skip")
    user.click(view.opening.next)
    assert view.page.isVisible()
    assert view.controller.current_evidence.attributes == {"gender": "F"}


def test_a_log_has_one_mark(start, ratings):
    log = replace(ratings, feedback=Feedback.LIKES, scale=Scale.of_log(ratings.values))
    view, user = start(log)
    user.click(view.opening.next)
    cards = view.page.grid.cards
    assert not any(button.isVisible() for card in cards for button in card.buttons.values())
    user.click(cards[0])
    for _ in range(2):
        user.key(view, Qt.Key.Key_2)
    evidence = view.controller.visit.evidence
    assert (evidence.answers, evidence.ratings) == ({cards[0].item: Answer.LIKE}, {})
    user.click(view.page.picks.tiles[0])
    offered = [mark for mark, button in view.pick.buttons.items() if button.isVisible()]
    assert offered == [Mark.LIKED]


def test_a_new_item_is_listed_for_its_topic_and_can_only_be_hidden(start, ratings):
    old = ratings.catalogue
    catalogue = type(old)(
        (*old.ids, "fresh"),
        (*old.titles, "Fresh"),
        np.append(old.years, old.years.max()),
        (*old.genres, ("Drama",)),
        n_new=1,
    )
    view, user = start(replace(ratings, catalogue=catalogue), show_new_items=True)
    user.click(choice(view, "Drama"))
    user.click(view.opening.next)
    (tile,) = (each for each in view.page.picks.tiles if each.entry.pick.item == len(old))
    view.grab()
    user.click(tile)
    assert not any(button.isVisible() for button in view.pick.buttons.values())
    user.click(view.pick.remove)
    assert len(old) not in [entry.pick.item for entry in view.controller.visit.entries]


@pytest.mark.parametrize(("page_size", "screens"), [(1, [1]), (7, [7]), (12, [12]), (13, [7, 6])])
def test_a_page_of_any_length_has_room_for_a_finger(start, ratings, page_size, screens):
    view, user = start(ratings, page_size=page_size, depth=1)
    user.click(view.opening.next)
    assert view.controller.visit.page_count == len(screens)
    grid = view.page.grid
    for size in ((1280, 720), (720, 1280)):
        view.resize(*size)
        user.pause()
        boxes = [card.geometry() for card in grid.cards]
        assert all(grid.rect().adjusted(-1, -1, 1, 1).contains(box) for box in boxes)
        assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
        buttons = [button for card in grid.cards for button in card.buttons.values()]
        assert min(min(button.width(), button.height()) for button in buttons) >= 40
    to_the_results(view, user)
    assert [len(page) for page in view.controller.visit.turned] == screens

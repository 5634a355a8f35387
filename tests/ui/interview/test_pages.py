"""The kiosk on what only the page method has: topics, attributes, logs and long pages."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import Qt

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


def test_the_path_shows_the_pages_of_the_tree(start, ratings):
    view, user = start(ratings, depth=2)
    user.click(view.opening.next)
    visit = view.controller.visit
    assert (visit.page, visit.page_count) == (visit.model.trees[0].questions[0].items, 2)
    to_the_results(view, user)
    user.click(view.results.path)
    assert [step.items for step in view.path.steps] == list(visit.turned)
    assert sum(view.path.steps[0].users) == visit.model.trees[0].users[0]


def test_a_topic_steers_the_list_and_leaves_the_tree(start, ratings):
    view, user = start(ratings)
    user.click(choice(view, "Drama"))
    user.click(view.opening.next)
    assert view.controller.current_evidence.topics == ("Drama",)
    assert not view.controller.visit.only
    assert view.page.picks.tiles[0].reason == "You chose Drama"
    to_the_results(view, user)
    user.click(view.results.path)
    assert [step.users for step in view.path.steps] == [()] * 3
    assert view.path.summary.startswith("You chose Drama, so you left")


def test_enabled_attributes_are_asked_and_can_be_skipped(start, ratings):
    codes = (np.arange(ratings.n_users) % 3 == 0).astype(np.int16)
    names = {"gender": ("F", "M"), "age": ("young", "old"), "zip": ("1", "2")}
    known = tuple(Attribute(name, values, codes) for name, values in names.items())
    view, user = start(replace(ratings, attributes=known), attributes="gender, age")
    user.click(view.opening.next)
    assert view.opening.heading == "About you: gender"
    for words in ("Male", "Female"):
        user.click(choice(view, words))
    user.click(view.opening.next)
    assert view.opening.next.words == "Skip"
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
    view, user = start(replace(ratings, catalogue=catalogue))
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

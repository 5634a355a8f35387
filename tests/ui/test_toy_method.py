"""A whole method in one file. With its entry in the registry, all of the app can use it."""

from dataclasses import dataclass

import numpy as np
import pytest
from PySide6.QtCore import Qt

import recboot_gui as rb
from recboot_gui.core.settings import setting
from recboot_gui.core.stored import Array, Number, Record
from recboot_gui.data.ratings import Answer, Scale
from recboot_gui.data.stored import SCALE
from recboot_gui.interview.predictor import Predictions, Predictor
from recboot_gui.kiosk.marks import Mark
from recboot_gui.methods.method import Method
from recboot_gui.questions.evidence import Evidence
from recboot_gui.training.registry import METHODS
from recboot_gui.trees.search import Scores, SplitSearch
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import items_on
from recboot_gui.ui.interview.controller import Place
from recboot_gui.ui.shell.train_dialog import TrainDialog


@dataclass(frozen=True)
class ToySettings(Settings):
    preset = "toy"
    pull: float = setting(3.0, "Pull", "How far a like lifts what its fans liked.", advanced=False)


@dataclass(frozen=True, eq=False)
class AlsoLiked(Predictor):
    scale: Scale
    global_mean: float
    usual: np.ndarray
    lifts: np.ndarray

    def predict(self, said):
        liked = (said.person(row).items_with(Answer.LIKE) for row in range(len(said)))
        return Chances(np.array([self.usual + self.lifts[own].sum(axis=0) for own in liked]))


@dataclass
class Chances(Predictions):
    table: np.ndarray

    def scores(self, items, distinctiveness):
        return self.table[:, items]

    def ratings(self, items):
        return (3 + self.table[:, items]).clip(1, 5)


@dataclass
class BestLiked(SplitSearch):
    likes: np.ndarray
    pool: np.ndarray

    def score(self, groups, candidates, workers):
        open_items = (np.setdiff1d(candidates.nonzero(), items_on(each.route)) for each in groups)
        return [
            Scores(items, self.likes[group.users][:, items].sum(axis=0))
            for group, items in zip(groups, open_items, strict=True)
        ]


class Toy(Method):
    settings, about = ToySettings, "Asks what most people liked."
    stored = Record(
        AlsoLiked,
        scale=SCALE,
        global_mean=Number(),
        usual=Array("float64", "items"),
        lifts=Array("float64", "items items"),
    )

    def fit(self, job, monitor):
        likes, ratings = like_table(job.training), job.training
        lifts = job.settings.pull * np.cov(likes.T)
        return AlsoLiked(ratings.scale, float(ratings.values.mean()), likes.mean(axis=0), lifts)

    def search(self, job, predictor):
        return BestLiked(like_table(job.training), job.candidates)


def like_table(ratings):
    table = np.zeros((ratings.n_users, ratings.n_items))
    users = np.repeat(np.arange(ratings.n_users), ratings.user_counts)
    table[users, ratings.items] = ratings.scale.likes(ratings.values)
    return table


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    monkeypatch.setitem(METHODS, "toy", Toy())


def test_it_trains_saves_and_answers_through_the_api(ratings, tmp_path):
    rb.train(ratings, "toy", depth=2, pull=20).save(tmp_path / "toy.recboot")
    model = rb.load_model(tmp_path / "toy.recboot")
    interview = model.interview()
    for item in ("i1", "i4"):
        interview.answer(item, "like")
    assert model.settings == ToySettings(depth=2, pull=20)
    assert {int(item[1:]) % 3 for item in interview.recommend(5)} == {1}


def test_it_is_trained_drawn_run_and_compared_in_the_window(user):
    user.press("T")
    dialog = user.dialog(TrainDialog)
    user.key(dialog.fields["preset"].editor, Qt.Key.Key_End)
    user.fill(dialog.fields["pull"].editor, "9")
    user.click(dialog.accept_button)
    user.settle()
    model, tabs = user.workspace.model, user.window.tabs
    assert model.settings == ToySettings(depth=4, pull=9)

    tree_tab = tabs.by_name["Tree"]
    assert tree_tab.selection.tree is model.trees[0]
    assert len(tree_tab.browser.canvas.scene.layout.nodes) >= 4

    tabs.show_tab("Interview")
    view, asked = tabs.by_name["Interview"].view, []
    user.wait_until(lambda: view.controller.has_visitor, "the interview")
    while view.controller.place is Place.OPENING:
        user.click(view.opening.next)
    while view.controller.place is Place.PAGE:
        page = view.controller.visit.page
        asked += page
        user.click(view.page.grid.cards[0].buttons[Mark.LIKED])
        if view.controller.visit.page == page:
            user.click(view.page.next)
    tree = model.trees[0]
    assert (
        asked == items_on(tree.route(tree.walk(Evidence(dict.fromkeys(asked, Answer.LIKE))))) != []
    )

    tabs.show_tab("Metrics")
    tabs.by_name["Metrics"].compare_action.trigger()
    user.wait_until(lambda: not user.window.jobs.busy(), "the comparison")
    user.settle()
    comparison = user.workspace.project.comparison
    assert (4, model.fingerprint) in comparison.models and comparison.curve("model-5")

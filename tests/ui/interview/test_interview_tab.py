from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.project.project import Project
from recboot_gui.selftest.driver import Driver
from recboot_gui.training.registry import settings_for
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.ui.interview import canvas, presenter
from recboot_gui.ui.interview.director import Place
from recboot_gui.ui.interview.settings_dialog import KioskSettingsDialog
from recboot_gui.ui.interview.tab import InterviewTab

Key = Qt.Key
LIKE, DISLIKE, UNKNOWN = Answer.LIKE, Answer.DISLIKE, Answer.UNKNOWN
LONG_TITLES = (
    "Star Wars: Episode V - The Empire Strikes Back",
    "Dr. Strangelove or: How I Learned to Stop Worrying and Love the Bomb",
    "奇爱博士：我如何学会停止恐惧并爱上炸弹的故事",
    "<b>Tom & Jerry</b>",
)


class User(Driver):
    def __init__(self, tab, workspace):
        super().__init__(tab, workspace.jobs, timeout=60)
        self.tab, self.stage, self.director = tab, tab.stage, tab.stage.director
        self.wait_idle()

    @property
    def visit(self):
        return self.director.visit

    @property
    def listed(self):
        return [tile.entry.pick.item for tile in self.stage.current.picks.tiles]

    def press(self, *keys):
        for key in keys:
            QTest.keyClick(self.tab.focusWidget(), key)

    def finish(self):
        while self.director.place is Place.QUESTIONS:
            self.press(Key.Key_3)

    def open_settings(self):
        self.click(self.tab.settings_button)
        dialog = self.tab.findChild(KioskSettingsDialog)
        return dialog, dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)


@pytest.fixture
def user(qtbot, workspace):
    tab = InterviewTab(workspace)
    qtbot.addWidget(tab)
    tab.resize(1280, 680)
    tab.show()
    return User(tab, workspace)


def test_clicks_and_keys_answer_and_go_back(user):
    screen, first, before = user.stage.questions, user.visit.waiting[0], user.listed
    assert not screen.back.isEnabled()
    user.click(screen.single.buttons[LIKE])
    assert user.visit.answers == {first: LIKE}
    assert user.listed != before
    user.press(Key.Key_Left, Key.Key_2, Key.Key_Right)
    assert list(user.visit.answers.values()) == [LIKE, DISLIKE, UNKNOWN, LIKE]
    assert user.stage.results.isVisible()
    user.press(Key.Key_Backspace)
    assert screen.isVisible()
    assert user.visit.answered == 3
    user.click(screen.restart)
    assert (user.visit.answers, user.listed) == ({}, before)


def test_a_held_key_answers_nothing(user):
    def send(widget, key, text, repeats):
        plain = Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(widget, QKeyEvent(QEvent.Type.KeyPress, key, plain, text, repeats))

    button = user.stage.questions.single.buttons[LIKE]
    for before, stroke in enumerate([(user.stage, Key.Key_3, "3"), (button, Key.Key_Space, " ")]):
        send(*stroke, repeats=True)
        assert len(user.visit.answers) == before
        send(*stroke, repeats=False)
        assert len(user.visit.answers) == before + 1


def test_the_list_glides_to_its_new_order(user):
    picks = user.stage.questions.picks

    def tops():
        return [tile.y() for tile in picks.tiles]

    user.wait_until(lambda: picks.tiles[0].opacity == 1, "the first list")
    settled = tops()
    user.press(Key.Key_3)
    assert tops() != settled
    user.wait_until(lambda: tops() == settled, "the tiles to arrive")


def test_an_ensemble_asks_a_page_in_any_order(user, workspace):
    workspace.select_model(3)
    user.wait_idle()
    screen = user.stage.questions
    *others, last = [row for row in screen.rows if row.isVisible()]
    page = [row.item for row in (*others, last)]
    assert len(page) > 1
    user.click(last.buttons[LIKE])
    assert list(user.visit.batch) == page
    user.click(screen.skip)
    assert user.visit.answers == {**dict.fromkeys(page, UNKNOWN), page[-1]: LIKE}
    assert not set(user.visit.batch) & set(page)


def test_an_earlier_answer_can_be_changed_and_more_asked(user):
    user.finish()
    first, *later = user.visit.answers
    user.click(user.stage.results.answers)
    user.click(user.stage.answers.rows[0].buttons[DISLIKE])
    user.press(Key.Key_Escape)
    assert user.visit.answers == {first: DISLIKE, **dict.fromkeys(later, LIKE)}
    user.click(user.stage.results.more)
    user.finish()
    assert user.visit.answered == 7


def test_a_favourite_is_found_with_either_keyboard(user):
    search = user.stage.search
    user.press(Key.Key_F)
    for key in (*(search.letters[letter] for letter in "JERX"), search.erase):
        user.click(key)
    user.wait_idle()
    assert [match.item for match in search.matches if match.isVisible()] == [0]
    user.click(search.matches[0])
    assert user.director.remark == "Added <b>Tom & Jerry</b>"
    user.press(Key.Key_F)
    QTest.keyClicks(user.tab.focusWidget(), "film 59\r")
    user.wait_idle()
    assert user.visit.answers == {0: LIKE, 59: LIKE}


@pytest.mark.parametrize(
    ("key", "answer"), [(Key.Key_1, DISLIKE), (Key.Key_2, None), (Key.Key_3, LIKE)]
)
def test_a_recommendation_already_seen_leaves_the_list(user, key, answer):
    item = user.listed[2]
    user.click(user.stage.questions.picks.tiles[2])
    user.press(key)
    assert item not in user.listed
    assert user.visit.answers.get(item) is answer


def test_the_slider_and_a_genre_change_the_list(user):
    user.finish()
    results = user.stage.results
    lists = []
    for x in (1, results.slider.width() - 1):
        user.click(results.slider, QPoint(x, 10))
        lists.append((user.visit.distinctiveness, user.listed))
    assert [value for value, _ in lists] == [0, 1]
    assert lists[0][1] != lists[1][1]
    user.click(results.genre)
    user.click(next(each for each in user.stage.genres.buttons if each.words == "Drama"))
    assert [item % 3 for item in user.listed] == [1] * 10


def test_show_my_path_goes_to_the_tree(qtbot, user, workspace):
    user.finish()
    with qtbot.waitSignal(workspace.path_requested), qtbot.waitSignal(workspace.visitor_moved) as m:
        user.click(user.stage.results.path)
    assert m.args == [user.visit.answers]


def test_a_visit_outlives_edits_and_retraining_but_not_other_data(user, workspace, ratings):
    user.press(Key.Key_3)
    answers, banned = user.visit.answers, user.visit.waiting[0]
    workspace.edit(Edit(Action.BAN, items=(banned,)))
    user.wait_idle()
    assert user.stage.questions.single.item != banned
    user.click(user.stage.questions.picks.tiles[0])
    workspace.train(settings_for(preset="paper", depth=2), workspace.model.split)
    user.wait_idle()
    assert (user.visit.model, user.visit.answers) == (workspace.model, answers)
    workspace.open_project(Project.of(ratings))
    assert user.tab.no_model.isVisible()
    assert not user.tab.present_action.isEnabled()


def test_data_without_titles_or_genres_has_no_genre_filter(user, workspace, project):
    bare = Catalogue.untitled(project.model.catalogue.ids)
    workspace.open_model(replace(project.model, catalogue=bare), workspace.kiosk)
    user.wait_idle()
    user.press(Key.Key_G)
    assert user.stage.questions.single.accessibleName().startswith("Item i")
    assert user.stage.questions.isVisible()
    assert not user.stage.questions.genre.isVisible()


@pytest.mark.parametrize("size", [(1280, 680), (720, 1280)])
@pytest.mark.parametrize("title", LONG_TITLES)
def test_long_titles_are_drawn_whole(user, workspace, project, monkeypatch, title, size):
    drawn, write = {}, canvas.Canvas.write

    def record(self, words, box, style, *rest, **named):
        whole = canvas.measure(words, box, style).whole
        drawn[words] = drawn.get(words, True) and whole
        return write(self, words, box, style, *rest, **named)

    monkeypatch.setattr(canvas.Canvas, "write", record)
    catalogue = replace(project.model.catalogue, titles=(title,) * 60)
    workspace.open_model(replace(project.models[3], catalogue=catalogue), workspace.kiosk)
    user.tab.resize(*size)
    user.wait_idle()
    for key in (Key.Key_3, Key.Key_End, Key.Key_A):
        user.press(key)
        user.stage.grab()
    assert title in drawn
    assert any(words.endswith(f"ou liked {title}") for words in drawn)
    assert [words for words, whole in drawn.items() if not whole] == []


def test_a_poster_is_shown_and_a_broken_one_leaves_the_artwork(user, tmp_path):
    question = user.stage.questions.single

    def colour():
        question.grab()
        user.wait_idle()
        return question.grab().toImage().pixelColor(40, 100)

    artwork, path = colour(), tmp_path / f"i{question.item}.png"
    poster = QImage(1600, 2400, QImage.Format.Format_RGB32)
    poster.fill(QColor("lime"))
    poster.save(str(path))
    for expected in (QColor("lime"), artwork):
        presenter.remember_files(user.visit.model.catalogue, tmp_path, None)
        user.wait_idle()
        assert colour() == expected
        path.write_text("not an image")


def test_the_noun_rewords_the_interview(user, workspace):
    dialog, ok = user.open_settings()
    dialog.texts["noun"].selectAll()
    user.type(dialog.texts["noun"], "book")
    user.click(ok)
    assert workspace.kiosk.noun == "book"
    assert user.stage.questions.single.buttons[UNKNOWN].words == "Haven't read it"
    assert presenter.answer_log() is None


def test_settings_refuse_a_log_that_is_another_file(user, tmp_path):
    (tmp_path / "ratings.csv").write_text("user,item,rating\n")
    dialog, ok = user.open_settings()
    user.key(dialog.logging, Key.Key_Space)
    dialog.log.setText(str(tmp_path / "ratings.csv"))
    user.click(ok)
    assert dialog.problem.isVisible()
    assert presenter.answer_log() is None
    dialog.log.setText(str(tmp_path / "answers.csv"))
    user.click(ok)
    assert presenter.answer_log() == tmp_path / "answers.csv"

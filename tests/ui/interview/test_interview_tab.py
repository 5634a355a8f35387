from dataclasses import replace

import pytest
from PySide6.QtCore import QBuffer, QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QImage, QInputMethodEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.kiosk.marks import Mark
from recboot_gui.project.project import Project
from recboot_gui.selftest.driver import Driver
from recboot_gui.training.registry import settings_for
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.ui.interview import announcements, canvas, local_settings, posters, translation
from recboot_gui.ui.interview.controller import Place
from recboot_gui.ui.interview.settings_dialog import KioskSettingsDialog
from recboot_gui.ui.interview.tab import InterviewTab

Key = Qt.Key
LOVED, LIKED, DISLIKED = Mark
LONG_TITLES = (
    "Star Wars: Episode V - The Empire Strikes Back",
    "Dr. Strangelove or: How I Learned to Stop Worrying and Love the Bomb",
    "奇爱博士：我如何学会停止恐惧并爱上炸弹的故事",
    "<b>Tom & Jerry</b>",
)


class User(Driver):
    def __init__(self, tab, workspace):
        super().__init__(tab, workspace.jobs, timeout=60)
        self.tab, self.view, self.controller = tab, tab.view, tab.view.controller
        self.wait_idle()

    @property
    def visit(self):
        return self.controller.visit

    @property
    def listed(self):
        return [tile.entry.pick.item for tile in self.view.current.picks.tiles]

    def press(self, *keys):
        for key in keys:
            QTest.keyClick(self.tab.focusWidget(), key)

    @property
    def cards(self):
        return self.view.page.grid.cards

    def finish(self):
        while self.controller.place is Place.PAGE:
            self.press(Key.Key_1, Key.Key_Return)

    def use(self, model, **catalogue):
        """Go to the first page of a model, with some of its catalogue changed."""
        workspace = self.controller.workspace
        workspace.open_model(
            replace(model, catalogue=replace(model.catalogue, **catalogue)), workspace.kiosk
        )
        self.wait_idle()
        while self.controller.place is Place.OPENING:
            self.click(self.view.opening.next)

    def choose(self, screen, *names):
        for name in names:
            self.click(next(each for each in screen.choices.buttons if each.name == name))

    def open_settings(self):
        self.click(self.tab.settings_button)
        dialog = self.tab.findChild(KioskSettingsDialog)
        return dialog, dialog.accept_button


@pytest.fixture
def newcomer(qtbot, workspace, monkeypatch):
    """At the opening screen of three trees, on a computer with every font."""
    monkeypatch.setattr(translation, "displayable_languages", lambda: ("en", "zh_CN"))
    workspace.select_model(3)
    tab = InterviewTab(workspace)
    qtbot.addWidget(tab)
    tab.resize(1280, 680)
    tab.show()
    tab.activateWindow()
    QTest.qWaitForWindowActive(tab)
    return User(tab, workspace)


@pytest.fixture
def user(newcomer):
    newcomer.click(newcomer.view.opening.next)
    return newcomer


@pytest.fixture
def written(monkeypatch):
    """Each text that is drawn, and whether it always fitted whole."""
    drawn, write = {}, canvas.Canvas.write

    def record(self, words, box, style, *rest, **named):
        drawn[words] = drawn.get(words, True) and canvas.measure(words, box, style).whole
        return write(self, words, box, style, *rest, **named)

    monkeypatch.setattr(canvas.Canvas, "write", record)
    return drawn


def test_taps_mark_cards_and_unmarked_ones_are_unknown(user):
    screen, page, before = user.view.page, user.visit.page, user.listed
    assert screen.next.words == "None of these"
    user.click(user.cards[-1].buttons[LOVED])
    assert (user.visit.page, screen.next.words) == (page, "Next")
    assert user.listed != before
    user.click(user.cards[-1].buttons[LOVED])
    assert (user.listed, screen.next.words) == (before, "None of these")
    user.click(user.cards[0])
    assert user.visit.marks == {page[0]: LIKED}
    user.click(user.cards[0].buttons[DISLIKED])
    user.click(screen.next)
    assert user.visit.marks == {**dict.fromkeys(page), page[0]: DISLIKED}
    assert not set(user.visit.page) & set(page)
    user.click(screen.back)
    assert user.cards[0].buttons[DISLIKED].filled
    user.click(screen.restart)
    assert (user.visit.marks, user.controller.place) == ({}, Place.OPENING)


def test_a_lone_card_needs_one_tap(user, project):
    user.use(project.models[2])
    assert user.view.page.next.words == "Haven't tried it"
    for _ in range(4):
        user.click(user.cards[0].buttons[LIKED])
    assert user.view.results.isVisible()


def test_digits_arrows_and_space_step_through_the_marks(user):
    first, second = user.visit.page[:2]
    seen = []
    for _ in range(4):
        user.press(Key.Key_1)
        seen.append(user.visit.marks.get(first))
    assert seen == [LIKED, LOVED, DISLIKED, None]
    user.press(Key.Key_Right, Key.Key_Right, Key.Key_Space, Key.Key_Return)
    assert (user.visit.marks[second], len(user.visit.turned)) == (LIKED, 1)


def test_a_held_key_marks_nothing(user):
    def send(widget, key, text, repeats):
        plain = Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(widget, QKeyEvent(QEvent.Type.KeyPress, key, plain, text, repeats))

    strokes = [(user.view, Key.Key_1, "1"), (user.cards[1], Key.Key_Space, " ")]
    for before, stroke in enumerate(strokes):
        send(*stroke, repeats=True)
        assert len(user.visit.marks) == before
        send(*stroke, repeats=False)
        assert len(user.visit.marks) == before + 1


def test_the_list_moves_to_its_new_order(user):
    picks = user.view.page.picks

    def tops():
        return [tile.y() for tile in picks.tiles]

    user.wait_until(lambda: picks.tiles[0].opacity == 1, "the first list")
    settled = tops()
    user.press(Key.Key_1)
    assert tops() != settled
    user.wait_until(lambda: tops() == settled, "the tiles to arrive")


def test_the_opening_screen_filters_the_list_of_a_method_without_topics(newcomer):
    opening = newcomer.view.opening
    assert opening.next.words == "Skip"
    newcomer.choose(opening, "Comedy", "Drama", "Comedy", "Comedy")
    newcomer.click(opening.next)
    assert [item % 3 for item in newcomer.listed] == [1] * 10
    newcomer.press(Key.Key_Backspace)
    assert [each.name for each in opening.choices.buttons if each.filled] == ["Drama"]


def test_the_opening_screen_works_by_keyboard(newcomer):
    newcomer.press(Key.Key_Right, Key.Key_Right, Key.Key_Space, Key.Key_Return)
    assert newcomer.view.page.isVisible()
    assert newcomer.visit.topics == ("Drama",)


def test_the_opening_screen_can_be_turned_off(newcomer, workspace):
    workspace.set_kiosk(replace(workspace.kiosk, ask_topics=False))
    assert newcomer.view.page.isVisible()
    assert not newcomer.view.page.back.isEnabled()


def test_the_results_stand_beside_everyones_list(user, written):
    user.finish()
    user.view.grab()
    everyone = user.controller.prepared.for_everyone
    own = len(set(user.listed) - set(everyone))
    assert user.view.results.summary.startswith(f"Your answers brought in {own} of these.")
    assert {user.controller.wording.title(item) for item in everyone} <= set(written)


def test_an_earlier_answer_can_be_changed_and_more_asked(user):
    user.finish()
    marks = user.visit.marks
    user.click(user.view.results.answers)
    card = user.view.answers.grid.cards[0]
    user.click(card.buttons[DISLIKED])
    user.press(Key.Key_Escape)
    assert user.visit.marks == {**marks, card.item: DISLIKED} != marks
    user.click(user.view.results.more)
    user.finish()
    assert len(user.visit.marks) == len(marks) + 3


def test_a_favourite_is_found_with_either_keyboard(user):
    search = user.view.search
    user.press(Key.Key_F)
    for key in (*(search.letters[letter] for letter in "JERX"), search.erase):
        user.click(key)
    user.wait_idle()
    assert [match.item for match in search.matches if match.isVisible()] == [0]
    user.click(search.matches[0])
    user.press(Key.Key_F)
    QTest.keyClicks(user.tab.focusWidget(), "film 59\r")
    user.wait_idle()
    assert user.visit.marks == {0: LOVED, 59: LOVED}


def test_enter_in_the_search_adds_a_title_and_turns_no_page(user):
    user.press(Key.Key_F)
    QTest.keyClicks(user.tab.focusWidget(), "film 59")
    user.wait_idle()
    user.press(Key.Key_Return)
    assert (user.visit.marks, user.visit.turned) == ({59: LOVED}, ())


def test_a_slash_opens_the_search_and_arrows_choose_a_match(user):
    search, shift = user.view.search, Qt.KeyboardModifier.ShiftModifier
    german = QKeyEvent(QEvent.Type.KeyPress, Key.Key_Slash, shift, 16, 0, 0, "/")
    QApplication.sendEvent(user.tab.focusWidget(), german)
    user.wait_idle()
    user.press(Key.Key_Down, Key.Key_Up)
    assert search.field.hasFocus()
    user.press(Key.Key_Down, Key.Key_F, Key.Key_I)
    assert search.field.text() == "fi"
    user.wait_idle()
    item = search.matches[5].item
    user.press(Key.Key_Down, Key.Key_Right, Key.Key_Down, Key.Key_Return)
    assert user.visit.marks == {item: LOVED}


def test_the_search_shows_an_earlier_mark_and_asks_before_changing_it(user, written):
    card = user.cards[1]
    user.click(user.cards[0].buttons[LIKED])
    user.click(card.buttons[DISLIKED])
    user.press(Key.Key_F)
    QTest.keyClicks(user.tab.focusWidget(), user.controller.wording.title(card.item))
    user.wait_idle()
    written.clear()
    user.view.search.matches[0].grab()
    assert "Not for me" in written
    user.press(Key.Key_Return)
    assert user.visit.marks[card.item] is DISLIKED
    user.click(user.tab.focusWidget().buttons[LOVED])
    assert user.visit.marks[card.item] is LOVED


@pytest.mark.parametrize("key", [Key.Key_1, Key.Key_4])
@pytest.mark.parametrize("finished", [False, True])
def test_the_focus_goes_to_the_title_that_took_the_place(user, key, finished):
    user.press(*[Key.Key_End] * finished)
    picks = user.view.current.picks
    user.click(picks.tiles[2])
    user.press(key)
    assert user.tab.focusWidget() is picks.tiles[2]
    user.press(Key.Key_Return)
    assert user.controller.place is (Place.PICK if finished else Place.PAGE)


def test_hiding_is_undone(user):
    before = user.listed
    user.click(user.view.page.picks.tiles[2])
    user.click(user.view.pick.remove)
    assert user.view.undo_bar.message == f"Hid {user.controller.wording.title(before[2])}."
    user.click(user.view.undo_bar.button)
    assert user.listed == before
    assert not user.view.undo_bar.isVisible()


def test_start_over_is_undone_in_the_visitors_language_even_if_pressed_twice(user):
    user.press(Key.Key_1, Key.Key_L, Key.Key_End, Key.Key_Home, Key.Key_Home)
    assert user.view.undo_bar.button.words == "撤销"
    user.press(Key.Key_U)
    assert user.view.results.done.words == "完成"
    assert list(user.visit.marks.values()) == [LIKED]


@pytest.mark.parametrize("size", [(1280, 680), (720, 1280)])
def test_the_offer_to_undo_covers_no_control_and_the_whole_list_is_in_view(user, size):
    user.tab.resize(*size)
    hide = (Key.Key_Space, Key.Key_4)
    for before, keys in ((Key.Key_1, hide), (Key.Key_End, hide), (Key.Key_L, [Key.Key_Home])):
        user.press(before)
        screen = user.view.current
        assert screen.rect().contains(screen.picks.geometry())
        assert sum(tile.isVisible() for tile in screen.picks.tiles) == 10
        screen.picks.tiles[0].setFocus()
        user.press(*keys)
        bar = user.view.undo_bar
        parts = [each for each in user.view.current.children() if each.isWidgetType()]
        assert bar.isVisible()
        assert not any(
            each.isVisible() and each.geometry().intersects(bar.geometry()) for each in parts
        )


def test_done_ends_the_visit_and_enter_does_not(user):
    user.finish()
    buttons = [each for each in user.view.results.children() if hasattr(each, "words")]
    assert [each.words for each in buttons if each.filled] == ["Done"]
    user.press(Key.Key_Return)
    assert user.view.results.isVisible()
    user.press(Key.Key_Backspace)
    assert user.view.page.isVisible()
    user.press(Key.Key_End)
    user.click(user.view.results.done)
    assert (user.visit.marks, user.controller.place) == ({}, Place.OPENING)


def test_changes_are_announced(user, monkeypatch):
    heard = []

    class Listener:
        @staticmethod
        def updateAccessibility(event):
            heard.append(event.message())

    monkeypatch.setattr(announcements, "QAccessible", Listener)
    title = user.controller.wording.title(user.visit.page[0])
    user.press(Key.Key_1, Key.Key_Return, Key.Key_End)
    assert heard[0] == f"{title}: Liked"
    assert heard[1].startswith("Page 2 of")
    assert heard[2].startswith("Your top 10. Your answers")
    slider = user.view.results.slider
    user.click(slider, QPoint(slider.width() - 1, 10))
    assert heard[-1] == "Safe favourites 0%, Distinctive picks 100%"
    user.press(Key.Key_Home)
    assert heard[-2:] == ["What do you enjoy?", "Started over."]


def test_an_input_method_types_into_the_search(user, project):
    user.use(project.model, titles=("卧虎藏龙", *["Other"] * 59))
    user.press(Key.Key_F)
    field, committed = user.tab.focusWidget(), QInputMethodEvent()
    assert field.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
    committed.setCommitString("藏龙")
    for event in (QInputMethodEvent("cang long", []), committed):
        QApplication.sendEvent(field, event)
    user.wait_idle()
    assert [match.item for match in user.view.search.matches if match.isVisible()] == [0]


def test_a_visitor_switches_language_until_the_next_one_comes(user, workspace, project, written):
    user.use(project.models[3], kind="book")
    user.click(user.view.page.language)
    user.view.grab()
    assert {"标记你读过的图书", "都不选", "English"} <= set(written)
    assert any(words.endswith(("喜剧", "剧情", "科幻")) for words in written)
    user.press(Key.Key_Home)
    assert user.view.opening.next.words == "Skip"
    workspace.set_kiosk(replace(workspace.kiosk, language="zh_CN"))
    user.press(Key.Key_Home)
    assert user.view.opening.next.words == "跳过"


def test_a_language_without_a_font_is_not_offered(user, workspace, monkeypatch):
    monkeypatch.setattr(translation, "displayable_languages", lambda: ("en",))
    workspace.set_kiosk(replace(workspace.kiosk, language="zh_CN"))
    assert not user.view.page.language.isVisible()
    assert user.view.page.next.words == "None of these"
    assert user.controller.problems == {"the chosen language needs a font"}


@pytest.mark.parametrize(
    ("key", "mark"), [(Key.Key_1, LOVED), (Key.Key_3, DISLIKED), (Key.Key_4, None)]
)
def test_a_recommendation_already_seen_leaves_the_list(user, key, mark):
    item = user.listed[2]
    user.click(user.view.page.picks.tiles[2])
    user.press(key)
    assert item not in user.listed
    assert user.visit.marks.get(item) is mark


def test_the_slider_and_a_genre_change_the_list(user):
    user.finish()
    results = user.view.results
    lists = []
    for x in (1, results.slider.width() - 1):
        user.click(results.slider, QPoint(x, 10))
        lists.append((user.visit.distinctiveness, user.listed))
    assert [value for value, _ in lists] == [0, 1]
    assert lists[0][1] != lists[1][1]
    user.click(results.genre)
    user.choose(user.view.genres, "Drama")
    assert [item % 3 for item in user.listed] == [1] * 10


def test_my_path_goes_to_the_tree(qtbot, user, workspace):
    user.finish()
    with qtbot.waitSignal(workspace.path_requested), qtbot.waitSignal(workspace.visitor_moved) as m:
        user.click(user.view.results.path)
    assert m.args == [user.visit.evidence]


def test_a_visit_outlives_edits_and_retraining_but_not_other_data(user, workspace, ratings):
    user.press(Key.Key_1, Key.Key_Return)
    marks, banned = user.visit.marks, user.visit.page[0]
    workspace.edit(Edit(Action.BAN, items=(banned,)))
    user.wait_idle()
    assert banned not in [card.item for card in user.cards]
    user.click(user.view.page.picks.tiles[0])
    workspace.train(settings_for("paper", depth=2), workspace.model.split)
    user.wait_idle()
    assert (user.visit.model, user.visit.marks) == (workspace.model, marks)
    workspace.open_project(Project.of(ratings))
    assert user.tab.no_model.isVisible()
    assert not user.tab.present_action.isEnabled()


def test_data_without_titles_or_genres_begins_at_the_page(user, workspace, project):
    bare = Catalogue.untitled(project.model.catalogue.ids)
    workspace.open_model(replace(project.model, catalogue=bare), workspace.kiosk)
    user.wait_idle()
    user.press(Key.Key_G)
    assert user.cards[0].accessibleName().startswith("Item i")
    assert user.view.page.isVisible()
    assert not user.view.page.genre.isVisible()


@pytest.mark.parametrize("size", [(1280, 680), (720, 1280)])
@pytest.mark.parametrize("title", LONG_TITLES)
def test_long_titles_are_drawn_whole(user, project, written, title, size):
    user.tab.resize(*size)
    user.use(project.models[3], titles=(title,) * 60)
    written.clear()
    for key in (Key.Key_1, Key.Key_End, Key.Key_A):
        user.press(key)
        user.view.grab()
    assert title in written
    assert f"You liked {title}" in written
    # A reason may end in "…": the title in it is on a card too.
    assert {words for words, whole in written.items() if not whole} <= {f"You liked {title}"}


def lime_picture(width=400, height=600):
    picture, file = QImage(width, height, QImage.Format.Format_RGB32), QBuffer()
    picture.fill(QColor("lime"))
    picture.save(file, "PNG")
    return file.data().data()


def shows_lime(user):
    card = user.cards[0]
    card.grab()
    user.wait_idle()
    return card.grab().toImage().pixelColor(card.width() // 2, 60) == QColor("lime")


def test_a_poster_is_shown_and_a_broken_one_leaves_the_placeholder(user, tmp_path):
    for content, shown in ((lime_picture(), True), (b"not an image", False)):
        (tmp_path / f"i{user.cards[0].item}.png").write_bytes(content)
        local_settings.remember_posters(user.visit.model.catalogue, tmp_path)
        user.wait_idle()
        assert shows_lime(user) == shown


def test_a_picture_of_the_catalogue_is_shown_unless_damaged_or_huge(user, project, monkeypatch):
    monkeypatch.setattr(posters, "MOST_PIXELS", 400 * 600)
    drawing = b'<svg viewBox="0 0 4 6"><rect width="4" height="6" fill="lime"/></svg>'
    contents = (lime_picture(), lime_picture()[:60], lime_picture(401), drawing, b"")
    for content in contents:
        user.use(project.model, pictures=(content,) * 60)
        assert shows_lime(user) == (content is contents[0])


def test_an_unreadable_poster_folder_is_reported_until_another_is_chosen(user, workspace, tmp_path):
    told = []
    workspace.status_message.connect(told.append)
    for folder, problems in (("gone", {"the poster folder cannot be read"}), (".", set())):
        local_settings.remember_posters(user.visit.model.catalogue, tmp_path / folder)
        user.wait_idle()
        assert user.controller.problems == problems
    (message,) = told
    assert "gone" in message


def test_the_digit_of_a_card_that_is_not_shown_marks_nothing(user):
    assert len(user.cards) < 9
    user.press(Key.Key_9)
    assert user.visit.marks == {}


def test_the_noun_rewords_the_interview(user, workspace):
    dialog, ok = user.open_settings()
    user.type(dialog.form.fields["noun"].editor, "book")
    user.click(ok)
    assert workspace.kiosk.noun == "book"
    assert user.cards[0].accessibleDescription() == "Haven't read"
    assert local_settings.visits_file() is None


def test_settings_keep_visits_in_no_other_kind_of_file(user, tmp_path):
    (tmp_path / "ratings.csv").write_text("user,item,rating\n")
    dialog, ok = user.open_settings()
    assert not dialog.blind_test.isEnabled()
    user.key(dialog.keeping, Key.Key_Space)
    user.key(dialog.blind_test, Key.Key_Space)
    dialog.visits.setText(str(tmp_path / "ratings.csv"))
    user.click(ok)
    user.wait_idle()
    assert dialog.problem.isVisible()
    assert local_settings.visits_file() is None
    dialog.visits.setText(str(tmp_path / "fair.visits"))
    user.click(ok)
    user.wait_idle()
    assert local_settings.visits_file() == tmp_path / "fair.visits"
    assert local_settings.blind_test()
    local_settings.keep_visits_in(None)
    assert not local_settings.blind_test()


def test_a_trial_is_no_visit(user, tmp_path):
    steps = []
    user.controller.stepped.connect(steps.append)
    local_settings.keep_visits_in(tmp_path / "fair.visits")
    user.press(Key.Key_Home, Key.Key_1, Key.Key_End, Key.Key_D)
    user.wait_idle()
    assert not steps
    assert not (tmp_path / "fair.visits").exists()

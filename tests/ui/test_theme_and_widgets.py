import tomllib

import pytest
from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLineEdit, QToolTip

from recboot_gui.system.paths import RESOURCES
from recboot_gui.ui import dialogs, icons, text, theme, widgets
from recboot_gui.ui.colours import DARK, LIGHT, contrast, text_on
from recboot_gui.ui.preferences import preferences

TITLE = "<b>Tom & Jerry</b>"


def solid_colours(icon):
    image = icon.pixmap(QSize(48, 48)).toImage()
    pixels = (image.pixelColor(x, y) for x in range(48) for y in range(48))
    return {pixel.name() for pixel in pixels if pixel.alpha() == 255}


def in_next_dialog(act):
    QTimer.singleShot(0, lambda: act(QApplication.activeModalWidget()))


@pytest.mark.parametrize("colours", [LIGHT, DARK], ids=["light", "dark"])
def test_text_is_readable_on_every_background(colours):
    for role in ("text", "muted", "accent", "good", "bad", "warning", "like", "dislike", "unknown"):
        for background in (colours.window, colours.surface):
            assert contrast(getattr(colours, role), background) >= 4.5, role
    assert contrast(colours.on_accent, colours.accent) >= 4.5
    for scale in (colours.sequential, colours.diverging):
        assert all(contrast(text_on(scale(i / 20)), scale(i / 20)) >= 4.5 for i in range(21))


def test_scales_end_at_their_stops():
    assert LIGHT.sequential(7) == LIGHT.sequential_stops[-1]
    assert LIGHT.sequential(-1) == LIGHT.sequential(float("nan")) == LIGHT.sequential_stops[0]
    assert LIGHT.diverging(0.5) == LIGHT.diverging_stops[2]


def test_a_new_mode_reaches_widgets_and_existing_icons(qtbot):
    card, icon = widgets.Card(), icons.icon("like")
    qtbot.addWidget(card)
    card.resize(80, 80)
    assert solid_colours(icon) == {LIGHT.text}
    with qtbot.waitSignal(theme.changed):
        theme.set_mode(theme.Mode.DARK, remember=True)
    assert card.grab().toImage().pixelColor(40, 40).name() == DARK.surface
    assert solid_colours(icon) == {DARK.text}
    assert preferences().value("appearance") == "Dark"


def test_every_icon_draws():
    for name in tomllib.loads((RESOURCES / "icons.toml").read_text(encoding="utf-8")):
        assert solid_colours(icons.icon(name, "#ff0000")) == {"#ff0000"}, name


def test_numbers():
    assert text.number(1234.5) == "1,234.500"
    assert text.number(-0.0001) == "0.000"
    assert text.number(-0.02, 2) == "−0.02"
    assert text.percent(0.0123, 1, signed=True) == "+1.2%"
    assert text.percent(float("nan")) == text.number(None) == text.DASH
    assert [text.count(n, "user") for n in (1, 6040)] == ["1 user", "6,040 users"]


def test_markup_stays_text():
    assert QTextDocumentFragment.fromHtml(text.tooltip(f"{TITLE}\n2")).toPlainText() == (
        f"{TITLE}\n2"
    )
    assert text.label(TITLE).sizeHint().width() > 1.3 * text.label("Tom & Jerry").sizeHint().width()
    assert widgets.button("Tom &Jerry").shortcut().isEmpty()


def test_a_long_label_is_elided_only_when_it_must_be():
    label = text.ElidedLabel(TITLE)
    label.resize(label.sizeHint())
    assert label.shown_text() == TITLE
    label.resize(70, 20)
    assert label.shown_text().startswith("<b>") and label.shown_text().endswith("…")


def test_segments_report_each_change_once(qtbot):
    segments, received = widgets.Segmented("View", ["One", "Two"]), []
    qtbot.addWidget(segments)
    segments.changed.connect(received.append)
    for _ in range(2):
        qtbot.mouseClick(segments.buttons[1], Qt.MouseButton.LeftButton)
    assert received == [1] and segments.index() == 1


@pytest.mark.parametrize(("key", "answer"), [(Qt.Key.Key_Return, TITLE), (Qt.Key.Key_Escape, None)])
def test_a_question_defaults_to_its_first_choice_and_can_be_cancelled(qtbot, key, answer):
    in_next_dialog(lambda box: qtbot.keyClick(box, key))
    assert dialogs.ask(None, "Close", "Which?", [TITLE, "Discard"]) == answer


def test_the_save_picker_adds_the_suffix_and_remembers_the_folder(tmp_path):
    def pick(typed):
        def fill(dialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(typed)
            dialog.accept()

        in_next_dialog(fill)
        return dialogs.pick_save_path(None, "Save", "tree", "PNG (*.png);;SVG (*.svg)")

    assert pick(str(tmp_path / "first")) == tmp_path / "first.png"
    assert pick("second.svg") == tmp_path / "second.svg"


def test_an_elided_label_is_painted_and_only_then_has_a_tooltip(qtbot):
    def tooltip_at(width):
        label.resize(width, 20)
        QApplication.sendEvent(label, QHelpEvent(QEvent.Type.ToolTip, QPoint(), QPoint()))
        return QToolTip.text()

    label, blank = text.ElidedLabel(TITLE), text.ElidedLabel("")
    QToolTip.hideText()
    qtbot.waitUntil(lambda: not QToolTip.isVisible())
    assert "Jerry" not in tooltip_at(2000) and "Jerry" in tooltip_at(70)
    QToolTip.hideText()
    blank.resize(label.size())
    assert label.grab().toImage() != blank.grab().toImage()

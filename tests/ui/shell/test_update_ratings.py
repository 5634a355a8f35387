"""File > Update ratings, by clicks and keys."""

import pytest
from PySide6.QtCore import Qt

from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.storage import files
from recboot_gui.ui.data.import_dialog import ImportDialog
from recboot_gui.ui.shell.updating import ADD, ChangesDialog


@pytest.fixture
def week(tmp_path):
    (path := tmp_path / "week.csv").write_text("user,item,rating\nzed,i2,5\nzed,a,1\n")
    return path


def test_an_update_is_shown_kept_saved_and_can_be_left_for_the_old_model(user, week):
    workspace, old = user.workspace, user.workspace.model
    workspace.set_kiosk(KioskSettings(title="Ours"))
    user.press("U", week, ADD)
    dialog = user.dialog(ChangesDialog)
    assert "401 now (1 new, 0 gone)" in dialog.changes.toPlainText()
    user.click(dialog.accept_button)
    user.settle()
    assert workspace.model.settings == old.settings and workspace.can_edit and workspace.unsaved
    user.window.activateWindow()
    user.choose("Current model", "Model 3")
    assert workspace.model is old and not workspace.can_edit
    for tab in "1234":
        user.press(tab)
        user.settle()
    user.press("S")
    user.settle()
    saved = files.load(workspace.path)
    assert (saved.current, saved.ratings.n_users, saved.kiosk.title) == (2, 401, "Ours")
    user.choose("Current model", "Model 5")
    assert workspace.can_edit


def test_cancel_leaves_the_project_as_it_was(user, week):
    project = user.workspace.project
    user.choose("File", "Update ratings", week, ADD)
    user.key(user.dialog(ChangesDialog), Qt.Key.Key_Escape)
    user.settle()
    assert user.workspace.project is project and not user.workspace.unsaved


def test_a_file_that_needs_options_asks_for_them(user, week):
    week.write_text("who,item,rating\nzed,i2,5\nyan,i2,1\n")
    user.choose("File", "Update ratings", week, ADD)
    dialog = user.dialog(ImportDialog)
    user.settle()
    user.type(dialog.fields["user"].editor, "w")
    user.wait_until(dialog.accept_button.isEnabled, "the preview")
    user.click(dialog.accept_button)
    assert "402 now" in user.dialog(ChangesDialog).changes.toPlainText()

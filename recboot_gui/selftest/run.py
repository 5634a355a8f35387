"""`recboot self-test`: the real window, used from launch to a reopened project.

It keeps its settings, log and recovery files in a temporary folder, never in the user's.
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QObject, QSettings, QSize, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox

from recboot_gui.core.errors import DataError
from recboot_gui.selftest.data import tour as data_tour
from recboot_gui.selftest.driver import Driver, TourFailed
from recboot_gui.selftest.interview import tour as interview_tour
from recboot_gui.selftest.metrics import tour as metrics_tour
from recboot_gui.selftest.stage import tour as stage_tour
from recboot_gui.selftest.tree import tour as tree_tour
from recboot_gui.selftest.visits import tour as visits_tour
from recboot_gui.storage.spreadsheet import write_csv
from recboot_gui.ui import theme
from recboot_gui.ui.data.import_dialog import ImportDialog
from recboot_gui.ui.shell.app import start
from recboot_gui.ui.shell.train_dialog import TrainDialog
from recboot_gui.ui.shell.window import MainWindow

Dialog = TypeVar("Dialog", bound=QDialog)

_TOURS: dict[str, Callable[..., None]] = {
    "Data": data_tour,
    "Tree": tree_tour,
    "Interview": interview_tour,
    "Metrics": metrics_tour,
    "Visits": visits_tour,
}
_CONTROL = Qt.KeyboardModifier.ControlModifier
_SMALLEST = QSize(1280, 720)  # The smallest window in which all text must fit.
_UNANSWERED_SECONDS = 5
_IMPORTED_USERS, _IMPORTED_RATINGS = 300, 30


def run_self_test(screenshots: Path | None, size: tuple[int, int], dark: bool) -> None:
    """Raise DataError, saying what went wrong, unless everything works."""
    with tempfile.TemporaryDirectory(prefix="recboot-self-test-") as name:
        folder = Path(name)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, name)
        QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        start()
        theme.set_mode(theme.Mode.DARK if dark else theme.Mode.LIGHT)
        window = MainWindow(folder)
        window.resize(*size)
        driver = Driver(window, window.jobs, screenshots)
        window.problems.reported.connect(driver.errors.append)
        _Watchdog(window, driver)
        try:
            with window.problems.catching():
                _run_steps(window, driver, folder)
        except TourFailed as failure:
            if window.problems.log.path.exists():  # It is about to be deleted.
                print(window.problems.log.path.read_text(encoding="utf-8"))
            raise DataError(f"The self-test failed. {failure}") from failure
        finally:
            window.close_without_asking()


class _Watchdog(QObject):
    """Fails the self-test on a modal dialog that no step answers, which would block for ever."""

    def __init__(self, window: MainWindow, driver: Driver) -> None:
        super().__init__(window)
        self._driver = driver
        self._clear_at = time.monotonic()
        timer = QTimer(self, interval=250)
        timer.timeout.connect(self._check)
        timer.start()

    def _check(self) -> None:
        dialog = QApplication.activeModalWidget()
        if not isinstance(dialog, QDialog):
            self._clear_at = time.monotonic()
            return
        patience = _UNANSWERED_SECONDS * (1 if isinstance(dialog, QMessageBox) else 12)
        if self._driver.errors or time.monotonic() - self._clear_at > patience:
            words = dialog.text() if isinstance(dialog, QMessageBox) else dialog.windowTitle()
            self._driver.errors.append(f"An unexpected dialog opened: {words}")
            dialog.reject()


def _run_steps(window: MainWindow, driver: Driver, folder: Path) -> None:
    """Run each step in turn and print its time. The steps write their files in `folder`."""
    steps: dict[str, Callable[[MainWindow, Driver], None]] = {
        "Launch": _launch,
        **{f"{name} tab": partial(_tour, name) for name in _TOURS},
        "Stage": stage_tour,
        "Training": _train,
        "Saving and reopening": partial(_save_and_reopen, folder / "work.recboot"),
        "Importing": partial(_import, folder / "ratings.csv"),
    }
    for name, step in steps.items():
        began = time.monotonic()
        step(window, driver)
        driver.wait_idle()
        print(f"{name}: passed in {time.monotonic() - began:.1f} s", flush=True)
    if window.width() >= _SMALLEST.width() and window.height() >= _SMALLEST.height():
        driver.check(not driver.clipped, f"no text is cut off ({'; '.join(driver.clipped)})")


def _launch(window: MainWindow, driver: Driver) -> None:
    window.launch()
    driver.wait_until(
        lambda: window.tabs.complete and window.workspace.model, "the sample to be trained"
    )
    driver.check(not window.isWindowModified(), "the sample is not unsaved work")


def _tour(name: str, window: MainWindow, driver: Driver) -> None:
    bar, tab = window.tabs.tabBar(), window.tabs.by_name[name]
    window.statusBar().clearMessage()
    driver.click(bar, bar.tabRect(list(_TOURS).index(name)).center())
    driver.check(tab.isVisible(), f"the {name} tab comes forward")
    _TOURS[name](tab, driver)


def _train(window: MainWindow, driver: Driver) -> None:
    before = window.workspace.model
    driver.click(window.model_bar.train_button)
    dialog = _await_dialog(driver, TrainDialog)
    driver.shot("train", dialog)
    driver.key(dialog.fields["preset"].editor, Qt.Key.Key_End)
    driver.key(dialog.fields["depth"].editor, Qt.Key.Key_A, _CONTROL)
    driver.type(dialog.fields["depth"].editor, "3")
    driver.click(dialog.accept_button)
    driver.wait_until(lambda: window.workspace.model is not before, "the new model")
    model = window.workspace.model
    chosen = model and (model.settings.preset, model.settings.depth) == ("paper", 3)
    driver.check(chosen, "the model has the dialog's settings")
    driver.check(window.isWindowModified(), "a new model is marked as unsaved")


def _save_and_reopen(path: Path, window: MainWindow, driver: Driver) -> None:
    workspace = window.workspace
    before = workspace.project
    _pick_file(window, driver, Qt.Key.Key_S, path)
    driver.wait_until(lambda: not workspace.unsaved, "the project to be saved")
    _pick_file(window, driver, Qt.Key.Key_O, path)
    driver.wait_until(lambda: workspace.project is not before, "the project to reopen")
    prints = [
        [model.fingerprint for model in project.models]
        for project in (before, workspace.project)
        if project
    ]
    driver.check(len(prints) == 2 and prints[0] == prints[1], "the models come back the same")


def _import(path: Path, window: MainWindow, driver: Driver) -> None:
    project = window.workspace.project
    assert project
    ratings = project.ratings
    rows = [
        (
            ratings.user_ids[user],
            ratings.catalogue.ids[item],
            value,
            ratings.catalogue.label(item),
        )
        for user in range(_IMPORTED_USERS)
        for item, value in zip(
            ratings.items[ratings.rows(user)][:_IMPORTED_RATINGS],
            ratings.values[ratings.rows(user)],
            strict=False,
        )
    ]
    write_csv(path, [("Viewer", "Movie id", "Stars", "Title"), *rows])
    _pick_file(window, driver, Qt.Key.Key_I, path)
    dialog = _await_dialog(driver, ImportDialog)
    driver.wait_until(dialog.accept_button.isEnabled, "the preview")
    driver.shot("import", dialog)
    driver.click(dialog.accept_button)
    driver.wait_until(lambda: window.workspace.project is not project, "the ratings to be read")
    driver.wait_idle()
    read = window.workspace.project
    driver.check(read and read.ratings.n_ratings == len(rows), "every row is read")
    driver.check(window.workspace.model, "imported ratings are trained on at once")


def _await_dialog(driver: Driver, kind: type[Dialog]) -> Dialog:
    """Wait until a modal dialog of this class is open, and return it."""
    driver.wait_until(
        lambda: isinstance(QApplication.activeModalWidget(), kind), f"a {kind.__name__}"
    )
    dialog = QApplication.activeModalWidget()
    assert isinstance(dialog, kind)
    return dialog


def _pick_file(window: MainWindow, driver: Driver, key: Qt.Key, path: Path) -> None:
    """Press Ctrl and `key`, and enter `path` in the file picker that opens.

    The picker blocks the key press until it closes, so a timer fills it in.
    """

    def answer() -> None:
        picker = QApplication.activeModalWidget()
        if isinstance(picker, QFileDialog) and (line := picker.findChild(QLineEdit)):
            timer.stop()
            line.setText(str(path))
            QTest.keyClick(line, Qt.Key.Key_Return)

    timer = QTimer(interval=50)
    timer.timeout.connect(answer)
    timer.start()
    driver.key(window.tabs, key, _CONTROL)
    driver.check(not timer.isActive(), "a file picker opens")

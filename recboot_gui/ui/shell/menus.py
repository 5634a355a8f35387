"""The menu bar: which actions there are, and when each can be used."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QIcon, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from recboot_gui.trees.edits import Action
from recboot_gui.ui import icons, text, theme
from recboot_gui.ui.shell import about, recent
from recboot_gui.ui.shell.model_commands import ModelCommands
from recboot_gui.ui.shell.opening import Opener
from recboot_gui.ui.shell.saving import Saver
from recboot_gui.ui.shell.tabs import ICONS, Tabs
from recboot_gui.ui.shell.updating import Updater
from recboot_gui.ui.stage.launcher import SHORTCUT, StageLauncher
from recboot_gui.ui.workspace import MODEL_JOB, Workspace

_Key = QKeySequence.StandardKey
_Role = QAction.MenuRole
_LIST_TIP = "Choose a file with an id or a title on each line."


class Menus(QObject):
    """Builds the menu bar, and enables or disables its actions as the workspace changes."""

    def __init__(
        self,
        window: QMainWindow,
        workspace: Workspace,
        opener: Opener,
        updater: Updater,
        saver: Saver,
        models: ModelCommands,
        tabs: Tabs,
        stage: StageLauncher,
        error_log: Path,
    ) -> None:
        super().__init__(window)
        self._workspace, self._opener = workspace, opener
        self._conditions: dict[QAction, Callable[[], object]] = {}
        titles = ("&File", "&Edit", "&Train", "&Interview", "&View", "&Help")
        self.by_name = {title[1:]: window.menuBar().addMenu(title) for title in titles}
        self._fill_file(self.by_name["File"], window, updater, saver)
        self._fill_edit(self.by_name["Edit"])
        self._fill_train(self.by_name["Train"], models)
        self._add(
            self.by_name["Interview"],
            "&Present",
            stage.present,
            "Fill a display with the tree, for an audience to walk down on their phones.",
            SHORTCUT,
            "play",
            enabled=lambda: workspace.model and tabs.complete,
        )
        self._fill_view(self.by_name["View"], tabs)
        self._fill_help(self.by_name["Help"], window, error_log)
        workspace.state_changed.connect(self._enable)
        theme.changed.connect(self._enable)
        self._enable()

    def add_from_tab(self, actions: dict[str, list[QAction]]) -> None:
        """Append a tab's own actions, given by the name of the menu that they belong in."""
        for name, group in actions.items():
            self.by_name[name].addSeparator()
            self.by_name[name].addActions(group)

    def _fill_file(self, menu: QMenu, window: QMainWindow, updater: Updater, saver: Saver) -> None:
        opener, workspace = self._opener, self._workspace
        add = partial(self._add, menu)
        add("&Open…", opener.pick_file, "Open ratings, a project or a model.", _Key.Open, "open")
        add("Open &folder…", opener.pick_folder, "Open a folder of ratings.", "Ctrl+Shift+O")
        add(
            "&Import with options…",
            opener.pick_import,
            "Choose the columns, scale and encoding yourself.",
            "Ctrl+I",
        )
        add("Open sa&mple", opener.open_sample, "Open the film ratings that come with RecBoot.")
        self._submenu(menu, "Open &recent", self._list_recent)
        add(
            "&Download MovieLens…",
            opener.pick_download,
            "Fetch a MovieLens set from GroupLens.",
            icon="download",
        )
        menu.addSeparator()
        update = partial(add, enabled=lambda: workspace.project and not workspace.busy)
        tip = "Add newer ratings or visits, or replace the ratings, and retrain with every edit."
        update("&Update ratings…", updater.pick_file, tip, "Ctrl+U")
        update("Update from a fo&lder…", updater.pick_folder, tip)
        menu.addSeparator()
        add(
            "&Save",
            saver.save,
            "Save the ratings, models, edits and results in one file.",
            _Key.Save,
            "save",
            enabled=lambda: workspace.project,
        )
        add(
            "Save &as…",
            saver.save_as,
            "Save under another name.",
            "Ctrl+Shift+S",
            enabled=lambda: workspace.project,
        )
        menu.addSeparator()
        add(
            "Export for &kiosk…",
            saver.export_for_kiosk,
            "Write the current model alone, with no user ids or ratings.",
            enabled=lambda: workspace.model,
        )
        self.by_name["Export"] = menu.addMenu(icons.icon("export"), "&Export")
        self._add(
            self.by_name["Export"],
            "&Web page…",
            saver.export_web_page,
            "Write the interview as one HTML file, for any browser.",
            enabled=lambda: workspace.model,
        )
        menu.addSeparator()
        add("&Quit", window.close, "Close RecBoot.", "Ctrl+Q").setMenuRole(_Role.QuitRole)

    def _fill_edit(self, menu: QMenu) -> None:
        workspace = self._workspace
        self._add(
            menu,
            "&Undo",
            workspace.undo,
            "Take back the last edit.",
            _Key.Undo,
            "undo",
            enabled=lambda: workspace.can_undo,
        )
        self._add(
            menu,
            "&Redo",
            workspace.redo,
            "Make the edit again.",
            _Key.Redo,
            "redo",
            enabled=lambda: workspace.can_redo,
        )

    def _fill_train(self, menu: QMenu, models: ModelCommands) -> None:
        workspace = self._workspace
        add = partial(self._add, menu, enabled=lambda: workspace.can_edit)
        self.train = add(
            "&Train…",
            models.train,
            "Choose settings and train another model.",
            "Ctrl+T",
            "play",
            enabled=lambda: workspace.project,
        )
        add(
            "&Refit on everyone",
            workspace.refit_on_everyone,
            "Train the current model again, with its edits and nobody held out.",
            enabled=lambda: (
                workspace.can_edit and workspace.model and workspace.model.split.holdout
            ),
        )
        add(
            "&Cancel training",
            partial(workspace.jobs.cancel, MODEL_JOB),
            "Stop, and keep the previous model.",
            "Ctrl+.",
            enabled=lambda: workspace.busy,
        )
        menu.addSeparator()
        choose = self._submenu(menu, "Current &model", self._list_models)
        self._conditions[choose.menuAction()] = lambda: workspace.can_choose_model
        manage = partial(add, enabled=lambda: workspace.can_choose_model)
        manage("Re&name current model…", models.rename, "Give it a name.", "F2")
        manage(
            "Remo&ve current model…", models.remove, "Take the current model out of the project."
        )
        menu.addSeparator()
        for action, title in ((Action.BAN, "Never ask"), (Action.HIDE, "Never recommend")):
            add(f"{title}…", partial(models.import_list, action, title), _LIST_TIP)

    def _fill_view(self, menu: QMenu, tabs: Tabs) -> None:
        for number, (name, icon) in enumerate(ICONS.items(), start=1):
            show = partial(tabs.show_tab, name)
            self._add(menu, f"{name} tab", show, f"Show the {name} tab.", f"Ctrl+{number}", icon)
        menu.addSeparator()
        self._submenu(menu, "&Theme", self._list_themes)
        for words, step, keys in (
            ("&Larger text", 1, ["Ctrl++", "Ctrl+="]),  # On many keyboards, + needs Shift.
            ("S&maller text", -1, ["Ctrl+-"]),
        ):
            action = self._add(
                menu,
                words,
                partial(_resize_text, step),
                "Change the size of the window's text.",
                enabled=partial(_next_text_size, step),
            )
            action.setShortcuts([QKeySequence(each) for each in keys])

    def _fill_help(self, menu: QMenu, window: QMainWindow, error_log: Path) -> None:
        add = partial(self._add, menu)
        add("RecBoot &help", partial(about.show_help, window), "How to use RecBoot.", "F1", "info")
        add("&Keyboard shortcuts", partial(about.show_shortcuts, window), "List them.", "Ctrl+/")
        menu.addSeparator()
        show = partial(about.show_about, window, error_log, self._workspace.jobs)
        add("&About RecBoot", show, "Version and credits.").setMenuRole(_Role.AboutRole)

    def _add(
        self,
        menu: QMenu,
        words: str,
        run: Callable[[], object],
        tip: str = "",
        keys: QKeySequence.StandardKey | str = "",
        icon: str = "",
        enabled: Callable[[], object] | None = None,
    ) -> QAction:
        """Add an action. `enabled` is evaluated again whenever the workspace's state changes."""
        action = menu.addAction(icons.icon(icon) if icon else QIcon(), words)
        action.setStatusTip(tip)
        if isinstance(keys, _Key):
            action.setShortcuts(keys)  # A standard key may have several bindings.
        else:
            action.setShortcut(QKeySequence(keys))
        if enabled:
            self._conditions[action] = enabled
        action.triggered.connect(lambda: run())
        return action

    def _submenu(self, parent: QMenu, title: str, fill: Callable[[QMenu], None]) -> QMenu:
        """Add a submenu that is emptied and passed to `fill` each time it opens."""
        menu = self.by_name[title.replace("&", "")] = parent.addMenu(title)

        def refill() -> None:
            menu.clear()
            fill(menu)

        menu.aboutToShow.connect(refill)
        return menu

    def _list_recent(self, menu: QMenu) -> None:
        paths = recent.paths()
        for path in paths:
            words = text.no_shortcut(f"{path.name}  ({path.parent.name or path.parent})")
            self._add(menu, words, partial(self._opener.open, path), str(path))
        menu.addSeparator()
        self._add(menu, "Clear the list", recent.clear).setEnabled(bool(paths))

    def _list_models(self, menu: QMenu) -> None:
        if project := self._workspace.project:
            for index in range(len(project.models)):
                select = partial(self._workspace.select_model, index)
                self._add_radio(menu, project.model_name(index), select, index == project.current)

    def _list_themes(self, menu: QMenu) -> None:
        for mode in theme.Mode:
            select = partial(theme.set_mode, mode, remember=True)
            self._add_radio(menu, mode.value, select, mode is theme.mode())

    def _add_radio(self, menu: QMenu, words: str, run: Callable[[], object], checked: bool) -> None:
        """Add one of a menu's mutually exclusive choices."""
        group = menu.findChild(QActionGroup) or QActionGroup(menu)
        action = group.addAction(self._add(menu, text.no_shortcut(words), run))
        action.setCheckable(True)
        action.setChecked(checked)

    def _enable(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))


def _next_text_size(step: int) -> int | None:
    """Return the size that is `step` places from the present one, if there is one."""
    place = theme.TEXT_SIZES.index(theme.text_size()) + step
    return theme.TEXT_SIZES[place] if 0 <= place < len(theme.TEXT_SIZES) else None


def _resize_text(step: int) -> None:
    if size := _next_text_size(step):
        theme.set_text_size(size, remember=True)

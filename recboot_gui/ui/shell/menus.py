"""The menu bar: which actions there are, and when each can be used."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from recboot_gui.trees.edits import Action
from recboot_gui.ui import icons, text, theme
from recboot_gui.ui.shell import about, recent
from recboot_gui.ui.shell.models import ModelCommands
from recboot_gui.ui.shell.opening import Opener
from recboot_gui.ui.shell.saving import Saver
from recboot_gui.ui.shell.tabs import ICONS, Tabs
from recboot_gui.ui.workspace import MODEL_JOB, Workspace

_Key = QKeySequence.StandardKey
_LIST_TIP = "Choose a file with an id or a title on each line."


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        workspace: Workspace,
        opener: Opener,
        saver: Saver,
        models: ModelCommands,
        tabs: Tabs,
        error_log: Path,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._opener, self._saver, self._models = opener, saver, models
        self._tabs, self._error_log = tabs, error_log
        self._conditions: dict[QAction, Callable[[], object]] = {}
        titles = ("&File", "&Edit", "&Train", "&Interview", "&View", "&Help")
        self.by_name = {title[1:]: window.menuBar().addMenu(title) for title in titles}
        self._file(self.by_name["File"])
        self._edit(self.by_name["Edit"])
        self._train(self.by_name["Train"])
        self._view(self.by_name["View"])
        self._help(self.by_name["Help"])
        self._workspace.state_changed.connect(self._enable)
        self._enable()

    def add_from_tab(self, actions: dict[str, list[QAction]]) -> None:
        for name, group in actions.items():
            self.by_name[name].addSeparator()
            self.by_name[name].addActions(group)

    def _file(self, menu: QMenu) -> None:
        opener, saver, workspace = self._opener, self._saver, self._workspace
        add = partial(self._add, menu)
        add("&Open…", opener.pick_file, "Open ratings, a project or a model.", _Key.Open, "open")
        add("Open &folder…", opener.pick_folder, "Open a folder of ratings.", "Ctrl+Shift+O")
        tip = "Choose the columns, scale and encoding yourself."
        add("&Import with options…", opener.pick_import, tip, "Ctrl+I")
        add("Open sa&mple", opener.open_sample, "Open the film ratings that come with RecBoot.")
        self._submenu(menu, "Open &recent", self._list_recent)
        tip = "Fetch a MovieLens set from GroupLens."
        add("&Download MovieLens…", opener.pick_download, tip, icon="download")
        menu.addSeparator()
        tip = "Save the ratings, models, edits and results in one file."
        save = add("&Save", saver.save, tip, _Key.Save, "save")
        save_as = add("Save &as…", saver.save_as, "Save under another name.", "Ctrl+Shift+S")
        menu.addSeparator()
        tip = "Write the current model alone, with no user ids or ratings."
        export = add("Export for &kiosk…", saver.export_for_kiosk, tip)
        self.by_name["Export"] = menu.addMenu(icons.icon("export"), "&Export")
        tip = "Write the interview as one HTML file, for any browser."
        web = self._add(self.by_name["Export"], "&Web page…", saver.export_web_page, tip)
        menu.addSeparator()
        leave = add("&Quit", self._window.close, "Close RecBoot.", "Ctrl+Q")
        leave.setMenuRole(QAction.MenuRole.QuitRole)
        self._conditions |= dict.fromkeys((save, save_as), lambda: workspace.project)
        self._conditions |= dict.fromkeys((export, web), lambda: workspace.model)

    def _edit(self, menu: QMenu) -> None:
        workspace, add = self._workspace, partial(self._add, menu)
        undo = add("&Undo", workspace.undo, "Take back the last edit.", _Key.Undo, "undo")
        redo = add("&Redo", workspace.redo, "Make the edit again.", _Key.Redo, "redo")
        self._conditions |= {undo: lambda: workspace.can_undo, redo: lambda: workspace.can_redo}

    def _train(self, menu: QMenu) -> None:
        workspace, add = self._workspace, partial(self._add, menu)
        tip = "Choose settings and train another model."
        self.train = add("&Train…", self._models.train, tip, "Ctrl+T", "play")
        tip = "Train the current model again, with its edits and nobody held out."
        refit = add("&Refit on everyone", workspace.refit_on_everyone, tip)
        stop = partial(workspace.jobs.cancel, MODEL_JOB)
        cancel = add("&Cancel training", stop, "Stop, and keep the previous model.", "Ctrl+.")
        menu.addSeparator()
        choose = self._submenu(menu, "Current &model", self._list_models)
        rename = add("Re&name current model…", self._models.rename, "Give it a name.", "F2")
        tip = "Take the current model out of the project."
        remove = add("Remo&ve current model…", self._models.remove, tip)
        menu.addSeparator()
        lists = [
            add(f"{title}…", partial(self._models.import_list, action, title), _LIST_TIP)
            for action, title in ((Action.BAN, "Never ask"), (Action.HIDE, "Never recommend"))
        ]
        self._conditions |= {
            self.train: lambda: workspace.project,
            refit: lambda: workspace.can_edit and workspace.model and workspace.model.split.holdout,
            cancel: lambda: workspace.busy,
            choose.menuAction(): lambda: workspace.can_edit,
        }
        self._conditions |= dict.fromkeys((rename, remove, *lists), lambda: workspace.can_edit)

    def _view(self, menu: QMenu) -> None:
        for number, (name, icon) in enumerate(ICONS.items(), start=1):
            show = partial(self._tabs.show_tab, name)
            self._add(menu, f"{name} tab", show, f"Show the {name} tab.", f"Ctrl+{number}", icon)
        menu.addSeparator()
        self._submenu(menu, "&Theme", self._list_themes)

    def _help(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        add("RecBoot &help", partial(about.show_help, window), "How to use RecBoot.", "F1", "info")
        add("&Keyboard shortcuts", partial(about.show_shortcuts, window), "List them.", "Ctrl+/")
        menu.addSeparator()
        show = partial(about.show_about, window, self._error_log, self._workspace.jobs)
        add("&About RecBoot", show, "Version and credits.").setMenuRole(QAction.MenuRole.AboutRole)

    def _add(
        self,
        menu: QMenu,
        words: str,
        run: Callable[[], object],
        tip: str = "",
        keys: QKeySequence.StandardKey | str = "",
        icon: str = "",
    ) -> QAction:
        action = menu.addAction(words)
        action.setStatusTip(tip)
        if isinstance(keys, _Key):
            action.setShortcuts(keys)
        elif keys:
            action.setShortcut(QKeySequence(keys))
        if icon:
            action.setIcon(icons.icon(icon))
        action.triggered.connect(lambda: run())
        return action

    def _submenu(self, parent: QMenu, title: str, fill: Callable[[QMenu], None]) -> QMenu:
        """Add a menu that is filled afresh each time it opens."""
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
            names = [project.model_name(index) for index in range(len(project.models))]
            self._one_of(menu, names, project.current, self._workspace.select_model)

    def _list_themes(self, menu: QMenu) -> None:
        modes = list(theme.Mode)
        names = [mode.value for mode in modes]
        self._one_of(
            menu,
            names,
            modes.index(theme.mode()),
            lambda k: theme.set_mode(modes[k], remember=True),
        )

    def _one_of(
        self, menu: QMenu, names: list[str], current: int | None, choose: Callable[[int], object]
    ) -> None:
        group = menu.findChild(QActionGroup) or QActionGroup(menu)
        for index, name in enumerate(names):
            action = group.addAction(self._add(menu, name, partial(choose, index)))
            action.setCheckable(True)
            action.setChecked(index == current)

    def _enable(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

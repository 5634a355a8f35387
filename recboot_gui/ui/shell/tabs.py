"""The five tabs. They are built after the window's first paint, so that it appears quickly."""

from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any, TypeAlias

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QTabWidget

from recboot_gui.core.progress import Monitor
from recboot_gui.ui import icons
from recboot_gui.ui.data.tab import DataTab
from recboot_gui.ui.widgets import column, panel
from recboot_gui.ui.workspace import Workspace

if TYPE_CHECKING:
    from recboot_gui.ui.interview.tab import InterviewTab
    from recboot_gui.ui.metrics.tab import MetricsTab
    from recboot_gui.ui.tree.tab import TreeTab
    from recboot_gui.ui.visits.tab import VisitsTab

Tab: TypeAlias = "DataTab | TreeTab | InterviewTab | MetricsTab | VisitsTab"
TabClasses: TypeAlias = "dict[str, Callable[[Workspace], Tab]]"

ICONS = {
    "Data": "table",
    "Tree": "tree",
    "Interview": "interview",
    "Metrics": "chart",
    "Visits": "user",
}


class Tabs(QTabWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Tabs")
        self.setIconSize(QSize(18, 18))
        self.by_name: dict[str, Any] = {}
        self._workspace = workspace
        self._pages = {name: column() for name in ICONS}
        for name, layout in self._pages.items():
            self.addTab(panel(layout), icons.icon(ICONS[name], "muted"), name)
        self.show_tab("Tree")

    @property
    def complete(self) -> bool:
        """Whether all tabs have been built and are in `by_name`."""
        return len(self.by_name) == len(ICONS)

    def show_tab(self, name: str) -> None:
        self.setCurrentIndex(list(ICONS).index(name))

    def build(self, classes: TabClasses) -> Generator[None, None, list[Tab]]:
        """Build the tabs in small steps, for `Steps` to run, and return them still hidden."""
        tabs = {}
        for name, tab_class in classes.items():
            tabs[name] = tab = tab_class(self._workspace)
            tab.hide()
            yield
            self._pages[name].addWidget(tab)
            if hasattr(tab, "assemble"):  # A large tab builds itself in several steps.
                yield from tab.assemble()
            yield
            tab.ensurePolished()
            yield
        self.by_name.update(tabs)
        return list(tabs.values())


def import_tabs(_: Monitor) -> TabClasses:
    """Import the slow modules, and return the tab classes in the order to build them.

    Importing numba and the code that uses it takes most of a second, so run this as a job.
    """
    import recboot_gui.storage.files
    import recboot_gui.training.editing  # noqa: F401
    from recboot_gui.ui.interview.tab import InterviewTab
    from recboot_gui.ui.metrics.tab import MetricsTab
    from recboot_gui.ui.tree.tab import TreeTab
    from recboot_gui.ui.visits.tab import VisitsTab

    return {
        "Tree": TreeTab,
        "Data": DataTab,
        "Interview": InterviewTab,
        "Metrics": MetricsTab,
        "Visits": VisitsTab,
    }

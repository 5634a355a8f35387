"""The four tabs. They are built after the window has first been painted, to keep that quick."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from recboot_gui.ui import icons
from recboot_gui.ui.data.tab import DataTab
from recboot_gui.ui.steps import Steps
from recboot_gui.ui.widgets import column
from recboot_gui.ui.workspace import Workspace

if TYPE_CHECKING:
    from recboot_gui.ui.interview.tab import InterviewTab
    from recboot_gui.ui.metrics.tab import MetricsTab
    from recboot_gui.ui.tree.tab import TreeTab

Tab: TypeAlias = "DataTab | TreeTab | InterviewTab | MetricsTab"
Kinds: TypeAlias = "dict[str, Callable[[Workspace], Tab]]"

ICONS = {"Data": "table", "Tree": "tree", "Interview": "interview", "Metrics": "chart"}


class Tabs(QTabWidget):
    built = Signal(object)  # A tab.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Tabs")
        self.setIconSize(QSize(18, 18))
        self.by_name: dict[str, Any] = {}
        self._workspace = workspace
        self._pages = {name: column() for name in ICONS}
        for name, layout in self._pages.items():
            page = QWidget()
            page.setLayout(layout)
            self.addTab(page, icons.icon(ICONS[name], "muted"), name)
        self.show_tab("Tree")
        self._steps = Steps(self)

    @property
    def complete(self) -> bool:
        return len(self.by_name) == len(ICONS)

    def show_tab(self, name: str) -> None:
        self.setCurrentIndex(list(ICONS).index(name))

    def build(self, kinds: Kinds, then: Callable[[], object]) -> None:
        self._steps.run(self._build(kinds, then))

    def stop(self) -> None:
        self._steps.stop()

    def _build(self, kinds: Kinds, then: Callable[[], object]) -> Iterator[None]:
        tabs = {}
        for name, kind in kinds.items():
            tabs[name] = tab = kind(self._workspace)
            tab.hide()
            yield
            self._pages[name].addWidget(tab)
            if hasattr(tab, "assemble"):  # Too large to build in one turn.
                yield from tab.assemble()
            yield
            tab.ensurePolished()
            yield
        for name, tab in tabs.items():
            self.by_name[name] = tab
            self.built.emit(tab)
            tab.show()
        then()


def import_tabs() -> Kinds:
    """Return the tabs in the order to build them in. They bring numba, so run this in a job."""
    from recboot_gui.ui.interview.tab import InterviewTab
    from recboot_gui.ui.metrics.tab import MetricsTab
    from recboot_gui.ui.tree.tab import TreeTab

    return {"Tree": TreeTab, "Data": DataTab, "Interview": InterviewTab, "Metrics": MetricsTab}

"""The four tabs. They are built after the window has first been painted, to keep that quick."""

from collections.abc import Iterator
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

    def build(self) -> None:
        self._steps.run(self._build())

    def stop(self) -> None:
        self._steps.stop()

    def _build(self) -> Iterator[None]:
        for name, load in (
            ("Tree", _tree),
            ("Data", lambda: DataTab),
            ("Interview", _interview),
            ("Metrics", _metrics),
        ):
            kind = load()
            yield
            tab = kind(self._workspace)
            yield
            self.by_name[name] = tab
            self._pages[name].addWidget(tab)
            self.built.emit(tab)
            yield


def _tree() -> "type[TreeTab]":
    from recboot_gui.ui.tree.tab import TreeTab

    return TreeTab


def _interview() -> "type[InterviewTab]":
    from recboot_gui.ui.interview.tab import InterviewTab

    return InterviewTab


def _metrics() -> "type[MetricsTab]":
    from recboot_gui.ui.metrics.tab import MetricsTab

    return MetricsTab
